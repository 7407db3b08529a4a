import { expect } from '@playwright/test';
import { Composite } from './composite.js';
import type { WaitOptions } from './control.js';
import { partOf } from './parts.js';

/** Runs in the page. Text is no picture, since that is what stands in for one that failed. */
async function isDrawn([element]: Element[]): Promise<boolean> {
  if (!element) return false;
  const decodes = (image: HTMLImageElement): Promise<boolean> =>
    image.decode().then(
      () => true,
      () => false,
    );
  const loads = (src: string): Promise<boolean> => decodes(Object.assign(document.createElement('img'), { src }));
  const image = element instanceof HTMLImageElement ? element : element.querySelector('img');
  if (image) return image.complete && decodes(image);
  const [, background] = /url\("(.*?)"\)/.exec(getComputedStyle(element).backgroundImage) ?? [];
  if (background) return loads(background);
  const drawing = element instanceof SVGSVGElement ? element : element.querySelector('svg');
  if (!drawing) return false;
  const embedded = await Promise.all(Array.from(drawing.querySelectorAll('image'), ({ href }) => loads(href.baseVal)));
  const { width, height } = drawing.getBBox();
  return width + height > 0 && embedded.every(Boolean);
}

/** A broken image still has a box, a text and a source, so each of these assertions also wants it loaded. */
export class Image extends Composite {
  protected override readonly controlType: string = 'image';

  expectLoaded(options?: WaitOptions): Promise<void> {
    return this.checkParts('toBeLoaded', options, () => this.loaded(options));
  }

  override expectVisible(options?: WaitOptions): Promise<void> {
    return this.checkParts('toBeVisible', options, () => this.loaded(options));
  }

  expectAlt(text: string | RegExp, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      await expect(await partOf(this.locator, 'img, svg, [role=img]')).toHaveAccessibleName(text, options);
      await this.loaded(options);
    };
    return this.checkParts('toHaveAltText', options, body, text);
  }

  expectSource(source: string | RegExp, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      await expect(await partOf(this.locator, 'img')).toHaveAttribute('src', source, options);
      await this.loaded(options);
    };
    return this.checkParts('toHaveSourceAttribute', options, body, source);
  }

  private async loaded(options?: WaitOptions): Promise<void> {
    // A lazy image loads only near the viewport, and may have no size until then.
    await this.locator.evaluateAll(([element]) => element?.scrollIntoView({ block: 'nearest', behavior: 'instant' }));
    const message = `image "${this.name}" should have loaded`;
    await expect.poll(() => this.locator.evaluateAll(isDrawn), { ...options, message }).toBe(true);
    await expect(this.locator).toBeVisible(options);
  }
}
