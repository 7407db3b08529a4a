/**
 * Judges for the Jev stand-in that know a solution, but learn everything else from the request: how far the attempt has
 * come from its history, and what can be done from its options.
 *
 * A solution is `{ steps, shows }`. A step is a pattern for an option's description, or `[pattern, value]` for a fill.
 * `shows` is what the page or the history must hold for the task to be complete.
 */

export const fits = (pattern, text) => (typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text));
export const patternOf = (step) => [step].flat()[0];
const ran = (line) => !/ -> (failed|not done)/.test(line);

/** How many of the steps the history holds, in order. */
export function progress(steps, history) {
  let done = 0;
  for (const line of history.filter(ran)) {
    if (done < steps.length && fits(patternOf(steps[done]), line.replace(/^\d+\. /, '').split(' -> ')[0])) done++;
  }
  return done;
}

/** A page shows a short input as it is, and the question says what it is. A step may name it either way. */
export function spelledOut(step, instructions) {
  if (Array.isArray(step)) return [spelledOut(step[0], instructions), step[1]];
  if (!(step instanceof RegExp)) return step;
  let source = step.source;
  for (const [, name, value] of instructions.matchAll(/^\{(\w+)\} is "(\w+)"$/gm))
    source = source.replaceAll(`\\{${name}\\}`, `(?:\\{${name}\\}|\\b${value}\\b)`);
  return new RegExp(source, step.flags);
}

function situation(solutionFor, { id, question, state }) {
  const task = /^Task: (.*)/.exec(question.instructions)[1];
  const solutions = (id.startsWith('done') ? task.split('; ') : [task]).map(solutionFor);
  const steps = solutions
    .flatMap((solution) => solution.steps ?? [])
    .map((step) => spelledOut(step, question.instructions));
  const history = (state.history ?? []).slice(Number(/`history` up to (\d+)/.exec(question.instructions)?.[1] ?? 0));
  const done = progress(steps, history);
  const { shows = '' } = solutions.at(-1);
  const complete = done === steps.length && fits(shows, [state.url, state.page, ...history].join('\n'));
  return { steps, history, done, complete };
}

export function rightChoice({ steps, history, done, complete }, { criteria }, page) {
  const offered = (step) => step && Object.keys(criteria).find((name) => fits(patternOf(step), criteria[name]));
  if (!('finish' in criteria)) return offered(steps[done]) ?? 'stop';
  if (complete) return 'finish';
  const last = history.at(-1) ?? '';
  // Escape may have closed what the step before opened, and a list may need more scrolling.
  const again = /Escape|Scroll/.test(last) && done < steps.length && offered(steps[done - 1]);
  const isPatient = history.slice(-2).filter((line) => line.includes('Wait for')).length < 2;
  return offered(steps[done]) ?? (again || (isPatient && /busy|disabled|Loading/.test(page) ? 'wait' : 'stop'));
}

/** The field that a value question is about, and the value that the solution puts there, if it does. */
export function wantedValue(solutionFor, { question: { instructions }, state }) {
  const solution = solutionFor(/^Task: (.*)/.exec(instructions)[1]);
  const steps = (solution.steps ?? []).map((step) => spelledOut(step, instructions));
  // A value question does not say where its part began, so the steps are counted from the end of the history.
  const history = state.history ?? [];
  const counts = history.map((_, from) => progress(steps, history.slice(from)));
  const done = Math.max(0, ...counts.filter((count) => count < steps.length));
  const field = /Which value goes in (.*)\?$/.exec(instructions)[1];
  const isFor = (step) => ['Fill', 'Append to'].some((verb) => fits(step, `${verb} ${field}`));
  const isWanted = (step) => Array.isArray(step) && (isFor(step[0]) || field.includes('prompt dialog'));
  return { field, wanted: steps.slice(done).find(isWanted)?.[1] };
}

export const optionFor = (value, criteria) =>
  Object.keys(criteria).find((name) => name === value || criteria[name] === JSON.stringify(value));

/** Never wrong. */
export function exact(solutionFor) {
  return (asked) => {
    const { id, question, state } = asked;
    if (id.startsWith('value'))
      return optionFor(wantedValue(solutionFor, asked).wanted, question.criteria) ?? Object.keys(question.criteria)[0];
    const known = situation(solutionFor, asked);
    return question.type === 'noul' ? (known.complete ? 0.97 : 0.03) : rightChoice(known, question, state.page);
  };
}

/** One solution for every task. */
export const following = (steps, shows) => exact(() => ({ steps, shows }));

export function seeded(seed) {
  let state = Math.imul(seed + 1, 2654435761);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const SLIP_CHANCE = 0.5;
const RESERVED = ['wait', 'finish', 'stop'];
const OPPOSITES = { Check: 'Uncheck', Uncheck: 'Check' };

/** The option that takes back a wrong click, or that clears the way where the next step is no longer offered. */
function wayBack(slip, isLost, steps, { question: { criteria }, state }) {
  const since = state.history.slice(slip.at + 1).map((line) => line.replace(/^\d+\. /, '').split(' -> ')[0]);
  const untried = (pattern) =>
    Object.keys(criteria).find((name) => fits(pattern, criteria[name]) && !since.includes(criteria[name]));
  const [verb, ...control] = slip.description.split(' ');
  const undoing = OPPOSITES[verb] && untried(`${OPPOSITES[verb]} ${control.join(' ')}`);
  if (undoing || !isLost) return undoing;
  const earlier = steps.map(patternOf).toReversed();
  const closers = [
    /^Dismiss /,
    /^Accept alert/,
    ...earlier,
    /^Press Escape/,
    /^Click .*"(Cancel|Close)"/,
    /^Close this/,
  ];
  return closers.map(untried).find(Boolean);
}

/**
 * Clicks a wrong control, once an attempt and at a step of its seed's choosing, and then tries to find its way back
 * with what the menu offers. It claims completion once it believes its steps taken, whatever the slip did.
 */
export function erring(solutionFor, seed) {
  const [right, random] = [exact((task) => ({ steps: solutionFor(task).steps })), seeded(seed)];
  let slip;
  const judge = (asked) => {
    const { id, question, state } = asked;
    const answer = right(asked);
    if (!id.startsWith('next') || !(state.dialog || 'finish' in question.criteria)) return answer;
    if (slip) {
      const { steps, done } = situation(solutionFor, asked);
      return wayBack(slip, answer === 'stop', steps.slice(0, done), asked) ?? answer;
    }
    const isWrongClick = ([name, text]) => name !== answer && /^(Click|Check|Uncheck) /.test(text);
    const wrong = Object.entries(question.criteria).filter(isWrongClick);
    if (RESERVED.includes(answer) || wrong.length === 0 || random() >= SLIP_CHANCE) return answer;
    const [name, description] = wrong[Math.floor(random() * wrong.length)];
    slip = { description, at: state.history?.length ?? 0 };
    judge.slips++;
    return name;
  };
  return Object.assign(judge, { slips: 0 });
}
