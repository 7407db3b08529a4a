/** Whether there is anything to see. What is there only for screen readers, as a router's announcer is, does not count. */
import { childrenOf, tidy, hasArea } from './dom.js';
import { isShown, clips, hidesContent } from './state.js';
import type { DocumentReading } from './types.js';

/** These say something without any text. A bare drawing may be a spinner. */
const CONTENT =
  'a[href], button, input, select, textarea, iframe, img, canvas, video, object, embed, [contenteditable], [draggable=true], [onclick], [role=button], [role=img]';

/** Whether it, or anything in it, is in sight and `counts`. */
function shows(element: Element, counts: (element: Element) => boolean): boolean {
  const style = getComputedStyle(element);
  const hasRoom = (): boolean => hasArea(element.getBoundingClientRect());
  if (hidesContent(element, style) || (clips(element, style) && !hasRoom())) return false;
  const isVisible = style.visibility === 'visible';
  if (isVisible && counts(element) && hasRoom()) return true;
  for (const child of childrenOf(element)) {
    if (child instanceof Element ? shows(child, counts) : isVisible && child instanceof Text && tidy(child.data))
      return true;
  }
  return false;
}

/** A pointer has something of it to land on. */
export function takesRoom(element: Element): boolean {
  return shows(element, () => true);
}

export function blankPart(): DocumentReading['blank'] {
  const isBlank = (area: Element): boolean => !shows(area, (element) => element.matches(CONTENT));
  if (!document.body) return document.documentElement instanceof SVGElement ? undefined : 'page';
  if (isBlank(document.body)) return 'page';
  const mains = Array.from(document.querySelectorAll('main, [role=main]')).filter(isShown);
  return mains.length > 0 && mains.every(isBlank) ? 'main' : undefined;
}
