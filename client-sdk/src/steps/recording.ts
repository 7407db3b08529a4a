/** The scripted steps of one test, or of one `beforeAll` or `afterAll` hook: their sightings and effects, and those that failed it. */
import { randomUUID } from 'node:crypto';
import { create, toJson } from '@bufbuild/protobuf';
import type { TestInfo } from '@playwright/test';
import {
  FailingPageSchema,
  ScriptedStepSchema,
  SightingSchema,
  TestEffectsSchema,
  type RunEffects,
  type Sighting,
} from '../broker/gen/decision_broker/v1/sighting_pb.js';
import { MAX_DESCRIBED } from '../in-page/elements/types.js';
import { maskEffects } from '../masking/effects.js';
import { scrub, scrubAll } from '../masking/outgoing.js';
import { masked, type Mask } from '../masking/sightings.js';
import { contextOf, type Call } from '../playwright/calls.js';
import { marksElements } from '../playwright/marks.js';
import { sharedHookOf, tellsHooksApart } from '../playwright/runner.js';
import { addressOf } from '../playwright/step-address.js';
import type { Step, StepListener } from '../playwright/steps.js';
import { EFFECTS, FAILED_STEP } from '../run/attachments.js';
import { testOf, type TestName } from '../run/identity.js';
import { within } from '../util/time.js';
import { Actions } from './actions.js';
import { Failures } from './failures.js';
import type { ResolvedElement, Survey } from './in-page/types.js';
import { failingPageOf, maskSight, sightingOf } from './messages.js';
import { nameSteps, statementAt, type StepName } from './naming.js';
import { canLookUnnoticed, surveyFor, type ResolvedJson } from './page.js';
import { abandonResolving, beginResolving, endResolving, prepareResolving } from './resolved-element.js';
import {
  findGreenEffects,
  findSighting,
  isBrokerDown,
  isWanted,
  keepSightings,
  warnIfDown,
  wasWanted,
} from './sighting-store.js';

const MAX_SIGHTINGS = 200;
/** Later steps are not counted, so a failure among them is reported with too low a use. */
const MAX_STEPS = 5000;

/** How long a test that may have caught a failure waits for its page to be described. */
const GUESS_MS = 2000;
const LOADS = /^(goto|setContent)$/;

interface FailureLook {
  /** Only teardown and trials wait for it. */
  sighting: Promise<Sighting | undefined>;
  survey?: Survey;
  /** The test's count of moves when the page was surveyed, if that was done without the sighting. */
  unguidedAt?: number;
  examined?: FailedLook;
}

/** A failed step and its page, which still holds the surveyed elements under `key`. */
export interface FailedLook {
  step: Step;
  name: StepName;
  test: TestName;
  sighting?: Sighting;
  survey: Survey;
  key: string;
}

/** What a test or a hook did in a trial that it passed. Only the steps themselves are not masked. */
export interface PassedRun {
  test: TestName;
  isOfHook: boolean;
  steps: { step: Step; name: StepName; sighting?: Sighting; action?: number }[];
  effects: RunEffects;
}

/** A trial's part in a recording. */
export interface TrialExaminer {
  /** Only a trial of edits has it. It must not reject. */
  review?: (run: PassedRun) => Promise<void>;
  /** The page stays as it is until this is done. The test may yet catch the failure. It must not reject. */
  examine(look: FailedLook): Promise<void>;
  /** The step has failed the test. */
  report(step: Step, name: StepName, look: FailedLook | undefined): Promise<void>;
}

export class Recording implements StepListener {
  private readonly root: string;
  private readonly hook: string | undefined;
  private readonly steps = new Set<Step>();
  private readonly failed = new WeakSet<Step>();
  private readonly sights = new Map<Step, ResolvedJson>();
  private readonly failures: Failures<FailureLook>;
  private readonly actions: Actions;
  private green?: Promise<RunEffects[]>;
  private wanted?: Promise<boolean>;
  /** Until the broker has answered, sightings are taken. Once they are not, those of the test would be incomplete. */
  private isTaking: boolean;

  /** With an `examiner` it is of a trial, which takes sightings only to have them reviewed. */
  constructor(
    readonly info: TestInfo,
    private readonly testIdAttribute: string,
    private readonly secrets: string[],
    private readonly examiner?: TrialExaminer,
  ) {
    const isOfUse = examiner ? Boolean(examiner.review) : !isBrokerDown();
    this.isTaking = isOfUse && tellsHooksApart(info) && marksElements(info);
    this.root = info.config.rootDir;
    this.hook = sharedHookOf(info);
    this.failures = new Failures(info, (step, mayBeCaught) => this.lookAtFailure(step, mayBeCaught));
    this.actions = new Actions(info, () => this.isTaking || examiner !== undefined);
  }

