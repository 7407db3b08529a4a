/** Playwright's global set-up: starts the version that `APP_AGE` names, unless `APP_HOST` says where one is running. */
import { hostApp } from './host.mjs';

export default async function setUp(config) {
  if (process.env.APP_HOST) return undefined;
  const host = await hostApp(config.projects[0].name, process.env.APP_AGE ?? 'old');
  process.env.APP_HOST = host.url;
  return host.stop;
}
