/** The package's SKILL.md names only what exists. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { load } from 'js-yaml';
import { BINARY, ROOT, run } from '../support/broker.mjs';

const SKILL = readFileSync(join(ROOT, 'SKILL.md'), 'utf8');
const PROGRAMS = {
  'decision-broker': [BINARY],
  'decision-broker-playwright': [process.execPath, join(ROOT, 'client-sdk/entry/cli.js')],
};

test('it has a name and a description', () => {
  expect(load(SKILL.split('---\n')[1])).toEqual({ name: 'decision-broker', description: expect.any(String) });
});

for (const [name, [program, ...args]] of Object.entries(PROGRAMS)) {
  test(`${name} has its commands and flags`, async () => {
    const uses = [...SKILL.matchAll(new RegExp(`^npx ${name} (\\w+)(.*)`, 'gm'))];
    expect(uses).not.toEqual([]);
    for (const [line, command, rest] of uses) {
      const { code, stdout } = await run(program, [...args, command, '--help']);
      expect(code, line).toBe(0);
      for (const word of rest.match(/--[\w-]+|(?<=--format )\w+/g) ?? []) expect(stdout, line).toContain(word);
    }
  });
}
