/** One attempt on the worker: observations go out, decisions come back, until there is an outcome. */
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { toJson } from '@bufbuild/protobuf';
import { test, type Page, type TestInfo } from '@playwright/test';
import { AttemptConnection, type Response, type Start, type Request } from '../broker/attempt-stream.js';
import {
  DecisionSchema,
  OutcomeKind,
  OutcomeSchema,
  RouteMode,
  Source,
  Verb,
  type Action,
  type Decision,
  type Outcome,
} from '../broker/gen/decision_broker/v1/attempt_pb.js';
import { ActionStatus } from '../broker/gen/decision_broker/v1/page_pb.js';
import { IntentError, outcomeName, describeFailure } from '../broker/intent-error.js';
import { Masker, type Memory } from '../masking/masker.js';
import { credentialsInAim, scrubAll } from '../masking/outgoing.js';
import { learnFrom } from '../masking/sources/intents.js';
import { offTheClock, timeLeft } from '../playwright/test-clock.js';
import { TRACE, VALUES, seal } from '../run/attachments.js';
import { currentRun, testOf, uncommittedEdits } from '../run/identity.js';
import { cut } from '../util/text.js';
import { within } from '../util/time.js';
import type { ActionListener } from './action-events.js';
import type { Aim } from './aim.js';
import { LATER_VERBS } from './browser/act.js';
import { Driver, type MaskedObservation } from './browser/driver.js';
import { LateEffects, endLateWatches, lookForLateTexts } from './late-effects.js';
import type { Settings } from './options.js';
import { confirmRoutes, holdRoute } from './routes.js';
import { tagOf, type ValueKind } from './values.js';
import { Verifier, type Verified } from './verifier.js';

const MAX_UINT32 = 2 ** 32 - 1;
const MAX_TIMER_MS = 2 ** 31 - 1;
const MAX_REASON = 4000;

export interface IntentResult {
  /** The number of actions taken. */
  steps: number;
  modelCalls: number;
  costUsd: number;
  /** The departures from the recorded route. */
  healed: string[];
  /** Why the model was asked, though there was a route. Absent if it was not, and in a cold attempt. */
  asked?: string[];
  /** What went wrong without failing the attempt: uncaught exceptions, scripts that did not load, lost characters. Absent if nothing did. */
  warnings?: string[];
  /** The tab that the attempt ended on. */
  page: Page;
}

/** What a test's earlier attempts leave to its later ones. */
const earlier = new WeakMap<object, { memory: Memory; aims: string[] }>();

/** Pages show a file's name once it is chosen. */
function fileNames({ files }: Settings): Record<string, string> {
  const nameOf = (file: unknown): string =>
    typeof file === 'string' ? basename(file) : ((file as { name?: string } | undefined)?.name ?? '');
  return Object.fromEntries(Object.entries(files).map(([name, file]) => [name, nameOf([file].flat()[0])]));
}

export class Attempt {
  /** The aim, masked. */
  readonly title: string;
  private readonly masker: Masker;
  private readonly memory: Memory;
  private readonly start: Start;
  private readonly verifier: Verifier;
  private readonly decisions: Decision[] = [];
  private url = '';
  /** The value whose function is running, or has thrown. */
  private finding?: string;
  /** From the decision to finish. */
  private late?: LateEffects;

