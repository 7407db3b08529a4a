/** What the rows that time whole runs of Playwright share. */
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/broker.mjs';
import { median, progress, timed } from './report.mjs';

export const [PLAIN, OURS] = ['@playwright/test', '@decision-broker/playwright'];

/** A copy in place of the link, as users have. Playwright would compile a linked package as the suite's own code. */
export function installCopy({ folder }) {
  const installed = join(folder, 'node_modules', OURS);
  rmSync(installed);
  for (const path of ['package.json', 'client-sdk/dist', 'client-sdk/entry'])
    cpSync(join(ROOT, path), join(installed, path), { recursive: true });
}

/** In clock ticks, of the processes that have ended: the runner, its worker and the browser. Only Linux tells. */
function childrenCpu() {
  if (!existsSync('/proc/self/stat')) return NaN;
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ');
  return Number(fields[13]) + Number(fields[14]);
}

export async function timeGreen(run) {
  const cpuBefore = childrenCpu();
  let output;
  const ms = await timed(async () => {
    const result = await run();
    output = result.output;
    if (result.code !== 0) throw new Error(`the run is not green:\n${output}`);
  });
  return { ms, cpu: childrenCpu() - cpuBefore, output };
}

/** Each of `runs` gives some of a round's figures. Every other round is reversed, so that order favours none. */
export async function takeTurns(what, count, runs) {
  const rounds = [];
  for (let round = 0; round < count; round++) {
    progress(`${what}: round ${round + 1} of ${count}`, round, count);
    const figures = {};
    for (const run of round % 2 ? runs.toReversed() : runs) Object.assign(figures, await run());
    rounds.push(figures);
  }
  return rounds;
}

/** The median of the rounds' ratios, and that as text with their range. */
export function ratioOf(rounds, own, baseline, kind = 'ms') {
  const ratios = rounds.map((round) => round[own][kind] / round[baseline][kind]);
  const [ratio, least, most] = [median(ratios), Math.min(...ratios), Math.max(...ratios)];
  return { ratio, text: `${ratio.toFixed(2)} times (${least.toFixed(2)} to ${most.toFixed(2)})` };
}
