/** What the arguments of the commands have in common. */
import { parseArgs, type ParseArgsConfig } from 'node:util';
import type { Limits } from '../codemod/trials/budget.js';
import { UsageError } from '../codemod/trials/usage-error.js';

/** Within what a timer can hold, in seconds. */
const MAX_NUMBER = 1_000_000;

export const COMMON_OPTIONS = {
  write: { type: 'boolean', default: false },
  format: { type: 'string', default: 'text' },
  'max-trials': { type: 'string', default: '60' },
  'max-time': { type: 'string', default: '1800' },
  help: { type: 'boolean', short: 'h' },
} as const;

type Parsed<Options extends ParseArgsConfig['options']> = ReturnType<
  typeof parseArgs<{ options: Options; allowPositionals: true }>
>;

export function count(name: string, given: string): number {
  const number = /^\d+$/.test(given) ? Number(given) : 0;
  if (number < 1 || number > MAX_NUMBER)
    throw new UsageError(`--${name} takes a whole number from 1 to ${MAX_NUMBER}, not "${given}"`);
  return number;
}

export function limitsOf(values: Record<'max-trials' | 'max-time', string>): Limits {
  return { maxTrials: count('max-trials', values['max-trials']), maxSeconds: count('max-time', values['max-time']) };
}

export function parseCommandLine<Options extends ParseArgsConfig['options']>(
  command: string,
  options: Options,
  args: string[],
): Parsed<Options> & { forPlaywright: string[] } {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  try {
    const parsed = parseArgs({ args: args.slice(0, end), options, allowPositionals: true });
    return { ...parsed, forPlaywright: args.slice(end + 1) };
  } catch (error) {
    const [cause] = (error as Error).message.split(/\.\s/);
    throw new UsageError(
      `${cause}. Playwright's own options go after \`--\`, and \`${command} --help\` lists the others`,
    );
  }
}
