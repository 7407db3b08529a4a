/** Reads JSON answers for their shapes, off the test's path. Bodies go no further than this. */
import type { Page, Response } from '@playwright/test';
import { unreportedWithoutStack } from '../playwright/unreported.js';
import { within } from '../util/time.js';
import { shapeOf, type AnswerShape } from './answer-shape.js';
import { tellsOfFailure } from './operation.js';

const MAX_ANSWERS = 60;
const MAX_PER_ADDRESS = 4;
const MAX_BYTES = 256 << 10;
/** For a body that was compressed on its way. */
const MAX_UNPACKED_BYTES = 1 << 20;

export interface ReadAnswer {
  shape: AnswerShape;
  hasErrors: boolean;
}

async function read(response: Response): Promise<ReadAnswer | undefined> {
  const length = response.headers()['content-length'] ?? (await response.request().sizes()).responseBodySize;
  if (Number(length) > MAX_BYTES) return undefined;
  const body = await response.body();
  if (body.length > MAX_UNPACKED_BYTES) return undefined;
  const answer: unknown = JSON.parse(body.toString());
  return { shape: shapeOf(answer, new URL(response.url()).pathname), hasErrors: tellsOfFailure(answer) };
}

export class AnswerReader {
  private readonly counts = new Map<string, number>();
  private readonly reading: Promise<unknown>[] = [];
  private postponed: (() => void)[] = [];

  /** Unless `isEager`, a body is read only if the test fails, and the browser may have dropped it by then. */
  constructor(private readonly isEager: () => boolean) {}

  /** Of the answers from one `address`, only the first few are read. */
  add(response: Response, page: Page, address: string, onRead: (answer: ReadAnswer) => void): void {
    const isJson = /[/+]json\b/.test(response.headers()['content-type'] ?? '');
    const count = this.counts.get(address) ?? 0;
    const hasRoom = count < MAX_PER_ADDRESS && this.reading.length + this.postponed.length < MAX_ANSWERS;
    if (!isJson || !hasRoom || !response.ok() || response.status() === 204) return;
    this.counts.set(address, count + 1);
    const begin = (): void => {
      const answer = unreportedWithoutStack(page, () => read(response));
      this.reading.push(answer.then((found) => found && onRead(found)).catch(() => undefined));
    };
    if (this.isEager()) begin();
    else this.postponed.push(begin);
  }

  readPostponed(): void {
    for (const begin of this.postponed.splice(0)) begin();
  }

  async finish(ms: number): Promise<void> {
    this.postponed = [];
    if (this.reading.length > 0) await within(ms, Promise.all(this.reading));
  }
}
