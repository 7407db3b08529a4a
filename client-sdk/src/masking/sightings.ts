/** Masks sightings and failing pages alike, and then cuts their texts. */
import type { SeenAncestor, SeenElement } from '../in-page/elements/types.js';
import { cut, escapeRegExp } from '../util/text.js';
import { credentials } from './credentials.js';
import { echoesOfTyped, masking, maskingTyped } from './records.js';
import { wasShownBefore } from './sources/shown.js';
import { typedSoFar } from './sources/typed.js';
import { HIDDEN } from './spans.js';
import { spellings } from './spellings.js';
import { tokensIn } from './url-tokens.js';

export type Mask = (text: string) => string;

const MAX_TEXT = 100;
const MAX_PATH = 200;
/** The page cuts its texts to this length, perhaps in the middle of a value. */
const CUT_IN_PAGE = 400;
const MIN_CUT_VALUE = 4;
const MIN_SECRET = 3;
const MAX_SPELLED = 10_000;

const spelled = new Map<string, string[]>();
let latest: { key: string; mask: Mask } | undefined;

/** A value as a page may lay it out, as an id or a path has it, and as a locator's pattern does. */
export function formsOf(value: string): string[] {
  const words = value.trim().split(/\s+/);
  const slugs = words.length > 1 ? ['-', '_'].map((joint) => words.join(joint).toLowerCase()) : [];
  return [...new Set([value, words.join(' '), ...value.split(/\s*\n\s*/), ...slugs, escapeRegExp(value)])];
}

/** A pattern for all that a worker has typed takes long to compile, and few of those values are on any one page. */
function mayBeIn(upperCaseText: string, value: string): boolean {
  if (spelled.size >= MAX_SPELLED) spelled.clear();
  let known = spelled.get(value);
  if (!known) {
    const cases = formsOf(value).flatMap((form) => [form, form.toLowerCase(), form.toUpperCase()]);
    const all = [...new Set(cases)].flatMap((form) => spellings(form, true));
    known = [...new Set(all.map((spelling) => spelling.toUpperCase()))];
    spelled.set(value, known);
  }
  return known.some((spelling) => upperCaseText.includes(spelling));
}

function withoutCutValue(text: string, values: string[]): string {
  if (text.length < CUT_IN_PAGE) return text;
  let end = text.length;
  for (const value of values.flatMap(formsOf)) {
    const head = value.slice(0, MIN_CUT_VALUE);
    for (let at = text.indexOf(head); head && at >= 0 && at < end; at = text.indexOf(head, at + 1))
      if (value.length > text.length - at && value.startsWith(text.slice(at))) end = at;
  }
  return end < text.length ? text.slice(0, end) + HIDDEN : text;
}

export function maskOfSecrets(secrets: string[]): Mask {
  const key = JSON.stringify(secrets);
  const known = secrets.map((value) => ({ value, mask: HIDDEN, secret: value.length >= MIN_SECRET }));
  if (latest?.key !== key) latest = { key, mask: masking(known).text };
  return latest.mask;
}

/**
 * Returns what `build` makes with a mask for all that the worker has typed so far. `build` runs twice: first to show
 * which texts there are, since the other spellings of a value are found from those.
 */
export function masked<T>(configured: string[], build: (mask: Mask) => T): T {
  const texts = new Set<string>();
  build((text) => (texts.add(text), text));
  const { typed, secrets } = typedSoFar();
  const values = [...configured, ...typed, ...credentials()];
  const everything = [...texts].join('\n').toUpperCase();
  const formsHere = (some: string[]): string[] => some.filter((value) => mayBeIn(everything, value)).flatMap(formsOf);
  const echoes = [...formsHere(typed), ...echoesOfTyped(typed, [...texts], [])].filter((echo) => !wasShownBefore(echo));
  const maskSecrets = maskOfSecrets([...configured, ...secrets]);
  const maskTyped = maskingTyped([...formsHere(configured), ...echoes]).text;
  const mask: Mask = (text) => text && maskTyped(maskSecrets(withoutCutValue(text, values)));
  const results = new Map(Array.from(texts, (text) => [text, mask(text)]));
  return build((text) => results.get(text) ?? mask(text));
}

/** A link may sign its holder in, so what looks like a token goes too. */
export function maskPath(path: string, mask: Mask): string {
  const hide = (rest: string, token: string): string => rest.replaceAll(token, HIDDEN);
  return cut(tokensIn(path).reduce(hide, mask(path)), MAX_PATH);
}

export function maskElement(element: SeenElement, mask: Mask): SeenElement {
  const text = (raw: string): string => cut(mask(raw), MAX_TEXT);
  const outline = ({ tag, role, name, testId, id, classes }: SeenAncestor): SeenAncestor => ({
    tag: cut(tag, MAX_TEXT),
    role: cut(role, MAX_TEXT),
    name: text(name),
    testId: text(testId),
    id: text(id),
    classes: classes.map(text),
  });
  const attribute = ([name, value]: [string, string]): [string, string] => [
    cut(name, MAX_TEXT),
    name === 'href' ? maskPath(value, mask) : text(value),
  ];
  return {
    ...element,
    ...outline(element),
    text: text(element.text),
    attributes: Object.fromEntries(Object.entries(element.attributes).map(attribute)),
    textBefore: text(element.textBefore),
    heading: text(element.heading),
    row: element.row.map(text),
    ancestors: element.ancestors.map(outline),
  };
}
