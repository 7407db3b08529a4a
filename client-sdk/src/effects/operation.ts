/** What a request that may write is for: by its body where that tells, and as a last resort by its name. */
import { orNothing } from '../util/errors.js';

const MAX_NAME = 200;
const GRAPHQL_NOISE = /"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|#.*/g;
const GRAPHQL_HEAD = /^\s*(?:(query|mutation|subscription|fragment)\b\s*(\w*)|$)/;
/** `getUser`, `orders.list` or `ListOrders`, and not `getOrCreateUser` or `listing`. */
const READING_NAME =
  /(?:^|[._/])(?:[Gg]et|[Ll]ist|[Ss]earch|[Ff]ind|[Ff]etch)(?![a-z])(?!.*(?:(?:Or|And)[A-Z]|_or_|_and_))/;
const REPORTING_PATH =
  /\/_?(?:(?:analytics|telemetry)(?:\/(?:events?|batch|pageviews?))?|beacon|collect|track|metrics|rum|vitals|heartbeat|ping|poll)\/?$/i;
const READING_PATH = /\/_?(?:search|query|lookup|suggest|suggestions|autocomplete)\/?$/i;
/** As gRPC-Web, Connect and Twirp write it: `/shop.v1.Orders/ListOrders`. */
const PROCEDURE_PATH = /\/\w+(?:\.\w+)+\/([A-Z]\w+)$/;
/** What follows the number of a record is done to that record: `/invoices/12/collect`. */
const RECORD_PATH = /\/(?!v\d+\/)[^/]*\d[^/]*\/[^/]+\/?$/;

export interface Message {
  method: string;
  path: string;
  contentType: string;
  body: string;
  isNavigation: boolean;
}

export interface Operation {
  /** Empty unless the body names one. */
  name: string;
  writes: boolean;
}

/** What stands before each outermost selection of a GraphQL document. */
function headsOf(document: string): string[] {
  const heads: string[] = [];
  let [head, depth] = ['', 0];
  for (const char of document.replace(GRAPHQL_NOISE, '')) {
    if (char === '{' && depth === 0) {
      heads.push(head);
      head = '';
    }
    if ('{('.includes(char)) depth++;
    else if ('})'.includes(char)) depth--;
    else if (depth === 0) head += char;
  }
  return heads;
}

function graphQL(document: string, chosen: string): Operation | undefined {
  const definitions = headsOf(document).map((head) => GRAPHQL_HEAD.exec(head));
  if (definitions.length === 0 || definitions.includes(null)) return undefined;
  const operations = definitions
    .filter((definition) => definition?.[1] !== 'fragment')
    .map((definition) => ({ name: definition?.[2] ?? '', writes: definition?.[1] === 'mutation' }));
  return operations.find(({ name }) => name === chosen) ?? operations.find(({ writes }) => writes) ?? operations[0];
}

function named(name: string): Operation {
  return { name, writes: name.length > MAX_NAME || !(READING_NAME.test(name) || name.endsWith('Query')) };
}

function callIn(message: unknown): Operation | undefined {
  const { query, operationName, jsonrpc, method } = (message ?? {}) as Record<string, unknown>;
  if (jsonrpc && typeof method === 'string') return named(method);
  const chosen = typeof operationName === 'string' ? operationName : '';
  if (typeof query === 'string') return graphQL(query, chosen);
  // A persisted query has only its name to go by.
  return chosen ? named(chosen) : undefined;
}

function pathWrites(path: string, isNavigation: boolean): boolean {
  const procedure = PROCEDURE_PATH.exec(path)?.[1];
  if (procedure) return named(procedure).writes;
  const reports = !isNavigation && REPORTING_PATH.test(path);
  return RECORD_PATH.test(path) || !(reports || READING_PATH.test(path));
}

/** In doubt, a request writes. So does a batch, if any of its calls does. */
export function operationOf({ method, path, contentType, body, isNavigation }: Message): Operation {
  if (method !== 'POST') return { name: '', writes: true };
  const parsed: unknown = orNothing(() => JSON.parse(body));
  const messages = [contentType.startsWith('application/graphql') ? (parsed ?? { query: body }) : parsed];
  const calls = messages.flat().map(callIn);
  if (!calls.some(Boolean)) return { name: '', writes: pathWrites(path.slice(-MAX_NAME), isNavigation) };
  const writing = calls.filter((call) => call?.writes ?? true);
  return { name: writing.map((call) => call?.name ?? '').join(','), writes: writing.length > 0 };
}