  onCall(call: Call): Promise<unknown> | undefined {
    const context = call.isReported ? contextOf(call) : undefined;
    // Early, so that the answer is there by the first step.
    if (!this.hook && context) this.askIfWanted();
    this.actions.onCall(call);
    const looking = this.failures.onCall(call);
    // Before the app is loaded, whose scripts could notice it. Before there is a page, it takes no round trip to the browser.
    const isDue = this.isTaking && (LOADS.test(call.method) || (call.method === 'newPage' && wasWanted()));
    const prepared = context && isDue ? prepareResolving(context, this.testIdAttribute) : undefined;
    return looking && prepared ? Promise.all([looking, prepared]) : (looking ?? prepared);
  }

  onAnswer(call: Call, hasFailed: boolean): void {
    this.actions.onAnswer(call, hasFailed);
  }

  onBegin(step: Step): Promise<unknown> | undefined {
    this.actions.onBegin(step);
    if (this.steps.size < MAX_STEPS) this.steps.add(step);
    this.askIfWanted();
    this.failures.onBegin(step);
    return this.hasRoom() ? beginResolving(step, this.testIdAttribute) : undefined;
  }

  async onPassed(step: Step): Promise<void> {
    this.failures.onPassed(step);
    if (!this.hasRoom() || !this.steps.has(step)) return abandonResolving(step);
    const sight = await endResolving(step, this.testIdAttribute);
    if (sight && this.hasRoom()) this.sights.set(step, sight);
  }

  onFailed(step: Step, quotes: string[]): void {
    abandonResolving(step);
    this.failed.add(step);
    this.failures.onFailed(step, quotes);
  }

  /** In teardown. A large page that is still as it failed is described again, now around the sighted control. */
  async beforeContextCloses(): Promise<void> {
    this.failures.review();
    const refine = async ([step, looking]: [Step, Promise<FailureLook> | undefined]): Promise<void> => {
      const look = await looking;
      if (!look?.survey || look.survey.elements.length < MAX_DESCRIBED) return;
      const control = look.unguidedAt === this.failures.moves && (await look.sighting)?.control;
      if (control) look.survey = (await surveyFor(step, this.testIdAttribute, control)) ?? look.survey;
    };
    await Promise.all([...Array.from(this.failures.blamed, refine), this.endActions()]);
  }

  /** Attaches the steps that failed the test, and what its actions did. */
  async close(): Promise<void> {
    this.failures.close();
    for (const step of this.steps) abandonResolving(step);
    await this.endActions();
    if (this.isReviewed()) await this.examiner?.review?.(this.passedRun());
    if (this.info.status === this.info.expectedStatus) return;
    await this.attachEffects();
    const looks = await Promise.all(
      Array.from(this.failures.blamed, async ([step, look]) => ({
        step,
        ...((await look) ?? { sighting: this.lastSightingOf(step) }),
      })),
    );
    const finds = ({ survey }: FailureLook): number => survey?.elements.filter(({ isFound }) => isFound).length ?? 0;
    for (const look of looks) {
      // Of a drag's two ends, the one that is not found, or else its source.
      const ends = looks.filter(({ step }) => step.call === look.step.call);
      if (look === (ends.find((end) => finds(end) !== 1) ?? ends[0])) await this.attach(look.step, look);
    }
  }

  /** Sends the sightings, if the test has passed. Call it once no hook or fixture can fail the test any more. */
  async keep(): Promise<void> {
    if (this.examiner || this.steps.size === 0) return;
    // A retry meets what the first try left behind, so what it does is not what the test does.
    const hasEffects = this.info.retry === 0 && this.actions.hasBegun;
    // A broker that is down is not waited for again.
    if (this.isTaking && (await this.wanted) && this.hasPassed() && (this.sights.size > 0 || hasEffects)) {
      const effects = hasEffects ? this.actions.effects(this.secrets) : undefined;
      const sightings = this.passedSteps().flatMap(({ sighting }) => sighting ?? []);
      await keepSightings(this.root, this.testName(), sightings, effects);
    }
    warnIfDown();
  }

  private hasPassed(): boolean {
    return this.info.status === 'passed' && this.info.expectedStatus === 'passed';
  }

  /** With no step, a run keeps nothing to compare a trial with, and has no locator that could be edited. */
  private isReviewed(): boolean {
    return Boolean(this.examiner?.review) && this.hasPassed() && (this.steps.size > 0 || !this.hook);
  }

  /** Effects are worth waiting for only if there is a green run to compare them with. */
  private async endActions(): Promise<void> {
    const hasFailed = this.info.status !== this.info.expectedStatus && this.actions.failures().length > 0;
    if ((hasFailed || this.isReviewed()) && this.actions.hasBegun)
      this.green ??= findGreenEffects(this.root, this.testName());
    const [latest] = (await this.green) ?? [];
    if (latest && this.isReviewed()) await this.actions.awaitEffectsOf(latest);
    await this.actions.end(latest !== undefined);
  }