  constructor(
    { words: aim, verifiers }: Aim,
    private readonly settings: Settings,
    private readonly info: TestInfo | undefined,
    private readonly onAction?: ActionListener,
  ) {
    const { inputs, secrets, files, deferred, actions, success, maxSteps, timeout, page } = settings;
    const owner = info ?? page.context();
    const { memory, aims } = earlier.get(owner) ?? { memory: [], aims: [] };
    earlier.set(owner, { memory, aims });
    this.memory = memory;
    const authored = [aim, success].flat().join('\n');
    Object.assign(secrets, credentialsInAim(authored, [inputs, secrets].flatMap(Object.values)));
    this.masker = new Masker({ ...inputs, ...fileNames(settings) }, secrets, memory, authored);
    for (const [name, url] of Object.entries(settings.urls)) this.masker.addUrl(name, url);
    const functions = new Map<number | 'aim', () => unknown>(verifiers);
    if (settings.verify) functions.set('aim', settings.verify);
    this.verifier = new Verifier(functions, this.masker, info, () => learnFrom(page));
    const mask = (text: string): string => this.masker.wording(text);
    const parts = [aim].flat().map(mask);
    this.title = parts.join('; ');
    const namesOf = (kind: ValueKind): string[] => [
      ...Object.keys(settings[kind]),
      ...Array.from(deferred.keys()).filter((name) => deferred.get(name)?.kind === kind),
    ];
    this.start = {
      ...(typeof aim === 'string' ? { aim: this.title } : { parts }),
      success: success.map(mask),
      spelledOut: this.masker.spelledOut([aim].flat()),
      inputs: namesOf('inputs'),
      secrets: namesOf('secrets'),
      files: Object.keys(files),
      urls: namesOf('urls'),
      actions: Object.keys(actions),
      verify: settings.verify !== undefined,
      verifiedParts: Array.from(verifiers.keys()),
      valuesTag: tagOf(inputs),
      verbs: LATER_VERBS,
      allowErrors: settings.allowErrors,
      failOnPageError: settings.failOnPageError,
      ignoredWrites: settings.ignoreWrites.map(mask),
      uncommitted: uncommittedEdits(),
      maxSteps: maxSteps === undefined ? undefined : Math.min(maxSteps, MAX_UINT32),
      // As everywhere in Playwright, 0 sets no limit.
      timeoutMs: timeout ? Math.min(Math.ceil(timeout), MAX_UINT32) : undefined,
      test: info && testOf(info, mask),
      run: currentRun(),
      routes: { heal: RouteMode.UNSPECIFIED, strict: RouteMode.STRICT, off: RouteMode.OFF }[settings.routes ?? 'heal'],
      occurrence: aims.filter((title) => title === this.title).length,
      confinement: this.masker.text([settings.within, ...settings.avoid].join(' ')),
    };
    aims.push(this.title);
  }

  async run(): Promise<IntentResult> {
    await Promise.all([confirmRoutes(this.info), lookForLateTexts()]);
    const driver = new Driver(this.settings, this.title, this.masker);
    let connection: AttemptConnection | undefined;
    let outcome: Outcome | undefined;
    try {
      driver.prepare();
      connection = await offTheClock(this.info, AttemptConnection.open({ ...this.start, url: driver.url }));
      outcome = this.confirmed(await this.runDecisions(connection, driver));
    } catch (error) {
      if (connection) await offTheClock(this.info, this.reportError(connection, driver.page, error));
      throw error;
    } finally {
      connection?.close();
      await driver.close();
      if (outcome?.kind !== OutcomeKind.COMPLETED) (this.late ?? driver.writes.log).stop();
      await this.attachTrace(connection?.attemptId, outcome);
    }
    for (const description of scrubAll(outcome.healed)) this.info?.annotations.push({ type: 'healed', description });
    const { warnings } = outcome;
    for (const description of scrubAll(warnings)) this.info?.annotations.push({ type: 'warning', description });
    const held =
      this.info && outcome.route.length > 0 ? holdRoute(this.info, this.start.test, outcome.route) : undefined;
    const name = outcomeName(outcome.kind);
    if (name !== 'completed')
      throw new IntentError(name, `${describeFailure(outcome, this.url)}\n\nStep by step: ${connection.url}`);
    await this.late?.watch(outcome, held, this.info);
    const { modelCalls = 0, costNanoUsd = 0n } = outcome.usage ?? {};
    return {
      steps: outcome.steps,
      modelCalls,
      costUsd: Number(costNanoUsd) / 1e9,
      healed: outcome.healed,
      ...(outcome.asked.length > 0 && { asked: scrubAll(outcome.asked) }),
      ...(warnings.length > 0 && { warnings }),
      page: driver.page,
    };
  }

  /** Puts the cause on the attempt's page. It may quote a credential that is new. */
  private async reportError(connection: AttemptConnection, page: Page, error: unknown): Promise<void> {
    await learnFrom(page);
    const subject = this.finding ? `the function for ${this.finding} failed` : 'the worker could not go on';
    const reason = stripVTControlCharacters(`${subject}: ${error instanceof Error ? error.message : String(error)}`);
    await connection.giveUpOnError(cut(this.masker.text(reason), MAX_REASON));
  }

  /** No word of the broker's makes up for assertions that have not run and held. */
  private confirmed(outcome: Outcome): Outcome {
    const reason = outcome.kind === OutcomeKind.COMPLETED && this.verifier.unmetCheck;
    return reason ? { ...outcome, kind: OutcomeKind.UNVERIFIED, reason, route: new Uint8Array() } : outcome;
  }

