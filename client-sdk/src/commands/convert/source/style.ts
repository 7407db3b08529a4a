/** How a file is laid out, so that new code looks like the old. */
import type { NodePath } from '@babel/traverse';
import type { Range, Splice } from '../../../codemod/source/edits.js';
import { scriptOf } from '../../../codemod/source/script.js';
import { spliceAt } from '../../../codemod/source/splices.js';
import { rangeOf, sourceOf } from '../../../codemod/source/syntax.js';

export function lineBreakOf(path: NodePath): string {
  return /\r?\n/.exec(scriptOf(path).text)?.[0] ?? '\n';
}

export function indentOf(path: NodePath): string {
  const { text } = scriptOf(path);
  const lineStart = text.lastIndexOf('\n', rangeOf(path).start) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart))?.[0] ?? '';
}

/** One level of indentation. */
export function unitOf(statement: NodePath): string {
  const outer = statement.parentPath ? indentOf(statement.parentPath) : '';
  return indentOf(statement).slice(outer.length) || '  ';
}

export function semicolonOf(statement: NodePath): string {
  return sourceOf(statement).endsWith(';') ? ';' : '';
}

/** Takes a statement out, with its lines if nothing else is on them. */
export function removalOf(statement: NodePath): Splice {
  const { text } = scriptOf(statement);
  const { start, end } = rangeOf(statement);
  const before = text.slice(text.lastIndexOf('\n', start) + 1, start);
  const after = /^[ \t]*\r?\n/.exec(text.slice(end))?.[0];
  if (!after || !/^[ \t]*$/.test(before)) return spliceAt(statement, { start, end }, '');
  const lines: Range = { start: start - before.length, end: end + after.length };
  const followsGap = /(\{|\n\r?)\r?\n$/.test(text.slice(0, lines.start));
  const gap = followsGap ? (/^\r?\n/.exec(text.slice(lines.end))?.[0] ?? '') : '';
  return spliceAt(statement, { ...lines, end: lines.end + gap.length }, '');
}

/** Takes one of several items out of a list, with its comma. */
export function itemRemovalOf(item: NodePath): Splice {
  const [previous, next] = [item.getPrevSibling(), item.getNextSibling()];
  const { start, end } = rangeOf(item);
  return spliceAt(item, next.node ? { start, end: rangeOf(next).start } : { start: rangeOf(previous).end, end }, '');
}

/** Adds an item after the last of a list. */
export function itemAfter(last: NodePath, code: string): Splice {
  const { end } = rangeOf(last);
  const isOnOwnLine = last.node.loc?.start.line !== last.parent.loc?.start.line;
  const space = isOnOwnLine ? lineBreakOf(last) + indentOf(last) : ' ';
  return spliceAt(last, { start: end, end }, `,${space}${code}`);
}

/** The name, or one like it that the file does not use. */
export function freeName(path: NodePath, name: string): string {
  const { names } = scriptOf(path);
  let free = name;
  for (let count = 2; names.has(free); count += 1) free = `${name}${count}`;
  return free;
}
