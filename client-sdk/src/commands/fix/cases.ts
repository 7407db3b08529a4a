/** What is known of one test, from its selection to its outcome. */
import { relative } from 'node:path';
import type { Relink } from '../../codemod/repair-protocol.js';
import type { Renaming } from '../../codemod/source/emptied-checks.js';
import type { Sources } from '../../codemod/source/index.js';
import type { ListedTest, TestEnd } from '../../codemod/trials/reports.js';
import { scrub } from '../../masking/outgoing.js';
import type { Location } from '../../playwright/calls.js';
import type { OfferedEdit } from '../../reporter/neighbours.js';

/** With the trials for absence checks, and for the tests that run first. */
const MAX_ATTEMPTS = 20;

export type FixOutcome =
  /** It passed with its edits, and is shown to test what it did. */
  | 'patched'
  /** It passed with edits that only a person can accept. */
  | 'question'
  /** It passed with edits, and the app has lost an effect or has a new error. */
  | 'harmed'
  /** It failed in the last run, and passed as it was. */
  | 'flaky'
  /** It passed, and had not failed. */
  | 'passed'
  /** Edits took it past its first failure, to one that no edit mends. */
  | 'failed_further_on'
  | 'not_patched'
  | 'skipped'
  /** A limit was reached, or the trial never got to it. */
  | 'not_tried';

/** A case is `ready` for a trial of its edits, or `waiting` for a test that runs before it to be repaired. */
export type CaseState = 'new' | 'ready' | 'waiting' | FixOutcome;

/** A test's edits, and what is known of them before they are run. */
export interface Mending {
  sources: Sources;
  /** For each edit, what changed on the page. */
  changes: string[];
  /** Why only a person can accept them, however their trial goes. */
  doubts: string[];
  relinks: Relink[];
  /** Those for which the suite's checks of absence are yet to be searched. */
  renamings: Renaming[];
  /** The places of the failed steps that were given a new locator. */
  repairedSteps: string[];
  hasInsertedClick: boolean;
}

export interface Case extends Mending {
  test: ListedTest;
  /** In the last run. */
  hasFailed: boolean;
  state: CaseState;
  /** It is left out of trials until its sample has an outcome. */
  isHeld: boolean;
  /** The test whose failure stood for this one's, which was not run. */
  sample?: Case;
  /** The test whose edits it is tried with first. */
  lender?: Case;
  /** The keys of the patches that it has been given, in order. */
  attempts: string[];
  /** It has had its one second trial of the same edits. */
  isRepeated?: boolean;
  /** The trial in which its control is looked for behind menus, tabs and disclosures. */
  probe?: 'due' | 'done';
  blockers: Case[];
  firstFailure?: TestEnd;
  lastFailure?: TestEnd;
  /** What the review of its passed trial says for its outcome. */
  grounds: string[];
  /** Its patch or question, once it is fitted to those of the other tests. */
  offered?: OfferedEdit;
  /** Why there is no patch, or that a sample stood for it. */
  note: string;
}

export function newCase(test: ListedTest, sources: Sources, hasFailed: boolean): Case {
  const mending = {
    sources,
    changes: [],
    doubts: [],
    relinks: [],
    renamings: [],
    repairedSteps: [],
    hasInsertedClick: false,
  };
  return {
    test,
    hasFailed,
    state: 'new',
    isHeld: false,
    attempts: [],
    blockers: [],
    grounds: [],
    note: '',
    ...mending,
  };
}

/** Its lists are never changed in place, so two cases can share them. */
export function mendingOf(one: Mending): Mending {
  const { sources, changes, doubts, relinks, renamings, repairedSteps, hasInsertedClick } = one;
  return { sources, changes, doubts, relinks, renamings, repairedSteps, hasInsertedClick };
}

export function conclude(one: Case, outcome: FixOutcome, note = ''): void {
  one.state = outcome;
  one.note = outcome === 'not_tried' ? `Not run. ${note}` : note;
}

/** False if the test has been here before, and so would go round in a circle. */
export function takeEdits(one: Case, sources: Sources, changes: string[]): boolean {
  const key = keyOf(sources);
  if (sources.edits.length === 0 || one.attempts.includes(key) || one.attempts.length >= MAX_ATTEMPTS) return false;
  one.attempts.push(key);
  one.sources = sources;
  one.changes = [...new Set([...one.changes, ...changes])];
  one.state = 'ready';
  return true;
}

/** For people: where a place of the edited source is on disk. */
export function placeOf(sources: Sources, site: Location): string {
  return `${relative('.', site.file)}:${sources.original(site).line}`;
}

export function isMended({ state }: Case): boolean {
  return state === 'patched' || state === 'question';
}

/** Its edits as they are printed, stored and sent. */
export function shared(one: Case): OfferedEdit {
  if (one.offered) return one.offered;
  const reasons = isMended(one) ? [...one.doubts, ...one.grounds] : [];
  return { diff: one.sources.patch().diff, changes: [...new Set([...one.changes, ...reasons])].map(scrub) };
}

/** Its note, and why its edits are not shown, if that would give away a secret. */
export function noteOf(one: Case): string {
  const obstacle = isMended(one) && one.sources.patch().obstacle;
  const [edit, option] = one.state === 'patched' ? ['a patch', '--write'] : ['an edit in question', '--write --accept'];
  const hidden = obstacle && `It passed with ${edit}, which is not shown: ${obstacle}. \`fix ${option}\` applies it.`;
  return scrub([one.note, hidden].filter(Boolean).join(' '));
}

/** The same for the same edits. */
export function keyOf({ edits }: Sources): string {
  return JSON.stringify(edits.map((edit) => edit.id));
}
