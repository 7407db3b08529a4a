/** What is masked in all text that leaves the client, though no test declared it. */
import { randomBytes } from 'node:crypto';
import { expect, test } from '@playwright/test';
import { noteCredential, noteIfRandom, randomPiecesOf } from '../../client-sdk/dist/masking/credentials.js';
import { Masker } from '../../client-sdk/dist/masking/masker.js';
import { scrub, scrubAll } from '../../client-sdk/dist/masking/outgoing.js';
import { seeded } from '../stand-ins/solver.mjs';

const HEX = '9f2c41d07be85a63';
const UUID = '3f2a8c1e-77b0-4d19-9e55-0a1b2c3d4e5f';
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

function drawn(random, length, alphabet = LETTERS) {
  return Array.from({ length }, () => alphabet[Math.floor(random() * alphabet.length)]).join('');
}

test('header lines are dropped, and what they held is masked in the rest of the error', () => {
  const error = [
    `Error: 500 for ${HEX}`,
    'Call log:',
    '  - → GET http://shop.test/api/cart',
    '    - user-agent: Playwright',
    `    - X-Tenant-Pin: ${HEX}`,
    '    - cookie: sid=abc',
    '  - ← 500 Internal Server Error',
    '    - set-cookie: sid=def; HttpOnly',
    '',
    'Response text: broken',
  ];
  expect(scrub(error.join('\n')).split('\n')).toEqual([
    'Error: 500 for ••••',
    error[1],
    error[2],
    error[6],
    '',
    error[9],
  ]);
});

test('an address loses its secret parts and keeps the rest', () => {
  for (const [address, masked] of [
    ['postgres://postgres:postgres@postgres/shop', 'postgres://postgres:••••@postgres/shop'],
    ['at https://a.test/back?code=Zx81&page=2.', 'at https://a.test/back?code=••••&page=2.'],
    [`"/app#access_token=${HEX}&expires=60"`, '"/app#access_token=••••&expires=60"'],
    [`POST /invite/${UUID} answered 500`, 'POST /invite/•••• answered 500'],
    [`/reset/MQ/c1x-${HEX}/`, '/reset/MQ/••••/'],
    [`/in?next=${encodeURIComponent(`/verify?token=${HEX}`)}`, '/in?next=%2Fverify%3Ftoken%3D••••'],
    [`toHaveURL(/\\/invite\\/${HEX}/)`, 'toHaveURL(/\\/invite\\/••••/)'],
    ['/s/q7Kd2XpB9mT4vLc8', '/s/••••'],
  ])
    expect.soft(scrub(address)).toBe(masked);
});

test('a value is masked after a name that says what it is', () => {
  for (const text of [
    `-   "accessToken": "${HEX}",`,
    `{\\"refresh_token\\":\\"${HEX}\\"}`,
    `curl -H 'X-Api-Key: ${HEX}'`,
    `Your API key is ${HEX}`,
    `Authorization: Bearer ${HEX}`,
    `Cookie: theme=dark; s=${HEX}`,
  ])
    expect.soft(scrub(text)).not.toContain(HEX);
  expect(scrub('{"password": "hunter2", "total": "1042.50"}')).toBe('{"password": "••••", "total": "1042.50"}');
});

test('well-known shapes of keys are masked', () => {
  const random = seeded(1);
  const small = (length) => drawn(random, length, LETTERS.toLowerCase());
  for (const key of [
    `ghp_${small(36)}`,
    `npm_${small(36)}`,
    `AKIA${small(16).toUpperCase()}`,
    `xoxb-1234567890-1234567890-${small(24)}`,
    `sk_${'live'}_${small(24)}`,
    `eyJ${small(17)}.eyJ${small(30)}.${small(43)}`,
    drawn(random, 40),
  ])
    expect.soft(scrub(`Copy ${key} now`)).toBe('Copy •••• now');
});

