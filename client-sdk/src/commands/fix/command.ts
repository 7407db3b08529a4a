/** `fix`, from the choice of tests to the printed result. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { rememberPage, wayTo } from '../../broker/local/pages.js';
import { Budget } from '../../codemod/trials/budget.js';
import { say } from '../../codemod/trials/progress.js';
import { counted } from '../../util/text.js';
import { UsageError } from '../../codemod/trials/usage-error.js';
import { Repository } from '../../reporter/change.js';
import { addTrials } from '../../reporter/comment/held.js';
import { encodeFixes } from '../../reporter/fixes.js';
import type { WireRecord } from '../../reporter/record.js';
import { joinRun } from '../../run/identity.js';
import { inSuite } from '../../run/suite-path.js';
import { withTrials, type ConnectedBroker } from '../common.js';
import { readFailurePlaces, readLastRunId } from '../last-run.js';
import { select, type Selection } from '../selection.js';
import { checkAffectedTests } from './affected-tests.js';
import type { Case } from './cases.js';
import { findChange, withTree } from './change.js';
import { openContext } from './context.js';
import { offersOf, prepareOffers, together } from './offers.js';
import type { FixOptions } from './options.js';
import { render, type FixResult } from './output.js';
import { RepairLoop } from './repair-loop.js';
import { failuresOf, judge, recordOfTrial } from './verdicts.js';

/** A test that is always skipped is no failure, but nor is a choice of only such tests a success. */
function isAllWell(cases: Case[], isAccepted: boolean): boolean {
  const well = ['patched', 'flaky', 'passed', ...(isAccepted ? ['question'] : [])];
  const counting = cases.filter((one) => one.state !== 'skipped' || one.hasFailed || one.firstFailure);
  return counting.length > 0 && counting.every(({ state }) => well.includes(state));
}

function saveResults({ results }: FixOptions, { listing }: Selection, records: WireRecord[]): void {
  if (!results) return;
  try {
    mkdirSync(dirname(results), { recursive: true });
    writeFileSync(results, encodeFixes(new Repository(listing.rootDir).head, records));
  } catch (error) {
    throw new UsageError(
      `cannot write ${results} (${(error as NodeJS.ErrnoException).code}); give --results another path`,
    );
  }
}

async function fixChosen(
  options: FixOptions,
  selection: Selection,
  { client, found }: ConnectedBroker,
  budget: Budget,
  stop: AbortSignal,
): Promise<boolean> {
  const { listing, chosen } = selection;
  const change = await findChange(client, selection, options.base);
  const failurePlaces = readFailurePlaces(listing, chosen);
  const searched = Array.from(failurePlaces.values(), ({ locator }) => ({ selector: locator }));
  const context = openContext(selection, withTree(change, selection, searched), budget, client);
  const cases = await new RepairLoop(context).run(failurePlaces, options.sample);
  await checkAffectedTests(context, cases);
  prepareOffers(cases);

  const failures = failuresOf(cases, selection);
  const problems: string[] = [];
  // The patches are proven by now, and are not lost with the broker.
  const withoutVerdicts = (error: Error): undefined => void problems.push(`there are no verdicts: ${error.message}`);
  // Results are for the merge job, whose verdicts go on the run's page.
  const isForMerging = options.results !== undefined;
  const judging = failures.length > 0 ? judge(client, failures, change, selection, isForMerging) : undefined;
  const judged = await judging?.catch(withoutVerdicts);
  stop.throwIfAborted();
  const unrun = cases.filter((one) => one.state === 'not_tried').map((one) => recordOfTrial(one, selection));
  saveResults(options, selection, [...unrun, ...failures.map(({ record }) => record)]);

  const patches = offersOf(cases, 'patched');
  const shown = patches.filter(({ sources }) => !sources.patch().obstacle);
  const { diff } = together(context.unedited, shown).patch();
  const offers = [...patches, ...(options.accept ? offersOf(cases, 'question') : [])];
  const writing = options.write && offers.length > 0 ? together(context.unedited, offers).write() : undefined;
  const isAccepted = options.accept && writing?.kind === 'written';
  if (writing?.kind === 'refused') problems.push(`nothing was written: ${writing.message}`);
  const written = writing?.kind === 'written' ? writing.files.map((file) => inSuite('.', file)) : [];
  const result = { listing, cases, judged, diff, written, isAccepted, trials: budget.trials };
  process.stdout.write(render(options.format, result));
  problems.forEach(say);
  if (judged) addTrials(render('markdown', result), cases.filter(({ hasFailed }) => hasFailed).length);
  if (judged && !isForMerging) {
    rememberPage(judged.url, found);
    say(`to see the verdicts: ${wayTo(judged.url, found)}`);
  }
  return isAllWell(cases, isAccepted) && writing?.kind !== 'refused';
}

/** Whether every failure has a proven patch or an accepted edit, or now passes. */
export function fix(options: FixOptions, stop: AbortSignal): Promise<boolean> {
  return withTrials(options.playwright, async (runner, connect) => {
    const selection = await select(runner, options.playwright, stop);
    // Now, so that a path that cannot be written costs no trials.
    saveResults(options, selection, []);
    if (selection.chosen.length === 0) {
      const nothing: FixResult = { listing: selection.listing, cases: [], diff: '', written: [], trials: 0 };
      process.stdout.write(render(options.format, nothing));
      return true;
    }
    // Verdicts on the last run's failures belong on that run.
    const redRun = selection.chosen.some(({ id }) => selection.failed.has(id)) && readLastRunId(selection.listing);
    if (redRun) joinRun(redRun);
    const broker = await connect(selection.listing.configFile);
    say(`${counted(selection.chosen.length, 'test')} to try`);
    return fixChosen(options, selection, broker, new Budget(runner, options, stop), stop);
  });
}
