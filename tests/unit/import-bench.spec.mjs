/** `make bench-import` tells a difference from what varies by itself. */
import { expect, test } from '@playwright/test';
import { differences, steady, varies } from '../bench/import/compare.mjs';

const requests = (...lines) => ({ requests: lines.map(steady) });

test('a line that is added, lost or repeated is a difference, and so is a lost test', () => {
  const plain = { status: ['passed'], requests: ['GET /a', 'GET /b/1'] };
  const found = (ours) => differences([plain, plain], ours && { ...plain, ...ours });

  expect(found({ requests: ['GET /b/1', 'GET /a'] })).toEqual([]);
  expect(found({ console: ['error: Blocked'] })).toEqual(['console: error: Blocked (1 with ours; plain 0, 0)']);
  expect(found({ requests: ['GET /b/1'] })).toEqual(['requests: GET /a (0 with ours; plain 1, 1)']);
  expect(found({ requests: ['GET /a', 'GET /a', 'GET /b/1'] })).toHaveLength(1);
  expect(found({ requests: ['GET /a', 'GET /b/2'] })).toHaveLength(2);
  expect(found({ status: ['failed'] })).toHaveLength(2);
  expect(found(undefined)).toHaveLength(3);
});

test('what varies between plain runs excuses only itself', () => {
  const plains = [requests('GET http://localhost:81/?r=0.1', 'GET /poll'), requests('GET http://localhost:82/?r=0.7')];
  const random = 'GET http://localhost:83/?r=0.4';

  expect([varies(plains), varies([plains[0], plains[0]])]).toEqual([true, false]);
  expect(differences(plains, requests(random))).toEqual([]);
  expect(differences(plains, requests(random, 'POST /order'))).toHaveLength(1);
  expect(differences(plains, requests(random, 'GET /poll', 'GET /poll'))).toHaveLength(1);
  expect(differences(plains, requests())).toHaveLength(1);
});
