/** The apps in `apps/`, and the versions of each that this run measures. */
import { readdirSync } from 'node:fs';
import { isChosen } from '../support/settings.mjs';

const names = readdirSync(new URL('apps', import.meta.url)).filter((name) => isChosen('APPS', name));
if (names.length === 0) throw new Error(`APPS names no folder of tests/real/apps: ${process.env.APPS}`);
const apps = await Promise.all(names.map(async (name) => (await import(`./apps/${name}/index.mjs`)).default));

/** `age` is `old` or `new`. Scripts are written for an app's first version, so faults are measured on that. */
export const EDITIONS = apps
  .flatMap((app) =>
    Object.entries(app.versions).map(([age, version], at) => ({ app, age, version, isFirst: at === 0 })),
  )
  .filter(({ age }) => isChosen('AGES', age));
