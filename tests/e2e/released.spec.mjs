/** What a release's workers and reporter left behind is still understood. `released/make.spec.mjs` made the files. */
import { cli } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { ACTIONS, START, judge, observationAfter } from '../support/flow.mjs';
import { RELEASES, golden, goldenPath } from '../support/released.mjs';
import { openStream } from '../support/stream.mjs';

for (const release of RELEASES) {
  test(`${release}'s step records get the verdicts that they got, in process and through a broker`, async ({
    broker,
  }) => {
    const [records, diff] = ['records', 'change.diff'].map((name) => goldenPath(release, name));
    const command = ['verdict', records, '--diff', diff, '--format', 'json'];
    const { verdicts } = JSON.parse(golden(release, 'verdicts.json'));
    // Fields may be added, and the rules may grow more or less sure, say so in other words, and replace a guess.
    const inAnyWords = Object.fromEntries(['confidence', 'summary', 'next_step'].map((it) => [it, expect.any(String)]));
    const facts = ({ evidence }) => expect.arrayContaining(evidence.filter(({ kind }) => kind !== 'guess'));
    const expected = verdicts.map((it) => ({ ...it, ...inAnyWords, evidence: facts(it) }));
    const { stdout } = await cli(command);
    expect(JSON.parse(stdout)).toMatchObject({ verdicts: expected });
    expect((await broker.cli(command)).stdout).toBe(stdout);
  });
}

test('an attempt that began on a replica of the last release goes on here, and records nothing', async ({
  broker,
  jev,
}) => {
  const entries = golden('8d08b86', 'history.jsonl').split('\n').slice(0, 4);
  const history = entries.map((entry) => Buffer.from(entry));
  jev.judge = judge;
  const begun = openStream(broker);
  begun.send('start', START);
  begun.send('observation', observationAfter(0));
  await begun.next();
  begun.cancel();
  const { attemptId } = begun.accepted;
  const resume = { attemptId, history, first: observationAfter(0), previous: observationAfter(3) };
  const stream = openStream(broker);
  stream.send('start', { ...START, resume });
  for (const done of [4, 5, 6]) {
    stream.send('observation', observationAfter(done));
    expect((await stream.next()).description).toContain(ACTIONS[done] ?? 'Finish');
  }
  expect(await stream.next()).toMatchObject({ outcome: 'COMPLETED', route: { length: 0 } });
});
