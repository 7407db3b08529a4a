#!/usr/bin/env node
/** `decision-broker-playwright`: the commands that need Playwright and the tests' source. */
import { constants } from 'node:os';
import * as convertOptions from './commands/convert/options.js';
import * as fixOptions from './commands/fix/options.js';
import { speakAs } from './codemod/trials/progress.js';
import { UsageError } from './codemod/trials/usage-error.js';
import { scrub } from './masking/outgoing.js';

const [FAILURE, BAD_USE] = [1, 2];
const USAGE = `${fixOptions.USAGE}\n\n${convertOptions.USAGE}`;

function help(usage: string): boolean {
  console.log(usage);
  return true;
}

/** Whether it succeeded. A command is loaded only once its arguments are sound. */
async function run([command, ...args]: string[], stop: AbortSignal): Promise<boolean> {
  if (command === '--help' || command === '-h') return help(USAGE);
  if (!command) throw new UsageError(`name a command\n\n${USAGE}`);
  speakAs(command);
  if (command === 'fix') {
    const options = fixOptions.parseOptions(args);
    if (options === 'help') return help(fixOptions.USAGE);
    const { fix } = await import('./commands/fix/command.js');
    return fix(options, stop);
  }
  if (command === 'convert') {
    const options = convertOptions.parseOptions(args);
    if (options === 'help') return help(convertOptions.USAGE);
    const { convert } = await import('./commands/convert/command.js');
    return convert(options, stop);
  }
  throw new UsageError(`there is no command "${command}"\n\n${USAGE}`);
}

async function main(): Promise<void> {
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => interruption.abort(signal));
  // A reader that has left, such as `head`, must not keep the trials from being cleared away.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => interruption.abort('SIGPIPE'));
  try {
    process.exitCode = (await run(process.argv.slice(2), interruption.signal)) ? 0 : FAILURE;
  } catch (error) {
    const signal = interruption.signal.reason as NodeJS.Signals | undefined;
    const problem = scrub(error instanceof Error ? error.message : String(error));
    console.error(`decision-broker-playwright: ${signal ? 'interrupted; no file was changed' : problem}`);
    if (signal) process.exitCode = 128 + constants.signals[signal];
    else process.exitCode = error instanceof UsageError ? BAD_USE : FAILURE;
  }
}

void main();
