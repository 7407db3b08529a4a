/** What a lost class said of an action's control may now be said by its parent or its label. */
import type { SeenAncestor } from '../../../in-page/elements/types.js';
import type { RepairContext } from './context.js';
import { cssOf, steadyIdentifiersOf, type Identifier } from './identifiers.js';
import { wordsOf } from './texts.js';

const LABELS = ['aria-label', 'title'];
const BOXES = /^(box|wrap|wrapper|container|holder)$/;

function saysAll(text: string, words: string[]): boolean {
  const said = wordsOf(text);
  return words.length > 0 && words.every((word) => said.includes(word));
}

function hasSameWords(text: string, words: string[]): boolean {
  return saysAll(text, words) && wordsOf(text).length === words.length;
}

/** `.card-head-delete` may become `.card-delete .card-head`: between them, the two have its words and no others. */
export function sharedWithParent(lost: string, context: RepairContext): string[] {
  const [parent] = context.ancestors;
  const classesOf = (identifiers: Identifier[]): Identifier[] =>
    identifiers.filter(({ attribute }) => attribute === 'class');
  const outer = parent ? classesOf(steadyIdentifiersOf(parent, context)) : [];
  const words = [...new Set(wordsOf(lost))];
  const isWhole = (one: Identifier, other: Identifier): boolean =>
    hasSameWords([...new Set(wordsOf(`${one.value} ${other.value}`))].join(' '), words);
  return classesOf(steadyIdentifiersOf(context.successor, context)).flatMap((own) =>
    outer.filter((identifier) => isWhole(identifier, own)).map((identifier) => `${cssOf(identifier)} ${cssOf(own)}`),
  );
}

/** `.unlocked` may become `[aria-label="Access unlocked"]`, if the control had that very label when it had the class. */
export function saidByLabel(lost: string, { successor, sighted }: RepairContext): string[] {
  const labels = LABELS.map((attribute) => ({ attribute, value: successor.attributes[attribute] ?? '' }));
  return labels.filter(({ value }) => value === sighted?.name && saysAll(value, wordsOf(lost))).map(cssOf);
}

/** The classes of the control after which its box was named, as `.delete-box` is after `.delete`. */
export function classesNamingBox(box: string, control: SeenAncestor): Identifier[] {
  const words = wordsOf(box).filter((word) => !BOXES.test(word));
  return control.classes.filter((value) => hasSameWords(value, words)).map((value) => ({ attribute: 'class', value }));
}
