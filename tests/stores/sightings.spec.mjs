import { BrokerClient, SightingService } from '@decision-broker/playwright/client';
import { expect, test } from '../support/fixtures.mjs';

const TEST = { title: 'buys', file: 'shop.spec.ts', playwrightProject: 'chromium' };
const STEP = { action: 'click', locator: "locator('.buy')", file: 'shop.spec.ts', line: 4, statement: 's1' };
const on = (branch, commit) => ({ branch, baseBranch: 'main', commit });
const sightingOf = (name, more) => ({ step: STEP, control: { role: 'button', name }, ...more });

function call(broker, method, request, token) {
  const client = new BrokerClient({ url: broker.url, token });
  return client.call(SightingService.method[method], { test: TEST, ...request }).finally(() => client.close());
}

const keep = (broker, run, name, token) => call(broker, 'keepSightings', { run, sightings: [sightingOf(name)] }, token);

/** The name of the sighted control, and whether new sightings are wanted. */
async function find(broker, run, { token, ...request } = {}) {
  const { sightings, isWanted } = await call(broker, 'findSightings', { run, steps: [STEP], ...request }, token);
  return [sightings[0]?.control?.name, isWanted];
}

test('sightings are kept by project, branch, test and browser, with the base behind a branch', async ({ broker }) => {
  const sighting = sightingOf('Buy \0 now', {
    neighbours: [{ tag: 'a', attributes: { href: '/help' }, ancestors: [{ tag: 'nav', classes: ['top'] }] }],
    commit: 'not the run’s',
  });
  await call(broker, 'keepSightings', { run: on('main', 'c1'), sightings: [sighting] });
  const steps = [
    { ...STEP, locator: "locator('.other')", statement: 's2' },
    { ...STEP, line: 40 },
  ];
  const { sightings } = await call(broker, 'findSightings', { run: on('topic', 'c2'), steps });
  expect(sightings.map(({ control }) => Boolean(control))).toEqual([false, true]);
  expect(sightings[1]).toMatchObject({ ...sighting, commit: 'c1' });

  await keep(broker, on('main', 'c2'), 'Buy');
  await keep(broker, on('topic', 'c3'), 'Order');
  expect(await find(broker, on('topic', 'c4'))).toEqual(['Order', true]);
  expect(await find(broker, on('main', 'c2'))).toEqual(['Buy', false]);
  expect(await find(broker, on('main', 'c2'), { steps: [] })).toEqual([undefined, false]);
  for (const other of [
    { test: { ...TEST, playwrightProject: 'webkit' } },
    { test: { ...TEST, title: 'sells' } },
    { token: await broker.token('--project', 'other') },
  ])
    expect(await find(broker, on('main', 'c2'), other)).toEqual([undefined, true]);

  const token = await broker.token('--read-only');
  await keep(broker, on('main', 'c5'), 'Forged', token);
  expect(await find(broker, on('main', 'c6'), { token })).toEqual(['Buy', false]);

  await keep(broker, on('main', ''), 'Edited');
  expect(await find(broker, on('main', ''))).toEqual(['Edited', true]);
});

test('too much, or too little, is refused by name and replaces nothing', async ({ broker }) => {
  await keep(broker, on('main', 'c1'), 'Buy');
  for (const [request, problem] of [
    [{ sightings: Array(1001).fill(sightingOf('a')) }, 'at most 1000 sightings'],
    [{ sightings: [sightingOf('a'.repeat(66_000))] }, 'at most 64 KiB'],
    [{ sightings: Array(80).fill(sightingOf('a'.repeat(60_000))) }, 'at most 4 MiB'],
    [{ sightings: [{ step: STEP }] }, 'its `control`'],
    [{ test: undefined }, 'file and title'],
  ])
    await expect(call(broker, 'keepSightings', { run: on('main', 'c2'), ...request })).rejects.toThrow(problem);
  await expect(call(broker, 'findSightings', { steps: Array(61).fill(STEP) })).rejects.toThrow('at most 60 steps');
  expect(await find(broker, on('main', 'c1'))).toEqual(['Buy', false]);
});

test('a broker with sightings off keeps and finds none', async ({ launch }) => {
  const [usual, off] = [await launch(), await launch({ config: '[sightings]\nenabled = false' })];
  await keep(usual, on('main', 'c1'), 'Buy');
  await keep(off, on('main', 'c2'), 'Order');
  expect(await find(off, on('main', 'c3'))).toEqual([undefined, false]);
  expect(await find(usual, on('main', 'c3'))).toEqual(['Buy', true]);
});

test('the sweep removes sightings that no run asks for, and leaves those in use', async ({ launch }) => {
  const broker = await launch({ config: '[retention]\nsightings = "3s"\ntraces = "1s"' });
  const patient = await launch();
  const alone = (branch) => ({ branch, baseBranch: branch, commit: 'c1' });
  for (const branch of ['used', 'unused']) await keep(broker, alone(branch), 'Buy');
  await expect(async () => {
    expect(await find(broker, alone('used'), { steps: [] })).toEqual([undefined, false]);
    // This broker's longer retention would still find the row, and notes no use so soon.
    expect(await find(patient, alone('unused'))).toEqual([undefined, true]);
  }).toPass({ intervals: [100] });
  expect(await find(patient, alone('used'))).toEqual(['Buy', false]);
});
