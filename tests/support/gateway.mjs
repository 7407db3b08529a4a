/** Calls the broker's copy of Jev's API. */
import { NANO_USD_PER_TOKEN } from '../stand-ins/jev.mjs';

export const UNPACED = '[jev]\nrequests_per_second = 100000\ntokens_per_second = 100000000\n';

export const noul = (instructions) => ({ type: 'noul', instructions });
export const choice = (...names) => ({
  type: 'choice',
  instructions: 'Which?',
  criteria: Object.fromEntries(names.map((name) => [name, name])),
});
export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, at) => make(at)));
export const nanos = (usd) => Math.round(usd * 1e9);
export const billOf = (jev) => jev.bill * NANO_USD_PER_TOKEN;

export async function ask(
  broker,
  { state = 'A page', questions = { q: noul('Is it?') }, token, run, headers, signal, ...rest } = {},
) {
  const response = await fetch(`${broker.httpUrl}/v1/systemone`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
      ...(run && { 'x-decision-broker-run': run }),
      ...headers,
    },
    body: JSON.stringify({ model: 'jev-1.14.0', state, questions, ...rest }),
    signal,
  });
  return {
    status: response.status,
    cache: response.headers.get('x-decision-broker-cache'),
    requestId: response.headers.get('x-typesafe-request-id'),
    ...(await response.json()),
  };
}

/** Holds the stand-in's answers until the returned function is called. */
export function hold(jev) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  jev.onRequest = () => released;
  return () => release();
}
