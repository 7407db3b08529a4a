/**
 * A judge for the Jev stand-in that follows a task's solution, and calls it complete only if the request bears that out.
 * It learns what the task brings about from the requests of unmutated runs. It is told nothing of any mutation, nor
 * whether a run is cold or replayed.
 */
import { likeJev } from '../stand-ins/like-jev.mjs';
import { exact } from '../stand-ins/solver.mjs';

/** Stands for a reader's sense that something is wrong. A word that the unmutated app shows does not count. */
const TROUBLE =
  /error|wrong|fail|reject|declin|refus|discard|exceed|suspend|could not|\[invalid|fehler|échec|no se pudo|失敗|\bnan\b|undefined|answered [45]\d\d/g;
const CONFIRMS = /^Accept |^Click button "(OK|Yes)/;
const CELL = ' | ';
const NOTHING = /(?!)/;

const fits = (step, text) => (typeof step === 'string' ? text.includes(step) : step.test(text));
const linesOf = (state) => state.page.split('\n');
const rowsOf = (state) => linesOf(state).filter((line) => line.includes(CELL));
const countOf = (facts, fact) => facts.filter((other) => other === fact).length;
const repeatsIn = (lines) => lines.length - new Set(lines).size;
const questionsOf = (state) => (state.dialog ? [state.dialog] : linesOf(state).filter((line) => line.includes('?')));

/** The address, and each thing that the page says. A cell goes with the first of its row. */
function factsOf(state) {
  const cellsOf = (line) => line.split(CELL).map((cell, at, [first]) => (at === 0 ? cell : first + CELL + cell));
  return [`address ${state.url}`, ...linesOf(state).flatMap(cellsOf)];
}

function troublesOf(state) {
  // An action that the browser had to try again is no fault of the app's.
  const results = (state.history ?? []).map((line) => line.replace(/ -> (failed|not done).*/, ''));
  return [state.page, ...results].join('\n').toLowerCase().match(TROUBLE) ?? [];
}

/** A message that the last action showed, and that has gone with no other in its place. */
function hasFaded(fact, state) {
  const message = /^(?:status|alert): (.*)/.exec(fact)?.[1];
  if (!message || /^(status|alert): /m.test(state.page)) return false;
  const shown = (state.history ?? []).flatMap((line) => line.split(/(?:; )?showed[\w ,]*: /).slice(1));
  return shown.some((texts) => texts.split(CELL).includes(message));
}

/** Why the state does not show what the lessons did, if it does not. What differs between lessons is left out. */
function doubtAbout(state, lessons) {
  const starts = lessons.map(({ start }) => factsOf(start));
  const ends = lessons.map(({ end }) => factsOf(end));
  const [[before], [after], now] = [starts, ends, factsOf(state)];
  const isSteady = (fact, pages) => pages.every((facts) => countOf(facts, fact) === countOf(pages[0], fact));
  const changed = [...new Set([...before, ...after])]
    .filter((fact) => isSteady(fact, starts) && isSteady(fact, ends))
    .filter((fact) => countOf(before, fact) !== countOf(after, fact));

  const amiss = changed.find((fact) => countOf(now, fact) !== countOf(after, fact) && !hasFaded(fact, state));
  if (amiss) return `\`${amiss}\` shows ${countOf(now, amiss)} times, not ${countOf(after, amiss)}`;
  const orderIn = (facts) => facts.filter((fact) => changed.includes(fact) && fact.includes(CELL)).join('\n');
  if (orderIn(now) !== orderIn(after)) return 'the rows that the task brought are in another order';
  if (rowsOf(state).length < rowsOf(lessons[0].end).length) return 'a row that should have stayed is gone';
  if (repeatsIn(rowsOf(state)) > repeatsIn(rowsOf(lessons[0].end))) return 'a row shows twice';
  const usual = lessons.flatMap(({ end }) => troublesOf(end));
  const trouble = troublesOf(state).find((word) => !usual.includes(word));
  return trouble && `something new says "${trouble}"`;
}

/** Leaves out the ticking of a box that was found as the task wants it. */
function stillNeeded(steps, state) {
  const toggles = Array.from(state.page.matchAll(/(\w+ "[^"]*")[^"\n]* \[(un)?checked\]/g));
  const asWanted = toggles.map(([, control, isOff]) => `${isOff ? 'Uncheck' : 'Check'} ${control}`);
  const sentences = (state.history ?? []).map((line) => line.replace(/^\d+\. /, ''));
  const isAmong = (texts, step) => texts.some((text) => fits([step].flat()[0], text));
  return steps.filter((step, at) => {
    if (!/^\^?(Check|Uncheck) /.test(step.source ?? step) || isAmong(sentences, step)) return true;
    return !isAmong(asWanted, step) && !steps.slice(at + 1).some((later) => isAmong(sentences, later));
  });
}

export class HonestJudge {
  /** Why it last declined to go on, for the report. */
  doubt;
  #lessons = [];
  #solutionFor;
  #seed;

  /** With a seed it scores like Jev, and without one it is exact. */
  constructor(solutionFor, seed) {
    this.#solutionFor = solutionFor;
    this.#seed = seed;
  }

  /** A judge for one cold run on the unmutated app, which keeps the first page, the last, and what it confirmed. */
  studying() {
    const lesson = { questions: [] };
    this.#lessons.push(lesson);
    return (asked) => {
      const answer = this.#follow(asked);
      lesson.start ??= asked.state;
      lesson.end = asked.state;
      if (this.#confirms(asked, answer)) lesson.questions = questionsOf(asked.state);
      return this.#scored(asked) ?? answer;
    };
  }

  judge = (asked) => {
    const answer = this.#follow(asked);
    const doubt = this.#doubtAbout(asked, answer);
    if (!doubt) return this.#scored(asked) ?? answer;
    this.doubt = doubt;
    if (this.#confirms(asked, answer)) return 'stop';
    return this.#scored(asked, { shows: NOTHING }) ?? (asked.question.type === 'noul' ? 0.03 : 'stop');
  };

  #remaining({ state }, overrides) {
    return (part) => {
      const solution = this.#solutionFor(part);
      return { ...solution, steps: stillNeeded(solution.steps, state), ...overrides };
    };
  }

  #follow(asked) {
    return exact(this.#remaining(asked))(asked);
  }

  /** These runs have no `verify`, so a finished aim must score as a check does, or none could pass. */
  #scored(asked, overrides) {
    if (this.#seed === undefined) return undefined;
    return likeJev(this.#remaining(asked, overrides), { seed: this.#seed, endsAsCheck: true })(asked);
  }

  #confirms({ id, question }, answer) {
    return id.startsWith('next') && CONFIRMS.test(question.criteria[answer]);
  }

  #doubtAbout(asked, answer) {
    const { id, question, state } = asked;
    if (this.#confirms(asked, answer)) {
      const expected = this.#lessons[0].questions.find((line) => !questionsOf(state).includes(line));
      return expected && `it is not asked \`${expected}\``;
    }
    const isLastPart = !question.instructions.includes('\nLeft for later:');
    const claimsAim = (id.startsWith('done') && answer > 0.5) || (answer === 'finish' && isLastPart);
    return claimsAim ? doubtAbout(state, this.#lessons) : undefined;
  }
}
