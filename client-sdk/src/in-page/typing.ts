/** How a value gets into a field: at once, key by key, or spread over a row of boxes. */
import { listensFor } from './abilities.js';
import { parentOf } from './dom.js';
import { isShown } from './state.js';
import type { Typing } from './types.js';

const FIELDS = 'input:not([type=hidden], [aria-hidden=true]), textarea, [role=spinbutton]';
const TEXT_TYPES = /^(text|search|tel|email|url|password|number)$/;
const MAX_KEYS = 200;
const MAX_BOX_LENGTH = 6;
const MAX_BOX_DEPTH = 4;
const DATE_PARTS = { y: /year|yyyy/i, m: /month|\bmm\b/i, d: /day|\bdd\b/i };

export function valueOf(field: Element): string {
  return 'value' in field ? String(field.value) : (field as HTMLElement).innerText;
}

function isSegment(field: Element): boolean {
  return field.getAttribute('role') === 'spinbutton' && !(field instanceof HTMLInputElement);
}

/** How many characters a box takes; 0 for a field that is no box. */
function capacityOf(field: Element): number {
  if (isSegment(field)) return datePartOf(field) === 'y' ? 4 : 2;
  if (!(field instanceof HTMLInputElement) || !TEXT_TYPES.test(field.type)) return 0;
  if (field.getAttribute('size') === '1') return 1;
  return field.maxLength > 0 && field.maxLength <= MAX_BOX_LENGTH ? field.maxLength : 0;
}

function datePartOf(field: Element): string {
  const clues = ['data-type', 'aria-label', 'placeholder', 'name'].map((name) => field.getAttribute(name)).join(' ');
  return Object.entries(DATE_PARTS).find(([, pattern]) => pattern.test(clues))?.[0] ?? '';
}

/** The field and the boxes right after it. */
function boxesFrom(field: Element): Element[] {
  let boxes = [field];
  let around = parentOf(field);
  for (let depth = 0; around && depth < MAX_BOX_DEPTH; depth++, around = parentOf(around)) {
    const fields = Array.from(around.querySelectorAll(FIELDS)).filter(isShown);
    const following = fields.slice(fields.indexOf(field) + 1);
    const end = following.findIndex((box) => capacityOf(box) === 0);
    boxes = [field, ...(end < 0 ? following : following.slice(0, end))];
    if (end >= 0) break;
  }
  return boxes;
}

/** A piece for each box, if the value fills them exactly. */
function spread(value: string, boxes: Element[]): { pieces: string[]; dateOrder: string } | undefined {
  const [, y, m, d] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(value) ?? [];
  const order = boxes.slice(0, 3).map(datePartOf);
  if (y && m && d && order.toSorted().join('') === 'dmy')
    return { pieces: order.map((part) => ({ y, m, d })[part] ?? ''), dateOrder: order.join('') };

  // The first box of a code takes all of it, so that it can be pasted.
  const isCode = boxes.length > 3 && boxes.slice(1, 4).every((box) => capacityOf(box) === 1);
  const capacities = boxes.map((box, at) => (isCode && at === 0 ? 1 : capacityOf(box)));
  const groups = value.split(/[\s\-/.:()]+/).filter(Boolean);
  const fitsOwnBox = (group: string, at: number): boolean => group.length <= (capacities[at] ?? 0);
  if (capacities[0] === 0 || value.length <= (capacities[0] ?? 0)) return undefined;
  if (groups.length > 1 && groups.every(fitsOwnBox)) return { pieces: groups, dateOrder: '' };

  const characters = Array.from(groups.join(''));
  const pieces: string[] = [];
  for (const capacity of capacities) {
    if (characters.length < capacity) break;
    pieces.push(characters.splice(0, capacity).join(''));
  }
  return pieces.length > 1 && characters.length === 0 ? { pieces, dateOrder: '' } : undefined;
}

function listensForKeys(field: Element): boolean {
  for (let at = parentOf(field); at; at = parentOf(at)) if (listensFor(at, 'keyUp')) return true;
  return listensFor(field, 'key') || listensFor(document, 'keyUp');
}

/** The plan, and the fields that will hold the value. */
export function planTyping(field: Element, value: string): { typing: Typing; fields: Element[] } {
  const boxes = boxesFrom(field);
  const shares = spread(value, boxes);
  if (shares) return { typing: { manner: 'boxes', ...shares }, fields: boxes.slice(0, shares.pieces.length) };
  const isText =
    field instanceof HTMLTextAreaElement || (field instanceof HTMLInputElement && TEXT_TYPES.test(field.type));
  // As keys, a line break or a tab would submit the form or leave the field.
  const isTypeable = value !== '' && value.length <= MAX_KEYS && !/[\n\r\t]/.test(value);
  const byKeys = isTypeable && (isSegment(field) || (isText && listensForKeys(field)));
  return { typing: { manner: byKeys ? 'keys' : 'fill' }, fields: [field] };
}
