/** Runs the test's own assertions, and keeps count of those that have held. */
import { stripVTControlCharacters } from 'node:util';
import type { TestInfo } from '@playwright/test';
import type { PartVerification } from '../broker/gen/decision_broker/v1/page_pb.js';
import type { Plain } from '../broker/plain.js';
import type { Masker } from '../masking/masker.js';
import { cut } from '../util/text.js';

const MAX_DETAIL = 4000;

/** The index of a part, or the aim as a whole. */
type Subject = number | 'aim';

/** Its detail is masked. */
export type Verified = Plain<PartVerification>;

export class Verifier {
  private readonly results = new Map<Subject, Verified>();

  constructor(
    private readonly functions: Map<Subject, () => unknown>,
    private readonly masker: Masker,
    private readonly info: TestInfo | undefined,
    /** A failed assertion may quote a credential that is new. */
    private readonly learn: () => Promise<unknown>,
  ) {}

  has(subject: Subject): boolean {
    return this.functions.has(subject);
  }

  async run(subject: Subject): Promise<Verified> {
    const softFailures = this.info?.errors.length ?? 0;
    let detail: string | undefined;
    try {
      if ((await this.functions.get(subject)?.()) === false) detail = 'it returned false';
    } catch (error) {
      detail = error instanceof Error ? error.message : String(error);
    }
    const soft = this.info?.errors[softFailures];
    if (soft) detail ??= soft.message ?? 'a soft assertion failed';
    if (detail) await this.learn();
    const masked = cut(this.masker.text(stripVTControlCharacters(detail ?? '')), MAX_DETAIL);
    const result = { passed: detail === undefined, detail: masked };
    this.results.set(subject, result);
    return result;
  }

  /** Why the broker's word that the aim is reached cannot be taken, if it cannot. */
  get unmetCheck(): string | undefined {
    for (const subject of this.functions.keys()) {
      const name = subject === 'aim' ? '`verify`' : `the \`verify\` of part ${subject + 1}`;
      const result = this.results.get(subject);
      if (!result)
        return `the broker ended the attempt without asking for ${name}. Upgrade the broker before its workers`;
      if (!result.passed) return `${name} failed: ${result.detail}`;
    }
    return undefined;
  }
}
