/**
 * A stand-in for Jev's HTTP API. It is no model: it enforces the documented contract, plays the documented errors, and
 * leaves each answer to a function that sees only the request's state and that one question.
 */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export const KEY = 'stand-in-key-4f9a';
export const NANO_USD_PER_TOKEN = 42;
const MODELS = ['jev-1.14.0', 'jev-1.13.0', 'jev-latest'];

const typed = (error_type, message) => ({ detail: { error_type, message } });

export const ERRORS = {
  context: { status: 400, body: typed('max_tokens_exceeded') },
  llamaContext: {
    status: 400,
    body: { error: { code: 400, message: 'Try increasing it', type: 'exceed_context_size_error', n_ctx: 4096 } },
  },
  usage: { status: 400, body: typed('api_usage_error', 'Unknown model') },
  options: { status: 400, body: { detail: 'A choice may have at most 255 options' } },
  wrongKey: { status: 401, body: typed('authentication_error', `Invalid key ${KEY}`) },
  billing: { status: 402, body: typed('billing_error', 'Out of credit') },
  missingKey: { status: 403, body: typed('authentication_error', 'No key') },
  firewall: { status: 403, body: '<html>Blocked</html>', headers: { 'cf-ray': '1' } },
  timeout: { status: 408, body: 'Request timeout' },
  tooLarge: { status: 413, body: 'Too large' },
  encoding: { status: 415, body: 'Unsupported encoding' },
  schema: {
    status: 422,
    body: { detail: [{ loc: ['body'], msg: 'Field required', type: 'missing', input: 'QUOTED-REQUEST' }] },
  },
  rateLimit: { status: 429, body: { detail: 'Rate limit exceeded' } },
  internal: { status: 500, body: 'Internal error' },
  gateway: { status: 502, body: '<html>Bad gateway</html>' },
  overloaded: { status: 529, body: typed('system_overloaded', 'Overloaded') },
};

/** JSON runs at about 2.2 characters a token. */
const tokensOf = (value) => Math.ceil(JSON.stringify(value).length / 2.2);
export const billFor = ({ state, questions }) => 260 + tokensOf(state) + tokensOf(Object.values(questions));
const isContent = (value) => typeof value === 'string' || (typeof value === 'object' && value !== null);
const isMap = (value) => isContent(value) && typeof value !== 'string' && !Array.isArray(value);
const invalid = (...loc) => ({
  status: 422,
  body: { detail: [{ loc: ['body', ...loc], msg: 'Invalid value', type: 'value_error' }] },
});

function questionProblem(id, question, maxOptions) {
  const { type, instructions, criteria } = question ?? {};
  if (!['noul', 'choice', 'score'].includes(type))
    return { status: 400, body: typed('api_usage_error', 'Unknown question type') };
  if (instructions != null && !isContent(instructions)) return invalid('questions', id, 'instructions');
  if (type === 'noul') return instructions == null && criteria == null ? invalid('questions', id) : undefined;
  const entries = (type === 'choice' ? isMap(criteria) : Array.isArray(criteria)) ? Object.values(criteria) : [];
  const fits = (entry) => isContent(entry) || (entry === null && type === 'choice');
  if (entries.length === 0 || !entries.every(fits)) return invalid('questions', id, 'criteria');
  return entries.length > (type === 'choice' ? maxOptions : 10) ? ERRORS.options : undefined;
}

function assetProblem({ assets, state, questions }) {
  const text = JSON.stringify([state, questions]);
  const isGood = ([reference, { format, data_base64, part }]) =>
    text.includes(reference) && ['png', 'jpg', 'jpeg'].includes(format) && data_base64 && !part;
  return Object.entries(assets ?? {}).every(isGood) ? undefined : { status: 400, body: { detail: 'Invalid asset' } };
}

function problemWith(body, { maxOptions, context, models, overflow }) {
  if (typeof body?.model !== 'string') return invalid('model');
  if (!isContent(body.state)) return invalid('state');
  if (!isMap(body.questions) || Object.keys(body.questions).length === 0) return invalid('questions');
  if ('instructions' in body) return { status: 400, body: { detail: 'Unknown field instructions' } };
  if (models && !models.includes(body.model)) return ERRORS.usage;
  const problem = Object.entries(body.questions)
    .map(([id, it]) => questionProblem(id, it, maxOptions))
    .find(Boolean);
  const [state, questions] = [tokensOf(body.state), Object.values(body.questions).map(tokensOf)];
  const isTooLong = state + Math.max(...questions) > context / 2 || questions.reduce((a, b) => a + b, state) > context;
  return problem ?? assetProblem(body) ?? (isTooLong ? overflow : undefined);
}

