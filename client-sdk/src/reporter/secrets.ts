/** What a run's tests have shown to be secret. One test's page, or the diff, may hold what another typed. */
import type { TestResult } from '@playwright/test/reporter';
import { CREDENTIALS, SHOWN_BEFORE, VALUES, unseal } from '../run/attachments.js';
import { maskedTitle } from '../run/identity.js';
import { credentials, noteCredential } from '../masking/credentials.js';
import type { Memory } from '../masking/masker.js';
import { bodiesNamed } from './steps.js';
import { typedValues } from './typed.js';

const MAX_GUESSES = 1000;
/** One word with letters and something else, that is no address of either kind. */
const LIKE_A_PASSWORD = /^(?!\S+@\S+\.\w+$|\w+:\/\/)(?=.*\p{L})(?=.*[^\p{L}\p{M}_-])\S{6,}$/u;

export interface Secrets {
  /** The reporter's `mask` option. */
  configured: string[];
  credentials: string[];
  /** Typed where no worker said what the field was, so each may be a password. */
  guessed: string[];
}

export interface SecretsOfTry extends Omit<Secrets, 'configured'> {
  /** The values of its intents. `undefined` if they cannot be unsealed. */
  declared?: Memory;
  /** All that it typed, but for text that the page showed before. */
  typed: { value: string; mayBeSecret: boolean }[];
  /** That text, as its worker saw it. */
  shown: Set<string>;
}

const configured = new Set<string>();
const guessed = new Set<string>();

export function secretsOfTry(result: TestResult): SecretsOfTry {
  const opened = (name: string): (Memory | undefined)[] => bodiesNamed(result, name).map(unseal);
  const valuesIn = (memories: (Memory | undefined)[]): string[] =>
    memories.flatMap((memory) => memory ?? []).map(({ value }) => value);
  const [learned, declared] = [opened(CREDENTIALS), opened(VALUES)];
  const hasWorkersWord = learned.length > 0 && !learned.includes(undefined);
  const all = typedValues(result);
  const own = [
    ...all.filter(({ field }) => field === 'secret').map(({ value }) => value),
    ...valuesIn(declared.map((memory) => memory?.filter(({ secret, isToken }) => secret && !isToken))),
    ...valuesIn(learned),
  ];
  const shown = new Set(valuesIn(opened(SHOWN_BEFORE)));
  const typed = all.filter(({ value, wasShown }) => own.includes(value) || !(wasShown || shown.has(value)));
  return {
    credentials: own,
    shown,
    guessed: hasWorkersWord ? [] : typed.map(({ value }) => value).filter((value) => !own.includes(value)),
    declared: declared.includes(undefined) ? undefined : declared.flatMap((memory) => memory ?? []),
    typed: typed.map(({ value, field }) => ({ value, mayBeSecret: field !== 'other' || own.includes(value) })),
  };
}

/** From now on they are masked in all text that leaves this process. */
export function noteSecrets(secrets: Partial<Secrets>): void {
  for (const value of secrets.configured ?? []) configured.add(value);
  for (const value of [...(secrets.configured ?? []), ...(secrets.credentials ?? [])]) {
    guessed.delete(value);
    noteCredential(value);
  }
  const known = new Set(secrets.guessed?.length ? credentials() : []);
  for (const value of secrets.guessed ?? []) {
    if (guessed.size >= MAX_GUESSES || known.has(value)) continue;
    guessed.add(value);
    // Plain words are more likely what other tests look for.
    if (LIKE_A_PASSWORD.test(value)) noteCredential(value);
  }
}

export function knownSecrets(): Secrets {
  return {
    configured: [...configured],
    credentials: credentials().filter((value) => !guessed.has(value)),
    guessed: [...guessed],
  };
}

/** As the test's worker gives it. */
export function titleForBroker(title: string): string {
  return maskedTitle(title, [...configured], (value) => !guessed.has(value));
}
