/** Shares the steps of a task's solution out among the clauses of its explicit aim, which come in the same order. */
import { click, press } from './steps.mjs';

const clausesOf = (aim) => aim.split(/, (?=(?:[^"]*"[^"]*")*[^"]*$)(?:then )?/);
const keyOf = (clause) => /^press (\S+)$/i.exec(clause)?.[1];
const isClick = (step) => /^\W*Click/.test(step.source ?? '');

/** "Type {a} into A and {b} into B" takes two steps. */
function lengthOf(clause) {
  if (/^expect /i.test(clause)) return 0;
  return clause.split(/ and (?=\{\w+\} into )/).length;
}

/** The first clause takes the steps that no clause names, such as scrolling. A key that the solution lacks is added. */
function stepsByClause(clauses, steps) {
  const left = [...steps];
  const surplus = left.length - clauses.reduce((sum, clause) => sum + lengthOf(clause), 0);
  return clauses.map((clause, at) => {
    const key = keyOf(clause);
    if (key && surplus < 0) return [press(key)];
    const own = left.splice(0, lengthOf(clause) + (at === 0 ? Math.max(surplus, 0) : 0));
    if (key && isClick(own[0])) return [press(key)];
    // The solution may reach the same by another control than the one that the clause quotes.
    const quoted = /^click "([\w ]+)"$/i.exec(clause)?.[1];
    const isOther = quoted && own.length === 1 && own[0].source && !own[0].source.includes(quoted.split(' ')[0]);
    return isOther ? [new RegExp(`${click(new RegExp(`[^"]*${quoted}[^"]*`)).source}|${own[0].source}`)] : own;
  });
}

/** Clauses that read alike cannot be told apart, so a step of either will do. */
function eitherOf([first, ...others]) {
  if (others.length === 0) return first;
  return first.map((_, at) => new RegExp([first, ...others].map((steps) => steps[at].source).join('|')));
}

/**
 * @param {string} explicit
 * @param {Record<string, unknown[]>} solution
 * @returns {import('../stand-ins/like-jev.mjs').SolutionFor}
 */
export function explicitSolutionOf(explicit, solution) {
  const clauses = clausesOf(explicit);
  const steps = stepsByClause(clauses, Object.values(solution).flat());
  const stepsOf = (clause) => {
    if (!clauses.includes(clause)) throw new Error(`no solution is known for: ${clause}`);
    return eitherOf(steps.filter((_, at) => clauses[at] === clause));
  };
  return (part) => ({ steps: clausesOf(part).flatMap(stepsOf), shows: /\bexpect "([^"{]+)"$/i.exec(part)?.[1] });
}
