/** The arguments of `convert`. */
import { sortArguments, type PlaywrightArguments } from '../../codemod/trials/arguments.js';
import type { Limits } from '../../codemod/trials/budget.js';
import { UsageError } from '../../codemod/trials/usage-error.js';
import { COMMON_OPTIONS, limitsOf, parseCommandLine } from '../command-line.js';

const FORMATS = ['text', 'json'] as const;

export const USAGE = `Usage: decision-broker-playwright convert FILTER… [OPTIONS] [-- PLAYWRIGHT ARGS]

Turns passing scripted tests into intent tests, and proves each by running it. FILTER is as for \`playwright test\`.

  --write             Apply the conversions and store their routes. Without it they are printed, for \`git apply\`
  --brief             Have the LLM write shorter aims that state the goal. The broker needs an LLM and Jev
  --format FORMAT     text (the default) or json
  --max-trials N      How often Playwright may be run (default 60)
  --max-time SECONDS  How long the trials may take together (default 1800)

Exits with 0 if each test is converted, wholly or in part, or has nothing to convert; 1 if not; and 2 for bad use.`;

const OPTIONS = { ...COMMON_OPTIONS, brief: { type: 'boolean', default: false } } as const;

export type ConvertFormat = (typeof FORMATS)[number];

export interface ConvertOptions extends Limits {
  write: boolean;
  brief: boolean;
  format: ConvertFormat;
  playwright: PlaywrightArguments;
}

export function parseOptions(args: string[]): ConvertOptions | 'help' {
  const { values, positionals, forPlaywright } = parseCommandLine('convert', OPTIONS, args);
  if (values.help) return 'help';
  const format = FORMATS.find((known) => known === values.format);
  if (!format) throw new UsageError(`--format is text or json, not "${values.format}"`);
  const playwright = sortArguments(positionals, forPlaywright);
  if (!playwright.filters.some(Boolean))
    throw new UsageError('say which tests to convert, as in `convert checkout.spec.ts`; `convert .` takes them all');
  return { write: values.write, brief: values.brief, format, ...limitsOf(values), playwright };
}
