/** The passwords that this worker has met. They count however short or plain they are. */
import { noteCredential } from '../credentials.js';
import { announce } from './events.js';

const MAX_PASSWORDS = 500;

const passwords = new Set<string>();

export function notePassword(value: unknown): void {
  if (typeof value !== 'string' || value.trim() === '') return;
  noteCredential(value);
  // The latest come last, and the rest live on as credentials.
  passwords.delete(value);
  passwords.add(value);
  if (passwords.size > MAX_PASSWORDS) passwords.delete(passwords.values().next().value ?? '');
  announce();
}

export function isKnownPassword(value: string): boolean {
  return passwords.has(value);
}

/** The latest last. */
export function passwordsSoFar(): string[] {
  return [...passwords];
}
