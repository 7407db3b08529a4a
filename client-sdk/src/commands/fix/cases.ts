/** What is known of one test, from its selection to its outcome. */
import type { Relink } from '../../codemod/repair-protocol.js';
import type { Sources } from '../../codemod/source/index.js';
import type { ListedTest, TestEnd } from '../../codemod/trials/reports.js';
import { scrub } from '../../masking/outgoing.js';

export type FixOutcome =
  /** It passed with its patch. */
  | 'patched'
  /** It failed in the last run, and passed as it was. */
  | 'flaky'
  /** It passed, and had not failed. */
  | 'passed'
  /** Edits took it past its first failure, to one that has no successor. */
  | 'failed_further_on'
  | 'not_patched'
  | 'skipped'
  /** A limit was reached, or the trial never got to it. */
  | 'not_tried';

/** A case is `ready` for a trial of its edits, or `waiting` for a test that runs before it to be repaired. */
export type CaseState = 'new' | 'ready' | 'waiting' | FixOutcome;

export interface Patch {
  sources: Sources;
  /** For each edit, what changed on the page. */
  changes: string[];
}

export interface Case extends Patch {
  test: ListedTest;
  /** In the last run. */
  hasFailed: boolean;
  state: CaseState;
  /** It is left out of trials for as long as a sample may stand for it. */
  isHeld: boolean;
  /** The test whose trials stood for this one's. */
  sample?: Case;
  relinks: Relink[];
  /** The keys of the patches that it has been given, in order. */
  attempts: string[];
  /** How many of its failed steps were given a new locator. */
  repairedSteps: number;
  /** It has had its one second trial of the same edits. */
  isRepeated?: boolean;
  blockers: Case[];
  firstFailure?: TestEnd;
  lastFailure?: TestEnd;
  question?: Patch;
  /** Why there is no patch, or that a sample stood for it. */
  note: string;
}

export function newCase(test: ListedTest, sources: Sources, hasFailed: boolean): Case {
  const empty = { changes: [], relinks: [], attempts: [], repairedSteps: 0, blockers: [], note: '' };
  return { test, sources, hasFailed, state: 'new', isHeld: false, ...empty };
}

export function conclude(one: Case, outcome: FixOutcome, note = ''): void {
  one.state = outcome;
  one.note = note;
}

/** A patch as it is printed, stored and sent. */
export function shared({ sources, changes }: Patch): { diff: string; changes: string[] } {
  return { diff: sources.patch().diff, changes: changes.map(scrub) };
}

/** Its note, and why its patch is not shown, if that would give away a secret. */
export function noteOf({ note, state, sources, question }: Case): string {
  const proven = state === 'patched' && sources.patch().obstacle;
  const asked = question?.sources.patch().obstacle;
  const notes = [
    note,
    proven && `It passed with a patch, which is not shown: ${proven}. \`fix --write\` applies it.`,
    asked && `An edit of the expected text is not shown: ${asked}.`,
  ];
  return scrub(notes.filter(Boolean).join(' '));
}

/** The same for the same edits. */
export function keyOf({ edits }: Sources): string {
  return JSON.stringify(edits.map((edit) => edit.id));
}