  private async runDecisions(connection: AttemptConnection, driver: Driver): Promise<Outcome> {
    const observed = (seen: MaskedObservation, afterDecision: number): Request => ({
      case: 'observation',
      value: { ...seen, afterDecision, deferred: Array.from(this.settings.deferred.keys()) },
    });
    // An exception may come a moment after the effect that a replay waits for.
    const mayHurry = !this.settings.failOnPageError;
    const isEarly = connection.mayStartEarly && mayHurry;
    let work: Promise<Request | undefined> = driver.observe(isEarly).then((seen) => observed({ ...seen, isEarly }, 0));
    for (let performed = 0; ;) {
      const response = await this.exchange(connection, work);
      if (response.case === 'outcome') return response.value;
      const decision = response.value;
      const { action, number } = decision;
      if (!action || number !== ++performed)
        throw new IntentError('unavailable', `the broker sent decision ${number} out of turn`);
      // At once, since the outcome may come before the step below begins.
      if (action.verb === Verb.FINISH) this.late = new LateEffects(driver, this.title);
      const perform = async (): Promise<Request | undefined> => {
        if (action.verb === Verb.STOP) return undefined;
        if (action.verb === Verb.FINISH) return this.finish(driver);
        if (![Verb.WAIT, Verb.LOOK_AGAIN].includes(action.verb)) await endLateWatches();
        await this.findValues(action);
        const isNew = decision.source !== Source.ROUTE && this.settings.routes !== 'off';
        const snapshot = driver.observed;
        const pace = { isBrisk: decision.brisk && mayHurry, isNew };
        const part = action.verb === Verb.LOOK_AGAIN ? action.verifyPart : undefined;
        if (part !== undefined)
          return observed(await driver.lookAfter(() => this.verifyPart(part), action, pace), number);
        const seen = await driver.perform(action, pace);
        if (seen.lastAction?.status === ActionStatus.DONE)
          this.onAction?.({ action, snapshot, settings: this.settings });
        return observed(seen, number);
      };
      if (action.verb !== Verb.LOOK_AGAIN) this.decisions.push(decision);
      work = this.info && action.verb !== Verb.LOOK_AGAIN ? test.step(decision.description, perform) : perform();
    }
  }

  /** Calls the functions of the values that the action needs. From then on those values are masked. */
  private async findValues({ argument, seek, resolve }: Action): Promise<void> {
    const { deferred } = this.settings;
    const texts = [...seek, argument.case === 'text' ? argument.value : ''];
    for (const [name, { kind, find }] of Array.from(deferred)) {
      const isArgument = argument.case === 'name' && argument.value === name;
      if (!isArgument && !resolve.includes(name) && !texts.some((text) => text.includes(`{${name}}`))) continue;
      this.finding = `${kind}.${name}`;
      const value = await find();
      this.finding = undefined;
      deferred.delete(name);
      this.settings[kind][name] = value;
      if (kind === 'urls') this.masker.addUrl(name, value);
      else this.masker.add(name, value, kind === 'secrets');
    }
  }

  /** Sends what the work yields and returns the answer. The broker may end the attempt while the work goes on. */
  private async exchange(connection: AttemptConnection, work: Promise<Request | undefined>): Promise<Response> {
    const response = connection.next();
    const done = work.then((request) => ({ request }));
    const first = await within(
      Math.min(timeLeft(this.info), MAX_TIMER_MS),
      Promise.race([done, response.then(() => 'answered' as const)]),
    );
    if (first === undefined) {
      connection.send({
        case: 'giveUp',
        value: { reason: "the test's own timeout is about to run out; raise it with test.setTimeout" },
      });
    } else if (first !== 'answered' && first.request) {
      if (first.request.case === 'observation') this.url = first.request.value.url ?? '';
      connection.send(first.request);
    }
    return offTheClock(this.info, response);
  }

  private async finish(driver: Driver): Promise<Request | undefined> {
    await driver.release();
    if (!this.verifier.has('aim')) return undefined;
    return { case: 'verification', value: { ...(await this.verifier.run('aim')), troubles: driver.pageErrors } };
  }

  private verifyPart(part: number): Promise<Verified> {
    if (!this.verifier.has(part))
      throw new IntentError('unavailable', `the broker asked for the \`verify\` of part ${part + 1}, which has none`);
    const run = (): Promise<Verified> => this.verifier.run(part);
    return this.info ? test.step(`Verify: ${this.start.parts?.[part]}`, run) : run();
  }

  private async attachTrace(attemptId: string | undefined, outcome: Outcome | undefined): Promise<void> {
    const trace = {
      aim: this.title,
      decisions: this.decisions.map((decision) =>
        toJson(DecisionSchema, { ...decision, historyEntry: new Uint8Array() }),
      ),
      outcome: outcome && toJson(OutcomeSchema, { ...outcome, route: new Uint8Array() }),
    };
    await this.info?.attach(VALUES, { contentType: 'application/octet-stream', body: seal(this.memory) });
    await this.info?.attach(TRACE, {
      contentType: 'application/json',
      body: JSON.stringify({ attemptId, ...scrubAll(trace) }, null, 2),
    });
  }
}
