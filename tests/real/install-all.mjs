/** Playwright's global set-up: installs once what the workers would otherwise race to install. */
import { EDITIONS } from './catalogue.mjs';
import { install } from './install.mjs';

export default async function installAll() {
  for (const { app, version } of EDITIONS) await install(app, version);
}
