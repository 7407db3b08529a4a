/** What a project's webhook hears. A project's alerts come in order, so a later one shows that none came between. */
import { cli } from '../support/broker.mjs';
import { expect } from '../support/fixtures.mjs';
import { UNPACED, ask, times } from '../support/gateway.mjs';
import { sql } from '../support/postgres.mjs';
import { NOTIFY, report, test } from '../support/receiver.mjs';

const [RED, GREEN] = [{ fails: ['buys'] }, { passes: ['buys'] }];

test('the base branch turns red and green, signed, and only by runs that speak for it', async ({
  launch,
  receiver,
  store,
}) => {
  const config = `${NOTIFY}[server]\npublic_url = "https://broker.test/ci"`;
  const broker = await launch({ config, env: { ...receiver.env, RUST_LOG: 'trace,sqlx=off,h2=off' } });
  const [readOnly, other] = [await broker.token('--read-only'), await broker.token('--project', 'other')];
  await report(broker, 1, GREEN);
  await report(broker, 2, { ...RED, token: readOnly });
  await report(broker, 3, { ...RED, token: other });
  await report(broker, 4, { ...RED, branch: 'topic' });
  await report(broker, 5, { ...RED, commit: '' });
  await report(broker, 'local-laptop-6', RED);
  await report(broker, 7, { fails: ['buys', '<!channel> *pays*'] });
  await report(broker, 8, { fails: ['buys'], passes: ['<!channel> *pays*'] });
  await receiver.expectHeard('branch.red 7');
  await report(broker, 8, { passes: ['buys', '<!channel> *pays*'], try: 2 });
  await receiver.expectHeard('branch.red 7', 'branch.green 8');

  const [red] = receiver.bodies();
  expect(red.data).toMatchObject({ project: 'default', branch: 'main', commit: 'commit7', failed: 2 });
  expect(red.data.url).toBe('https://broker.test/ci/run?project=default&id=7');
  expect(red.text).toContain('`main` of `default` turned red');
  expect(red.text).toContain('`shop.spec.ts › &lt;!channel&gt; *pays*`');
  expect(red.blocks.map((block) => block.text.text).join('\n')).toBe(red.text);
  expect(JSON.stringify(red)).not.toContain('private');
  expect(receiver.requests.map(receiver.isSigned)).toEqual([true, true]);

  const projects = ['alerts', 'branches', 'branch_jobs'].map((table) => `SELECT project FROM ${table}`);
  expect(await sql(store, projects.join(' UNION '))).toBe('default');
  await expect.poll(() => broker.metrics()).toContain('webhook_requests_total{project="default",result="sent"} 2');
  const checked = await cli(['check', '--config', `${broker.folder}/broker.toml`, '--store', store], receiver.env);
  expect(checked.stdout).toContain('ok      webhook: default has an address and a secret');
  const shown = [broker.log, checked.output, await broker.metrics(), await sql(store, 'SELECT * FROM alerts')].join();
  for (const secret of ['hunter2', receiver.host, receiver.env.HOOK_SECRET]) expect(shown).not.toContain(secret);
});

test('green waits for every shard, job and workflow, and older commits change nothing', async ({
  launch,
  receiver,
  store,
}) => {
  const broker = await launch({ config: NOTIFY, env: receiver.env });
  let version = 0;
  /** Waits until the broker has weighed the report, so that it is not weighed together with the next. */
  const weighed = async (...what) => {
    await report(broker, ...what);
    await expect.poll(() => sql(store, 'SELECT version FROM branches'), { intervals: [20] }).toBe(`${++version}`);
  };
  await weighed(10, { job: 'api', passes: ['lists'] });
  await weighed(10, { fails: ['buys'], passes: ['opens'] });
  // Another workflow, whose job has the same name; a filtered run; an older commit.
  await weighed(11, { passes: ['prints'] });
  await weighed(12, { passes: ['opens'], commit: 'commit10' });
  await weighed(9, { passes: ['buys', 'opens'] });
  await report(broker, 14, { ...GREEN, shard: 1, shards: 2 });
  await weighed(14, { passes: ['opens'], shard: 2, shards: 2 });
  expect(await sql(store, 'SELECT COUNT(*) FROM alerts')).toBe('1');
  await weighed(14, { job: 'api', passes: ['lists'] });
  // An older commit's run, a re-run of one, and a new run of one.
  await weighed(13, RED);
  await weighed(13, { job: 'slow', passes: ['waits'] });
  await weighed(10, { ...RED, try: 2 });
  await weighed(15, { ...RED, commit: 'commit10' });
  await report(broker, 16, { ...RED, shard: 1, shards: 2 });
  await receiver.expectHeard('branch.red 10', 'branch.green 14', 'branch.red 16');
  expect(receiver.bodies()[0].data).not.toHaveProperty('url');
});

test('two brokers tell of each budget once, and a restart repeats nothing', async ({ launch, jev, receiver }) => {
  const config = `${UNPACED}${NOTIFY}[budget]\nday_usd = 0.0005\nrun_usd = 0.000001`;
  const start = () => launch({ jev, config, env: receiver.env });
  const brokers = [await start(), await start()];
  let calls = 0;
  const buy = async (more) => (await ask(brokers[++calls % 2], { state: `${calls}`, ...more })).status;
  while ((await buy()) === 200) expect(calls).toBeLessThan(200);
  await times(10, () => buy());
  await receiver.expectHeard('budget.nearly_spent day_usd', 'budget.spent day_usd');
  expect(receiver.bodies()[1].text).toContain('The day budget of $0.0005 for `default` is spent');

  await Promise.all(brokers.map((broker) => broker.stop('SIGTERM')));
  const raised = config.replace('0.0005', '1');
  brokers.splice(0, 2, await start(), await launch({ jev, config: raised, env: receiver.env }));
  await ask(brokers[0], { state: `${++calls}` });
  await ask(brokers[1], { run: 'of a fork', token: await brokers[1].token('--read-only') });
  await times(3, (at) => ask(brokers[1], { state: `run ${at}`, run: '7' }));
  await receiver.expectHeard('budget.nearly_spent day_usd', 'budget.spent day_usd', 'budget.spent run_usd');
  expect(receiver.bodies()[2].data).toEqual({ project: 'default', budget: 'run_usd', limit_usd: 0.000001, run: '7' });
});

test('a failed try is repeated before later alerts, and a redirect is not followed', async ({ launch, receiver }) => {
  const broker = await launch({ config: NOTIFY, env: receiver.env });
  receiver.answers.push(
    (response) => response.writeHead(429, { 'retry-after': '2' }).end(receiver.env.HOOK_URL),
    (response) => response.writeHead(307, { location: '/elsewhere' }).end(),
  );
  await report(broker, 1, RED);
  await report(broker, 2, GREEN);
  await receiver.expectHeard('branch.red 1', 'branch.red 1', 'branch.green 2');
  const [first, second, third] = receiver.requests.map(({ headers }) => headers['webhook-id']);
  expect([first === second, first === third]).toEqual([true, false]);
  expect(receiver.requests.every((request) => request.path === '/hunter2' && receiver.isSigned(request))).toBe(true);
  expect(broker.log).toMatch(/tried again.*answered 429 wait=2s[^]*given up.*answered 307/);
  expect(broker.log).not.toContain('hunter2');
});
