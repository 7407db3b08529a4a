/** A stand-in for the Anthropic and OpenAI APIs. It enforces what they document, and says what the test tells it to. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const LLM_KEY = 'stand-in-llm-key';

const isStrict = (schema) =>
  schema?.additionalProperties === false &&
  Object.keys(schema.properties).every((name) => schema.required.includes(name)) &&
  !/"(oneOf|min\w+|max\w+)"/.test(JSON.stringify(schema));

const APIS = {
  '/v1/messages': {
    accepts: (headers, body) =>
      headers['x-api-key'] === LLM_KEY &&
      headers['anthropic-version'] &&
      body.max_tokens &&
      isStrict(body.output_config?.format?.schema) &&
      !('temperature' in body || 'thinking' in body),
    reply: (text) => ({
      content: [{ type: 'thinking', thinking: '' }, ...(text ? [{ type: 'text', text }] : [])],
      stop_reason: text ? 'end_turn' : 'refusal',
      usage: { input_tokens: 900, cache_read_input_tokens: 100, cache_creation_input_tokens: null, output_tokens: 100 },
    }),
  },
  '/v1/chat/completions': {
    accepts: (headers, body) =>
      headers.authorization === `Bearer ${LLM_KEY}` &&
      body.max_completion_tokens &&
      body.store === false &&
      isStrict(body.response_format?.json_schema?.schema) &&
      !('max_tokens' in body),
    reply: (text) => ({
      choices: [{ finish_reason: 'stop', message: { content: text ?? null, refusal: text ? null : 'No' } }],
      usage: { prompt_tokens: 1000, completion_tokens: 100 },
    }),
  },
};

export async function startLlm() {
  /** `answer` is the object to say, or a function of the prompt; absent, the model refuses. `error` is `[status, body]`. */
  const llm = { requests: [], urls: [], answer: undefined, error: undefined };
  const server = createServer(async (request, response) => {
    llm.urls.push(request.url);
    const [path] = request.url.split('?');
    if (path === '/v1/models') return response.end('{"data":[]}');
    const [api, body] = [APIS[path], await json(request)];
    llm.requests.push(body);
    const said = typeof llm.answer === 'function' ? llm.answer(body.messages.at(-1).content) : llm.answer;
    const answer = [200, { model: body.model, ...api.reply(said && JSON.stringify(said)) }];
    const [status, reply] = api.accepts(request.headers, body)
      ? (llm.error ?? answer)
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
