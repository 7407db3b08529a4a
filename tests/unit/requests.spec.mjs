/** Which requests count as the app's writes. */
import { expect, test } from '@playwright/test';
import { operationOf } from '../../client-sdk/dist/effects/operation.js';
import { PollingDetector } from '../../client-sdk/dist/effects/polling.js';
import { site as siteOf } from '../../client-sdk/dist/effects/sites.js';

test('a request recurs only if no action, retry or loop explains it', () => {
  /** A request is its time and body, and `act` an action. */
  const recurring = (events, outcome) => {
    const recurrence = new PollingDetector();
    const note = ([at, body = '']) =>
      Object.assign(recurrence.note('POST /a', body, at), { answeredAt: at + 5 }, outcome);
    const beats = events.flatMap((event) => (event === 'act' ? (recurrence.nextTurn(), []) : [note(event)]));
    return beats.map((beat) => Number(beat.recurs)).join('');
  };
  expect(recurring([[0], [300], [1000], 'act', [1300]])).toBe('1111');
  expect(recurring([[0, 'n=1'], [500, 'n=2'], 'act', [1000, 'n=3']])).toBe('111');
  expect(recurring([[0], [100], [200], 'act', [9000]])).toBe('1110');
  expect(recurring([[0], 'act', [500], 'act', [1000], 'act', [1500]])).toBe('0000');
  expect(recurring([0, 10, 20, 30].map((at) => [at, `id=${at}`]))).toBe('0000');
  expect(recurring([[0], [500], [1000]], { isRefused: true })).toBe('000');
});

test('a body, or else a name, tells a read from a write', () => {
  const writes = ([path, body]) =>
    operationOf({ method: 'POST', path, contentType: '', body: JSON.stringify(body) ?? '' }).writes;
  const both = 'query A { a } mutation B { b }';
  const reads = [
    ['/api', { query: '{ me { id } }' }],
    ['/api', { query: '# mutation\nfragment F on U { id } query Q($a: In = {b: "}"}) { mutation { ...F } }' }],
    ['/api', { query: both, operationName: 'A' }],
    ['/api', { operationName: 'GetCart', extensions: {} }],
    ['/rpc', { jsonrpc: '2.0', method: 'orders.list' }],
    ['/shop.v1.Orders/ListOrders'],
    ['/api/v2/search', { query: 'shoes' }],
    ['/analytics/events'],
  ];
  const others = [
    ['/query', { query: 'mutation { pay }' }],
    ['/api', { query: both, operationName: 'B' }],
    ['/api', [{ query: '{ me }' }, { query: 'mutation { pay }' }]],
    ['/rpc', { jsonrpc: '2.0', method: 'getOrCreateCart' }],
    ['/rpc', { jsonrpc: '2.0', method: 'listing.create' }],
    ['/saved-searches', { query: 'shoes' }],
    ['/invoices/12/collect'],
    ['/analytics/reports'],
    ['/events'],
  ];
  expect(reads.filter(writes)).toEqual([]);
  expect(others.filter(writes)).toEqual(others);
});

test('sites are told apart by the public suffix list', () => {
  const areOne = (hosts) => new Set(hosts.map((host) => siteOf(`https://${host}/`))).size === 1;
  const same = [
    ['www.shop.co.uk', 'api.shop.co.uk'],
    ['shop.test', 'api.shop.test'],
    ['localhost:3000', 'localhost:8000'],
  ];
  const different = [
    ['shop.co.uk', 'tracker.co.uk'],
    ['ada.github.io', 'bob.github.io'],
    ['127.0.0.1', '127.1.0.1'],
  ];
  expect([...same, ...different].filter(areOne)).toEqual(same);
});
