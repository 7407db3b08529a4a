/**
 * Works out which steps failed a test, and has their pages looked at before the test moves on. When a step fails,
 * nobody knows yet whether the test will catch that; only the test's errors say so, later.
 */
import { stripVTControlCharacters } from 'node:util';
import type { TestInfo, TestInfoError } from '@playwright/test';
import type { Call } from '../playwright/calls.js';
import type { Step } from '../playwright/steps.js';

const MAX_BLAMED = 5;
const MAX_FAILURES = 50;
/** How many pages are looked at in one test for failures that it may have caught. */
const MAX_GUESSES = 2;
const MAX_HARMLESS = 1000;
const TIMEOUT = /timeout (of )?\d+ms/i;
/** The classes whose calls can change or close a page. Routes and dialogs are answered at once, or the page would hang. */
const PAGE_CHANGERS = /^(Frame|Page|BrowserContext|Browser|ElementHandle|JSHandle)$/;
/** Their calls that leave the page as it is, and so need not wait for a look at it. */
const READS =
  /^(expect|waitFor|is[A-Z]|query|textContent|inner|getAttribute|inputValue|title|content|ariaSnapshot|screenshot|updateSubscription|cookies|__)/;

interface Failure<FailureLook> {
  step: Step;
  /** Empty once one of the test's errors has been put down to it. */
  quotes: string[];
  hasMovedOn: boolean;
  look?: Promise<FailureLook>;
}

/** The call sites whose failures this worker has seen a test survive. */
const harmless = new Set<string>();

function siteOf({ stack: [{ file, line, column }] }: Step): string {
  return `${file}:${line}:${column}`;
}

function isRetryOf(one: Step, other: Step): boolean {
  return one.selector === other.selector && siteOf(one) === siteOf(other);
}

function textOf({ message = '', cause }: TestInfoError): string {
  return stripVTControlCharacters(message) + (cause ? `\n${textOf(cause)}` : '');
}

export class Failures<FailureLook> {
  /** The steps that failed the test, each with what was seen of its page, if that was in time. */
  readonly blamed = new Map<Step, Promise<FailureLook> | undefined>();
  /** For each of them that has one, the index of its own error among the test's. A step that was cut off has none. */
  readonly errors = new Map<Step, number>();
  /** How many of the test's calls may have changed a page. */
  moves = 0;
  private readonly waiting = new Set<Step>();
  private failures: Failure<FailureLook>[] = [];
  private reviewed: number;
  private guesses = 0;
  private looking?: Promise<unknown>;

  constructor(
    private readonly info: TestInfo,
    private readonly lookAt: (step: Step, mayBeCaught: boolean) => Promise<FailureLook>,
  ) {
    this.reviewed = info.errors.length;
  }

  onBegin(step: Step): void {
    this.waiting.add(step);
    for (const failure of this.failures) if (isRetryOf(failure.step, step)) failure.hasMovedOn = false;
  }

  onPassed(step: Step): void {
    this.waiting.delete(step);
  }

  onFailed(step: Step, quotes: string[]): void {
    this.waiting.delete(step);
    this.failures = [...this.failures, { step, quotes, hasMovedOn: false }].slice(-MAX_FAILURES);
  }

  /** The call waits for the result. */
  onCall(call: Call): Promise<unknown> | undefined {
    if (!PAGE_CHANGERS.test(call.type)) return undefined;
    this.review();
    if (call.isReported) for (const failure of this.failures) this.moveOn(failure);
    if (READS.test(call.method)) return undefined;
    if (call.isReported) this.moves++;
    return this.looking;
  }

  /** At the end of the test. */
  close(): void {
    this.review();
    if (this.info.errors.length > 0) return;
    for (const { step } of this.failures) if (harmless.size < MAX_HARMLESS) harmless.add(siteOf(step));
  }

  /** Blames the steps that the test's new errors are about. */
  review(): void {
    for (const [at, text] of this.info.errors.slice(this.reviewed).map(textOf).entries()) {
      const isQuoted = ({ quotes }: Failure<FailureLook>): boolean =>
        quotes.length > 0 && quotes.every((quote) => text.includes(quote));
      const last = this.failures.findLast(isQuoted);
      const ofThatCall = this.failures.filter(({ step }) => step.call === last?.step.call);
      for (const failure of ofThatCall) {
        failure.quotes = [];
        this.errors.set(failure.step, this.reviewed + at);
        this.blame(failure.step, () => (failure.hasMovedOn ? this.earlierLook(failure.step) : this.look(failure.step)));
      }
      if (!last && TIMEOUT.test(text)) for (const step of this.waiting) this.blame(step, () => this.look(step));
    }
    this.reviewed = this.info.errors.length;
  }

  private blame(step: Step, look: () => Promise<FailureLook> | undefined): void {
    if (this.blamed.has(step) || this.blamed.size >= MAX_BLAMED) return;
    // The look names the step, which takes counting it among the test's.
    this.blamed.set(step, undefined);
    this.blamed.set(step, look());
  }

  /** The call may be a `finally` that cleans up, after which the page would say nothing of the failure. */
  private moveOn(failure: Failure<FailureLook>): void {
    const { step, hasMovedOn } = failure;
    failure.hasMovedOn = true;
    if (hasMovedOn || this.blamed.has(step) || this.guesses >= MAX_GUESSES) return;
    if (harmless.has(siteOf(step)) || this.earlierLook(step)) return;
    this.guesses++;
    failure.look = this.look(step, true);
  }

  private earlierLook(step: Step): Promise<FailureLook> | undefined {
    return this.failures.findLast((failure) => failure.look && isRetryOf(failure.step, step))?.look;
  }

  private look(step: Step, mayBeCaught = false): Promise<FailureLook> {
    const look = this.lookAt(step, mayBeCaught);
    const looking = Promise.allSettled([this.looking, look]).then(() => {
      if (this.looking === looking) this.looking = undefined;
    });
    this.looking = looking;
    return look;
  }
}
