import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '../../install.mjs';
import { FLOWS, PREFERENCES } from './seed.mjs';

const settingsFor = (port) => ({
  uiHost: '127.0.0.1',
  uiPort: port,
  flowFile: 'flows.json',
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] }, projects: { enabled: false } },
});

export async function start({ installed, folder, port }) {
  const url = `http://127.0.0.1:${port}`;
  const settings = join(folder, 'settings.js');
  writeFileSync(settings, `module.exports = ${JSON.stringify(settingsFor(port))};`);
  const program = join(installed, 'node_modules/node-red/red.js');
  const stop = await serve(process.execPath, [program, '--userDir', folder, '--settings', settings], {
    cwd: folder,
    url,
  });

  async function call(path, body) {
    const headers = { accept: 'application/json', 'content-type': 'application/json' };
    const response = await fetch(url + path, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response;
  }
  const read = async (path) => (await call(path)).json();

  return {
    url,
    stop,
    async reset() {
      await call('/flows', FLOWS);
      await call('/settings/user', PREFERENCES);
    },
    deployed: () => read('/flows'),
    viewPreferences: async () => (await read('/settings/user')).editor.view,
  };
}
