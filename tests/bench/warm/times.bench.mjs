/** Times tasks as warm intents and as scripts, by turns. `EVERY` (3) thins the tasks out, and `ROUNDS` (3) repeats them. */
import { EDITIONS } from '../../real/catalogue.mjs';
import { judgeFor, pursue as pursueTask, scripted } from '../../real/passes.mjs';
import { test } from '../../real/world.mjs';
import { SCENARIOS } from '../../scenarios/scenarios.mjs';
import { solutionFor } from '../../scenarios/solutions.mjs';
import { enter, pursue } from '../../scenarios/world.mjs';
import { exact, following } from '../../stand-ins/solver.mjs';
import { expect } from '../../support/fixtures.mjs';
import { series } from '../../support/series.mjs';
import { wholeNumber } from '../../support/settings.mjs';
import { SCRIPTS } from './scripts.mjs';

const [EVERY, ROUNDS, LEARNING] = [wholeNumber('EVERY', 3), wholeNumber('ROUNDS', 3), 3];
const sampled = (tasks) => tasks.filter((_, at) => at % EVERY === 0);

/** `open` arranges a run, and gives its two ways. It calls `begin` before it opens the first page. */
function compare(app, title, judge, define) {
  series(`${app}: ${title}`, (shared) => {
    const run = (way, number) =>
      define(`${way} ${number}`, async (open) => {
        shared.jev.judge = judge();
        let began = performance.now();
        const ways = await open(() => (began = performance.now()));
        const opened = performance.now();
        const { modelCalls = 0, healed = [] } = (await ways[way === 'script' ? 'script' : 'intent']()) ?? {};
        const times = { stepsMs: performance.now() - opened, testMs: performance.now() - began };
        const figures = { app, title, way, isFree: modelCalls + healed.length === 0, ...times };
        test.info().annotations.push({ type: 'figures', description: JSON.stringify(figures) });
      });
    for (let number = 1; number <= LEARNING; number++) run('learning', number);
    for (let number = 1; number <= ROUNDS; number++) {
      run('warm', number);
      test.describe(() => {
        test.use({ sightings: false });
        run('script', number);
      });
    }
  });
}

const FORM = `<form onsubmit="event.preventDefault(); fetch('/profile', { method: 'POST', body: new URLSearchParams(new FormData(this)) })
    .then(() => { said.textContent = 'Profile saved' })">
  <label>Name <input name="name"></label><label>City <input name="city"></label><button>Save</button></form><p id="said" role="status"></p>`;

compare(
  'a small form',
  'a link, two fields and a save',
  () => following(['link "Profile"', ['"Name"', 'name'], ['"City"', 'city'], '"Save"'], 'Profile saved'),
  (title, run) =>
    test(title, ({ page, intent, site }) =>
      run(async () => {
        Object.assign(site.pages, { '/': '<h1>Home</h1><a href="/profile">Profile</a>', '/profile': FORM });
        await page.goto(site.url);
        const inputs = { name: 'Ada Lovelace', city: 'Turin' };
        const verify = () => expect(page.getByRole('status')).toHaveText('Profile saved');
        return {
          intent: () => intent('Save a profile with {name} and {city}', { inputs, verify }),
          async script() {
            await page.getByRole('link', { name: 'Profile' }).click();
            await page.getByLabel('Name').fill(inputs.name);
            await page.getByLabel('City').fill(inputs.city);
            await page.getByRole('button', { name: 'Save' }).click();
            await verify();
          },
        };
      }),
    ),
);

for (const [name, scenario] of sampled(Object.entries(SCENARIOS).filter(([name]) => SCRIPTS[name])))
  compare(
    'the example app',
    name,
    () => exact(solutionFor),
    (title, run) =>
      test(title, ({ page, intent, app }) =>
        run(async () => {
          const world = await enter(scenario, page, app);
          const { inputs, secrets } = scenario.options?.(world) ?? {};
          return {
            intent: () => pursue(scenario, world, intent),
            async script() {
              await SCRIPTS[name](page, { ...inputs, ...secrets });
              await scenario.verify(world);
            },
          };
        }),
      ),
  );

for (const edition of EDITIONS.filter(({ isFirst }) => isFirst))
  for (const [name, task] of sampled(Object.entries(edition.app.tasks)))
    compare(
      edition.app.name,
      name,
      () => judgeFor(task, edition),
      (title, run) =>
        test(title, ({ intent, enter }) =>
          run(async (begin) => {
            const world = await enter(edition, { ...task, arrange: (it) => (begin(), task.arrange(it)) });
            return { intent: () => pursueTask(task, world, intent), script: () => scripted(task, world) };
          }),
        ),
    );
