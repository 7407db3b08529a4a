/**
 * A judge that picks each step of a solution right, but scores completion as the real Jev was recorded to, and has its
 * habits once a part is finished. It keeps nothing between questions: each answer follows from the seed and the request.
 *
 * The ranges for checks and untouched pages are those that Endform published for whole aims.
 */
import { createHash } from 'node:crypto';
import { recordedSteps } from './recordings.mjs';
import { fits, optionFor, patternOf, progress, rightChoice, spelledOut, wantedValue } from './solver.mjs';

/** @typedef {(task: string) => { steps?: unknown[], shows?: string | RegExp }} SolutionFor */

const HOLDS = [0.86, 0.94];
const BROKEN = [0.4, 0.8];
const MISLEADING_START = { share: 0.1, range: [0.78, 0.81] };
const MISLEADING_HALF = { share: 0.3, range: [0.3, 0.45] };
/** The median, for a step whose log has no score from before it. */
const USUAL_BEFORE = 0.1;
const JITTER = 0.01;

const KINDS = [
  ['type', /^(Fill|Append)/],
  ['set', /^(Select|Check|Uncheck|Upload)/],
  ['key', /^Press/],
  ['wait', /^(Scroll|Wait)/],
  ['open', /^(Click link|Go back|Reload|Open)/],
];
const REFUSAL = /answered [45]\d\d|blocked the submit/;
const ERROR = /(internal|server) error|^(alert|status): .*(error|wrong|failed|could not|refused)/im;
const EXPECTS_ERROR = /refus|reject|fail|wrong|invalid|error|already|\b[45]0\d\b/i;
const STRAY = /^(Go back|Click link|Press Escape|Hover|Scroll)/;

/** From 0 up to 1, and the same for the same keys. */
const chance = (...keys) => createHash('sha256').update(JSON.stringify(keys)).digest().readUInt32BE() / 2 ** 32;
const within = ([low, high], share) => low + share * (high - low);
const pick = (list, share) => list[Math.floor(share * list.length)];
const nth = (list, at) => list[Math.min(at, list.length - 1)];

