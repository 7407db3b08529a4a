/** `npx decision-broker`: runs the broker's binary in this process's place. */
import { spawn } from 'node:child_process';
import { closeSync, openSync, readSync } from 'node:fs';
import { constants } from 'node:os';
import { PLATFORM_PACKAGE, findBinary } from './broker/local/binary.js';

const CURE =
  process.platform === 'win32'
    ? 'The broker runs on Linux and macOS. Use WSL, or set DECISION_BROKER_URL to a broker elsewhere.'
    : `Install ${PLATFORM_PACKAGE}, which \`make packages\` builds in a clone of decision-broker, and do not omit optional dependencies.`;

/** pnpm and Yarn put scripts on `PATH` that lead back here. */
function isBinary(path: string): boolean {
  try {
    const start = Buffer.alloc(2);
    const file = openSync(path, 'r');
    readSync(file, start);
    closeSync(file);
    return start.toString() !== '#!';
  } catch {
    return false;
  }
}

function fail(problem: string): void {
  console.error(`decision-broker: ${problem}`);
  process.exitCode = 1;
}

function main(): void {
  const binary = findBinary(process.cwd(), isBinary);
  if (!binary) return fail(`there is no binary for this platform. ${CURE}`);
  const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  child.on('error', (error) => fail(`${binary} did not start: ${error.message}`));
  child.on('exit', (code, signal) => (process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1)));
}

main();
