/** Tells the requests that a page repeats by itself from those that actions cause. */
import { createHash } from 'node:crypto';

const MAX_SERIES = 500;
const CLOCK_READING = /\d{4}-\d\d-\d\dT[\d:.]+|\b1\d{9}(?:\d{3})?\b|\d+\.\d{4,}/g;
const NUMBER = /\b[\da-f-]{16,}\b|\d+/gi;
/** Requests closer than this are one burst, or one loop over several records. */
const MIN_PAUSE_MS = 40;
/** How far the gaps of a timer may differ, as a share of the longer. */
const JITTER = 0.25;
/** A series is over once it has missed this many polls, and some more time. */
const MISSED_POLLS = 3;
const GRACE_MS = 2000;

/** One request of a series. */
export interface SeriesRequest {
  readonly at: number;
  /** Counts the actions before it. */
  readonly turn: number;
  /** Equal for requests that differ only in clock readings. */
  readonly content: string;
  answeredAt?: number;
  isRefused?: boolean;
  /** It may be set later, when the series shows itself. */
  recurs: boolean;
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64');
}

/** No action came between the two, and the second is neither a retry nor the next turn of a loop. */
function isUnprompted(earlier: SeriesRequest, later: SeriesRequest): boolean {
  if (earlier.turn !== later.turn || earlier.isRefused) return false;
  const from = earlier.content === later.content ? earlier.at : (earlier.answeredAt ?? later.at);
  return later.at - from >= MIN_PAUSE_MS;
}

function recurs([first, second]: SeriesRequest[], third: SeriesRequest): boolean {
  if (!first || !second) return false;
  const [before, gap] = [second.at - first.at, third.at - second.at];
  if (second.recurs) return gap <= before * MISSED_POLLS + GRACE_MS;
  const unprompted = [isUnprompted(first, second), isUnprompted(second, third)];
  const isSteady = Math.abs(gap - before) <= Math.max(gap, before) * JITTER;
  const isSame = first.content === second.content && second.content === third.content;
  return isSteady ? unprompted.includes(true) : isSame && !unprompted.includes(false);
}

export class PollingDetector {
  /** The last two requests of each kind, the kind that was seen longest ago first. */
  private readonly series = new Map<string, SeriesRequest[]>();
  private turn = 0;

  /** From here on, a request may have a new cause. */
  nextTurn(): void {
    this.turn++;
  }

  /** Numbers in the `payload`, its query and body, are often counters. Those in the `address` name a record. */
  note(address: string, payload: string, at: number): SeriesRequest {
    const kind = digest(`${address} ${payload.replace(NUMBER, '')}`);
    const earlier = this.series.get(kind) ?? [];
    const inSeries = { at, turn: this.turn, content: digest(payload.replace(CLOCK_READING, '')), recurs: false };
    if (recurs(earlier, inSeries)) for (const member of [...earlier, inSeries]) member.recurs = true;
    this.series.delete(kind);
    this.series.set(kind, [...earlier.slice(-1), inSeries]);
    if (this.series.size > MAX_SERIES) this.series.delete(this.series.keys().next().value as string);
    return inSeries;
  }
}
