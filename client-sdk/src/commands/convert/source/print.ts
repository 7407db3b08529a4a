/** Writes the call of `intent` that takes a run's place. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import type { Range, Splice } from '../../../codemod/source/edits.js';
import { printValue } from '../../../codemod/source/print.js';
import { scriptOf } from '../../../codemod/source/script.js';
import { quoteAt, spliceAt } from '../../../codemod/source/splices.js';
import { child, rangeOf, sourceOf } from '../../../codemod/source/syntax.js';
import type { Brief, NamedValue, ActionRun } from './plan.js';
import { awaitedCall, hasCommentIn, holds, within } from './statements.js';
import { indentOf, lineBreakOf, semicolonOf, unitOf } from './style.js';

const WIDTH = 100;
const VALUE_OPTIONS: NamedValue['option'][] = ['inputs', 'secrets', 'files'];
/** A string is split into parts, so only one that offers no place to cut is passed as such. */
const MAY_BE_CUT = /[^\p{L}\p{N} {}"-]|\b(and|then|after|before|next|finally)\b/iu;

class Layout {
  readonly indent: string;
  readonly unit: string;
  readonly lineBreak: string;

  constructor(readonly statement: NodePath) {
    this.indent = indentOf(statement);
    this.unit = unitOf(statement);
    this.lineBreak = lineBreakOf(statement);
  }

  text(text: string): string {
    const quote = quoteAt(scriptOf(this.statement).program);
    return printValue(text, quote === '"' && text.includes('"') && !text.includes("'") ? "'" : quote);
  }

  line(depth: number): string {
    return this.lineBreak + this.indent + this.unit.repeat(depth);
  }

  stacked([open, close]: string, items: string[], depth: number): string {
    return `${open}${items.map((item) => `${this.line(depth + 1)}${item},`).join('')}${this.line(depth)}${close}`;
  }

  fits(code: string, depth: number): boolean {
    return !code.includes('\n') && this.indent.length + this.unit.length * depth + code.length <= WIDTH;
  }

  /** On one line with `lead`, if that fits. */
  list(lead: string, brackets: '[]' | '{}', items: string[], depth: number): string {
    const flat = lead + (brackets === '[]' ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`);
    return this.fits(flat, depth) ? flat : lead + this.stacked(brackets, items, depth);
  }
}

/** The text moved to the right, except for lines that begin inside a string, whose value that would change. */
function indented(assertions: NodePath[], range: Range, extra: string): string {
  const isText = ({ node }: NodePath): boolean => t.isTemplateElement(node) || t.isStringLiteral(node);
  const texts = assertions.flatMap(within).filter(isText).map(rangeOf);
  const code = scriptOf(assertions[0] as NodePath).text.slice(range.start, range.end);
  return code.replace(/\n(?![\r\n])/g, (lineBreak, offset: number) => {
    const start = range.start + offset;
    return texts.some((text) => holds(text, { start, end: start + 1 })) ? lineBreak : lineBreak + extra;
  });
}

function verifyOf(layout: Layout, assertions: NodePath[], range: Range): string {
  const [only] = assertions;
  const call = only && assertions.length === 1 && !hasCommentIn(only, range) ? awaitedCall(only) : undefined;
  if (only && call && !within(call).some(({ node }) => t.isAwaitExpression(node))) {
    const expression = child(only, 'expression.argument');
    if (!sourceOf(expression).includes('\n')) return `verify: () => ${sourceOf(expression)}`;
  }
  const body = indented(assertions, range, layout.unit.repeat(2)).trimStart();
  return `verify: async () => {${layout.line(2)}${body}${layout.line(1)}}`;
}

function entryOf(name: string, code: string): string {
  return name === code ? name : `${name}: ${code}`;
}

function optionsOf(layout: Layout, run: ActionRun, brief: Brief | undefined): string[] {
  const texts = (name: string, items: string[]): string[] => {
    const quoted = items.map((item) => layout.text(item));
    return items.length > 0 ? [layout.list(`${name}: `, '[]', quoted, 1)] : [];
  };
  const values = VALUE_OPTIONS.flatMap((option) => {
    const entries = run.values.filter((value) => value.option === option).map(({ name, code }) => entryOf(name, code));
    return entries.length > 0 ? [layout.list(`${option}: `, '{}', entries, 1)] : [];
  });
  const page = run.page ? [entryOf('page', run.page)] : [];
  return [...page, ...values, ...texts('origins', run.origins), ...texts('success', brief?.success ?? [])];
}

function callOf(layout: Layout, name: string, aim: string | string[], options: string[]): string {
  const lead = `await ${name}(`;
  const parts = [aim].flat().map((part) => layout.text(part));
  const head = typeof aim === 'string' ? lead + parts.join('') : layout.list(lead, '[]', parts, 0);
  if (options.length === 0) return `${head})`;
  const flat = `${head}, { ${options.join(', ')} })`;
  return layout.fits(flat, 0) ? flat : `${head}, ${layout.stacked('{}', options, 0)})`;
}

/** `statements` are those of the run's test. */
export function intentFor(run: ActionRun, statements: NodePath[], name: string, brief?: Brief): Splice {
  const among = (ranges: Range[]): NodePath[] =>
    statements.filter((statement) => ranges.some((range) => holds(range, rangeOf(statement))));
  const [actions, assertions] = [among(run.actions), among(run.assertions)];
  const [first, last] = [actions[0], actions.at(-1)] as [NodePath, NodePath];
  const { end } = rangeOf(assertions.at(-1) ?? last);
  const layout = new Layout(first);

  const [only = ''] = run.parts;
  const aim = brief?.aim ?? (run.parts.length === 1 && !MAY_BE_CUT.test(only) ? only : run.parts);
  const verify = assertions.length > 0 ? [verifyOf(layout, assertions, { start: rangeOf(last).end, end })] : [];
  const call = callOf(layout, name, aim, [...optionsOf(layout, run, brief), ...verify]);
  // Without semicolons, a next line that opens with a bracket has one of its own, which the last statement holds.
  const tail = /\s*;$/.exec(sourceOf(assertions.at(-1) ?? last))?.[0] ?? semicolonOf(first);
  return spliceAt(first, { start: rangeOf(first).start, end }, call + tail);
}
