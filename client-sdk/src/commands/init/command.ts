/** `init`, from the search for suites to the printed result. */
import { dirname, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { realPath } from '../../codemod/source/repository.js';
import { UsageError } from '../../codemod/trials/usage-error.js';
import { patchOf, writeDraft } from './changes.js';
import { Draft, shown } from './draft.js';
import { isWithin } from '../../util/folders.js';
import { packageAbove } from './installation.js';
import type { InitOptions } from './options.js';
import { render } from './output.js';
import { addReporter, createConfig } from './reporter.js';
import { addTest } from './specs.js';
import { examineSuites } from './suites.js';
import { defaultConfigIn, surveyOf, type SuiteSurvey } from './survey.js';

/** The packages whose specs no configuration is for. */
function unconfigured(draft: Draft, { configs, configured }: SuiteSurvey, specs: string[]): string[] {
  const strays = specs.filter(
    (spec) => /\.(spec|test)\.\w+$/.test(spec) && !configured.some((folder) => isWithin(spec, folder)),
  );
  const homes = strays.map((spec) => packageAbove(dirname(spec), draft.repository.root) ?? realPath('.'));
  return [...new Set(homes)].filter((home) => !configs.some((config) => isWithin(config, home)));
}

export async function init(options: InitOptions, stop: AbortSignal): Promise<boolean> {
  const draft = new Draft(realPath('.'));
  const places = (options.paths.length > 0 ? options.paths : ['.']).map((path) => realPath(resolve(path)));
  const foreign = places.find((place) => !draft.repository.holds(join(place, 'any')));
  if (foreign)
    throw new UsageError(
      `${shown(foreign)} is a dependency, or outside this repository: run \`init\` in the suite's own folder`,
    );

  const survey = surveyOf(draft, places);
  const count = addTest(draft, survey.testCode);
  const importers = draft
    .sources()
    .files()
    .map(({ file }) => file);
  const configs = [...survey.configs];
  for (const config of configs) addReporter(draft, config);
  for (const home of unconfigured(draft, survey, count.specs)) {
    // Git may ignore it, and then it was not listed.
    const unlisted = defaultConfigIn(home);
    if (unlisted) addReporter(draft, unlisted);
    configs.push(unlisted ?? createConfig(draft, home));
  }
  if (configs.length === 0 && count.specs.length === 0)
    throw new UsageError(
      `found no Playwright configuration or test in ${places.map(shown).join(', ')}: run this where you run \`npx playwright test\``,
    );

  const state = examineSuites(draft, configs, importers);
  const diff = patchOf(draft);
  const changed = draft.sources().files().length + draft.created.length;
  // A signal that came during the work above is handled only in a later turn of the event loop.
  await setImmediate();
  await setImmediate();
  stop.throwIfAborted();
  if (options.write) writeDraft(draft);
  process.stdout.write(render(options, { ...count, ...state, diff, changed, notes: draft.notes }));
  return true;
}
