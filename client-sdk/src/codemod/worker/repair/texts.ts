/** Which texts of a locator may change, and how a new one is written. */
import type { SeenElement } from '../../../in-page/elements/types.js';
import { escapeRegExp, overlap } from '../../../util/text.js';
import type { Argument } from '../../repair-protocol.js';
import type { Part, RepairContext } from './context.js';

const MAX_TEXT = 80;
const MIN_STEADY_TEXT = 3;
/** Their names are data, and pick one of many. */
const ENTRIES = /^(row|listitem|cell|gridcell|rowheader|option|article)$/;
const REGIONS =
  /^(dialog|alertdialog|form|search|navigation|region|group|radiogroup|tabpanel|tablist|menu|menubar|toolbar|complementary|table|grid|list|listbox)$/;

export function wordsOf(text: string): string[] {
  const parted = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
  return parted.match(/\p{L}+|\p{N}+/gu) ?? [];
}

/** From 0 to 1. */
export function likeness(one: string, other: string): number {
  return overlap(new Set(wordsOf(one)), new Set(wordsOf(other)));
}

export function keepsFigures(old: string, next: string): boolean {
  const figures = (text: string): string => text.match(/(?<![\p{L}\d])\d+(?![\p{L}\d])/gu)?.join() ?? '';
  return figures(old) === '' || figures(old) === figures(next);
}

export function textOf(value: Argument | undefined): string {
  if (typeof value === 'object') return value.kind === 'pattern' ? value.source : '';
  return typeof value === 'string' ? value : '';
}

/** Only an action's own control may be renamed, or a region around it. */
export function mayRename(element: SeenElement, part: Part, { expects }: RepairContext): boolean {
  return !expects && (part === 'subject' ? !ENTRIES.test(element.role) : REGIONS.test(element.role));
}

/** A count or an icon that the old text did without is left out of the new, where a part of the text is enough. */
export function wordings(old: string, text: string, isPartial: boolean): string[] {
  if (text === '' || text.length > MAX_TEXT || !keepsFigures(old.replace(/\{[\d,]+\}/g, ''), text)) return [];
  const runs = /\d/.test(old) ? [] : text.split(/[([]?\d[\d.,:]*[)\]]?|\p{Co}/u).map((run) => run.trim());
  const [steady = ''] = runs.sort((one, other) => other.length - one.length);
  return isPartial && steady !== text && steady.length >= MIN_STEADY_TEXT ? [steady, text] : [text];
}

/** With the anchors of the old one, and in lower case if that was. */
export function patternLike(old: string, isCaseless: boolean, text: string): string {
  const cased = isCaseless && old === old.toLowerCase() ? text.toLowerCase() : text;
  const escaped = escapeRegExp(cased);
  return `${/^\^(\\s\*)?/.exec(old)?.[0] ?? ''}${escaped}${/(\\s\*)?(?<!\\)\$$/.exec(old)?.[0] ?? ''}`;
}

/** The new text, in the form in which the old is given. */
export function retexts(old: Argument | undefined, text: string, isExact: boolean): Argument[] {
  if (typeof old === 'string') return wordings(old, text, !isExact);
  if (typeof old !== 'object' || old.kind !== 'pattern') return [];
  return wordings(old.source, text, !/^\^|\$$/.test(old.source)).map((wording) => ({
    ...old,
    source: patternLike(old.source, old.flags.includes('i'), wording),
  }));
}

/** As Playwright matches a name or a text. */
export function matches(wanted: Argument | undefined, text: string, isExact: boolean): boolean {
  if (typeof wanted === 'object' && wanted.kind === 'pattern')
    return new RegExp(wanted.source, wanted.flags).test(text);
  const sought = textOf(wanted).trim().replace(/\s+/g, ' ');
  return isExact ? text === sought : text.toLowerCase().includes(sought.toLowerCase());
}
