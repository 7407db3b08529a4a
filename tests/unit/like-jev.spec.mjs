/** The stand-in that scores like Jev, held against the recordings. */
import { expect, test } from '@playwright/test';
import { likeJev } from '../stand-ins/like-jev.mjs';
import { recordedSteps } from '../stand-ins/recordings.mjs';

const RECORDED = recordedSteps('usual');
const SEEDS = Array.from({ length: 1000 }, (_, seed) => seed);
const ACTIONS = {
  open: 'Click link "Shop"',
  click: 'Click button "Add"',
  type: 'Fill textbox "Name"',
  set: 'Check checkbox "News"',
  key: 'Press Enter',
};
const SOLUTIONS = {
  ...Object.fromEntries(Object.entries(ACTIONS).map(([kind, action]) => [kind, { steps: [action] }])),
  both: { steps: [ACTIONS.type, ACTIONS.click] },
  save: { steps: [ACTIONS.click], shows: 'Saved' },
  check: { steps: [], shows: 'Total' },
  rename: { steps: [[ACTIONS.type, 'nickname']] },
  pay: { steps: ['Click button "Pay"'] },
};
const RESERVED = { other: 'Go back', wait: 'Still loading', finish: 'Task complete', stop: 'Task impossible' };

function ask(seed, id, task, { history = [], page = '', criteria } = {}) {
  const question = { type: criteria ? 'choice' : 'noul', instructions: `Task: ${task}`, criteria };
  const state = { url: '/', page, history: history.map((line, at) => `${at + 1}. ${line}`) };
  return likeJev((part) => SOLUTIONS[part], { seed, recorded: RECORDED })({ id, question, state });
}

const scores = (task, state, id = 'part_1') => SEEDS.map((seed) => ask(seed, id, task, state));
const choices = (task, state) => SEEDS.map((seed) => ask(seed, 'next', task, state)[0]);
const share = (list, holds) => list.filter(holds).length / list.length;
const quantile = (list, at) => list.toSorted((a, b) => a - b)[Math.floor(list.length * at)];
const expectNear = (actual, wanted) => expect(Math.abs(actual - wanted)).toBeLessThan(0.05);

function expectWithin(list, low, high) {
  expect(Math.min(...list)).toBeGreaterThanOrEqual(low);
  expect(Math.max(...list)).toBeLessThanOrEqual(high);
}

for (const [kind, action] of Object.entries(ACTIONS)) {
  const answers = RECORDED.filter((step) => step.kind === kind).flatMap((step) => step.after.slice(0, 1));
  const recorded = answers.map((answer) => answer.score);

  test(`a finished ${kind} step has the recorded scores and habits`, () => {
    const drawn = scores(kind, { history: [action] });
    expectWithin([quantile(drawn, 0.5)], quantile(recorded, 0.45) - 0.01, quantile(recorded, 0.55) + 0.01);
    expectNear(
      share(drawn, (score) => score < 0.5),
      share(recorded, (score) => score < 0.5),
    );
    const criteria = { repeat: action, ahead: 'Click button "Pay"', ...RESERVED };
    const chosen = choices(`${kind}\nLeft for later: check; pay`, { history: [action], criteria });
    for (const habit of ['none', 'repeat', 'ahead', 'wait', 'other'])
      expectNear(
        share(chosen, (name) => name === (habit === 'none' ? 'finish' : habit)),
        share(answers, (answer) => answer.habit === habit),
      );
  });
}

test('a habit that is not on the menu gives way to the other, and then to finish', () => {
  const asked = (criteria) => choices('key\nLeft for later: pay', { history: [ACTIONS.key], criteria });
  expect(new Set(asked({ ahead: 'Click button "Pay"', ...RESERVED }))).toEqual(new Set(['ahead']));
  expect(new Set(asked(RESERVED))).toEqual(new Set(['finish']));
});

test('an unfinished part scores low, save for some untouched and half-done pages, and its next step is chosen', () => {
  const [untouched, half] = [scores('both'), scores('both', { history: [ACTIONS.type] })];
  expectNear(quantile(untouched, 0.5), 0.13);
  expectNear(
    share(untouched, (score) => score > 0.75),
    0.1,
  );
  expectWithin(half, 0, 0.45);
  expect(share(half, (score) => score > 0.35)).toBeGreaterThan(0.1);
  const criteria = { ...ACTIONS, ...RESERVED };
  expect(new Set(choices('both', { history: [ACTIONS.type], criteria }))).toEqual(new Set(['click']));
});

test('a check that holds scores 0.86 to 0.94, and a broken page 0.4 to 0.8 with a claim', () => {
  expectWithin(scores('check', { page: 'Total' }), 0.86, 0.94);
  expectWithin(scores('click; check', { page: 'Total', history: [ACTIONS.click] }, 'done'), 0.86, 0.94);
  const criteria = { ...ACTIONS, ...RESERVED };
  for (const [task, history] of [
    ['check', []],
    ['save', [ACTIONS.click]],
    ['click', [`${ACTIONS.click} -> the app answered 500`]],
  ]) {
    expectWithin(scores(task, { history }), 0.4, 0.8);
    expect(new Set(choices(task, { history, criteria }))).toEqual(new Set(['finish']));
  }
});

test('a part gets nearly the same score however it is asked about, and none for what an earlier part did', () => {
  const history = [ACTIONS.open, ACTIONS.click];
  const alone = scores('click\nFinished before it (`history` up to 1): open', { history });
  const asLast = scores('open; click', { history, page: 'Other words' }, 'done');
  expectWithin(
    alone.map((score, at) => score - asLast[at]),
    -0.02,
    0.02,
  );
  expect(quantile(scores('click\nFinished before it (`history` up to 2): click', { history }), 0.5)).toBeLessThan(0.2);
});

test('a choice is the likeliest option, and finish is often second', () => {
  const state = { history: [ACTIONS.key], criteria: { ...ACTIONS, ...RESERVED } };
  const answers = SEEDS.map((seed) => ask(seed, 'next', 'key', state));
  const best = (others) => Math.max(...Object.values(others));
  expect(share(answers, ([, likelihood, others]) => likelihood > best(others))).toBe(1);
  expect(share(answers, ([, , others]) => others.finish === best(others))).toBeGreaterThan(0.6);
});

test('a field gets the value that the part has for it, or none if that is not offered', () => {
  const valueAmong = (...names) => {
    const criteria = Object.fromEntries([...names, 'none'].map((name) => [name, name]));
    return ask(1, 'value_name', 'rename\nWhich value goes in textbox "Name"?', { criteria })[0];
  };
  expect([valueAmong('name', 'nickname'), valueAmong('name')]).toEqual(['nickname', 'none']);
});

test('the log that is set aside has a finished step of every kind', () => {
  const kinds = (steps) => new Set(steps.filter((step) => step.after.length > 0).map((step) => step.kind));
  expect(kinds(recordedSteps('set-aside'))).toEqual(kinds(RECORDED));
  expect(() => recordedSteps('other')).toThrow('JEV_SCORES may be usual or set-aside');
});