test('evidence stays', () => {
  for (const text of [
    `/orders/${UUID}?sortKey=name&page=2`,
    'at src/pages/reset/ResetPassword2.tsx:14:3',
    '/assets/index-Bq7xK2mD9fLp3Zr8.js',
    '"password": "Enter your password", password: input.value, token = process.env.TOKEN_V2',
    "await page.locator('#password').fill(`${secret}`); // see /reset/{token}",
    'Basic information. Cookie: chocolate chip. Total: $1,042.50 on 01/02/2027',
    'commit 8d08b86f1c2e4a7b9d0e3f5a6c7b8d9e0f1a2b3c in handleSubmitButton2ClickEvent',
    'Step 1 → 2\nTotal: 5',
  ])
    expect.soft(scrub(text)).toBe(text);
});

test('a stored value counts only where it is long and random', () => {
  for (const plain of [
    'dark',
    'postgres',
    '2027-01-02T09:30:00.000Z',
    'GA1.1.123456789.1700000000',
    'my-first-project-2024',
    'sidebarCollapsedByDefault',
    `ada-${HEX}@example.com`,
    '/home/ada/.ssh/agent.sock',
  ])
    expect.soft(randomPiecesOf(plain)).toEqual([]);
  for (const stored of [
    HEX,
    `Bearer ${HEX}`,
    `a=1; b=${HEX}`,
    JSON.stringify({ user: JSON.stringify({ t: HEX, n: 'Ada' }) }),
    encodeURIComponent(`{"t":"${HEX}"}`),
    `redis://:${HEX}@cache/0`,
  ])
    expect.soft(randomPiecesOf(stored), stored).toEqual([HEX]);
});

test('a noted credential is masked in each spelling, by every masker', () => {
  const random = seeded(2);
  const before = new Masker({}, {});
  for (let round = 0; round < 200; round++) {
    const value = drawn(random, 24 + (round % 40), round % 2 ? `${LETTERS}+/` : '0123456789abcdef');
    noteIfRandom(round % 3 ? value : encodeURIComponent(value));
    for (const spelling of [value, encodeURIComponent(value), value.toUpperCase()])
      expect(before.text(`seen ${spelling} here`), value).toMatch(/^seen \W?•••• here$/);
    expect(scrub(btoa(`ada:${value}`))).toContain('••••');
  }
  noteCredential('Tr0ub4dor');
  expect(scrubAll({ steps: [{ name: 'TR0UB4DOR', line: 3 }] })).toEqual({ steps: [{ name: '••••', line: 3 }] });
  expect(new Masker({}, { pass: 'Tr0ub4dor' }).text('Tr0ub4dor')).toBe('{pass}');
});

test('a variable counts if its name and its value both look secret', async () => {
  const value = randomBytes(12).toString('hex') + 'a1b2c3';
  Object.assign(process.env, { SHOP_API_TOKEN: value, POSTGRES_PASSWORD: 'postgres', SHOP_BUILD: HEX });
  await Promise.resolve();
  expect(scrub(`${value} postgres ${HEX}`)).toBe(`•••• postgres ${HEX}`);
  for (const name of ['SHOP_API_TOKEN', 'POSTGRES_PASSWORD', 'SHOP_BUILD']) delete process.env[name];
});

test('an input is masked in another case and beside a particle, and a secret word with a capital', () => {
  const inputs = { order: 'ORD-48213', email: 'Ada@Example.com', name: 'Wilhelmina', role: 'Member' };
  const masker = new Masker(inputs, { word: 'sunshine' });
  expect(masker.text('ORD-48213을 וORD-48213 ord-48213 ORD-482139')).toBe('{order}을 ו{order} {order} ORD-482139');
  expect(masker.text('ada@example.com @wilhelmina Sunshine')).toBe('{email} @{name} {word}');
  expect(masker.text('Add member')).toBe('Add member');
});

test('no text takes the rules long or makes them throw', () => {
  const random = seeded(3);
  for (const piece of [
    '/',
    'a',
    '→ x\n',
    'token="',
    '\\',
    'http://a:',
    '?a=',
    '%',
    'eyJ',
    '\ud800',
    drawn(random, 50, '/?=&:@"a1% '),
  ])
    expect(typeof scrub(piece.repeat(100_000 / piece.length))).toBe('string');
});
