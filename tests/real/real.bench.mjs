/** `make bench-real`. Each task has a broker of its own, with the cache off, so only a route can make a run free. */
import { writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { IS_REAL } from '../bench/measure.mjs';
import { askingOf, watchRepeats } from '../bench/waste.mjs';
import { usersJevEnvironment } from '../support/broker.mjs';
import { routeIds, series } from '../support/series.mjs';
import { isChosen, SEED } from '../support/settings.mjs';
import { EDITIONS } from './catalogue.mjs';
import { jevFor, judgeFor, keyless, pursue, runExport, scripted, unverified } from './passes.mjs';
import { USERS } from './users.mjs';
import { test } from './world.mjs';

const seedOf = (title) => [...title].reduce((seed, letter) => (seed * 31 + letter.codePointAt(0)) % 1_000_003, 0);

/** A run that fails is a figure, not an error. */
async function outcomeOf(work) {
  try {
    const { modelCalls: calls = 0, healed = [], asked = [] } = (await work()) ?? {};
    return { passed: true, calls, healed, asked };
  } catch (error) {
    return { passed: false, outcome: error.outcome ?? 'failed', message: stripVTControlCharacters(error.message) };
  }
}

/** Returns the function that defines one run of the task. */
function measurer(edition, title, task, shared) {
  const labels = { app: edition.app.name, version: edition.version, isFirst: edition.isFirst, title };
  const free = new Map();

  /** `groups` are the words by which `PASSES` chooses it. With a `seed`, the stand-in misclicks. */
  return (groups, pass, { run, user, fault, seed, after, isExplicit }, work) => {
    if (![groups].flat().some((group) => isChosen('PASSES', group))) return;
    test([pass, fault].filter(Boolean).join(': '), async ({ enter, intent }, info) => {
      // A run that was free has left the route as it was, so it stands for the next.
      if (free.has(after)) {
        free.set(pass, { ...free.get(after), pass });
        return info.attach('figures', { body: JSON.stringify(free.get(pass)) });
      }
      shared.jev.judge =
        seed === undefined ? jevFor(task, edition, { seed: SEED, isExplicit }) : judgeFor(task, edition, seed);
      shared.jev.requests.length = 0;
      const world = await enter(edition, task, { run, user, fault: task.faults?.[fault] });
      const [repeats, billed] = [watchRepeats(world.page), shared.jev.bill];
      const outcome = await outcomeOf(() => work(world, intent));
      const asking = {
        calls: shared.jev.requests.length,
        tokens: shared.jev.bill - billed,
        ...askingOf(shared.jev.requests),
      };
      const figures = { ...labels, pass, fault, slips: shared.jev.judge.slips, repeats, ...asking, ...outcome };
      await info.attach('figures', { body: JSON.stringify(figures) });
      if (outcome.passed && outcome.healed.length === 0 && outcome.calls === 0) free.set(pass, figures);
      if (outcome.passed && outcome.healed.length === 0) return;
      writeFileSync(info.outputPath('asked.json'), JSON.stringify(shared.jev.requests.at(-1)?.body ?? {}, null, 1));
      await world.page.screenshot({ path: info.outputPath('page.png') }).catch(() => undefined);
    });
  };
}

/** Runs from no route, each with a user and values of its own. */
function measureFresh(edition, title, task, shared) {
  const measure = measurer(edition, title, task, shared);
  const isAlwaysAlike = !task.values && !edition.app.hasUsers;
  for (const [run, user] of USERS.entries()) {
    const after = isAlwaysAlike ? `fresh ${run}` : undefined;
    measure('fresh', `fresh ${run + 1}`, { run, user, after }, (world, intent) => pursue(task, world, intent));
  }
}

function measureTask(edition, title, task, shared) {
  const measure = measurer(edition, title, task, shared);
  const script = (world) => scripted(task, world);
  const replay = (world, intent) => pursue(task, world, intent);
  const afresh = (world, intent) => pursue(task, world, intent, { routes: 'off' });
  const ifLearned = (work) => async (world, intent) => {
    if ((await routeIds(shared.broker)).length === 0) throw new Error('no route was learned');
    return work(world, intent);
  };
  const fromExport = (world) => runExport(task, world, shared.broker);

  measure('scripted', 'scripted', { run: 1 }, script);
  // A verifier that passes before the work is done would prove nothing.
  if (edition.isFirst) measure('untouched', 'untouched', {}, (world) => task.verify(world));
  measure('cold', 'cold', {}, replay);
  measure('warm', 'second run', {}, ifLearned(replay));
  measure('warm', 'warm', { after: 'second run' }, ifLearned(replay));
  // The route has seen only the first values.
  measure('exported', 'exported', { run: 1 }, ifLearned(fromExport));
  measure('no-verify', 'no verify', { isExplicit: true }, (world, intent) => unverified(task, world, intent));
  measure('keyless', 'keyless', {}, (world, intent) => keyless(task, world, intent, task.aim));
  measure('keyless', 'explicit', {}, (world, intent) => keyless(task, world, intent, task.explicit));
  if (!edition.isFirst) return;
  if (!IS_REAL) measure('misclicks', 'misclicks', { seed: seedOf(title) }, afresh);
  for (const fault of Object.keys(task.faults ?? {})) {
    measure('faults', 'fault, scripted', { fault }, script);
    measure(['faults', 'cold-faults'], 'fault, cold', { fault }, afresh);
    if (task.faults[fault].isRefusal)
      measure(['faults', 'refusals'], 'refusal, no verify', { fault, isExplicit: true }, (world, intent) =>
        pursue(task, world, intent, { aim: task.explicit, verify: undefined, routes: 'off' }),
      );
    measure('faults', 'fault, warm', { fault }, replay);
    if (!IS_REAL) measure('misclicks', 'fault, misclicks', { fault, seed: seedOf(fault) }, afresh);
  }
}

for (const edition of EDITIONS) {
  for (const [title, task] of Object.entries(edition.app.tasks)) {
    const name = `${edition.app.name} ${edition.version}: ${title}`;
    const options = { env: IS_REAL ? usersJevEnvironment() : undefined };
    series(name, (shared) => measureTask(edition, title, task, shared), options);
    series(`${name}, fresh`, (shared) => measureFresh(edition, title, task, shared), options);
  }
}
