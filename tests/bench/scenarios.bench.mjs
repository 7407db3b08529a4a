/** `make bench-scenarios`. Every run has a broker of its own, so none learns from another. */
import { FLOWS } from '../scenarios/flows.mjs';
import { SCENARIOS } from '../scenarios/scenarios.mjs';
import { solutionFor } from '../scenarios/solutions.mjs';
import { enter, pursue } from '../scenarios/world.mjs';
import { likeJev } from '../stand-ins/like-jev.mjs';
import { exact } from '../stand-ins/solver.mjs';
import { usersJevEnvironment } from '../support/broker.mjs';
import { test } from '../support/fixtures.mjs';
import { isChosen, SEED, wholeNumber } from '../support/settings.mjs';
import { IS_REAL, measure } from './measure.mjs';
import { shadow } from './naive.mjs';
import { askingOf, watchRepeats } from './waste.mjs';

const SEEDS = Array.from({ length: wholeNumber('SEEDS', 3) }, (_, at) => SEED + at);
const ALL = { ...SCENARIOS, ...FLOWS };

const isRefusal = (fault) => fault.endsWith('-500');
const bytes = (texts) => texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);

const ATTEMPTS = {
  exact: pursue,
  cold: pursue,
  faults: pursue,
  async 'no-verify'(scenario, world, intent) {
    await pursue(scenario, world, intent, { verify: undefined });
    try {
      await scenario.verify(world);
    } catch (error) {
      throw Object.assign(error, { outcome: 'FALSE GREEN' });
    }
  },
  refusals: (scenario, world, intent) => pursue(scenario, world, intent, { verify: undefined }),
};

function bench(pass, title, { seed, fault } = {}) {
  if (!isChosen('PASSES', pass)) return;
  test(`${pass}: ${title}, ${fault ?? ''} ${seed ?? ''}`, async ({ page, intent, app, jev, launch }) => {
    const scenario = ALL[title];
    jev.judge = pass === 'exact' ? exact(solutionFor) : likeJev(solutionFor, { seed });
    await launch(IS_REAL ? { env: usersJevEnvironment() } : { jev });
    const world = await enter(scenario, page, app, fault);
    const repeats = watchRepeats(page);
    const { inputs, secrets } = scenario.options?.(world) ?? {};
    const naive = pass === 'exact' && shadow(jev, page, scenario.aim, { ...inputs, ...secrets });
    const more = () => ({
      ...askingOf(jev.requests),
      unasked: repeats.slice(scenario.repeats ?? 0),
      history: jev.requests.at(-1)?.body.state.history,
      ...(naive && {
        bytes: bytes(jev.requests.map((it) => it.raw)),
        naiveBytes: bytes(naive.map((it) => JSON.stringify(it))),
      }),
    });
    const labels = { pass, title, fault, seed, isFlow: title in FLOWS };
    await measure(labels, () => ATTEMPTS[pass](scenario, world, intent), more);
  });
}

for (const [title, { faults, namesGestures }] of Object.entries(ALL)) {
  if (!IS_REAL) bench('exact', title);
  for (const seed of SEEDS) {
    bench('cold', title, { seed });
    if (namesGestures) bench('no-verify', title, { seed });
    for (const fault of faults) bench('faults', title, { seed, fault });
    for (const fault of faults.filter(isRefusal)) bench('refusals', title, { seed, fault });
  }
}
