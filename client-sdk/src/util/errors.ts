import { readFileSync } from 'node:fs';

/** For work whose failure only means that there is no answer. */
export function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

export function readJson(file: string): unknown {
  return orNothing(() => JSON.parse(readFileSync(file, 'utf8')));
}