  private passedRun(): PassedRun {
    const effects = this.actions.effects(this.secrets);
    return { test: this.testName(), isOfHook: Boolean(this.hook), steps: this.passedSteps(), effects };
  }

  private async attachEffects(): Promise<void> {
    const green = await this.green;
    if (!green) return;
    const effects = create(TestEffectsSchema, {
      own: this.actions.effects(this.secrets),
      green,
      failures: this.actions.failures(),
    });
    const body = { startedAt: this.actions.startedAt, effects: maskEffects(toJson(TestEffectsSchema, effects), scrub) };
    await this.info.attach(EFFECTS, { contentType: 'application/json', body: JSON.stringify(body) });
  }

  private hasRoom(): boolean {
    return this.isTaking && this.sights.size < MAX_SIGHTINGS;
  }

  private askIfWanted(): void {
    if (this.examiner) return;
    this.wanted ??= isWanted(this.root, this.testName()).then((wanted) => (this.isTaking &&= wanted));
  }

  /** A shared hook has a name of its own, so that it does not matter which test a worker starts with. */
  private testName(): TestName {
    const test = testOf(this.info, String, this.secrets);
    const [first] = this.steps;
    const place = first?.stack.findLast(({ file }) => file === this.info.file) ?? first?.stack[0];
    return this.hook && place ? { ...test, title: `${this.hook} hook ${statementAt(place, this.root)}` } : test;
  }

  /** A failure that the test caught or retried is not counted, since another run may not have it. */
  private names(mask: Mask, last?: Step): Map<Step, StepName> {
    const counts = (step: Step): boolean => !this.failed.has(step) || this.failures.blamed.has(step) || step === last;
    const steps = last && !this.steps.has(last) ? [...this.steps, last] : [...this.steps];
    return nameSteps(steps.filter(counts), this.root, mask);
  }

  private passedSteps(): PassedRun['steps'] {
    const sights = new Map(Array.from(this.sights, ([step, json]) => [step, JSON.parse(json) as ResolvedElement]));
    const parts = masked(this.secrets, (mask) =>
      Array.from(this.names(mask), ([step, name]) => {
        const sight = sights.get(step);
        return { step, name, sight: sight && maskSight(sight, mask) };
      }),
    );
    return parts.map(({ step, name, sight }) => ({
      step,
      name,
      sighting: sight && sightingOf(name, sight),
      action: this.actions.placeOf(step),
    }));
  }

  private nameOf(step: Step): StepName | undefined {
    return masked(this.secrets, (mask) => this.names(mask, step).get(step));
  }

  private async lastSightingOf(step: Step): Promise<Sighting | undefined> {
    const name = this.nameOf(step);
    return name && findSighting(this.root, this.testName(), name);
  }

  /** The test's next move waits for this, so outside a trial it does not wait for the broker. */
  private async lookAtFailure(step: Step, mayBeCaught: boolean): Promise<FailureLook> {
    const sighting = this.lastSightingOf(step).catch(() => undefined);
    if (this.examiner) return { sighting, ...(await this.examine(step, await sighting, this.examiner)) };
    const unguidedAt = this.failures.moves;
    const describe = (): Promise<Survey | undefined> => surveyFor(step, this.testIdAttribute, undefined);
    const discreetly = async (): Promise<Survey | undefined> =>
      (await canLookUnnoticed(step)) ? describe() : undefined;
    const survey = mayBeCaught ? within(GUESS_MS, discreetly()) : describe();
    return { sighting, unguidedAt, survey: await survey.catch(() => undefined) };
  }

  private async examine(
    step: Step,
    sighting: Sighting | undefined,
    examiner: TrialExaminer,
  ): Promise<Omit<FailureLook, 'sighting'>> {
    const key = randomUUID();
    const survey = await surveyFor(step, this.testIdAttribute, sighting?.control, key);
    const name = this.nameOf(step);
    if (!survey || !name) return { survey };
    const examined = { step, name, test: this.testName(), sighting, survey, key };
    await examiner.examine(examined);
    return { survey, examined };
  }

  private async attach(step: Step, { sighting: asked, survey, examined }: FailureLook): Promise<void> {
    const sighting = await asked;
    const { name, page } = masked(this.secrets, (mask) => ({
      name: this.names(mask, step).get(step),
      page: survey && failingPageOf(survey, mask),
    }));
    const body = {
      address: addressOf(step.call, this.info),
      error: this.failures.errors.get(step),
      step: toJson(ScriptedStepSchema, create(ScriptedStepSchema, name)),
      sighting: sighting && scrubAll(toJson(SightingSchema, sighting)),
      failingPage: page && toJson(FailingPageSchema, page),
    };
    await this.info.attach(FAILED_STEP, { contentType: 'application/json', body: JSON.stringify(body) });
    if (name) await this.examiner?.report(step, name, examined);
  }
}
