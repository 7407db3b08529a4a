/** Makes the Jev stand-in play other servers that speak its protocol, as their documents and source describe them. */
import { billFor } from './jev.mjs';

const mostOptions = ({ questions }) =>
  Math.max(...Object.values(questions).map(({ criteria }) => Object.keys(criteria ?? {}).length));
/** The tokens of each question, read together with the whole state. */
const rowsOf = ({ state, questions }) =>
  Object.values(questions).map((question) => billFor({ state, questions: [question] }));
const sum = (counts) => counts.reduce((a, b) => a + b);
const billing = (usage) => (reply) => ({ ...reply, usage: { output_tokens: 0, ...usage } });

export function asOpenRouter(jev) {
  const error = (message) => ({ status: 400, body: { error: { code: 400, message } } });
  return Object.assign(jev, {
    models: undefined,
    listing: 'open',
    overflow: error('HTTP 400: {"detail":{"error_type":"max_tokens_exceeded"}}'),
    onRequest: ({ model }) =>
      model === 'typesafe/jev-1.14'
        ? (reply) => ({ ...reply, model: 'typesafe/jev-1.14-20261014' })
        : error(`${model} is not a valid model ID`),
  });
}

/** vLLM counts and limits in the same way. */
export function asOllama(jev) {
  return Object.assign(jev, {
    key: undefined,
    models: ['nimble'],
    onRequest: (body) =>
      mostOptions(body) > 26
        ? { status: 400, body: { error: 'question "next": criteria must contain 2–26 candidates' } }
        : billing({ input_tokens: sum(rowsOf(body)) }),
  });
}

/** It reads `window` tokens for each question. Its own server says when it cut some, and llama.cpp does not. */
export function asLaya(jev, { window = 1024, tells = true } = {}) {
  return Object.assign(jev, {
    key: undefined,
    models: ['laya'],
    listing: 'none',
    onRequest(body) {
      if (mostOptions(body) > 100) return { status: 413, body: { detail: 'Too many options: at most 100' } };
      const rows = rowsOf(body);
      const input_tokens = sum(rows.map((tokens) => Math.min(tokens, window)));
      return billing({ input_tokens, ...(tells && { truncated: rows.some((tokens) => tokens > window) }) });
    },
  });
}
