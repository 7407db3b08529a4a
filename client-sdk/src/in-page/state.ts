/** When an element is hidden, and when it is disabled. Intents, sightings, `fix` and named controls all ask here. */
import { parentOf } from './dom.js';
import { isMovedOffScreen } from './off-screen.js';

/** As CSS, for code that is sent to the page as text. */
export const DISABLED = ':disabled, [aria-disabled=true], [aria-disabled=true] *';

export function isDisabled(element: Element): boolean {
  return element.matches(DISABLED);
}

/** It is laid out. With `display: contents` it has no box of its own, and goes by its parent. */
export function isRendered(element: Element): boolean {
  if (element.checkVisibility()) return true;
  const parent = getComputedStyle(element).display === 'contents' ? parentOf(element) : null;
  return parent !== null && isRendered(parent);
}

export function isShown(element: Element): boolean {
  return isRendered(element) && getComputedStyle(element).visibility === 'visible';
}

/** As `toBeVisible` has it, which is what a sighting stores: an empty box is hidden too. */
export function isVisible(element: Element): boolean {
  if (element instanceof HTMLOptionElement) return true;
  const { width, height } = element.getBoundingClientRect();
  return isShown(element) && ((width > 0 && height > 0) || getComputedStyle(element).display === 'contents');
}

export function clips(element: Element, style: CSSStyleDeclaration): boolean {
  return style.overflowY !== 'visible' && !/^(inline|contents)$/.test(style.display) && element !== document.body;
}

/** By its own style a person sees nothing in it: it is switched off, moved off the screen, or collapsed. */
export function hidesContent(element: Element, style = getComputedStyle(element)): boolean {
  if (style.display === 'none' || style.contentVisibility === 'hidden' || isMovedOffScreen(element, style)) return true;
  const isCollapsed = clips(element, style) && (element.clientHeight === 0 || element.clientWidth === 0);
  return isCollapsed && !element.querySelector('[role=dialog]');
}

/** The same of the element and all around it. */
export function isInSight(element: Element): boolean {
  if (!isShown(element)) return false;
  for (let at: Element | null = element; at && at !== document.documentElement; at = parentOf(at))
    if (hidesContent(at)) return false;
  return true;
}
