/** Asks the broker for shorter aims. */
import type { BrokerClient } from '../../broker/connection.js';
import { BriefService } from '../../broker/gen/decision_broker/v1/brief_pb.js';
import { say } from '../../codemod/trials/progress.js';
import { counted } from '../../util/text.js';
import type { Listing } from '../../codemod/trials/reports.js';
import { UsageError } from '../../codemod/trials/usage-error.js';
import { scrub } from '../../masking/outgoing.js';
import { currentRun } from '../../run/identity.js';
import { identityOf } from '../test-identity.js';
import type { Candidate } from './candidates.js';
import { partsOfStage } from './source/index.js';

/** Past the broker's own deadline for the LLM. */
const BRIEF_MS = 100_000;
/** A shorter text is in most aims by chance. */
const MIN_TELLING_LENGTH = 3;

export async function requireModels(client: BrokerClient): Promise<void> {
  const { hasJev, hasLlm, llmProblem } = await client.call(BriefService.method.getModels, {});
  const lacks = [
    hasLlm ? [] : 'an LLM to write the aims (name one under [llm] in its configuration)',
    llmProblem ? `an LLM that it may call, but ${llmProblem}` : [],
    hasJev ? [] : 'Jev to follow the aims in a trial (give it TYPESAFE_API_KEY)',
  ].flat();
  if (lacks.length > 0)
    throw new UsageError(`for --brief the broker needs ${lacks.join(', and ')}; or leave --brief out`);
}

/** A worker masks what has been typed, but a page may show a value before the test types it. */
function spellsValue(parts: string[], { plan }: Candidate): boolean {
  const codes = plan.runs.flatMap(({ values }) => values.map(({ code }) => code));
  const literals = codes.map((code) => /^(['"`])(.*)\1$/s.exec(code)?.[2]?.toLowerCase() ?? '');
  const words = parts
    .join('\n')
    .replace(/\{\w+\}/g, '')
    .toLowerCase();
  return literals.some((literal) => literal.length >= MIN_TELLING_LENGTH && words.includes(literal));
}

/** Actions that get none keep their literal parts, and a note says why. */
export async function askForBriefs(
  client: BrokerClient,
  candidates: Candidate[],
  listing: Listing,
  stop: AbortSignal,
): Promise<void> {
  // An aim does not reach past an assertion, and one step cannot be put more briefly.
  const wanted = candidates
    .flatMap((one) => one.plan.runs.map((run) => ({ one, run })))
    .flatMap(({ one, run }) => run.stages.map((stage, at) => ({ one, run, at, parts: partsOfStage(stage) })))
    .filter(({ parts }) => parts.length > 1);
  say(`asking the LLM for ${counted(wanted.length, 'aim')}`);
  for (const { one, run, at, parts } of wanted) {
    if (stop.aborted) return;
    const subject = `${run.stages.length > 1 ? 'A piece of aim' : 'Aim'} ${one.plan.runs.indexOf(run) + 1}`;
    const keepLiteral = (why: string): void => void one.notes.push(`${subject} stays literal: ${why}.`);
    if (spellsValue(parts, one)) {
      keepLiteral("a control's name holds a value of the test, which the LLM must not see");
      continue;
    }
    if (parts.some((part) => scrub(part) !== part)) {
      keepLiteral('it holds a credential, which the LLM must not see');
      continue;
    }
    const request = { run: currentRun(), test: identityOf(one.tests[0], listing), parts };
    try {
      const { aim, success, problem } = await client.call(BriefService.method.writeBrief, request, BRIEF_MS);
      const aims = new Map(one.briefs.get(run)?.aims).set(at, aim);
      if (aim) one.briefs.set(run, { aims, success: at === run.stages.length - 1 ? success : [] });
      else keepLiteral(problem);
    } catch (error) {
      keepLiteral(`the broker gave no answer (${(error as Error).message})`);
    }
  }
}
