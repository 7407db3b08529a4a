/** `make bench-scenarios`. Every run has a broker of its own, so none learns from another. */
import { SCENARIOS } from '../scenarios/scenarios.mjs';
import { solutionFor } from '../scenarios/solutions.mjs';
import { enter, pursue } from '../scenarios/world.mjs';
import { exact, noisy } from '../stand-ins/solver.mjs';
import { usersJevEnvironment } from '../support/broker.mjs';
import { test } from '../support/fixtures.mjs';
import { IS_REAL, measure } from './measure.mjs';
import { shadow } from './naive.mjs';

const RUNS = Number(process.env.RUNS ?? 10);

function bench(pass, title, { run = 0, fault, judge }) {
  test(`${pass}: ${title}, ${fault ?? ''} ${run}`, async ({ page, intent, app, jev, launch }) => {
    const scenario = SCENARIOS[title];
    await launch(judge ? { jev: Object.assign(jev, { judge: judge() }) } : { env: usersJevEnvironment() });
    const world = await enter(scenario, page, app, fault);
    const { inputs, secrets } = scenario.options?.(world) ?? {};
    const naive = pass === 'exact' && shadow(jev, page, scenario.aim, { ...inputs, ...secrets });
    const bytes = (texts) => texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
    const sizes = () =>
      naive && {
        bytes: bytes(jev.requests.map((it) => it.raw)),
        naiveBytes: bytes(naive.map((it) => JSON.stringify(it))),
      };
    await measure({ pass, title, fault }, () => pursue(scenario, world, intent), sizes);
  });
}

for (const [index, [title, { faults }]] of Object.entries(SCENARIOS).entries()) {
  const drifting = (run) => () => noisy(solutionFor, index * 1000 + run);
  const precise = () => exact(solutionFor);
  if (!IS_REAL) bench('exact', title, { judge: precise });
  for (let run = 0; run < RUNS; run++)
    bench(IS_REAL ? 'jev' : 'noisy', title, { run, judge: !IS_REAL && drifting(run) });
  for (const fault of faults) {
    for (const [run, judge] of (IS_REAL ? [undefined] : [precise, drifting(0)]).entries())
      bench('faults', title, { fault, run, judge });
  }
}
