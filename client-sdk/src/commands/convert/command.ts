/** `convert`, from the choice of tests to the printed result. */
import type { BrokerClient } from '../../broker/connection.js';
import { Budget } from '../../codemod/trials/budget.js';
import { say } from '../../codemod/trials/progress.js';
import { counted } from '../../util/text.js';
import { maskDiff } from '../../masking/source-code.js';
import { inSuite } from '../../run/suite-path.js';
import { withTrials } from '../common.js';
import { selectMatching, type Selection } from '../selection.js';
import { openTestCode } from '../test-code.js';
import { askForBriefs, requireModels } from './briefs.js';
import { candidatesOf, outcomeOf, type Candidate, type ConvertOutcome } from './candidates.js';
import type { ConvertOptions } from './options.js';
import { render } from './output.js';
import { ConversionProof } from './proving.js';
import { runScripts } from './scripts.js';
import { trialsWithin } from './trials.js';

const SUCCESSES: ConvertOutcome[] = ['whole', 'part', 'unchanged'];

/** A skipped test is no failure, but nor is a choice of only such tests a success. */
function isAllWell(candidates: Candidate[]): boolean {
  const outcomes = candidates.flatMap((one) => one.tests.map((test) => outcomeOf(one, test)));
  const counting = outcomes.filter((outcome) => outcome !== 'skipped');
  return counting.length > 0 && counting.every((outcome) => SUCCESSES.includes(outcome));
}

async function convertChosen(
  options: ConvertOptions,
  selection: Selection,
  client: BrokerClient,
  budget: Budget,
  stop: AbortSignal,
): Promise<boolean> {
  const { listing } = selection;
  const candidates = candidatesOf(selection);
  const trial = trialsWithin(budget);
  const sources = await runScripts(candidates, openTestCode(listing), trial);
  if (options.brief) await askForBriefs(client, candidates, listing, AbortSignal.any([stop, budget.expiry]));
  const proof = new ConversionProof(candidates, sources, trial);
  await proof.check();
  // Before any file is written, so that an interruption changes none.
  if (options.write) await proof.storeRoutes();
  stop.throwIfAborted();

  const converted = proof.rewritten().sources;
  const { diff: patch, obstacle } = converted.patch();
  const diff = obstacle ? maskDiff(converted.diff()) : patch;
  const writing = options.write && diff ? converted.write() : undefined;
  const written = writing?.kind === 'written' ? writing.files.map((file) => inSuite('.', file)) : [];
  const result = { listing, candidates, sources, diff, isMasked: Boolean(obstacle), written, trials: budget.trials };
  process.stdout.write(render(options.format, result));
  if (writing?.kind === 'refused') say(writing.message);
  return isAllWell(candidates) && writing?.kind !== 'refused';
}

/** Whether every test is converted, wholly or in part, or has nothing to convert. */
export function convert(options: ConvertOptions, stop: AbortSignal): Promise<boolean> {
  return withTrials(options.playwright, async (runner, connect) => {
    const selection = await selectMatching(runner, stop);
    const { client } = await connect(selection.listing.configFile);
    if (options.brief) await requireModels(client);
    say(`${counted(selection.chosen.length, 'test')} to convert`);
    return convertChosen(options, selection, client, new Budget(runner, options, stop), stop);
  });
}
