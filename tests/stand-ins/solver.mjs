/**
 * Judges for the Jev stand-in that know a solution, but learn everything else from the request: how far the attempt has
 * come from its history, and what can be done from its options.
 *
 * A solution is `{ steps, shows }`. A step is a pattern for an option's description, or `[pattern, value]` for a fill.
 * `shows` is what the page or the history must hold for the task to be complete.
 */

const fits = (pattern, text) => (typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text));
const patternOf = (step) => [step].flat()[0];
const ran = (line) => !/ -> (failed|not done)/.test(line);

/** How many of the steps the history holds, in order. */
function progress(steps, history) {
  let done = 0;
  for (const line of history.filter(ran)) {
    if (done < steps.length && fits(patternOf(steps[done]), line.replace(/^\d+\. /, '').split(' -> ')[0])) done++;
  }
  return done;
}

function situation(solutionFor, { id, question, state }) {
  const task = /^Task: (.*)/.exec(question.instructions)[1];
  const solutions = (id.startsWith('done') ? task.split('; ') : [task]).map(solutionFor);
  const steps = solutions.flatMap((solution) => solution.steps ?? []);
  const history = (state.history ?? []).slice(Number(/`history` up to (\d+)/.exec(question.instructions)?.[1] ?? 0));
  const done = progress(steps, history);
  const { shows = '' } = solutions.at(-1);
  const complete = done === steps.length && fits(shows, [state.url, state.page, ...history].join('\n'));
  return { steps, history, done, complete };
}

function rightChoice({ steps, history, done, complete }, { criteria }, page) {
  const offered = (step) => step && Object.keys(criteria).find((name) => fits(patternOf(step), criteria[name]));
  if (!('finish' in criteria)) return offered(steps[done]) ?? 'stop';
  if (complete) return 'finish';
  const last = history.at(-1) ?? '';
  // Escape may have closed what the step before opened, and a list may need more scrolling.
  const again = /Escape|Scroll/.test(last) && done < steps.length && offered(steps[done - 1]);
  const isPatient = history.slice(-2).filter((line) => line.includes('Wait for')).length < 2;
  return offered(steps[done]) ?? (again || (isPatient && /busy|disabled|Loading/.test(page) ? 'wait' : 'stop'));
}

function rightValue({ steps, done }, { instructions, criteria }) {
  const field = `Fill ${/Which value goes in (.*)\?$/.exec(instructions)[1]}`;
  const wanted = steps
    .slice(done)
    .find((step) => Array.isArray(step) && (fits(step[0], field) || field.includes('prompt dialog')))?.[1];
  const names = Object.keys(criteria);
  return names.find((name) => name === wanted || criteria[name] === JSON.stringify(wanted)) ?? names[0];
}

/** Never wrong. */
export function exact(solutionFor) {
  return (asked) => {
    const { id, question, state } = asked;
    if (id.startsWith('value')) {
      // A value question does not say where its part began, so the steps are counted from the end of the history.
      const { steps = [] } = solutionFor(/^Task: (.*)/.exec(question.instructions)[1]);
      const history = state.history ?? [];
      const counts = history.map((_, from) => progress(steps, history.slice(from)));
      return rightValue({ steps, done: Math.max(0, ...counts.filter((count) => count < steps.length)) }, question);
    }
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

/**
 * Drifting probabilities, one harmless wrong choice in ten, true completions as low as 0.5 and false ones up to 0.8.
 * Once all steps are taken it claims completion whatever the page shows, as a careless model would.
 */
export function noisy(solutionFor, seed) {
  const [right, random] = [exact((task) => ({ steps: solutionFor(task).steps })), seeded(seed)];
  const between = (low, high) => low + random() * (high - low);
  return (asked) => {
    const answer = right(asked);
    if (asked.question.type === 'noul') return answer > 0.5 ? between(0.5, 1) : between(0, 0.8);
    const options = Object.entries(asked.question.criteria);
    const harmless = options.filter(
      ([name, text]) => name !== answer && /^(Still loading|Press Escape|Hover|Scroll)/.test(text),
    );
    const errs = asked.id.startsWith('next') && harmless.length > 0 && random() < 0.1;
    return [errs ? harmless[Math.floor(random() * harmless.length)][0] : answer, between(0.55, 0.99)];
  };
}

const SLIP_CHANCE = 0.5;
const RESERVED = ['wait', 'finish', 'stop'];

/**
 * Clicks a wrong control, once an attempt and at a step of its seed's choosing, and then tries to find its way back
 * with what the menu offers. It claims completion once it believes its steps taken, whatever the slip did.
 */
export function erring(solutionFor, seed) {
  const [right, random] = [exact((task) => ({ steps: solutionFor(task).steps })), seeded(seed)];
  const judge = (asked) => {
    const answer = right(asked);
    if (!asked.id.startsWith('next') || !('finish' in asked.question.criteria) || RESERVED.includes(answer))
      return answer;
    const wrong = Object.entries(asked.question.criteria).filter(
      ([name, text]) => name !== answer && /^(Click|Check|Uncheck) /.test(text),
    );
    if (judge.slips > 0 || wrong.length === 0 || random() >= SLIP_CHANCE) return answer;
    judge.slips++;
    return wrong[Math.floor(random() * wrong.length)][0];
  };
  return Object.assign(judge, { slips: 0 });
}