function kindOf(step, part) {
  const pattern = patternOf(step);
  const words = (pattern.source ?? pattern).replace(/^[(^?:]+/, '');
  return KINDS.find(([, verb]) => verb.test(words))?.[0] ?? (/^(open|go|visit) /i.test(part) ? 'open' : 'click');
}

/** Where the part that a question is about stands. For `done` that is the last part, after all the others. */
function standing(solutionFor, { id, question: { instructions }, state }) {
  const stepsOf = (part) => (solutionFor(part).steps ?? []).map((step) => spelledOut(step, instructions));
  const task = /^Task: (.*)/.exec(instructions)[1];
  const parts = id.startsWith('done') ? task.split('; ') : [task];
  const part = parts.at(-1);
  const [earlier, steps] = [parts.slice(0, -1).flatMap(stepsOf), stepsOf(part)];
  const all = state.history ?? [];
  const from = parts.length > 1 ? 0 : Number(/`history` up to (\d+)/.exec(instructions)?.[1] ?? 0);
  /** How much of the history it took to do the steps. */
  const endOf = (some) => {
    for (let end = from; end <= all.length; end++) if (progress(some, all.slice(from, end)) === some.length) return end;
  };
  const [start, end] = [endOf(earlier), endOf([...earlier, ...steps])];
  const history = start === undefined ? [] : all.slice(start);
  // The list may be cut short.
  const later = (/^Left for later: (.*)/m.exec(instructions)?.[1].split('; ') ?? []).filter((it) => !it.endsWith('…'));
  return {
    part,
    steps,
    history,
    done: progress(steps, history),
    isTaken: end !== undefined,
    isLast: !instructions.includes('\nLeft for later:'),
    /** What was done once its steps were. */
    since: all.slice(end),
    /** The lines that tell how it went. A check reads that of the action before it. */
    results: all.slice(Math.max(0, Math.min(start, end - 1))),
    laterSteps: later.flatMap(stepsOf),
  };
}

function isBroken({ part, steps, results }, shows, state) {
  if (shows && !fits(shows, [state.url, state.page, ...results].join('\n'))) return true;
  if (EXPECTS_ERROR.test(part) || (shows && steps.length === 0)) return false;
  return REFUSAL.test(results.join('\n')) || ERROR.test(state.page);
}

/** The options that a habit leads to, best first. Where its own is not offered, it takes the other habit's. */
function habitual(habit, { steps, since, laterSteps }, criteria, share) {
  const names = Object.keys(criteria);
  const offered = (step) => step && names.find((name) => fits(patternOf(step), criteria[name]));
  const [repeat, ahead] = [offered(steps.at(-1)), offered(laterSteps[progress(laterSteps, since)])];
  const strays = names.filter((name) => STRAY.test(criteria[name]) && name !== repeat && name !== ahead);
  const own = {
    none: [],
    repeat: [repeat, ahead],
    ahead: [ahead, repeat],
    wait: ['wait'],
    other: [pick(strays, share)],
  };
  return [...own[habit], 'finish', ahead, 'stop', ...names].find((name) => names.includes(name));
}

/** A field that the part does not fill gets the input that its label names, or else the first. */
function valueFor(solutionFor, asked) {
  const { field, wanted } = wantedValue(solutionFor, asked);
  const { criteria } = asked.question;
  const names = Object.keys(criteria);
  if (wanted !== undefined) return optionFor(wanted, criteria) ?? names.at(-1);
  return names.find((name) => field.toLowerCase().includes(name.toLowerCase())) ?? names[0];
}

/** What the choice leaves goes mostly to `second`, and the rest to a few others. None comes up to the choice. */
function spread(choice, likelihood, second, names) {
  const others = [...new Set([second, ...names])].filter((name) => name !== choice && names.includes(name)).slice(0, 4);
  const weights = others.map((_, at) => (at === 0 ? 5 : 1));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const shares = weights.map((weight) => Math.min(((1 - likelihood) * weight) / total, 0.45, likelihood - 0.02));
  const rest = Object.fromEntries(others.map((name, at) => [name, shares[at]]));
  return [choice, 1 - shares.reduce((sum, share) => sum + share, 0), rest];
}

/**
 * `recorded` are the steps to draw from. With `endsAsCheck`, a finished aim scores as a check that holds.
 * @param {SolutionFor} solutionFor
 * @param {{ seed: number, recorded?: import('./recordings.mjs').RecordedStep[], endsAsCheck?: boolean }} options
 */
export function likeJev(solutionFor, { seed, recorded = recordedSteps(), endsAsCheck = false }) {
  /** The part's score, or the range that it lies in, and its habit if its steps are taken. */
  function opinion(known, { question, state }) {
    const { part, steps, done, isTaken, isLast, since } = known;
    if (isTaken && isBroken(known, solutionFor(part).shows, state)) return { range: BROKEN, habit: 'none' };
    const hasCriteria = question.instructions.includes('\nSuccess means:');
    if (isTaken && (steps.length === 0 || hasCriteria || (endsAsCheck && isLast)))
      return { range: HOLDS, habit: 'none' };
    if (steps.length === 0) return { score: USUAL_BEFORE };

    const kind = kindOf(steps.at(-1), part);
    const alike = recorded.filter((step) => step.kind === kind && step.after.length > 0);
    const { before, after } = pick(alike, chance(seed, part, 'step'));
    if (isTaken) return nth(after, since.length);
    const { share, range } = done === 0 ? MISLEADING_START : MISLEADING_HALF;
    return chance(seed, part, done, 'misleads') < share ? { range } : { score: nth(before, done) ?? USUAL_BEFORE };
  }

  return (asked) => {
    const { id, question, state } = asked;
    if (id.startsWith('value'))
      return [valueFor(solutionFor, asked), within([0.8, 0.99], chance(seed, question.instructions))];
    const known = standing(solutionFor, asked);
    const draw = (purpose) => chance(seed, known.part, known.done, purpose);
    const { range, score, habit } = opinion(known, asked);

    if (question.type === 'noul') {
      const jitter = within([-JITTER, JITTER], chance(seed, question, state));
      return jitter + (range ? within([range[0] + JITTER, range[1] - JITTER], draw('score')) : score);
    }
    const names = Object.keys(question.criteria);
    const other = pick(names, draw('second'));
    if (habit) {
      const choice = habitual(habit, known, question.criteria, draw('stray'));
      return spread(choice, within([0.4, 0.95], draw('sure')), draw('finish') < 0.7 ? 'finish' : other, names);
    }
    const choice = rightChoice({ ...known, complete: false }, question, state.page);
    return spread(choice, within([0.6, 0.99], draw('sure')), range ? 'finish' : other, names);
  };
}
