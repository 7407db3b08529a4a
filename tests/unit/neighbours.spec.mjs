/** Patches and questions that are near each other in one file. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { TrialOutcome } from '../../client-sdk/dist/broker/gen/decision_broker/v1/verdict_pb.js';
import { encodeFixes, withFixes } from '../../client-sdk/dist/reporter/fixes.js';
import { applicableTogether } from '../../client-sdk/dist/reporter/neighbours.js';
import { applied, patchOf, withEdits } from '../fix/patches.mjs';
import { createRepository } from '../support/repository.mjs';

const PATH = 'web app/e2e/café.ts';
const LINES = ['one', 'two', 'three', 'four', 'five'];
const PLAIN = LINES.map((line) => `\t${line}();\n`).join('');
const TEXTS = {
  plain: PLAIN,
  'with CRLF and a BOM': `\uFEFF${PLAIN.replaceAll('\n', '\r\n')}`,
  'with no last line end': PLAIN.trimEnd(),
};
const rename = (line) => [line, line.toUpperCase()];
const insertBefore = (line) => [`\t${line}`, `\topen();\n\t${line}`];
const diffsOf = (offers) => [...new Set(offers.map(({ patch, question }) => (patch ?? question).diff))];

function expectEitherOrder(folder, text, offers, edits) {
  for (const diffs of [diffsOf(offers), diffsOf(offers).reverse()])
    expect(applied(folder, PATH, text, diffs), diffs.join('')).toBe(withEdits(text, edits));
}

for (const [kind, text] of Object.entries(TEXTS)) {
  test(`two patches apply in either order, at any distance, in a file ${kind}`, ({}, info) => {
    const { folder } = createRepository(info.outputPath('repository'));
    for (const [at, first] of LINES.entries())
      for (const [between, second] of LINES.slice(at + 1).entries())
        for (const edit of at === 0 ? [rename] : [rename, insertBefore]) {
          const edits = [edit(first), rename(second)];
          const offers = applicableTogether(edits.map((one) => ({ patch: patchOf(PATH, text, one) })));
          expect(diffsOf(offers)).toHaveLength(between === 0 ? 1 : 2);
          expect(offers[0].patch.changes).toHaveLength(between === 0 ? 2 : 1);
          expectEitherOrder(folder, text, offers, edits);
        }
  });
}

test('patches that share an edit are one, and a question leaves to a patch what that does', ({}, info) => {
  const { folder } = createRepository(info.outputPath('repository'));
  const edits = [rename('one'), rename('four')];
  const [less, more] = [patchOf(PATH, PLAIN, edits[0]), patchOf(PATH, PLAIN, ...edits)];
  expectEitherOrder(folder, PLAIN, applicableTogether([{ patch: less }, { patch: more }]), edits);

  const offers = applicableTogether([{ patch: less }, { question: more }]);
  expectEitherOrder(folder, PLAIN, offers, edits);
  expect(offers[0].patch.diff).not.toContain('FOUR');
  expect(offers[1].question.changes.at(-1)).toContain('apply that too');
});

test('edits that git cannot take together each apply alone, and say so', ({}, info) => {
  const { folder } = createRepository(info.outputPath('repository'));
  const first = rename('two');
  for (const [kind, second] of [
    ['question', rename('three')],
    ['patch', ['two', 'second']],
  ]) {
    const offers = applicableTogether([
      { patch: patchOf(PATH, PLAIN, first) },
      { [kind]: patchOf(PATH, PLAIN, second) },
    ]);
    for (const [{ diff, changes }, edit] of [
      [offers[0].patch, first],
      [offers[1][kind], second],
    ]) {
      expect(applied(folder, PATH, PLAIN, [diff])).toBe(withEdits(PLAIN, [edit]));
      expect(changes[0]).toContain('git takes only one');
    }
  }
});

test("the merge of shards joins one shard's patch with another's", ({}, info) => {
  const { folder } = createRepository(info.outputPath('repository'));
  const edits = [rename('two'), rename('three')];
  mkdirSync(info.outputPath('fixes'));
  const failures = edits.map((edit) => {
    const record = { test: { title: edit[0], file: 'a.spec.ts' } };
    const [{ patch }] = applicableTogether([{ patch: patchOf(PATH, PLAIN, edit) }]);
    const trial = { outcome: TrialOutcome.PASSED_PATCHED, patch };
    writeFileSync(info.outputPath('fixes', edit[0]), encodeFixes('abc', [{ ...record, trial }]));
    return { record };
  });
  const trials = withFixes(failures, info.outputPath('fixes'), 'abc', console.warn).map(({ record }) => record.trial);
  expectEitherOrder(folder, PLAIN, trials, edits);
});
