/** Finds the well-known shapes of keys. */
import type { Rule } from './key-rules.js';
import { isJumbled, isLongAndRandom } from './random.js';
import { HIDDEN, type Span } from './spans.js';

/** No key is shorter, and few texts have such a word. */
const MAY_HOLD_KEY = /[\w+/=-]{20}|-----BEGIN/;
/** `structure.ts` finds a password in an address, and keeps the rest of it. */
const OF_ADDRESSES = /basicauth|database-connection/;
/** What secretlint lacks: a JSON web token, a Google key, and a key with a prefix such as Stripe's. */
const FURTHER =
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\bAIza[\w-]{35}|\b(?:[a-z]k|key|tok|token|secret|api|pat|whsec)[_-](?:(?:live|test)_)?([A-Za-z\d]{16,})/g;
const LONG_WORD = /[A-Za-z\d]{24,}/g;

let found: Span[] = [];
let scanners: ReturnType<Rule['create']>[] | undefined;

/** secretlint's own runner is asynchronous, and its rules for text are not. */
function createScanners(): ReturnType<Rule['create']>[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most processes never meet such a word.
  const { rules } = require('./key-rules.js') as { rules: Rule[] };
  const context = {
    createTranslator: () => () => undefined,
    report: ({ range: [start, end] }: { range: readonly [number, number] }) =>
      void found.push({ start, end, mask: HIDDEN }),
  };
  const used = rules.filter(({ meta }) => meta.type === 'scanner' && !OF_ADDRESSES.test(meta.id));
  return used.map((rule) => rule.create(context, { enableIDScanRule: true }));
}

export function keySpans(text: string): Span[] {
  if (!MAY_HOLD_KEY.test(text)) return [];
  found = [];
  for (const scanner of (scanners ??= createScanners())) scanner.file?.({ content: text, contentType: 'text' });
  const further = Array.from(text.matchAll(FURTHER)).filter(([, body]) => !body || isLongAndRandom(body));
  const jumbled = Array.from(text.matchAll(LONG_WORD)).filter(([word]) => isJumbled(word));
  const spans = [...further, ...jumbled].map(({ 0: key, index }) => ({
    start: index,
    end: index + key.length,
    mask: HIDDEN,
  }));
  return [...found, ...spans];
}
