/** A stand-in for the Anthropic and OpenAI APIs. It enforces what they document, and says what the test tells it to. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const LLM_KEY = 'stand-in-llm-key';

const isStrict = (schema) =>
  schema?.additionalProperties === false &&
  Object.keys(schema.properties).every((name) => schema.required.includes(name)) &&
  Object.values(schema.properties).every((it) => it.type !== 'object' || isStrict(it)) &&
  !/"(oneOf|(min|max)(imum|Length|Items))":/.test(JSON.stringify(schema));

const APIS = {
  '/v1/messages': {
    hasKey: (headers) => headers['x-api-key'] === LLM_KEY,
    accepts: (headers, body) =>
      headers['anthropic-version'] &&
      body.max_tokens &&
      isStrict(body.output_config?.format?.schema) &&
      !('temperature' in body || 'thinking' in body),
    reply: (text, { input, output }) => ({
      content: [{ type: 'thinking', thinking: '' }, ...(text ? [{ type: 'text', text }] : [])],
      stop_reason: text ? 'end_turn' : 'refusal',
      usage: {
        input_tokens: input - 100,
        cache_read_input_tokens: 100,
        cache_creation_input_tokens: null,
        output_tokens: output,
      },
    }),
  },
  '/v1/chat/completions': {
    hasKey: (headers) => headers.authorization === `Bearer ${LLM_KEY}`,
    accepts: (_, body) =>
      body.max_completion_tokens &&
      body.store === false &&
      isStrict(body.response_format?.json_schema?.schema) &&
      !('max_tokens' in body),
    reply: (text, { input, output }) => ({
      choices: [{ finish_reason: 'stop', message: { content: text ?? null, refusal: text ? null : 'No' } }],
      usage: { prompt_tokens: input, completion_tokens: output },
    }),
  },
};

/** An `answer` that puts each of a prompt's questions to a judge of the Jev stand-in. */
export const answering = (judge) => (prompt) => {
  const { state, questions } = JSON.parse(prompt);
  const answer = ([id, question]) => {
    const judgement = judge({ id, question, state });
    const [choice, probability = 0.9] = [judgement].flat();
    return [id, question.type === 'noul' ? { probability: judgement } : { choice, probability }];
  };
  return Object.fromEntries(Object.entries(questions).map(answer));
};

export async function startLlm() {
  const llm = {
    requests: [],
    urls: [],
    /** The object to say, or a function of the prompt. Absent, the model refuses. */
    answer: undefined,
    /** `[status, body]`, for every request. */
    error: undefined,
    /** Errors that are played first, one a request. */
    script: [],
    /** What each call is billed for. */
    tokens: { input: 1000, output: 100 },
  };
  const server = createServer(async (request, response) => {
    llm.urls.push(request.url);
    const [path] = request.url.split('?');
    if (path === '/v1/models') return response.end('{"data":[]}');
    const [api, body] = [APIS[path], await json(request)];
    llm.requests.push(body);
    if (!api.hasKey(request.headers)) return response.writeHead(401).end('{"error":{"type":"authentication_error"}}');
    const said = typeof llm.answer === 'function' ? llm.answer(body.messages.at(-1).content) : llm.answer;
    const answer = [200, { model: body.model, ...api.reply(said && JSON.stringify(said), llm.tokens) }];
    const [status, reply] = api.accepts(request.headers, body)
      ? (llm.script.shift() ?? llm.error ?? answer)
      : [400, { error: { message: 'off contract' } }];
    response.writeHead(status).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  llm.env = {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: LLM_KEY,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: LLM_KEY,
  };
  return llm;
}
