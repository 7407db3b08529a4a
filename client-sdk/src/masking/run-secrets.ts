/** What a run's tests have shown to be secret. One test's page, or the diff, may hold what another typed. */
import { credentials, noteCredential } from './credentials.js';
import { maskedTitle } from './titles.js';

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

const configured = new Set<string>();
const guessed = new Set<string>();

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
