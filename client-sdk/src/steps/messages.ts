/** What the page has told, as the protocol's messages: masked, and of bounded size. */
import { create, toBinary } from '@bufbuild/protobuf';
import {
  FailingPageSchema,
  SightingSchema,
  type FailingPage,
  type Sighting,
} from '../broker/gen/decision_broker/v1/sighting_pb.js';
import { maskElement, maskPath, type Mask } from '../masking/sightings.js';
import type { ResolvedElement, Survey } from './in-page/types.js';
import type { StepName } from './naming.js';

const MAX_SIGHTING_BYTES = 8 << 10;

export function maskSight({ control, neighbours, count, path }: ResolvedElement, mask: Mask): ResolvedElement {
  return {
    control: maskElement(control, mask),
    neighbours: neighbours.map((neighbour) => maskElement(neighbour, mask)),
    count,
    path: maskPath(path, mask),
  };
}

function fits(sighting: Sighting): boolean {
  return toBinary(SightingSchema, sighting).length <= MAX_SIGHTING_BYTES;
}

/** Nothing if it is too large even with only its nearest ancestor. No neighbour goes, since each rules out a wrong successor. */
export function sightingOf(step: StepName | undefined, sight: ResolvedElement): Sighting | undefined {
  const sighting = create(SightingSchema, { step, ...sight });
  // JSON is the longer form, and much quicker to measure.
  if (Buffer.byteLength(JSON.stringify([step, sight])) <= MAX_SIGHTING_BYTES || fits(sighting)) return sighting;
  for (const neighbour of sighting.neighbours) Object.assign(neighbour, { ancestors: [], classes: [] });
  if (fits(sighting)) return sighting;
  sighting.control?.ancestors.splice(1);
  return fits(sighting) ? sighting : undefined;
}

export function failingPageOf({ elements, path }: Survey, mask: Mask): FailingPage {
  return create(FailingPageSchema, {
    elements: elements.map((element) => maskElement(element, mask)),
    path: maskPath(path, mask),
  });
}
