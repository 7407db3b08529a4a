/** Converts a suite's source with no browser: the test says what the script would hold. */
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { planTest, rewrite, withOurTest } from '../../client-sdk/dist/commands/convert/source/index.js';
import { positionAt } from '../../client-sdk/dist/codemod/source/edits.js';
import { Sources } from '../../client-sdk/dist/codemod/source/index.js';
import { createRepository } from './repository.mjs';

export const HOME = 'https://shop.example';

/**
 * A scripted call. Each of `frames` is the text at which that frame stands, innermost first, and the first starts with the
 * method. In `words`, `§` is the call's own value and `§2` that of call 2. With no words it is no action.
 */
export function call(frames, words, { value, ...rest } = {}) {
  return { frames: [frames].flat(), words, value, rest };
}

function scriptedCall({ frames, words, value, rest }, index, find) {
  const method = /^\w+/.exec(frames[0])[0];
  const made = { kind: words || rest.obstacle ? 'action' : 'other', method, stack: frames.map(find) };
  const slot = (word) => (/^§\d?$/.test(word) ? { call: word.length > 1 ? Number(word[1]) : index } : word);
  const typed = { kind: 'text', name: 'text', hash: '', isPassword: false, origin: HOME, ...value };
  const phrase = words && { words: words.split(/(§\d?)/).map(slot), value: /§(?!\d)/.test(words) ? typed : undefined };
  return { ...made, hasFailed: false, tab: 0, tabOrigin: HOME, phrase, ...rest };
}

/** Converts the test titled `it`. Each of `scripts` is a list of calls. */
export function convert(folder, files, ...scripts) {
  createRepository(folder);
  const at = (path) => join(realpathSync(folder), path);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text);
  }
  const finder = (sources) => (needle) => {
    const offsetIn = (path) => sources.textOf(at(path))[typeof needle === 'string' ? 'indexOf' : 'search'](needle);
    const path = Object.keys(files).find((each) => offsetIn(each) >= 0);
    if (!path) throw new Error(`No file holds ${needle}`);
    return { file: at(path), ...positionAt(sources.textOf(at(path)), offsetIn(path)) };
  };
  const declaration = /\w+\(['"`]it\b/;
  const opened = Sources.open(folder, () => true);
  const { sources, refused } = withOurTest(opened, [finder(opened)(declaration)]);
  const find = finder(sources);
  const made = scripts.map((calls) => ({
    calls: calls.map((each, index) => scriptedCall(each, index, find)),
    touches: [],
    isCutShort: false,
  }));
  const plan = planTest(sources, find(declaration), made);
  const rewritten = rewrite(sources, plan.runs);
  if (rewritten.kind === 'refused') throw new Error(rewritten.message);
  return {
    plan,
    refused,
    rewritten,
    prepared: sources,
    find: finder(rewritten.sources),
    reasons: plan.stayed.map(({ reason }) => reason),
    texts: Object.fromEntries(Object.keys(files).map((path) => [path, rewritten.sources.textOf(at(path))])),
  };
}
