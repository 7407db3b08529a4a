/** Each scenario is run again and again against one broker, with a fresh user and fresh values each time. */
import { SCENARIOS } from '../scenarios/scenarios.mjs';
import { solutionFor } from '../scenarios/solutions.mjs';
import { enter, pursue } from '../scenarios/world.mjs';
import { exact } from '../stand-ins/solver.mjs';
import { usersJevEnvironment } from '../support/broker.mjs';
import { test } from '../support/fixtures.mjs';
import { series } from '../support/series.mjs';
import { isChosen } from '../support/settings.mjs';
import { IS_REAL, measure } from './measure.mjs';

const LATER_RUNS = 5;
const RENAMED = ['Save Changes', 'Update Profile'];

for (const [title, scenario] of isChosen('PASSES', 'warm') ? Object.entries(SCENARIOS) : []) {
  const define = (shared) => {
    const run = (pass, number, change) =>
      test(`${pass} ${number}`, async ({ page, intent, app }) => {
        shared.jev.judge = exact(solutionFor);
        change?.(app);
        await measure({ pass, title }, async () => pursue(scenario, await enter(scenario, page, app), intent));
      });
    run('first', 1);
    run('second', 1);
    for (let number = 1; number <= LATER_RUNS; number++) run('warm', number);
    if (/^(rename|change the (email|password))/.test(title))
      run('renamed', 1, (app) => (app.rewrite = (markup) => markup.replace(...RENAMED)));
  };
  series(`warm: ${title}`, define, { env: IS_REAL ? usersJevEnvironment() : undefined });
}
