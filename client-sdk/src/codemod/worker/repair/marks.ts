/** The marks by which markup names an element, and which of them can stand for one that is lost. */
import type { SeenAncestor, SeenElement } from '../../../in-page/elements/types.js';
import type { Part, Scene } from './context.js';
import { keepsFigures, likeness, wordsOf } from './texts.js';

export interface Mark {
  /** `id`, `class`, or another attribute's name. */
  attribute: string;
  value: string;
}

const STATES =
  /^(active|inactive|selected|focus|focused|focusable|hover|hovered|open|opened|closed|checked|current|expanded|collapsed|disabled|enabled|hidden|visible|show|shown|loading|success|error|danger|warning|failed|failure|valid|invalid|done|completed|pending|locked|unlocked|on|off|dirty|pristine|touched|untouched)$/;
/** A build's hashes and a framework's counters. */
const GENERATED = /^(css|sc|jss|svelte|emotion|radix|mui|ember|headlessui|react-aria)-?[^a-z]|^(css|sc)-|[:«]|\d/;
const TEST_ATTRIBUTES = /^data-(test|cy|qa|e2e|automation)/;

export function isNamingAttribute(name: string, { testIdAttribute }: Scene): boolean {
  return ['id', 'class', 'name', 'for', testIdAttribute].includes(name) || TEST_ATTRIBUTES.test(name);
}

function statesIn(value: string): string {
  return wordsOf(value)
    .filter((word) => STATES.test(word))
    .join();
}

/** The steadiest first. */
export function marksOf(element: SeenAncestor & Partial<SeenElement>, scene: Scene): Mark[] {
  const others = Object.entries(element.attributes ?? {}).filter(([name]) => isNamingAttribute(name, scene));
  const marks = [
    { attribute: scene.testIdAttribute, value: element.testId },
    { attribute: 'id', value: element.id },
    ...others.map(([attribute, value]) => ({ attribute, value })),
    ...element.classes.map((value) => ({ attribute: 'class', value })),
  ];
  return marks.filter(({ value }) => value !== '');
}

export function hasMark(element: SeenAncestor, { attribute, value }: Mark, scene: Scene): boolean {
  return marksOf(element, scene).some((mark) => mark.attribute === attribute && mark.value === value);
}

/** Fit to be written into a test that never had it. */
export function steadyMarksOf(element: SeenElement, scene: Scene): Mark[] {
  const isSteady = ({ attribute, value }: Mark): boolean =>
    !GENERATED.test(value) && (attribute !== 'class' || statesIn(value) === '');
  return marksOf(element, scene).filter(isSteady);
}

/** A figure in a mark picks a row, and a word such as `error` is what the step asks about. */
function mayStandFor(lost: Mark, { attribute, value }: Mark, { expects }: Scene): boolean {
  const isAboutState = expects || lost.attribute === 'class' || attribute === 'class';
  if (!keepsFigures(lost.value, value) || (isAboutState && statesIn(lost.value) !== statesIn(value))) return false;
  const isChosen = attribute !== 'id' && attribute !== 'class';
  return isChosen || !GENERATED.test(value) || (GENERATED.test(lost.value) && likeness(lost.value, value) > 0);
}

function ranked(lost: Mark, marks: Mark[]): Mark[] {
  const rank = ({ attribute, value }: Mark): number => {
    const isSameKind = attribute === lost.attribute;
    const alike = likeness(lost.value, value);
    if (attribute === 'class') return alike > 0 ? alike + (isSameKind ? 3 : 0) : 0;
    return isSameKind ? 3 + alike : 1;
  };
  return marks.toSorted((one, other) => rank(other) - rank(one));
}

/** The ancestors that a sighting would describe, so that places can be compared. */
function described({ ancestors }: Scene): SeenElement[] {
  const isBare = ({ role, id, testId, classes, tag }: SeenAncestor): boolean =>
    !role && !id && !testId && classes.length === 0 && tag !== 'form';
  return ancestors.filter((ancestor, at) => at < 3 || !isBare(ancestor));
}

