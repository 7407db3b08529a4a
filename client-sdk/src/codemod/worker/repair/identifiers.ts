/** The identifiers by which markup names an element, and which of them can stand for one that is lost. */
import type { SeenAncestor, SeenElement } from '../../../in-page/elements/types.js';
import { isGenerated } from '../../../in-page/generated-names.js';
import type { Part, RepairContext } from './context.js';
import { keepsFigures, likeness, wordsOf } from './texts.js';

export interface Identifier {
  /** `id`, `class`, or another attribute's name. */
  attribute: string;
  value: string;
}

const STATES =
  /^(active|inactive|selected|focus|focused|focusable|hover|hovered|open|opened|closed|checked|current|expanded|collapsed|disabled|enabled|hidden|visible|show|shown|loading|success|error|danger|warning|failed|failure|valid|invalid|done|completed|pending|locked|unlocked|on|off|dirty|pristine|touched|untouched)$/;
const TEST_ATTRIBUTES = /^data-(test|cy|qa|e2e|automation)/;

export function isNamingAttribute(name: string, { testIdAttribute }: RepairContext): boolean {
  return ['id', 'class', 'name', 'for', testIdAttribute].includes(name) || TEST_ATTRIBUTES.test(name);
}

function statesIn(value: string): string {
  return wordsOf(value)
    .filter((word) => STATES.test(word))
    .join();
}

/** The steadiest first. */
function identifiersOf(element: SeenAncestor & Partial<SeenElement>, context: RepairContext): Identifier[] {
  const others = Object.entries(element.attributes ?? {}).filter(([name]) => isNamingAttribute(name, context));
  const identifiers = [
    { attribute: context.testIdAttribute, value: element.testId },
    { attribute: 'id', value: element.id },
    ...others.map(([attribute, value]) => ({ attribute, value })),
    ...element.classes.map((value) => ({ attribute: 'class', value })),
  ];
  return identifiers.filter(({ value }) => value !== '');
}

function hasIdentifier(element: SeenAncestor, { attribute, value }: Identifier, context: RepairContext): boolean {
  return identifiersOf(element, context).some(
    (identifier) => identifier.attribute === attribute && identifier.value === value,
  );
}

/** Fit to be written into a test that never had it. */
export function steadyIdentifiersOf(element: SeenElement, context: RepairContext): Identifier[] {
  const isSteady = ({ attribute, value }: Identifier): boolean =>
    !isGenerated(value) && (attribute !== 'class' || statesIn(value) === '');
  return identifiersOf(element, context).filter(isSteady);
}

/** A figure in an identifier picks a row, and a word such as `error` is what the step asks about. */
function mayStandFor(lost: Identifier, { attribute, value }: Identifier, { expects }: RepairContext): boolean {
  const isAboutState = expects || lost.attribute === 'class' || attribute === 'class';
  if (!keepsFigures(lost.value, value) || (isAboutState && statesIn(lost.value) !== statesIn(value))) return false;
  const isChosen = attribute !== 'id' && attribute !== 'class';
  return isChosen || !isGenerated(value) || (isGenerated(lost.value) && likeness(lost.value, value) > 0);
}

function ranked(lost: Identifier, identifiers: Identifier[]): Identifier[] {
  const rank = ({ attribute, value }: Identifier): number => {
    const isSameKind = attribute === lost.attribute;
    const alike = likeness(lost.value, value);
    if (attribute === 'class') return alike > 0 ? alike + (isSameKind ? 3 : 0) : 0;
    return isSameKind ? 3 + alike : 1;
  };
  return identifiers.toSorted((one, other) => rank(other) - rank(one));
}

/** The ancestors that a sighting would describe, so that places can be compared. */
function described({ ancestors }: RepairContext): SeenElement[] {
  const isBare = ({ role, id, testId, classes, tag }: SeenAncestor): boolean =>
    !role && !id && !testId && classes.length === 0 && tag !== 'form';
  return ancestors.filter((ancestor, at) => at < 3 || !isBare(ancestor));
}

