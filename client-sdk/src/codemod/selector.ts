/** Finds the parts of a Playwright selector (CSS, XPath, `text=` and the like) that name something, so that one can be replaced. */

export type SlotKind = 'tag' | 'id' | 'class' | 'attribute' | 'text' | 'role';

export interface SelectorRange {
  start: number;
  end: number;
}

/** Its span is that of the value alone, without any quotes. */
export interface SelectorSlot extends SelectorRange {
  kind: SlotKind;
  value: string;
  /** For an attribute. */
  name?: string;
  /** The quote around the value, or `/` around a pattern. */
  quote?: string;
  /** A part of the value is enough for a match. */
  isPartial?: boolean;
  /** In CSS, all of the simple selector, for which one of another kind can stand. */
  whole?: SelectorRange;
}

/** What is asked of one element. */
export interface Compound extends SelectorRange {
  slots: SelectorSlot[];
  isCss: boolean;
  /** It asks for more than its slots say, such as a state or a place. */
  hasResidue: boolean;
  /** What joins it to the next: a space, `>`, `+`, `~` or `>>`, or in XPath `/` or `//`. */
  joint?: SelectorRange & { text: string };
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const NAME = String.raw`(?:[\w\-\u00a0-\uffff]|\\.)+`;
const sticky = (source: string): RegExp => new RegExp(source, 'dy');

const CSS_NAME = sticky(`([#.]?)(${NAME})`);
const CSS_ATTRIBUTE = sticky(String.raw`\[\s*(${NAME})\s*([~|^$*]?)=\s*(${QUOTED}|/[^/]+/\w*|${NAME})\s*[is]?\s*\]`);
const CSS_TEXT = sticky(String.raw`:(has-text|text|text-is)\(\s*(${QUOTED})\s*\)`);
const CSS_JOINT = sticky(String.raw`\s*([>+~])\s*|\s+`);
const OTHER = sticky(`::?${NAME}|[^]`);
const QUOTED_HERE = sticky(QUOTED);
const XPATH_STEP = sticky(String.raw`(\.?//?)([\w-]+(?![\w:(-])|[^/[]*)`);
const XPATH_TEST = new RegExp(
  String.raw`(contains\(\s*|starts-with\(\s*)?(@[\w-]+|text\(\)|normalize-space\((?:\.|text\(\))?\)|\.)\s*[=,]\s*("[^"]*"|'[^']*')`,
  'dg',
);
const ENGINE = /^([a-z][\w:-]*)\s*=\s*/i;
const ATTRIBUTE_ENGINES = /^(id|data-testid|data-test-id|data-test)$/;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Past a quoted text or a bracket with all that it holds; otherwise past one character. */
function skip(text: string, from: number): number {
  let [at, depth] = [from, 0];
  do {
    const quoted = matchAt(QUOTED_HERE, text, at);
    if (!quoted && '(['.includes(text.charAt(at))) depth++;
    if (!quoted && ')]'.includes(text.charAt(at))) depth--;
    at += quoted?.[0].length ?? 1;
  } while (depth > 0 && at < text.length);
  return at;
}

function valueAt(text: string, start: number, end: number): Pick<SelectorSlot, 'start' | 'end' | 'value' | 'quote'> {
  const [, quote, inner] = /^(["'/])(.*)\1[a-z]*$/s.exec(text.slice(start, end)) ?? [];
  const written = inner ?? text.slice(start, end);
  const from = quote ? start + 1 : start;
  const value = quote === '/' ? written : written.replace(/\\(.)/g, '$1');
  return { start: from, end: from + written.length, value, quote };
}

function groupOf(match: RegExpExecArray, group: number, offset = 0): ReturnType<typeof valueAt> {
  const [start = 0, end = 0] = match.indices?.[group] ?? [];
  const found = valueAt(match.input, start, end);
  return { ...found, start: found.start + offset, end: found.end + offset };
}

function attributeSlot(name: string): Pick<SelectorSlot, 'kind' | 'name'> {
  return name === 'id' || name === 'class' || name === 'role' ? { kind: name, name } : { kind: 'attribute', name };
}

function cssSlotAt(text: string, at: number): (SelectorSlot & { whole: SelectorRange }) | undefined {
  const wholeOf = (match: RegExpExecArray): SelectorRange => ({ start: at, end: at + match[0].length });
  const name = matchAt(CSS_NAME, text, at);
  if (name) {
    const kind = name[1] === '#' ? 'id' : name[1] === '.' ? 'class' : 'tag';
    return { kind, ...groupOf(name, 2), whole: wholeOf(name) };
  }
  const attribute = matchAt(CSS_ATTRIBUTE, text, at);
  if (attribute) {
    const isPartial = attribute[2] !== '';
    return { ...attributeSlot(attribute[1] ?? ''), ...groupOf(attribute, 3), isPartial, whole: wholeOf(attribute) };
  }
  const said = matchAt(CSS_TEXT, text, at);
  return said
    ? { kind: 'text', ...groupOf(said, 2), isPartial: said[1] !== 'text-is', whole: wholeOf(said) }
    : undefined;
}

/** Nothing for a list of alternatives. */
function cssCompounds(text: string, from: number): Compound[] | undefined {
  const compounds: Compound[] = [];
  for (let at = from; at < text.length;) {
    const compound: Compound = { start: at, end: at, slots: [], isCss: true, hasResidue: false };
    while (at < text.length && !matchAt(CSS_JOINT, text, at)) {
      if (text[at] === ',') return undefined;
      const slot = cssSlotAt(text, at);
      if (slot) compound.slots.push(slot);
      else compound.hasResidue = true;
      const isBracket = '(['.includes(text.charAt(at));
      at = slot?.whole.end ?? (isBracket ? skip(text, at) : at + (matchAt(OTHER, text, at)?.[0].length ?? 1));
    }
    compound.end = at;
    const joint = matchAt(CSS_JOINT, text, at);
    if (joint) compound.joint = { start: at, end: (at += joint[0].length), text: joint[1] ?? ' ' };
    compounds.push(compound);
  }
  return compounds;
}

function xpathSlots(predicate: string, offset: number): SelectorSlot[] {
  // Any other may be about another element, or about what this one must not be.
  if (/\bnot\s*\(|\bor\b|\/|::/.test(predicate.replace(/"[^"]*"|'[^']*'/g, ''))) return [];
  return Array.from(predicate.matchAll(XPATH_TEST), (test) => ({
    ...(test[2]?.startsWith('@') ? attributeSlot(test[2].slice(1)) : { kind: 'text' as const }),
    ...groupOf(test, 3, offset),
    isPartial: test[1] !== undefined,
  }));
}

function xpathCompounds(text: string, from: number): Compound[] | undefined {
  const compounds: Compound[] = [];
  for (let at = from; at < text.length;) {
    const step = matchAt(XPATH_STEP, text, at);
    if (!step) return undefined;
    const [all, slashes = '', tag = ''] = step;
    const previous = compounds.at(-1);
    if (previous) previous.joint = { start: at, end: at + slashes.length, text: slashes };
    const slots: SelectorSlot[] = /^[\w-]+$/.test(tag) ? [{ kind: 'tag', ...groupOf(step, 2) }] : [];
    const start = at;
    for (at += all.length; text[at] === '['; at = skip(text, at))
      slots.push(...xpathSlots(text.slice(at, skip(text, at)), at));
    compounds.push({ start, end: at, slots, isCss: false, hasResidue: true });
  }
  return compounds;
}

/** `text` ends where the part does. */
function partCompounds(text: string, start: number): Compound[] | undefined {
  const [prefix = '', engine] = ENGINE.exec(text.slice(start)) ?? [];
  const from = start + prefix.length;
  const alone = (slots: SelectorSlot[], hasResidue = false): Compound[] => [
    { start, end: text.length, slots, isCss: false, hasResidue },
  ];
  const value = valueAt(text, from, text.length);
  if (engine === 'xpath' || (!engine && /^\.?\/\//.test(text.slice(from)))) return xpathCompounds(text, from);
  if (engine === 'text' || (!engine && value.quote))
    return alone([{ kind: 'text', ...value, isPartial: !value.quote || value.quote === '/' }]);
  if (engine && ATTRIBUTE_ENGINES.test(engine)) return alone([{ ...attributeSlot(engine), ...value }]);
  if (engine === 'role') {
    const slots = (cssCompounds(text, from)?.[0]?.slots ?? []).flatMap((slot): SelectorSlot[] => {
      const kind = slot.kind === 'tag' ? 'role' : 'text';
      return slot.kind === 'tag' || slot.name === 'name' ? [{ ...slot, kind, whole: undefined }] : [];
    });
    return alone(slots, true);
  }
  return !engine || engine === 'css' ? cssCompounds(text, from) : alone([], true);
}

/** In order. None if the selector has alternatives, or is in a form that is not known here. */
export function compoundsOf(selector: string): Compound[] {
  const compounds: Compound[] = [];
  const length = selector.trimEnd().length;
  for (let start = selector.length - selector.trimStart().length; start < length;) {
    let end = start;
    while (end < length && !selector.startsWith('>>', end)) end += matchAt(QUOTED_HERE, selector, end)?.[0].length ?? 1;
    const part = partCompounds(selector.slice(0, end).trimEnd(), start);
    const last = part?.at(-1);
    if (!part || !last) return [];
    start = end < length ? selector.length - selector.slice(end + 2).trimStart().length : length;
    if (end < length) last.joint = { start: last.end, end: start, text: '>>' };
    compounds.push(...part);
  }
  return compounds;
}
