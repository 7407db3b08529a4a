/** Makes a run's patches and questions such that `git apply` takes them one after another, in any order. */
import { groupsOf } from '../util/groups.js';

const CLASH = 'Another edit is on the same or the next line, so git takes only one. Apply one, then run `fix` again.';
const NEEDS_PATCH = "It passed together with another test's patch, so apply that too.";

export interface OfferedEdit {
  diff: string;
  changes: string[];
}

export interface OfferedEdits {
  patch?: OfferedEdit;
  question?: OfferedEdit;
}

/** One line of a file as it is, with the diff's lines that stand for it: its context, or its edit. */
interface DiffRow {
  header: string;
  path: string;
  line: number;
  lines: string[];
}

const placeOf = ({ path, line }: DiffRow, offset = 0): string => `${line + offset} ${path}`;
const textOf = (row: DiffRow): string => placeOf(row) + row.lines.join('');
const isEdit = ({ lines }: DiffRow): boolean => lines.some((line) => line[0] !== ' ');
const countOf = (rows: DiffRow[], absent: '+' | '-'): number =>
  rows.flatMap(({ lines }) => lines).filter((line) => line[0] !== absent).length;

/** A removed line has the added one that replaces it, and any other added line goes with the line after it. */
function linesByRow(hunk: string): string[][] {
  const lines = hunk.match(/[ +-][^\n]*\n(?:\\[^\n]*\n)?/g) ?? [];
  const rows: string[][] = [];
  let [removed, inserted]: [string[][], string[]] = [[], []];
  for (const line of lines) {
    if (line[0] === '+') {
      ((removed.length > 1 ? removed.shift() : removed[0]) ?? inserted).push(line);
      continue;
    }
    const row = [...inserted, line];
    rows.push(row);
    [removed, inserted] = [line[0] === '-' ? [...removed, row] : [], []];
  }
  return inserted.length > 0 ? [...rows, inserted] : rows;
}

/** Reads what `fix` writes. */
function rowsOf(diff: string): DiffRow[] {
  const files = diff.matchAll(/((?:diff --git [^\n]*\n)?--- [^\n]*\n\+\+\+ ([^\n]*)\n)(?=@@ )/g);
  return Array.from(files).flatMap(({ 0: whole, 1: header = '', 2: path = '', index }, at, all) => {
    const hunks = diff
      .slice(index + whole.length, all[at + 1]?.index)
      .matchAll(/@@ -(\d+)[^\n]*\n((?:[ +\\-][^\n]*\n)*)/g);
    return Array.from(hunks).flatMap(([, start, hunk = '']) =>
      linesByRow(hunk).map((lines, offset) => ({ header, path, line: Number(start) + offset, lines })),
    );
  });
}

/** One line of context on each side, as a later `fix` or another shard's may edit the next. Git needs the one below. */
function diffOf(rows: DiffRow[]): string {
  const edits = rows.filter(isEdit);
  const wanted = new Set(edits.flatMap((row) => [placeOf(row, -1), placeOf(row, 1)]));
  const context = rows.filter((row) => wanted.has(placeOf(row)));
  const shown = new Map([...context, ...edits].map((row) => [placeOf(row), row]));
  const ofFile = (file: [DiffRow, ...DiffRow[]]): string => {
    let [text, growth] = [file[0].header, 0];
    const ordered = file
      .toSorted((one, other) => one.line - other.line)
      .map((row, at) => ({ row, gap: row.line - at }));
    for (const group of groupsOf(ordered, ({ gap }) => String(gap))) {
      const hunk = group.map(({ row }) => row);
      const [start, before, after] = [group[0].row.line, countOf(hunk, '+'), countOf(hunk, '-')];
      text += `@@ -${start},${before} +${start + growth},${after} @@\n${hunk.flatMap(({ lines }) => lines).join('')}`;
      growth += after - before;
    }
    return text;
  };
  return groupsOf([...shown.values()], ({ path }) => path)
    .map(ofFile)
    .join('');
}

/** The diffs in groups, such that no edit of one group is on or beside a line that another edits. */
function neighbourhoods(diffs: string[]): string[][] {
  const groupOf = new Map<string, string[]>();
  const editorOf = new Map<string, string>();
  for (const diff of new Set(diffs)) {
    const edits = rowsOf(diff).filter(isEdit);
    const near = edits.flatMap((row) => [-1, 0, 1].flatMap((offset) => editorOf.get(placeOf(row, offset)) ?? []));
    const group = [...new Set([...near.flatMap((other) => groupOf.get(other) ?? []), diff])];
    for (const member of group) groupOf.set(member, group);
    for (const row of edits) editorOf.set(placeOf(row), diff);
  }
  return [...new Set(groupOf.values())];
}

/** Neighbours become one patch, unless they want different texts for a line. */
function joined(patches: OfferedEdit[]): Map<string, OfferedEdit> {
  const alike = new Map(groupsOf(patches, ({ diff }) => diff).map((group) => [group[0].diff, group]));
  const results = new Map<string, OfferedEdit>();
  for (const diffs of neighbourhoods([...alike.keys()])) {
    const edits = diffs.flatMap(rowsOf).filter(isEdit);
    const agree = new Set(edits.map(textOf)).size === new Set(edits.map((row) => placeOf(row))).size;
    for (const members of agree ? [diffs] : diffs.map((diff) => [diff])) {
      const changes = members.flatMap((diff) => alike.get(diff) ?? []).flatMap((patch) => patch.changes);
      const patch = { diff: diffOf(members.flatMap(rowsOf)), changes: [...new Set(changes)] };
      for (const diff of members) results.set(diff, patch);
    }
  }
  return results;
}

/** A question is accepted by itself, so it joins nothing. It only leaves to the patches what they already do. */
function beyondPatches(question: OfferedEdit, patched: Set<string>): OfferedEdit {
  const rows = rowsOf(question.diff);
  const own = rows.filter((row) => !patched.has(textOf(row)));
  // Git needs the line below an edit, so one that a patch edits stays.
  const isCut = own.some(
    (row) => isEdit(row) && rows.some((next) => patched.has(textOf(next)) && placeOf(next) === placeOf(row, 1)),
  );
  if (own.length === rows.length || isCut || !own.some(isEdit)) return { ...question, diff: diffOf(rows) };
  return { diff: diffOf(own), changes: [...question.changes, NEEDS_PATCH] };
}

/** Each test's edits as they are offered, in the same order. Those that git cannot take together say so. */
export function applicableTogether(tests: OfferedEdits[]): OfferedEdits[] {
  const isReadable = (edit?: OfferedEdit): edit is OfferedEdit => rowsOf(edit?.diff ?? '').length > 0;
  const patches = joined(tests.map(({ patch }) => patch).filter(isReadable));
  const patched = new Set([...patches.keys()].flatMap(rowsOf).filter(isEdit).map(textOf));
  const offers = tests.map(({ patch, question }) => ({
    patch: patches.get(patch?.diff ?? '') ?? patch,
    question: isReadable(question) ? beyondPatches(question, patched) : question,
  }));

  const diffs = offers.flatMap(({ patch, question }) => [patch?.diff ?? [], question?.diff ?? []].flat());
  const clashing = new Set(
    neighbourhoods(diffs)
      .filter((group) => group.length > 1)
      .flat(),
  );
  const warned = (edit?: OfferedEdit): OfferedEdit | undefined =>
    edit && clashing.has(edit.diff) ? { ...edit, changes: [...new Set([CLASH, ...edit.changes])] } : edit;
  return offers.map(({ patch, question }) => ({ patch: warned(patch), question: warned(question) }));
}
