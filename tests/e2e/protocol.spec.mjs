import { connect } from 'node:http2';
import { buffer } from 'node:stream/consumers';
import { NANO_USD_PER_TOKEN } from '../stand-ins/jev.mjs';
import { following } from '../stand-ins/solver.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';
import { button, observation, openStream, play, text } from '../support/stream.mjs';

/** One gRPC message, sent over bare HTTP/2. */
async function rawCall(broker, path, bytes) {
  const session = connect(broker.url);
  const request = session.request({
    ':method': 'POST',
    ':path': path,
    'content-type': 'application/grpc',
    te: 'trailers',
  });
  request.end(Buffer.from([0, 0, 0, 0, bytes.length, ...bytes]));
  return (await buffer(request).finally(() => session.close())).subarray(5);
}

test('health and reflection are served', async ({ broker }) => {
  expect([...(await rawCall(broker, '/grpc.health.v1.Health/Check', []))]).toEqual([8, 1]);
  for (const version of ['v1', 'v1alpha']) {
    const services = await rawCall(
      broker,
      `/grpc.reflection.${version}.ServerReflection/ServerReflectionInfo`,
      [58, 0],
    );
    expect(services.toString()).toContain('decision_broker.v1.AttemptService');
  }
  expect((await fetch(`${broker.httpUrl}/healthz`)).status).toBe(200);
});

test('decisions are numbered, and they and the outcome carry tokens and cost', async ({ broker, jev }) => {
  jev.judge = following(['"Go"']);
  const { outcome, decisions, usage, steps } = await play(broker, {}, (step) => [button('Go'), text(`Step ${step}`)]);
  expect({ outcome, steps }).toEqual({ outcome: 'COMPLETED', steps: 1 });
  expect(decisions.map((it) => [it.number, it.description, Number(it.usage.inputTokens)])).toEqual([
    [1, 'Click button "Go"', jev.requests[0].tokens],
    [2, 'Finish', jev.requests[1].tokens],
  ]);
  expect(usage).toMatchObject({
    modelCalls: 2,
    inputTokens: BigInt(jev.bill),
    costNanoUsd: BigInt(jev.bill * NANO_USD_PER_TOKEN),
  });
});

test('one call carries the action, each value and the completion, and the state holds no aim', async ({
  broker,
  jev,
}) => {
  jev.judge = following([['"City"', 'town']]);
  const fields = ['Name', 'City'].map((name) => ({ depth: 1, role: 'textbox', name, editable: true }));
  const { decisions } = await play(broker, { aim: 'Give the whereabouts', inputs: ['who', 'town'] }, () => fields);
  const { state, questions } = jev.requests[0].body;
  expect(Object.keys(questions)).toEqual(['next', 'value_name', 'value_city', 'done']);
  expect(Object.keys(questions.next.criteria)).toEqual(['fill_name', 'fill_city', 'press', 'wait', 'finish', 'stop']);
  expect(Object.keys(questions.value_city.criteria)).toEqual(['who', 'town', 'none']);
  expect(JSON.stringify(state)).not.toContain('whereabouts');
  expect(decisions[0].description).toBe('Fill textbox "City" with {town}');
});

test.describe('limits', () => {
  const counting = (step) => [button(`Go ${step}`), text(`Page ${step}`)];

  test('30 steps are the limit, which a test may lower and not raise', async ({ broker }) => {
    for (const [maxSteps, steps] of [
      [undefined, 30],
      [4, 4],
      [99, 30],
    ]) {
      expect(await play(broker, { maxSteps }, counting)).toMatchObject({ outcome: 'STEP_LIMIT', steps });
    }
  });

  test('the fourth same choice on the same page, or a cycle, is a stall', async ({ broker, jev }) => {
    expect(await play(broker, {}, (step) => [button(`Go ${step % 2}`)])).toMatchObject({
      outcome: 'STALLED',
      steps: 4,
    });
    jev.judge = ({ question }) => (question.type === 'noul' ? 0 : 'wait');
    expect(await play(broker, {})).toMatchObject({ outcome: 'STALLED', steps: 3 });
  });

  test('each limit can be configured', async ({ launch, jev }) => {
    const broker = await launch({ jev, config: '[limits]\nsteps = 7\nrepeats = 1\ncycles = 3\ntime = "90s"' });
    expect(await play(broker, {}, counting)).toMatchObject({ outcome: 'STEP_LIMIT', steps: 7 });
    jev.judge = ({ question }) => (question.type === 'noul' ? 0 : 'wait');
    expect(await play(broker, {})).toMatchObject({ outcome: 'STALLED', steps: 1 });
  });

  test("the broker's own clock ends an attempt whose worker hangs", async ({ launch }) => {
    const stream = openStream(await launch({ config: '[limits]\ntime = "300ms"' }));
    stream.send('start', { aim: 'Go', timeoutMs: 600_000 });
    expect(await stream.next()).toMatchObject({ outcome: 'TIMEOUT', reason: expect.stringContaining('300ms') });
  });

  test('an attempt whose worker vanishes is ended', async ({ broker }) => {
    const stream = openStream(broker);
    stream.send('start', { aim: 'Go' });
    stream.send('observation', observation([button('Go')]));
    await stream.next();
    stream.cancel();
    await expect.poll(() => broker.log).toContain('outcome="unavailable"');
  });
});

test('bad input gets a precise error, and harms no other stream', async ({ broker, jev }) => {
  jev.judge = following([]);
  const bystander = openStream(broker);
  bystander.send('start', { aim: 'Go' });

  const start = ['start', { aim: 'Go' }];
  const seeing = (nodes) => [start, ['observation', observation(nodes)]];
  const cases = [
    [[['start', { aim: ' \n' }]], 'the aim is empty'],
    [[['start', { aim: 'Type {name}' }]], 'names {name}, which has no value'],
    [[['start', { aim: 'x'.repeat(9000) }]], '8000 bytes'],
    [[['start', { aim: 'Go', inputs: ['a'], secrets: ['a'] }]], 'given twice'],
    [[['observation', observation([])]], 'expected `start`, got `observation`'],
    [[start, start], 'expected `observation`, got `start`'],
    [[start, ['verification', { passed: true }]], 'got `verification`'],
    [[start, ['observation', observation([], 7)]], 'follows decision 7, but the last was 0'],
    [[start, ['observation', {}]], 'no tree'],
    [[start, []], 'the message is empty'],
    [seeing([{ depth: 5 }]), 'node 1 of the tree has no parent'],
    [seeing(Array.from({ length: 5000 }, (_, at) => ({ depth: at + 1 }))), 'more than 256 levels deep'],
    [seeing(Array(200_000).fill({ depth: 1 })), 'the limit is 200000'],
    [seeing([text('x'.repeat(17 << 20))]), 'the observation is too large'],
  ];
  for (const [messages, problem] of cases) {
    const stream = openStream(broker);
    messages.forEach((message) => stream.send(...message));
    expect(await failure(stream.next())).toMatchObject({ code: 3, details: expect.stringContaining(problem) });
  }

  bystander.send('observation', observation([]));
  expect([(await bystander.next()).description, (await bystander.next()).outcome]).toEqual(['Finish', 'COMPLETED']);
});

test('an unknown configuration key stops the start, and is named', async ({ launch }) => {
  expect((await failure(launch({ config: '[limits]\nstepz = 3' }))).message).toMatch(
    /broker.toml.*line 2.*unknown field `stepz`/s,
  );
});
