/** What a worker's tests have typed or declared secret. An app may show it to any later test, so it outlives its own. */
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { TestInfo } from '@playwright/test';
import { tokensIn } from '../masking/url-tokens.js';
import type { Settings } from '../options.js';
import { PASSWORD_LIKE } from '../reporter/fields.js';
import type { Call } from '../playwright/calls.js';

const MAX_VALUES = 5000;
/** The first values are never forgotten, since a worker signs in first. */
const KEPT_FIRST = 500;
const MAX_KEYS = 200;
/** The parameter that holds the text, for each call that types. */
const TYPING = new Map([
  ['fill', 'value'],
  ['type', 'text'],
  ['keyboardType', 'text'],
  ['keyboardInsertText', 'text'],
  ['accept', 'promptText'],
]);

/** Each value, and whether it is a secret, which is also sought in looser spellings. */
const values = new Map<string, boolean>();
/** The characters of the latest run of single key presses. */
let pressed = '';
let inFile: Promise<unknown> | undefined;

function remember(value: unknown, isSecret: boolean): void {
  if (typeof value !== 'string' || value.trim() === '') return;
  const wasSecret = values.get(value) ?? false;
  values.set(value, isSecret || wasSecret);
  if (values.size > MAX_VALUES) values.delete(Array.from(values.keys())[KEPT_FIRST] ?? '');
}

export function noteTyping({ method, params, isReported }: Call): void {
  const key = method === 'press' || method === 'keyboardPress' ? String(params.key) : '';
  if (key.length === 1 && pressed.length < MAX_KEYS) pressed += key;
  else if (isReported && pressed) {
    remember(pressed, false);
    pressed = '';
  }
  const parameter = TYPING.get(method);
  if (parameter) remember(params[parameter], PASSWORD_LIKE.test(String(params.selector ?? '')));
}

export function noteIntentValues({ inputs, secrets, urls }: Partial<Settings>): void {
  for (const value of Object.values(inputs ?? {})) remember(value, false);
  for (const value of Object.values(secrets ?? {})) remember(value, true);
  for (const url of Object.values(urls ?? {})) for (const token of tokensIn(url)) remember(token, false);
}

/** `--reporter`, which shards are run with, replaces the file's reporters. Playwright has loaded the file already. */
async function reportersInFile(file: string | undefined): Promise<unknown> {
  if (!file) return [];
  const required = createRequire(file).cache[file];
  const loaded = required?.exports ?? (await import(pathToFileURL(file).href).catch(() => undefined));
  return (loaded?.default ?? loaded)?.reporter;
}

/** The reporter's `mask` option, and the secrets of the project's `intentOptions`. */
export async function configuredSecrets({ config, project }: TestInfo): Promise<string[]> {
  const reporters = [config.reporter, await (inFile ??= reportersInFile(config.configFile))].flat(2);
  const masks = reporters.map((options) => (options as { mask?: unknown } | undefined)?.mask);
  const { intentOptions } = project.use as { intentOptions?: { secrets?: object } };
  const given: unknown[] = [...masks.flat(), ...Object.values(intentOptions?.secrets ?? {})];
  return [...new Set(given.flatMap((value) => (value && /string|number/.test(typeof value) ? [String(value)] : [])))];
}

export function typedSoFar(): { typed: string[]; secrets: string[] } {
  const known = Array.from(values.keys());
  return { typed: pressed ? [...known, pressed] : known, secrets: known.filter((value) => values.get(value)) };
}
