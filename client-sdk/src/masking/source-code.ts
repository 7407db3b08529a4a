/** Masks source code: a change, and the lines of the tree. Each line keeps its place, so a diff still parses. */
import { undeclaredSpans } from './outgoing.js';
import { knownSecrets } from './run-secrets.js';
import { HIDDEN, replaceSpans, type Span, placesOf } from './spans.js';
import { isStock, PASSWORD_LIKE } from './words.js';

const TYPES = /\.(fill|type|pressSequentially|insertText)\(|\bpw\b/i;
const LITERAL = /(['"`])((?:(?!\1)[^\\\n]|\\.){4,400})\1/g;
/** A literal as the last text that a typing call is given, after its selector if it has one. */
const TYPED_LITERAL =
  /(\.(?:fill|type|pressSequentially|insertText)\(\s*(?:(['"`])(?:(?!\2)[^\\\n]|\\.){1,400}\2,\s*)?)(['"`])(?:(?!\3)[^\\\n]|\\.){1,400}\3(?=\s*(?:,\s*)?[){])/g;
const SECTION = /(?<=\n)(?=@@ |diff --git )/;
const HUNK_HEADER = /^@@ [^@]*@@/;
/** What `git grep --null --line-number` puts before a line. */
const PLACE = /^[^\0]*\0\d+\0/;

function lineByLine({ start, end }: Span, text: string): Span[] {
  const pieces = text.slice(start, end).matchAll(/[^\r\n]+/g);
  return Array.from(pieces, ({ 0: piece, index }) => ({
    start: start + index,
    end: start + index + piece.length,
    mask: HIDDEN,
  }));
}

/** Typed words that may be a password may also be the app's own, so they go only where they are typed or so named. */
function withoutGuesses(line: string, guessed: Set<string>): string {
  if (guessed.size === 0 || !(TYPES.test(line) || PASSWORD_LIKE.test(line))) return line;
  return line.replace(LITERAL, (literal, quote: string, text: string) =>
    guessed.has(text.replace(/\\(.)/g, '$1')) && !isStock(text) ? quote + HIDDEN + quote : literal,
  );
}

/** A function that masks lines with all that is known now. It reads them as one text, since a key may have several. */
export function maskingLines(): (lines: string[]) => string[] {
  const known = knownSecrets();
  const guessed = new Set(known.guessed);
  return (lines) => {
    if (lines.length === 0) return [];
    const text = lines.join('\n');
    const spans = [...undeclaredSpans(text), ...known.configured.flatMap((value) => placesOf(value, text))];
    const inLines = spans.flatMap((span) => lineByLine(span, text));
    return replaceSpans(text, inLines)
      .split('\n')
      .map((line) => withoutGuesses(line, guessed));
  };
}

/** A test that did not run has told nothing of its passwords, and no verdict needs what a test types. */
function maskingChangedLines(): (lines: string[]) => string[] {
  const mask = maskingLines();
  return (lines) => mask(lines).join('\n').replace(TYPED_LITERAL, `$1$3${HIDDEN}$3`).split('\n');
}

/** `lead` gives the length of what stands before a line's own text. */
function maskAfter(text: string, lead: (line: string) => number, mask: (lines: string[]) => string[]): string {
  const lines = text.split('\n');
  const masked = mask(lines.map((line) => line.slice(lead(line))));
  return lines.map((line, at) => line.slice(0, lead(line)) + masked[at]).join('\n');
}

export function maskDiff(diff: string, mask = maskingLines()): string {
  const lead = (line: string): number => (line[0] === '\\' ? line.length : (HUNK_HEADER.exec(line)?.[0].length ?? 1));
  const sections = diff.split(SECTION);
  return sections.map((section) => (section.startsWith('@@ ') ? maskAfter(section, lead, mask) : section)).join('');
}

export function maskChange<T extends { diff: string; description: string; mentions?: string; imports?: string }>(
  change: T,
): T {
  const mask = maskingChangedLines();
  const found = (lines?: string): string | undefined =>
    lines && maskAfter(lines, (line) => PLACE.exec(line)?.[0].length ?? 0, mask);
  return {
    ...change,
    diff: maskDiff(change.diff, mask),
    description: maskAfter(change.description, () => 0, mask),
    mentions: found(change.mentions),
    imports: found(change.imports),
  };
}
