/** Replacements of syntax that keep the file's quotes and the numbers of its lines. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import type { Argument } from '../repair-protocol.js';
import { LINE_BREAK, type Range, type Splice } from './edits.js';
import { escapeText, printValue, type Quote } from './print.js';
import { scriptOf } from './script.js';
import { rangeOf, sourceOf } from './syntax.js';

function firstString(node: t.Node): t.StringLiteral | undefined {
  let first: t.StringLiteral | undefined;
  t.traverseFast(node, (inner) => {
    if (t.isStringLiteral(inner)) first ??= inner;
  });
  return first;
}

/** That of the nearest string. */
export function quoteAt(path: NodePath): Quote {
  if (path.isTemplateLiteral()) return '`';
  const nearest = path.find(({ node }) => firstString(node) !== undefined);
  const start = nearest && firstString(nearest.node)?.start;
  return typeof start === 'number' && scriptOf(path).text[start] === '"' ? '"' : "'";
}

export function spliceAt(path: NodePath, range: Range, text: string): Splice {
  return { file: scriptOf(path).file, ...range, text };
}

export function insertAt(path: NodePath, offset: number, text: string): Splice {
  return spliceAt(path, { start: offset, end: offset }, text);
}

/** The line breaks in the range, and the last line's indentation. Tests and steps are known by their lines. */
export function breaksIn(path: NodePath, { start, end }: Range): string {
  const removed = scriptOf(path).text.slice(start, end);
  const breaks = removed.match(LINE_BREAK)?.join('') ?? '';
  return breaks && breaks + (/^[ \t]*/.exec(removed.split(LINE_BREAK).at(-1) ?? '')?.[0] ?? '');
}

/** Puts a literal in the place of an expression, or new text in that of a template's part. */
export function literalFor(path: NodePath, value: Argument): Splice {
  const range = rangeOf(path);
  if (path.type === 'TemplateElement') {
    const lineBreak = sourceOf(path).match(/\r?\n/)?.[0] ?? '\\n';
    const lines = String(value).split('\n');
    return spliceAt(path, range, lines.map((line) => escapeText(line, '`')).join(lineBreak));
  }
  const key = t.isObjectProperty(path.parent, { shorthand: true }) ? `${sourceOf(path)}: ` : '';
  return spliceAt(path, range, key + printValue(value, quoteAt(path)) + breaksIn(path, range));
}
