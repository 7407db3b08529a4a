/** Finds, in any test, the checks that something is absent which go by a name that a control no longer has. */
import type { NodePath } from '@babel/traverse';
import { orNothing } from '../../util/errors.js';
import type { Argument } from '../repair-protocol.js';
import { compoundsOf, type Compound } from '../selector.js';
import type { Splice } from './edits.js';
import type { Within } from './exports.js';
import { absenceCheckOf, callTaking, isFinder, takesSelector } from './purpose.js';
import { reworded } from './reword.js';
import type { Suite } from './script.js';
import { literalFor } from './splices.js';
import { calleeName, child, sourceOf } from './syntax.js';
import { isSame, madeBy } from './texts.js';
import { usesOf } from './uses.js';

/** A control's text or identifier, and what took its place, if one thing did. */
export interface Renaming {
  before: string;
  after?: string;
  isIdentifier?: boolean;
}

export interface EmptiedCheck {
  /** The text that names the control. */
  path: NodePath;
  /** Makes it follow the rename. Absent if the text has other uses too, or cannot be told how. */
  splice?: Splice;
}

const MIN_TEXT = 3;
const WANTS_WHOLE = /^(toHaveText|toHaveAccessibleName|toHaveValue|toHaveTitle|toHaveAttribute|toBe|to(Strict)?Equal)$/;
const WANTS_NONE = /\bis(Hidden|Visible)\(|state: .(hidden|detached)/;

function checksAbsence(suite: Suite, { path }: Within): boolean {
  const call = callTaking(path);
  if (!call) return false;
  if (isFinder(call)) return absenceCheckOf(suite, call) !== undefined;
  return takesSelector(call) ? WANTS_NONE.test(sourceOf(call)) : /\.not\s*\.\w+$/.test(sourceOf(child(call, 'callee')));
}

function says(text: string, name: string, isWhole: boolean): boolean {
  return isWhole ? text === name : text.length >= MIN_TEXT && name.toLowerCase().includes(text.toLowerCase());
}

function namesIn(selector: string): Compound['slots'] {
  return compoundsOf(selector).flatMap(({ slots }) => slots.filter(({ kind }) => !/tag|role/.test(kind)));
}

/** Whether any use of the value could find a control that has the name. This is far quicker than following it. */
function mayFind(value: Argument, name: string): boolean {
  if (typeof value === 'object')
    return value.kind === 'pattern' && Boolean(orNothing(() => new RegExp(value.source, value.flags).test(name)));
  const texts = [String(value).trim(), ...namesIn(String(value)).map((slot) => slot.value)];
  return texts.some((text) => says(text, name, true) || says(text, name, false));
}

/** Whether the value, where it ends up, would find a control that has the name. */
function finds(value: Argument, { path, keys }: Within, name: string, { isIdentifier }: Renaming): boolean {
  const call = callTaking(path);
  if (!call) return false;
  if (typeof value === 'object') return mayFind(value, name);
  const [method, isFirst] = [calleeName(call), path.key === 0 && keys.length === 0];
  if (isFirst && method === 'getByRole') return false;
  if (isFirst && (method === 'locator' || takesSelector(call)))
    return namesIn(String(value)).some((slot) => says(slot.value, name, !slot.isPartial));
  const isWhole =
    isIdentifier || method === 'getByTestId' || WANTS_WHOLE.test(method) || /exact: *true/.test(sourceOf(call));
  return says(String(value).trim(), name, isWhole);
}

function checkAt(suite: Suite, path: NodePath, renaming: Renaming): EmptiedCheck | undefined {
  const { before, after } = renaming;
  const value = madeBy(suite, { path, callers: { entered: [] } });
  if (value === undefined || !mayFind(value, before)) return undefined;
  const { ends } = usesOf(suite, path, (call) => isFinder(call) || takesSelector(call));
  const emptied = ends.filter(
    (end) =>
      finds(value, end, before, renaming) &&
      !(after && finds(value, end, after, renaming)) &&
      checksAbsence(suite, end),
  );
  if (emptied.length === 0) return undefined;
  const [next = value] = after && emptied.length === ends.length ? reworded([value], before, after) : [];
  const follows = !isSame(next, value) && emptied.every((end) => finds(next, end, after ?? '', renaming));
  return { path, splice: follows ? literalFor(path, next) : undefined };
}

export function emptiedChecks(suite: Suite, renaming: Renaming): EmptiedCheck[] {
  const { repository } = suite;
  const words = renaming.before.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const mentions = (text: string): boolean =>
    words.some((word) => word.length >= MIN_TEXT && text.toLowerCase().includes(word));
  const files = repository
    .scripts()
    .filter((file) => mentions(repository.roughTextOf(file)) && repository.isTestCode(file));
  const literals: NodePath[] = [];
  const note = (path: NodePath): void => void (mentions(sourceOf(path)) && literals.push(path));
  for (const file of files)
    suite.script(file)?.program.traverse({ StringLiteral: note, RegExpLiteral: note, TemplateLiteral: note });
  return literals.flatMap((path) => checkAt(suite, path, renaming) ?? []);
}
