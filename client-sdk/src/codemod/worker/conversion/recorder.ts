/** Writes down one test's script for the `convert` command: its calls, their words, and what was touched. */
import type { Page, TestInfo } from '@playwright/test';
import { Verb } from '../../../broker/gen/decision_broker/v1/attempt_pb.js';
import type { ActionEvent } from '../../../intent/action-events.js';
import { type Call, type Location, frameOf } from '../../../playwright/calls.js';
import { type Step, type StepListener, suiteFrames } from '../../../playwright/steps.js';
import { offTheClock } from '../../../playwright/test-clock.js';
import { unreported } from '../../../playwright/unreported.js';
import {
  SCRIPT,
  type Conversion,
  type RecordedScript,
  type ScriptedCall,
  type Touch,
} from '../../conversion-protocol.js';
import { gestureOf, isGesture, namesOfFiles, obstacleIn, type Gesture } from './gestures.js';
import { Phraser, originOf, type Phrased } from './phraser.js';
import { GestureHasher } from './touches.js';

const MAX_CALLS = 10_000;
/** Playwright does these for a script unasked. */
const UNSCRIPTED = [Verb.WAIT, Verb.LOOK_AGAIN, Verb.SCROLL_DOWN, Verb.SCROLL_UP, Verb.ACCEPT];

function valueOf({ action: { verb, argument }, settings }: ActionEvent): string | undefined {
  if (verb === Verb.UPLOAD) return namesOfFiles([settings.files[String(argument.value)]].flat());
  if (verb !== Verb.FILL && verb !== Verb.APPEND) return undefined;
  const value = String(argument.value ?? '');
  return (argument.case === 'name' ? (settings.secrets[value] ?? settings.inputs[value]) : value) || undefined;
}

export class ScriptRecorder implements StepListener {
  private readonly script: RecordedScript = { calls: [], touches: [], isCutShort: false };
  private readonly entries = new WeakMap<Call, ScriptedCall>();
  private readonly tabs = new Map<Page, number>();
  private readonly hasher: GestureHasher;
  private readonly phraser?: Phraser;

  constructor(
    { mode, key }: Conversion,
    private readonly info: TestInfo,
    testIdAttribute: string,
    secrets: string[],
  ) {
    this.hasher = new GestureHasher(key);
    if (mode === 'script') this.phraser = new Phraser(testIdAttribute, secrets, this.hasher);
  }

  onCall(call: Call): Promise<void> | void {
    // A gesture with a selector is a step, whose stack is known also behind a named control.
    if (!call.isReported || (call.type === 'Frame' && isGesture(call))) return;
    const stack = suiteFrames(call.stack);
    if (stack.length > 0) return this.enter(call, stack);
  }

  onBegin({ call, kind, action, stack }: Step): Promise<void> | void {
    const entered = this.entries.has(call) ? undefined : this.enter(call, suiteFrames(stack));
    Object.assign(this.entries.get(call) ?? {}, { kind, method: action });
    return entered;
  }

  onFailed({ call }: Step): void {
    const entry = this.entries.get(call);
    if (!entry) return;
    entry.hasFailed = true;
    if (entry.kind === 'action') [entry.phrase, entry.obstacle] = [undefined, 'failed'];
  }

  onAction(event: ActionEvent): void {
    const { verb, target, destination, argument } = event.action;
    if (UNSCRIPTED.includes(verb)) return;
    const keys = verb === Verb.PRESS || verb === Verb.SHORTCUT ? String(argument.value) : undefined;
    const ends = { target: target?.node, destination: destination?.node };
    const touch = this.hasher.touch({ verb, keys, value: valueOf(event) }, event.snapshot, ends);
    this.keep(this.script.touches, { ...touch, stack: suiteFrames(event.stack), isOfIntent: true });
  }

  close(): Promise<void> {
    return this.info.attach(SCRIPT, { contentType: 'application/json', body: JSON.stringify(this.script) });
  }

  private keep<T>(list: T[], item: T): void {
    if (list.length < MAX_CALLS) list.push(item);
    else this.script.isCutShort = true;
  }

  private enter(call: Call, stack: Location[]): Promise<void> | void {
    const page = frameOf(call)?.page();
    if (page && !this.tabs.has(page)) this.tabs.set(page, this.tabs.size);
    const entry: ScriptedCall = {
      kind: isGesture(call) ? 'action' : 'other',
      method: call.apiName.replace(/^.*\./, '') || call.method,
      stack,
      hasFailed: false,
      tab: page && this.tabs.get(page),
      tabOrigin: page && originOf(page.mainFrame()),
    };
    this.entries.set(call, entry);
    if (this.phraser) this.keep(this.script.calls, entry);
    if (entry.kind === 'action' && !this.script.isCutShort) return this.act(call, entry);
  }

  private act(call: Call, entry: ScriptedCall): Promise<void> | void {
    const [gesture, frame, { phraser }] = [gestureOf(call), frameOf(call), this];
    const index = phraser && this.script.calls.length - 1;
    // Kept at once, since actions that run side by side may be put into words in either order.
    const touch: Touch = { stack: entry.stack, isOfIntent: false, call: index, gesture: call.method, controls: [] };
    this.keep(this.script.touches, touch);
    const finish = ({ phrase, obstacle, snapshot, ends }: Phrased, made?: Gesture): void => {
      Object.assign(entry, { phrase, obstacle });
      if (made) Object.assign(touch, this.hasher.touch(made, snapshot, ends));
    };
    if (index === undefined || !phraser) return finish({}, gesture);
    if (gesture?.value) phraser.note(index, gesture.value);
    const obstacle = obstacleIn(call);
    if (obstacle || !gesture || !frame) return finish({ obstacle: obstacle ?? 'gesture' }, gesture);
    const phrased = unreported(frame.page(), () => phraser.phrase(index, frame, gesture, call.timeout));
    return offTheClock(this.info, phrased).then((found) => finish(found, gesture));
  }
}
