/** Scrolls virtualised and endless lists, which render only what is near the screen. */
import { tidy } from './dom.js';
import type { Watch } from './watch.js';

/** How long an endless list gets to load more once its end is reached. */
const LOAD_MS = 1500;
const RENDER_MS = 50;

function shows(element: Element, texts: string[]): boolean {
  const shown = tidy((element as HTMLElement).innerText);
  const joins = (char: string | undefined): boolean => /[\p{L}\p{N}]/u.test(char ?? '');
  return texts.some((text) => {
    for (let at = shown.indexOf(text); at >= 0; at = shown.indexOf(text, at + 1)) {
      if (!joins(shown[at - 1]) && !joins(shown[at + text.length])) return true;
    }
    return false;
  });
}

export async function scroll(
  watch: Watch,
  element: Element,
  direction: 1 | -1,
  texts: string[],
  ms: number,
): Promise<boolean> {
  const isPage = element === document.documentElement;
  const scroller = isPage ? (document.scrollingElement ?? element) : element;
  const screen = direction * scroller.clientHeight * 0.9;
  const start = scroller.scrollTop;
  const deadline = Date.now() + ms;
  /** Whether the list moved, or grew. */
  const step = async (): Promise<boolean> => {
    const [from, version] = [scroller.scrollTop, watch.version];
    scroller.scrollBy({ top: screen, behavior: 'instant' });
    if (scroller.scrollTop === from) return false;
    await new Promise(requestAnimationFrame);
    if (watch.version === version) await watch.changed(RENDER_MS);
    return true;
  };
  const grows = async (): Promise<boolean> => {
    const [height, until] = [scroller.scrollHeight, Date.now() + LOAD_MS];
    while (scroller.scrollHeight === height && Date.now() < until) await watch.changed(until - Date.now());
    return scroller.scrollHeight !== height;
  };

  if (texts.length === 0) {
    // What is rendered already has been read already, so go on until there is something new.
    const version = watch.version;
    while (watch.version === version && Date.now() < deadline && (await step()));
    return true;
  }
  while (Date.now() < deadline && !shows(element, texts) && ((await step()) || (await grows())));
  if (shows(element, texts)) return true;
  scroller.scrollTo({ top: start + screen, behavior: 'instant' });
  return false;
}