/** Which of the sighted control's ancestors this one is, if a mark or a name of that one alone says so. */
function formerSelf(ancestor: SeenElement, scene: Scene): SeenAncestor | undefined {
  const former = scene.sighted?.ancestors ?? [];
  const holders = marksOf(ancestor, scene).map((mark) => former.filter((old) => hasMark(old, mark, scene)));
  const namesakes = former.filter(({ name }) => name !== '' && name === ancestor.name);
  return [namesakes, ...holders].find((olds) => olds.length === 1)?.[0];
}

/**
 * The ancestors that may be the container which a scope found, the likeliest first. One that enclosed that container is
 * not among them, since a scope moved out to it would be as good as dropped.
 */
export function heirsOf(
  wasScope: (old: SeenAncestor) => boolean,
  scene: Scene,
  isAlike?: (now: SeenElement) => boolean,
): SeenElement[] {
  const former = scene.sighted?.ancestors ?? [];
  const place = former.findIndex(wasScope);
  const old = former[place];
  const evidence = (ancestor: SeenElement): number => {
    const self = formerSelf(ancestor, scene);
    if (self) return self === old ? 4 : 0;
    const at = described(scene).indexOf(ancestor);
    const isInPlace = at >= 0 && old?.tag === ancestor.tag && Math.abs(at - place) <= 1;
    return 2 * Number(isAlike?.(ancestor) ?? false) + (isInPlace ? (at === place ? 1 : 0.5) : 0);
  };
  return scene.ancestors.filter((ancestor) => evidence(ancestor) > 0).sort((a, b) => evidence(b) - evidence(a));
}

/** `former` is the element as it was. A class that it had then, beside the lost one, says less than the step did. */
function substitutesOn(
  element: SeenElement,
  former: SeenAncestor | undefined,
  lost: Mark,
  part: Part,
  scene: Scene,
): Mark[] {
  const marks = ranked(lost, marksOf(element, scene)).filter((mark) => mayStandFor(lost, mark, scene));
  const lostWords = wordsOf(lost.value);
  const isNew = (mark: Mark): boolean => mark.attribute === 'class' && !!former && !hasMark(former, mark, scene);
  const isOnlyNew = (mark: Mark): boolean => isNew(mark) && marks.filter(isNew).length === 1;
  const mayBeWider = part === 'subject' && !scene.expects && !scene.isNumbered;
  return marks.filter((mark) => {
    if (mark.attribute !== 'class' || isOnlyNew(mark)) return true;
    const isAlike = likeness(lost.value, mark.value) > 0;
    const isMoreGeneral = wordsOf(mark.value).every((word) => lostWords.includes(word));
    if (isNew(mark)) return isAlike || scene.isLastResort;
    return isAlike && !isMoreGeneral && (!former || (mayBeWider && scene.isLastResort));
  });
}

/** The best first. */
export function substitutesFor(lost: Mark, part: Part, scene: Scene): Mark[] {
  if (part === 'subject') return substitutesOn(scene.successor, scene.sighted, lost, part, scene);
  const wasScope = (old: SeenAncestor): boolean => hasMark(old, lost, scene);
  const on = (now: SeenElement): Mark[] =>
    substitutesOn(now, scene.sighted?.ancestors.find(wasScope), lost, part, scene);
  const isAlike = (now: SeenElement): boolean => on(now).some(({ value }) => likeness(lost.value, value) > 0);
  return heirsOf(wasScope, scene, isAlike).flatMap(on);
}

export function cssOf({ attribute, value }: Mark): string {
  const isPlain = /^-?[a-z_][\w-]*$/i.test(value);
  if (isPlain && (attribute === 'id' || attribute === 'class')) return (attribute === 'id' ? '#' : '.') + value;
  return `[${attribute}${attribute === 'class' ? '~' : ''}="${value.replace(/["\\]/g, '\\$&')}"]`;
}