/** `judgement` is a probability for a noul, a level for a score, and an option's name or `[name, probability, others' probabilities]` for a choice. */
function answerTo({ type, criteria }, judgement) {
  if (type === 'noul') return { type, noul: Math.round(judgement * 100) / 100 };
  if (type === 'score')
    return { type, score: judgement, confidence: 1, probabilities: { [judgement]: 1 }, legend: { ...criteria } };
  const [choice, likelihood = 0.9, others] = [judgement].flat();
  const names = Object.keys(criteria);
  const second = names.find((name) => name !== choice);
  const share = (name) =>
    Math.round(({ ...(others ?? { [second]: 1 - likelihood }), [choice]: likelihood }[name] ?? 0) * 100) / 100;
  const confidence = second ? (likelihood - 1 / names.length) / (1 - 1 / names.length) : 1;
  return {
    type,
    choice,
    confidence,
    probabilities: Object.fromEntries(names.toReversed().map((name) => [name, share(name)])),
  };
}

/** An `onRequest` that refuses what would take the last second past Jev's default limits. */
export function rateLimit({ requests = 80, tokens = 100_000 } = {}) {
  let recent = [];
  return (body) => {
    const call = { at: performance.now(), tokens: billFor(body) };
    recent = recent.filter((it) => it.at > call.at - 1000);
    if (recent.length >= requests || recent.reduce((sum, it) => sum + it.tokens, call.tokens) > tokens)
      return ERRORS.rateLimit;
    recent.push(call);
  };
}

export const firstOption = ({ question }) =>
  question.type === 'choice' ? Object.keys(question.criteria)[0] : question.type === 'noul' ? 0.25 : 0;

export async function startJev(judge = firstOption) {
  const sockets = new Set();
  const jev = {
    judge,
    /** `undefined` takes any key, or none. */
    key: KEY,
    /** `undefined` takes any model. */
    models: MODELS,
    /** The list of models is `keyed`, `open` to anyone, or there is `none`. */
    listing: 'keyed',
    overflow: ERRORS.context,
    maxOptions: 255,
    context: 64_000,
    delay: 0,
    /** Every request, with `url`, `body`, `raw`, `headers`, `at` and the `status` that it got. */
    requests: [],
    /** Input tokens billed. */
    bill: 0,
    /** Played first, one a request: an error, `'hang'`, `'reset'`, `'truncate'`, or a function that edits the reply. */
    script: [],
    /** Awaited before each answer. What it returns is played like an entry of `script`. */
    onRequest: undefined,
    /** Closes the connections with no call under way. Node does not count a client's unused spare one as idle. */
    hangUp() {
      server.closeIdleConnections();
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    },
    stop: () => server.close().closeAllConnections(),
  };

  async function respond(request, response) {
    const raw = (await buffer(request)).toString();
    const record = { url: request.url, raw, headers: request.headers, at: performance.now() };
    const send = ({ status, body, headers }) => {
      record.status = status;
      const type = typeof body === 'string' ? 'text/html' : 'application/json';
      response.writeHead(status, {
        'content-type': type,
        'x-typesafe-request-id': `req_${jev.requests.length}`,
        ...headers,
      });
      response.end(typeof body === 'string' ? body : JSON.stringify(body));
    };
    const refusal =
      jev.key &&
      request.headers.authorization !== `Bearer ${jev.key}` &&
      (request.headers.authorization ? ERRORS.wrongKey : ERRORS.missingKey);
    const [path] = request.url.split('?');
    if (path === '/v1/models' && jev.listing !== 'none')
      return send(
        (jev.listing === 'keyed' && refusal) || {
          status: 200,
          body: { models: [{ name: 'jev-latest', description: '', release_date: '' }] },
        },
      );
    if (request.method !== 'POST' || path !== '/v1/systemone')
      return send({ status: 404, body: { detail: 'Not Found' } });
    jev.requests.push(record);
    if (refusal) return send(refusal);
    try {
      record.body = JSON.parse(raw);
    } catch {
      return send({ status: 400, body: { detail: 'Invalid JSON' } });
    }
    const play = problemWith(record.body, jev) ?? jev.script.shift() ?? (await jev.onRequest?.(record.body));
    if (jev.delay) await sleep(jev.delay);
    if (play?.status) return send(play);
    if (play === 'reset') return request.socket.resetAndDestroy();

    const { state, questions } = record.body;
    const input_tokens = billFor(record.body);
    jev.bill += record.tokens = input_tokens;
    if (play === 'hang') return;
    if (play === 'truncate')
      return response.writeHead(200, { 'content-length': 999 }).write('{"answers":', () => response.destroy());
    const answers = Object.entries(questions).map(([id, question]) => [
      id,
      answerTo(question, jev.judge({ id, question, state })),
    ]);
    const body = {
      model: 'jev-1.14.0',
      answers: Object.fromEntries(answers),
      usage: { input_tokens, output_tokens: 9 },
      stats: {},
    };
    send({ status: 200, body: play ? play(body) : body });
  }

  const server = createServer((request, response) =>
    respond(request, response).catch((error) =>
      response.writeHead(400).end(JSON.stringify({ detail: `stand-in: ${error.stack}` })),
    ),
  );
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  jev.url = `http://127.0.0.1:${server.address().port}`;
  return jev;
}
