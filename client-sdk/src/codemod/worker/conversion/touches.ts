/** Describes gestures so that two runs can be compared, and so that nothing typed or shown can be read back. */
import { createHmac } from 'node:crypto';
import { Verb } from '../../../broker/gen/decision_broker/v1/attempt_pb.js';
import type { RawNode } from '../../../in-page/types.js';
import type { Snapshot } from '../../../intent/browser/snapshot.js';
import type { Fingerprint, Touch } from '../../conversion-protocol.js';
import type { Gesture } from './gestures.js';
import { focusedNode, type GestureTargets } from './targets.js';

const MAX_VALUES = 200;
const MIN_VALUE_LENGTH = 4;
/** An intent checks a box by clicking it, and has two verbs for keys. */
const SAME_AS = new Map([
  [Verb.CHECK, Verb.CLICK],
  [Verb.UNCHECK, Verb.CLICK],
  [Verb.SHORTCUT, Verb.PRESS],
]);

type Motion = Pick<Gesture, 'verb' | 'keys' | 'value'>;

/** The largest subtree around the node that holds none of its twins. */
function rowOf(nodes: RawNode[], node: number, twins: number[]): RawNode[] {
  const depthAt = (at: number): number => nodes[at]?.depth ?? -1;
  let row = nodes.slice(node, node + 1);
  for (let [start, end] = [node, node + 1]; start > 0;) {
    const depth = depthAt(start);
    while (depthAt(start) >= depth) start--;
    while (depthAt(end) > depthAt(start)) end++;
    if (twins.some((twin) => twin !== node && twin >= start && twin < end)) break;
    row = nodes.slice(start, end);
  }
  return row;
}

export class GestureHasher {
  /** What the test has typed, which may differ from run to run. */
  private readonly values: string[] = [];

  constructor(private readonly key: string) {}

  hash(text: string): string {
    return createHmac('sha256', this.key).update(text).digest('base64url').slice(0, 22);
  }

  /** Without a `snapshot`, the touch names no control. */
  touch(motion: Motion, snapshot?: Snapshot, ends: GestureTargets = {}): Pick<Touch, 'gesture' | 'controls' | 'value'> {
    const { verb, keys, value } = motion;
    const target = ends.target ?? (snapshot && keys !== undefined ? focusedNode(snapshot) : undefined);
    const nodes = [target, ends.destination].filter((node) => node !== undefined);
    const controls = snapshot ? nodes.map((node) => this.fingerprint(snapshot.nodes, node)) : [];
    if (value !== undefined && this.values.length < MAX_VALUES) this.values.push(value.trim());
    const gesture = [Verb[SAME_AS.get(verb) ?? verb], keys && this.hash(keys.toLowerCase())].filter(Boolean).join(' ');
    return { gesture, controls, value: value === undefined ? undefined : this.hash(value) };
  }

  private fingerprint(nodes: RawNode[], node: number): Fingerprint {
    // A figure may be a count or an id. Where it tells controls apart, their rows and places do too.
    const identities = nodes.map(({ role, name = '', testId = '' }) =>
      `${role}\n${this.withoutValues(`${name}\n${testId}`)}`.replace(/\d+/g, '#'),
    );
    const identity = identities[node] ?? '';
    const twins = identities.flatMap((other, at) => (other === identity ? [at] : []));
    const texts = rowOf(nodes, node, twins).map(({ name = '' }) => name);
    return {
      identity: this.hash(identity),
      place: twins.indexOf(node),
      row: this.hash(this.withoutValues(texts.join('\n'))),
    };
  }

  private withoutValues(text: string): string {
    return this.values.reduce(
      (rest, value, at) => (value.length >= MIN_VALUE_LENGTH ? rest.replaceAll(value, `{${at}}`) : rest),
      text,
    );
  }
}