/** Which of the sighted control's ancestors this one is, if an identifier or a name of that one alone says so. */
function sightedAncestorOf(ancestor: SeenElement, context: RepairContext): SeenAncestor | undefined {
  const former = context.sighted?.ancestors ?? [];
  const holders = identifiersOf(ancestor, context).map((identifier) =>
    former.filter((old) => hasIdentifier(old, identifier, context)),
  );
  const sameNamed = former.filter(({ name }) => name !== '' && name === ancestor.name);
  return [sameNamed, ...holders].find((olds) => olds.length === 1)?.[0];
}

/**
 * The ancestors that may be the container which a scope found, the likeliest first. One that enclosed that container is
 * not among them, since a scope moved out to it would be as good as dropped.
 */
export function scopeSuccessors(
  wasScope: (old: SeenAncestor) => boolean,
  context: RepairContext,
  isAlike?: (now: SeenElement) => boolean,
): SeenElement[] {
  const former = context.sighted?.ancestors ?? [];
  const place = former.findIndex(wasScope);
  const old = former[place];
  const evidence = (ancestor: SeenElement): number => {
    const self = sightedAncestorOf(ancestor, context);
    if (self) return self === old ? 4 : 0;
    const at = described(context).indexOf(ancestor);
    const isInPlace = at >= 0 && old?.tag === ancestor.tag && Math.abs(at - place) <= 1;
    return 2 * Number(isAlike?.(ancestor) ?? false) + (isInPlace ? (at === place ? 1 : 0.5) : 0);
  };
  return context.ancestors.filter((ancestor) => evidence(ancestor) > 0).sort((a, b) => evidence(b) - evidence(a));
}

/** `former` is the element as it was. A class that it had then, beside the lost one, says less than the step did. */
function substitutesOn(
  element: SeenElement,
  former: SeenAncestor | undefined,
  lost: Identifier,
  part: Part,
  context: RepairContext,
): Identifier[] {
  const identifiers = ranked(lost, identifiersOf(element, context)).filter((identifier) =>
    mayStandFor(lost, identifier, context),
  );
  const lostWords = wordsOf(lost.value);
  const isNew = (identifier: Identifier): boolean =>
    identifier.attribute === 'class' && !!former && !hasIdentifier(former, identifier, context);
  const isOnlyNew = (identifier: Identifier): boolean => isNew(identifier) && identifiers.filter(isNew).length === 1;
  const mayBeWider = part === 'subject' && !context.expects && !context.isNumbered;
  return identifiers.filter((identifier) => {
    if (identifier.attribute !== 'class' || isOnlyNew(identifier)) return true;
    const isAlike = likeness(lost.value, identifier.value) > 0;
    const isMoreGeneral = wordsOf(identifier.value).every((word) => lostWords.includes(word));
    if (isNew(identifier)) return isAlike || context.isLastResort;
    return isAlike && !isMoreGeneral && (!former || (mayBeWider && context.isLastResort));
  });
}

/** The best first. */
export function substitutesFor(lost: Identifier, part: Part, context: RepairContext): Identifier[] {
  if (part === 'subject') return substitutesOn(context.successor, context.sighted, lost, part, context);
  const wasScope = (old: SeenAncestor): boolean => hasIdentifier(old, lost, context);
  const on = (now: SeenElement): Identifier[] =>
    substitutesOn(now, context.sighted?.ancestors.find(wasScope), lost, part, context);
  const isAlike = (now: SeenElement): boolean => on(now).some(({ value }) => likeness(lost.value, value) > 0);
  return scopeSuccessors(wasScope, context, isAlike).flatMap(on);
}

export function cssOf({ attribute, value }: Identifier): string {
  const isPlain = /^-?[a-z_][\w-]*$/i.test(value);
  if (isPlain && (attribute === 'id' || attribute === 'class')) return (attribute === 'id' ? '#' : '.') + value;
  return `[${attribute}${attribute === 'class' ? '~' : ''}="${value.replace(/["\\]/g, '\\$&')}"]`;
}
