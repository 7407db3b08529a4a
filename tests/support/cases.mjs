import { readFileSync } from 'node:fs';

/** The cases in tests/cases, which the engine's own tests read too. */
export const cases = (name) => JSON.parse(readFileSync(new URL(`../cases/${name}.json`, import.meta.url), 'utf8'));
