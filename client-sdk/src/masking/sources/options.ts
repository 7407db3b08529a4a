/** Finds the credentials in what a test gives to Playwright: options as it writes them, or as the protocol has them. */
import { unescape } from 'node:querystring';
import { readJson } from '../../util/errors.js';
import { noteCredential, noteIfRandom } from '../credentials.js';
import { announce } from './events.js';
import { notePassword } from './passwords.js';

type Fields = Record<string, unknown>;

/** These hold ids of requests and versions, which would crowd out the credentials. */
const HARMLESS_HEADER =
  /^(accept|content-|sec-|if-)|^(user-agent|etag|referer|origin|traceparent|tracestate|baggage|b3)$|(request|trace|correlation)-id$/i;
const MAX_SEARCHED = 2000;

/** The same cookies and storage are read again and again. */
const searched = new Set<string>();

function listOf(given: unknown): Fields[] {
  return [given].flat().filter((item): item is Fields => typeof item === 'object' && item !== null);
}

/** The value of a cookie, a header or an entry of storage. */
export function noteValue(value: unknown): void {
  if (typeof value !== 'string' || searched.has(value)) return;
  if (searched.size >= MAX_SEARCHED) searched.clear();
  if (value.length <= MAX_SEARCHED) searched.add(value);
  noteIfRandom(value);
  announce();
}

export function noteHeader(name: string, value: string): void {
  if (HARMLESS_HEADER.test(name)) return;
  const basic = /^Basic\s+([\w+/=-]+)$/i.exec(value)?.[1];
  if (basic) noteLogin(...(/^(.*?):(.*)$/s.exec(Buffer.from(basic, 'base64').toString())?.slice(1) ?? []));
  noteValue(/^set-cookie$/i.test(name) ? value.replace(/;.*/g, '') : value);
}

function noteHeaders(headers: unknown): void {
  const pairs = Array.isArray(headers)
    ? listOf(headers).map(({ name, value }) => [name, value])
    : listOf(headers).flatMap((named) => Object.entries(named));
  for (const [name, value] of pairs) noteHeader(String(name), String(value));
}

function noteLogin(username: unknown = '', password?: unknown): void {
  if (typeof password !== 'string') return;
  noteCredential(Buffer.from(`${String(username)}:${password}`).toString('base64'));
  notePassword(password);
}

function noteAddress(address: unknown): void {
  const url = typeof address === 'string' && address.includes('@') ? URL.parse(address) : null;
  if (url?.password) noteLogin(unescape(url.username), unescape(url.password));
}

function noteState({ cookies, origins }: Fields): void {
  for (const { value } of listOf(cookies)) noteValue(value);
  for (const { localStorage, indexedDB } of listOf(origins)) {
    for (const { value } of listOf(localStorage)) noteValue(value);
    noteValue(JSON.stringify(indexedDB));
  }
}

/** The options of a browser, a context or a request, the parameters of any call, or a storage state. */
export function noteGiven(given: unknown): void {
  for (const fields of listOf(given)) {
    const { extraHTTPHeaders, headers, httpCredentials, proxy, storageState, baseURL, url } = fields;
    for (const set of [extraHTTPHeaders, headers]) noteHeaders(set);
    for (const { username, password, server } of [...listOf(httpCredentials), ...listOf(proxy)]) {
      noteLogin(username, password);
      noteAddress(server);
    }
    for (const address of [baseURL, url]) noteAddress(address);
    for (const { passphrase } of listOf(fields.clientCertificates)) notePassword(passphrase);
    // Playwright says what is wrong with the file, if the test uses it.
    const state = typeof storageState === 'string' ? readJson(storageState) : storageState;
    for (const held of [fields, ...listOf(state)]) noteState(held);
  }
}
