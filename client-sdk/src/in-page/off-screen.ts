/** Elements that a page has moved off the screen in place of hiding them, as it may a toast or a drawer. */
import { parentOf, hasArea } from './dom.js';

const FIELDS = 'input, select, textarea';
const MESSAGES = '[role=status], [role=alert], [aria-live], output, [class*=toast i], [class*=snack i]';
const MOVING_PROPERTIES = /^(transform|translate|top|right|bottom|left|inset|margin)/;
const MAX_BOXES = 200;

function isMoved(style: CSSStyleDeclaration): boolean {
  return style.transform !== 'none' || style.translate !== 'none';
}

function isSliding(element: Element): boolean {
  const moves = (frame: Keyframe): boolean => Object.keys(frame).some((name) => MOVING_PROPERTIES.test(name));
  return element
    .getAnimations()
    .some(
      ({ effect, playState }) =>
        playState === 'running' && effect instanceof KeyframeEffect && effect.getKeyframes().some(moves),
    );
}

function isOffScreen({ left, top, right, bottom }: DOMRect): boolean {
  return right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
}

/** A box that clips may be a canvas or a carousel, which a script moves. Nobody pans to a message. */
function scrolls(overflow: string, isMessage: boolean): boolean {
  return /auto|scroll/.test(overflow) || (overflow === 'hidden' && !isMessage);
}

/** What moves the element when it scrolls: a box around it, the document, or nothing. */
function scrolledBy(element: Element, isMessage: boolean): 'box' | 'document' | undefined {
  let { position } = getComputedStyle(element);
  for (let at = parentOf(element); at && at !== document.documentElement; at = parentOf(at)) {
    const style = getComputedStyle(at);
    const isPassed = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (isPassed && !isMoved(style)) continue;
    if (scrolls(style.overflowY, isMessage) && at.scrollHeight > at.clientHeight) return 'box';
    if (scrolls(style.overflowX, isMessage) && at.scrollWidth > at.clientWidth) return 'box';
    position = style.position;
  }
  return position === 'fixed' ? undefined : 'document';
}

function isBeyondDocument(box: DOMRect, isMessage: boolean): boolean {
  const root = document.documentElement;
  const [outer, inner] = [getComputedStyle(root), getComputedStyle(document.body)];
  const { overflowX, overflowY } = outer.overflow === 'visible' ? inner : outer;
  const isLocked = (overflow: string): boolean => overflow !== 'visible' && !scrolls(overflow, isMessage);
  const isBeforeStart = inner.direction === 'rtl' ? box.left + scrollX >= innerWidth : box.right + scrollX <= 0;
  const isAside = box.right <= 0 || box.left >= innerWidth;
  const isBelow = box.top >= innerHeight && (isLocked(overflowY) || box.top + scrollY >= root.scrollHeight);
  return isBeforeStart || box.bottom + scrollY <= 0 || (isAside && isLocked(overflowX)) || isBelow;
}

/** It rests where no scrolling brings it into view. */
export function isMovedOffScreen(element: Element, style = getComputedStyle(element)): boolean {
  if (style.position !== 'fixed' && !isMoved(style)) return false;
  const own = element.getBoundingClientRect();
  if (hasArea(own) && !isOffScreen(own)) return false;
  // Pages put a real field out of sight, and draw their own in its place.
  if (element.matches(FIELDS) || (element.querySelector(FIELDS) && !element.textContent?.trim())) return false;
  const isMessage = element.closest(MESSAGES) !== null || element.querySelector(MESSAGES) !== null;
  const scroller = scrolledBy(element, isMessage);
  // Content in the flow may wait at the side until it is scrolled to.
  if (scroller === 'box' || (scroller && !isMessage && style.position !== 'absolute')) return false;
  const inner = Array.from(element.querySelectorAll('*')).slice(0, MAX_BOXES);
  const boxes = [own, ...inner.map((part) => part.getBoundingClientRect())].filter(hasArea);
  const isOut = (box: DOMRect): boolean => (scroller ? isBeyondDocument(box, isMessage) : isOffScreen(box));
  if (boxes.length === 0 || !boxes.every(isOut)) return false;
  for (let at: Element | null = element; at; at = parentOf(at)) if (isSliding(at)) return false;
  return !inner.some(isSliding);
}
