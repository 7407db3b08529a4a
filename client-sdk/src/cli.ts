#!/usr/bin/env node
/** `decision-broker-playwright`: the commands that need Playwright and the tests' source. */
import { constants } from 'node:os';
import { USAGE, parseOptions } from './fix/options.js';
import { UsageError } from './fix/usage-error.js';

const [FAILURE, BAD_USE] = [1, 2];

async function run([command, ...args]: string[], stop: AbortSignal): Promise<number> {
  const wantsHelp = command === '--help' || command === '-h';
  if (command !== 'fix' && !wantsHelp)
    throw new UsageError(`${command ? `there is no command "${command}"` : 'name a command'}\n\n${USAGE}`);
  const options = wantsHelp ? 'help' : parseOptions(args);
  if (options === 'help') {
    console.log(USAGE);
    return 0;
  }
  const { fix } = await import('./fix/command.js');
  return (await fix(options, stop)) ? 0 : FAILURE;
}

async function main(): Promise<void> {
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => interruption.abort(signal));
  // A reader that has left, such as `head`, must not keep the trials from being cleared away.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => interruption.abort('SIGPIPE'));
  try {
    process.exitCode = await run(process.argv.slice(2), interruption.signal);
  } catch (error) {
    const signal = interruption.signal.reason as NodeJS.Signals | undefined;
    const problem = error instanceof Error ? error.message : String(error);
    console.error(`decision-broker-playwright: ${signal ? 'interrupted; no file was changed' : problem}`);
    if (signal) process.exitCode = 128 + constants.signals[signal];
    else process.exitCode = error instanceof UsageError ? BAD_USE : FAILURE;
  }
}

void main();
