/** Each scenario is run again and again against one broker, with a fresh user and fresh values each time. */
import { SCENARIOS } from '../scenarios/scenarios.mjs';
import { solutionFor } from '../scenarios/solutions.mjs';
import { enter, pursue } from '../scenarios/world.mjs';
import { exact } from '../stand-ins/solver.mjs';
import { usersJevEnvironment } from '../support/broker.mjs';
import { test } from '../support/fixtures.mjs';
import { exported, series } from '../support/series.mjs';
import { IS_REAL, measure } from './measure.mjs';

const TIMED_RUNS = 3;
const RENAMED = ['Save Changes', 'Update Profile'];

/** A person would script the actions, and wait only for the last one's result. */
function onlyLastAssertions(code) {
  const lines = code.split('\n');
  const lastAction = lines.findLastIndex((line) => line.startsWith('  await page.'));
  return lines.filter((line, at) => at > lastAction || !line.startsWith('  await expect(')).join('\n');
}

for (const [title, scenario] of Object.entries(SCENARIOS)) {
  const define = (shared) => {
    const run = (pass, number, change) =>
      test(`${pass} ${number}`, async ({ page, intent, app }) => {
        shared.jev.judge = exact(solutionFor);
        change?.(app);
        await measure({ pass, title }, async () => pursue(scenario, await enter(scenario, page, app), intent));
      });
    run('first', 1);
    run('second', 1);
    for (let number = 1; number <= TIMED_RUNS; number++) {
      run('warm', number);
      test(`scripted ${number}`, async ({ page, app }) => {
        const { route } = await exported(shared.broker, onlyLastAssertions);
        await measure({ pass: 'scripted', title }, async () => {
          const world = await enter(scenario, page, app);
          const { inputs, secrets } = scenario.options?.(world) ?? {};
          await route(page, { ...inputs, ...secrets });
          await scenario.verify(world);
        });
      });
    }
    if (/^(rename|change the (email|password))/.test(title))
      run('renamed', 1, (app) => (app.rewrite = (markup) => markup.replace(...RENAMED)));
  };
  series(`warm: ${title}`, define, { env: IS_REAL ? usersJevEnvironment() : undefined });
}
