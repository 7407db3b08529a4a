/** What workers attach for a step that failed: its true locator, its last sighting, and the page that it failed on. */
import { fromJson, toJson, type JsonObject, type JsonValue } from '@bufbuild/protobuf';
import { FailingPageSchema, SightingSchema } from '../broker/gen/decision_broker/v1/sighting_pb.js';

/** Indented, a record with this much stays well under what `decision-broker verdict` reads. */
const MAX_BYTES = 3 << 20;
/** These are the platform's words and our own, and hold no value of the test's. */
const UNMASKED = new Set(['tag', 'role', 'action', 'file', 'statement', 'commit']);

/** Both in protobuf's JSON form. */
export interface StepEvidence {
  sighting?: JsonValue;
  failingPage?: JsonValue;
}

export interface FailedStep extends StepEvidence {
  /** Which of Playwright's steps it is, as `byAddress` has it. */
  address?: string;
  /** The index of its error among the test's. Absent if a timeout cut it off. */
  error?: number;
  step: { locator?: string };
}

/** Past the bound, only the steps themselves are kept. Fields of a newer worker are dropped, since none could be masked. */
export function readFailedSteps(bodies: Buffer[]): FailedStep[] {
  const lenient = { ignoreUnknownFields: true };
  let bytes = 0;
  return bodies.map((body) => {
    const { address, error, step = {}, sighting, failingPage } = JSON.parse(body.toString()) as Partial<FailedStep>;
    if ((bytes += body.length) > MAX_BYTES) return { address, error, step };
    return {
      address,
      error,
      step,
      sighting: sighting ? toJson(SightingSchema, fromJson(SightingSchema, sighting, lenient)) : undefined,
      failingPage: failingPage
        ? toJson(FailingPageSchema, fromJson(FailingPageSchema, failingPage, lenient))
        : undefined,
    };
  });
}

function mapTexts(value: JsonValue, change: (text: string) => string, isAttributes = false): JsonValue {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, held]) => [
    key,
    UNMASKED.has(key) && !isAttributes ? held : mapTexts(held, change, key === 'attributes'),
  ]);
  return Object.fromEntries(entries) as JsonObject;
}

export function maskSight({ sighting, failingPage }: StepEvidence, mask: (text: string) => string): StepEvidence {
  // Neighbours share most of their texts.
  const known = new Map<string, string>();
  const once = (text: string): string => {
    const masked = known.get(text) ?? mask(text);
    known.set(text, masked);
    return masked;
  };
  return { sighting: sighting && mapTexts(sighting, once), failingPage: failingPage && mapTexts(failingPage, once) };
}

export function textsOfSight(sight: StepEvidence): string[] {
  const texts: string[] = [];
  maskSight(sight, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}
