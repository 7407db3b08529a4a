/** The command's result as text, Markdown or JSON. */
import type { JudgeResponse } from '../../broker/gen/decision_broker/v1/verdict_pb.js';
import type { Listing } from '../../codemod/trials/reports.js';
import { groupsOf } from '../../util/groups.js';
import { tallyOf } from '../common.js';
import { applyCommand } from '../git.js';
import { identityOf } from '../test-identity.js';
import { keyOf, noteOf, shared, type Case, type FixOutcome } from './cases.js';
import type { FixFormat } from './options.js';

const MAX_LISTED = 20;

export interface FixResult {
  listing: Listing;
  cases: Case[];
  /** Absent if there was no failure to judge. */
  judged?: JudgeResponse;
  /** All the proven patches that can be shown. */
  diff: string;
  /** The files that `--write` changed. */
  written: string[];
  /** They have the edits in question too. */
  isAccepted?: boolean;
  trials: number;
}

const WORDS: Record<FixOutcome | 'accepted', string> = {
  patched: 'with a proven patch',
  accepted: 'with an accepted edit',
  question: 'with an edit in question',
  harmed: 'with a fault that an edit would hide',
  flaky: 'flaky',
  passed: 'passed',
  failed_further_on: 'edited but still failing',
  not_patched: 'with no patch',
  skipped: 'skipped',
  not_tried: 'not run',
};

function stateOf({ state }: Case, { isAccepted }: FixResult): string {
  return state === 'question' && isAccepted ? 'accepted' : state;
}

/** Each test's category. */
function categoriesOf({ cases, listing, judged }: FixResult): Map<Case, string | undefined> {
  const key = (test: { title: string; file: string; playwrightProject: string }): string =>
    JSON.stringify([test.playwrightProject, test.file, test.title]);
  const verdicts = judged?.verdicts ?? [];
  const byTest = new Map(verdicts.flatMap(({ tests, category }) => tests.map((test) => [key(test), category])));
  return new Map(cases.map((one) => [one, byTest.get(key(identityOf(one.test, listing)))]));
}

function summaryOf(result: FixResult): string {
  const { listing, cases, trials, diff, written } = result;
  if (cases.length === 0) return 'The last run had no failures.';
  const states = cases.map((one) => stateOf(one, result));
  const applying = `If the change was meant, apply the patch with --write, or pipe it to ${applyCommand(listing.rootDir)}.`;
  return [
    tallyOf(states, WORDS, trials, written),
    ...(diff && written.length === 0 ? [applying] : []),
    ...(states.includes('question') ? ['To apply an edit in question, run `fix FILTER --write --accept`.'] : []),
  ].join(' ');
}

/** One line for each test that did not pass and has no verdict. They are indented, so that `git apply` passes over them. */
function unjudged(result: FixResult): string[] {
  const notes = new Map(Array.from(categoriesOf(result), ([one, category]) => [one, category ? '' : noteOf(one)]));
  const left = result.cases.filter((one) => notes.get(one));
  return groupsOf(left, (one) => notes.get(one)).flatMap((group) => {
    const names = group.map(({ test }) => identityOf(test, result.listing)).map((it) => `${it.file} › ${it.title}`);
    const more = names.length > MAX_LISTED ? [`and ${names.length - MAX_LISTED} more`] : [];
    const lines = [...names.slice(0, MAX_LISTED), ...more, `  ${notes.get(group[0])}`];
    return lines.map((line) => `  ${line.replace(/\p{Cc}/gu, ' ')}`);
  });
}

function text(result: FixResult): string {
  const { judged, diff, written } = result;
  const shownDiff = written.length > 0 ? '' : diff;
  const blocks = [judged?.text, unjudged(result).join('\n'), summaryOf(result)].filter(Boolean);
  return `${blocks.join('\n\n')}\n${shownDiff && `\n${shownDiff}`}`;
}

function markdown(result: FixResult): string {
  // Four spaces make a block of code, in which no text is markup.
  const listed = unjudged(result).map((line) => `  ${line}`);
  const blocks = [result.judged?.markdown.trimEnd(), summaryOf(result), listed.join('\n')];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function json(result: FixResult): string {
  const { cases, listing, judged, diff, written, trials } = result;
  const nameOf = ({ test }: Case): object => {
    const { title, suite, file, line, playwrightProject } = identityOf(test, listing);
    return { title, suite, file, line, project: playwrightProject };
  };
  const tests = Array.from(categoriesOf(result), ([one, category]) => ({
    ...nameOf(one),
    outcome: stateOf(one, result).replace(/question|harmed/, 'not_patched'),
    by_sample: Boolean(one.sample),
    verdict: category ?? null,
    patch: one.state === 'patched' ? shared(one) : null,
    question: one.state === 'question' ? shared(one) : null,
    note: noteOf(one),
  }));
  const [patches, questions] = (['patched', 'question'] as const).map((state) =>
    groupsOf(
      cases.filter((one) => one.state === state),
      (one) => shared(one).diff || keyOf(one.sources),
    ).map((group) => ({ ...shared(group[0]), tests: group.map(nameOf) })),
  );
  const { verdicts = [] } = JSON.parse(judged?.json ?? '{}') as { verdicts?: unknown[] };
  return `${JSON.stringify({ format: 1, tests, patches, questions, diff, written, trials, verdicts }, null, 2)}\n`;
}

export function render(format: FixFormat, result: FixResult): string {
  return { text, markdown, json }[format](result);
}
