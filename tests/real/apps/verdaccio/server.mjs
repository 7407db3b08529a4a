import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { serve } from '../../install.mjs';
import { FORMER_LICENSE, PACKAGES, PASSWORDS, readmeOf } from './seed.mjs';

const EMPTY_TARBALL = gzipSync(Buffer.alloc(1024));
const sha1 = (data, encoding) => createHash('sha1').update(data).digest(encoding);
const UNLIMITED = { windowMs: 1000, max: 100_000 };

const CONFIG = {
  storage: './storage',
  auth: { htpasswd: { file: './htpasswd' } },
  uplinks: {},
  // With this on, as it is by default, the new version's search box shows no suggestions.
  flags: { searchRemote: false },
  web: { title: 'Packages', gravatar: false, rateLimit: UNLIMITED },
  userRateLimit: UNLIMITED,
  server: { trustProxy: 'loopback' },
  packages: {
    '@staff/*': { access: '$authenticated', publish: '$authenticated' },
    '**': { access: '$all', publish: '$authenticated' },
  },
};

async function publish(url, { name, description, dependencies, versions }, version) {
  const file = `${name.split('/').at(-1)}-${version}.tgz`;
  const dist = { shasum: sha1(EMPTY_TARBALL, 'hex'), tarball: `${url}/${name}/-/${file}` };
  const license = version === versions.at(-1) ? 'MIT' : FORMER_LICENSE;
  const readme = `# ${readmeOf(name)}`;
  const manifest = { name, version, description, dependencies, dist, readme, license, author: { name: 'Ada' } };
  const response = await fetch(`${url}/${name.replace('/', '%2f')}`, {
    method: 'PUT',
    headers: { 'content-type': 'application/json', authorization: `Basic ${btoa(`ada:${PASSWORDS.ada}`)}` },
    body: JSON.stringify({
      _id: name,
      name,
      readme,
      'dist-tags': { latest: version },
      versions: { [version]: manifest },
      _attachments: { [file]: { data: EMPTY_TARBALL.toString('base64'), length: EMPTY_TARBALL.length } },
    }),
  });
  if (!response.ok) throw new Error(`${name}@${version} was not published: ${await response.text()}`);
}

export async function start({ version, installed, folder, port }) {
  const url = `http://127.0.0.1:${port}`;
  const users = Object.entries(PASSWORDS).map(([user, password]) => `${user}:{SHA}${sha1(password, 'base64')}\n`);
  writeFileSync(join(folder, 'htpasswd'), users.join(''));
  const config = join(folder, 'config.yaml');
  writeFileSync(config, JSON.stringify(CONFIG));
  const program = join(installed, 'node_modules/verdaccio/bin/verdaccio');
  const stop = await serve(process.execPath, [program, '--config', config, '--listen', `127.0.0.1:${port}`], {
    cwd: folder,
    url: `${url}/-/ping`,
  });
  try {
    for (const seeded of PACKAGES) for (const release of seeded.versions) await publish(url, seeded, release);
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    url,
    stop,
    // The web interface writes nothing to the registry, so there is nothing to restore.
    reset() {},
    async mayRead(name, token) {
      const list = `${url}/-/verdaccio/${version.startsWith('5.') ? '' : 'data/'}packages`;
      const response = await fetch(list, { headers: { authorization: `Bearer ${token}` } });
      return (await response.json()).some((listed) => listed.name === name);
    },
  };
}
