/** Masks the texts of a step record. */
import { cut } from '../util/text.js';
import { Echoes, type Piece } from './echoes.js';
import { Masker, type Memory } from './masker.js';
import { HIDDEN, type Span } from './spans.js';
import { giveaways } from './spellings.js';

const MIN_LENGTH = 4;
const MAX_TEXT = 4000;
const MAX_ECHOES = 200;
/** A value that Playwright has cut short. */
const CUT = /^.{200}…$/s;
/** A line of Playwright's snapshot: a role, and then the text that it holds or else its name. */
const CONTENT = /^'?\w+(?: "(?:[^"\\]|\\.)*")?(?: \[[^\]]*\])*'?: "?(.+?)"?$|^'?\w+ "(.+)"(?: \[[^\]]*\])*'?$/d;

export interface Masking {
  text: (text: string) => string;
  page: (lines: string[]) => string[];
}

/** For each line of a snapshot, its share of the secrets that run over several. */
function sharesOf(echoes: Echoes, lines: string[]): Span[][] {
  const contents = lines.map((line): Piece & { from: number } => {
    const [, held, named] = CONTENT.exec(line)?.indices ?? [];
    const [from, to] = held ?? named ?? [0, 0];
    return { text: line.slice(from, to), from, isControl: /^'?(link|button)/.test(line) };
  });
  return echoes.across(contents).map((spans, at) => {
    const from = contents[at]?.from ?? 0;
    return spans.map(({ start, end, mask }) => ({ start: from + start, end: from + end, mask }));
  });
}

/** A value is masked whole at any length, also in the quotes that Playwright's errors put round it. */
export function masking(known: Memory): Masking {
  const short = known.filter(({ value }) => value.length < MIN_LENGTH);
  const quoted = ['"', "'"].flatMap((quote) =>
    short.map(({ value, mask }) => ({ value: quote + value + quote, mask: quote + mask + quote })),
  );
  const masker = new Masker({}, {}, [
    ...known.map((entry) =>
      CUT.test(entry.value) ? { ...entry, value: entry.value.slice(0, -1), isCut: true } : entry,
    ),
    ...quoted.map((entry) => ({ ...entry, secret: true, isVerbatim: true })),
  ]);
  const masked = (text: string, shares?: Span[]): string =>
    known.find((entry) => entry.value === text)?.mask ?? cut(masker.text(text, shares), MAX_TEXT);
  return {
    text: (text) => masked(text),
    page: (lines) => sharesOf(masker.echoes, lines).map((shares, at) => masked(lines[at] ?? '', shares)),
  };
}

/** Plain words in another case are more likely the page's own, which a verdict needs. */
function isDistinctive(value: string): boolean {
  return value.length >= MIN_LENGTH && /[^\p{Alphabetic}\s]/u.test(value);
}

/** `decision-broker verdict` does the same, so `tests/cases/masking.json` runs against both. */
export function maskingTyped(typed: string[]): Masking {
  const inEachCase = (value: string): string[] =>
    isDistinctive(value) ? [value, value.toLowerCase(), value.toUpperCase()] : [value];
  const values = typed.filter((value) => value.trim() !== '').flatMap(inEachCase);
  return masking(
    values.map((value) => ({ value, mask: HIDDEN, secret: value.length >= MIN_LENGTH, isVerbatim: true })),
  );
}

/** The other spellings that a record has of what was typed. */
export function echoesOfTyped(typed: string[], texts: string[], page: string[]): string[] {
  const echoes = new Echoes(typed.filter(isDistinctive).map((value) => ({ value, mask: HIDDEN })));
  const written = (text: string, spans: Span[]): string[] => spans.map(({ start, end }) => text.slice(start, end));
  const all = [...texts, ...page].join('\n');
  const found = [
    ...typed.flatMap(giveaways).filter((giveaway) => all.includes(giveaway)),
    ...[...texts, ...page].flatMap((text) => written(text, echoes.within(text))),
    ...sharesOf(echoes, page).flatMap((spans, at) => written(page[at] ?? '', spans)),
  ];
  return [...new Set(found)].filter((echo) => !typed.includes(echo)).slice(0, MAX_ECHOES);
}
