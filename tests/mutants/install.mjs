/** Playwright's global set-up: installs once what the workers would otherwise race to install. */
import { install } from '../real/install.mjs';
import { PLAN } from './plan.mjs';

export default async function installPlanned() {
  for (const { task } of PLAN) if (task.edition) await install(task.edition.app, task.edition.version);
}
