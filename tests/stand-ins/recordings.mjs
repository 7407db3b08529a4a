/** Reads the steps in `recordings/`: how the real Jev scored each before and after it was done. */
import { readFileSync } from 'node:fs';

/** @typedef {'none' | 'repeat' | 'ahead' | 'wait' | 'other'} Habit */
/** @typedef {{ kind: string, before: number[], after: { score: number, habit: Habit }[] }} RecordedStep */

const SETS = ['usual', 'set-aside'];
const known = new Map();

const wordsOf = (cell = '') => cell.split(' ').filter(Boolean);

/** @returns {RecordedStep} */
function stepOf(line) {
  const [, kind, before, after] = line.split('\t');
  const answers = wordsOf(after).map((word) => word.split(':'));
  return {
    kind,
    before: wordsOf(before).map(Number),
    after: answers.map(([score, habit]) => ({ score: Number(score), habit })),
  };
}

/** @returns {RecordedStep[]} */
export function recordedSteps(set = process.env.JEV_SCORES?.trim() || 'usual') {
  if (!SETS.includes(set)) throw new Error(`JEV_SCORES may be ${SETS.join(' or ')}, but not ${set}`);
  if (!known.has(set)) {
    const lines = readFileSync(new URL(`recordings/${set}.tsv`, import.meta.url), 'utf8').split('\n');
    const rows = lines.filter((line) => line && !line.startsWith('#')).slice(1);
    known.set(set, rows.map(stepOf));
  }
  return known.get(set);
}
