/** What may stand in the place of a link that no longer leads to the control. Each is yet to be checked on the page. */
import type { SeenAncestor, SeenElement } from '../../../in-page/elements/types.js';
import type { Invocation, Argument } from '../../repair-protocol.js';
import { compoundsOf } from '../../selector.js';
import { call, optionsOf, withFirst, withOptions, type Part, type RepairContext, type Variant } from './context.js';
import {
  cssOf,
  scopeSuccessors,
  isNamingAttribute,
  steadyIdentifiersOf,
  substitutesFor,
  type Identifier,
} from './identifiers.js';
import { selectorVariants } from './selector-variants.js';
import { likeness, matches, mayRename, retexts, textOf, wordings } from './texts.js';
import { unnamedEnd } from './unnamed.js';

const RELATED_ROLES = [/^(alert)?dialog$/, /^(table|grid|treegrid)$/, /^(menu|listbox)$/, /^(grid)?cell$/];
const NAMED_BY_CONTENT = /^(button|link|tab|menuitem\w*)$/;

/** The text that each method goes by. */
const TEXTS: Record<string, (element: SeenElement) => string> = {
  getByLabel: ({ name }) => name,
  getByPlaceholder: ({ attributes }) => attributes.placeholder ?? '',
  getByText: ({ text, name, tag }) => (tag === 'input' ? name : text),
  getByAltText: ({ attributes }) => attributes.alt ?? '',
  getByTitle: ({ attributes }) => attributes.title ?? '',
};

function isExact(link: Invocation): boolean {
  return optionsOf(link).exact === true;
}

function byRole(link: Invocation, element: SeenElement, part: Part, context: RepairContext): Invocation[] {
  const { name, level } = optionsOf(link);
  if (!element.role) return [];
  let base = withFirst(link, element.role);
  const [, newLevel] = /^h(\d)$/.exec(element.tag) ?? [];
  if (level !== undefined && newLevel) base = withOptions(base, { level: Number(newLevel) });
  if (name === undefined || matches(name, element.name, isExact(link))) return [base];
  const names = mayRename(element, part, context) ? retexts(name, element.name, isExact(link)) : [];
  // Playwright's own name for the element may still match.
  return [base, ...names.map((value) => withOptions(base, { name: value }))];
}

/** The ancestors that a scope by role or label may have become. */
function regionsFor(role: string | undefined, name: Argument | undefined, context: RepairContext): SeenElement[] {
  const isNamed = (element: SeenAncestor): boolean => name === undefined || matches(name, element.name, false);
  const wasScope = (old: SeenAncestor): boolean => (role === undefined || old.role === role) && isNamed(old);
  const oldRole = role ?? context.sighted?.ancestors.find(wasScope)?.role ?? '';
  const hasRelatedRole = (now: SeenElement): boolean =>
    now.role === oldRole || RELATED_ROLES.some((similar) => similar.test(now.role) && similar.test(oldRole));
  const isAlike = (now: SeenElement): boolean =>
    name === undefined
      ? hasRelatedRole(now)
      : isNamed(now) || (hasRelatedRole(now) && likeness(textOf(name), now.name) > 0);
  const successors = scopeSuccessors(wasScope, context, isAlike);
  return successors.filter((successor) => hasRelatedRole(successor) || (name !== undefined && isNamed(successor)));
}

function byText(link: Invocation, element: SeenElement, part: Part, context: RepairContext): Invocation[] {
  const text = mayRename(element, part, context) ? (TEXTS[link.method]?.(element) ?? '') : '';
  return retexts(link.args[0], text, isExact(link)).map((value) => withFirst(link, value));
}

/** `hasText` on a button is its name. On anything else it picks a row. */
function byOwnText(link: Invocation, part: Part, context: RepairContext): Invocation[] {
  const { hasText } = optionsOf(link);
  const { successor, expects } = context;
  const isName = part === 'subject' && !expects && NAMED_BY_CONTENT.test(successor.role);
  if (hasText === undefined || !isName || matches(hasText, successor.text, false)) return [];
  return retexts(hasText, successor.text, false).map((value) => withOptions(link, { hasText: value }));
}

function byIdentifier(identifier: Identifier, { testIdAttribute }: RepairContext): Invocation {
  return identifier.attribute === testIdAttribute
    ? call('getByTestId', identifier.value)
    : call('locator', cssOf(identifier));
}

function byTestId(link: Invocation, part: Part, context: RepairContext): Invocation[] {
  const lost = { attribute: context.testIdAttribute, value: textOf(link.args[0]) };
  const testIds = substitutesFor(lost, part, context).filter(({ attribute }) => attribute === lost.attribute);
  return testIds.flatMap(({ value }) => retexts(link.args[0], value, true)).map((value) => withFirst(link, value));
}

function bySameMethod(link: Invocation, part: Part, context: RepairContext): Invocation[] {
  const [first] = link.args;
  const elements = (role: string | undefined, name: Argument | undefined): SeenElement[] =>
    part === 'subject' ? [context.successor] : regionsFor(role, name, context);
  switch (link.method) {
    case 'getByRole':
      return elements(textOf(first), optionsOf(link).name).flatMap((element) => byRole(link, element, part, context));
    case 'getByLabel':
      return elements(undefined, first).flatMap((element) => byText(link, element, part, context));
    case 'getByTestId':
      return byTestId(link, part, context);
    case 'filter':
      return byOwnText(link, part, context);
    case 'locator': {
      const selectors = typeof first === 'string' ? selectorVariants(first, part, context) : [];
      const renamed = byOwnText(link, part, context);
      return [...renamed, ...selectors.map((selector) => withFirst(renamed[0] ?? link, selector))];
    }
    default:
      return part === 'subject' ? byText(link, context.successor, part, context) : [];
  }
}

/** The ways to ask for an element that says this. */
function saying(text: Argument, exact: Record<string, Argument>, element: SeenElement): Invocation[] {
  const methods = Object.keys(TEXTS).filter((method) => matches(text, TEXTS[method]?.(element) ?? '', false));
  const byName = element.role ? [call('getByRole', element.role, { name: text, ...exact })] : [];
  return [...byName, ...methods.map((method) => call(method, text, exact))];
}

/** The control as a person knows it. */
function byOwnWords(
  old: string,
  exact: Record<string, Argument>,
  { successor, readsText }: RepairContext,
): Invocation[] {
  const texts = wordings(old, successor.name || successor.text, !exact.exact);
  const ways = texts.flatMap((text) => saying(text, exact, successor));
  return readsText ? ways.filter(({ method }) => method === 'getByRole') : ways;
}

function insteadOfText(link: Invocation, context: RepairContext): Invocation[] {
  const [text = ''] = link.args;
  const exact: Record<string, Argument> = isExact(link) ? { exact: true } : {};
  const sameText = saying(text, exact, context.successor);
  if (!mayRename(context.successor, 'subject', context)) return sameText;
  const { testId } = context.successor;
  return [...sameText, ...byOwnWords(textOf(text), exact, context), ...(testId ? [call('getByTestId', testId)] : [])];
}

function insteadOfIdentifier(lost: Identifier, part: Part, context: RepairContext): Invocation[] {
  const identifiers = substitutesFor(lost, part, context);
  const calls = (isClass: boolean): Invocation[] =>
    identifiers
      .filter(({ attribute }) => (attribute === 'class') === isClass)
      .map((identifier) => byIdentifier(identifier, context));
  // An assertion's identifier may be all that it asks, so only another identifier can stand for it, or the words that were sighted.
  const { sighted, successor } = context;
  const saysTheSame = sighted?.text === successor.text && sighted.name === successor.name;
  const mayUseWords = part === 'subject' && !context.isList && (!context.expects || saysTheSame);
  return [...calls(false), ...(mayUseWords ? byOwnWords(lost.value, {}, context) : []), ...calls(true)];
}

/** For a selector that ends in one identifier and nothing else. What comes before that stays as the scope. */
function insteadOfSelector(link: Invocation, part: Part, context: RepairContext): Variant[] {
  const selector = textOf(link.args[0]);
  const compounds = compoundsOf(selector);
  const [last, before] = [compounds.at(-1), compounds.at(-2)];
  const [slot, ...more] = last?.slots.filter(({ kind }) => kind !== 'tag') ?? [];
  if (!slot || more.length > 0 || last?.hasResidue || Object.keys(optionsOf(link)).length > 0) return [];
  const lost = { attribute: slot.name ?? slot.kind, value: slot.value };
  if (slot.kind === 'text' || !isNamingAttribute(lost.attribute, context)) return [];
  if (before && !/^( |>|>>)$/.test(before.joint?.text ?? '')) return [];
  const scope = before ? [call('locator', selector.slice(0, before.end))] : [];
  const others = insteadOfIdentifier(lost, part, context).filter(({ method }) => method !== 'locator');
  return others.map((other) => [...scope, other]);
}

/** Not for an assertion, to which the place may be the point. */
function insteadOfPlaces(link: Invocation, part: Part, context: RepairContext): Variant[] {
  const unnamed = unnamedEnd(textOf(link.args[0]));
  if (!unnamed || part === 'scope' || context.expects || Object.keys(optionsOf(link)).length > 0) return [];
  const { successor } = context;
  const inScope = (css: string): Variant => [
    call('locator', [unnamed.scope, css].filter(Boolean).join(unnamed.isCss ? ' ' : ' >> ')),
  ];
  const identifiers = steadyIdentifiersOf(successor, context).filter(({ attribute }) => attribute !== 'class');
  const scope = unnamed.scope ? [call('locator', unnamed.scope)] : [];
  const texts = wordings('', successor.text, true).slice(0, 1);
  return [
    ...identifiers.map((identifier) => inScope(cssOf(identifier))),
    ...byOwnWords('', {}, context).map((other) => [...scope, other]),
    ...texts.map((text) => inScope(`${successor.tag}:has-text(${JSON.stringify(text)})`)),
  ];
}

function byOtherMethod(link: Invocation, part: Part, context: RepairContext): Variant[] {
  if (link.method === 'locator')
    return [...insteadOfSelector(link, part, context), ...insteadOfPlaces(link, part, context)];
  const lost = { attribute: context.testIdAttribute, value: textOf(link.args[0]) };
  if (link.method === 'getByTestId') return insteadOfIdentifier(lost, part, context).map((other) => [other]);
  return link.method in TEXTS && part === 'subject' ? insteadOfText(link, context).map((other) => [other]) : [];
}

/** The plainest first: those in the link's own style, and then the others. */
export function variantsOf(link: Invocation, part: Part, context: RepairContext): Variant[] {
  const all = [context, { ...context, isLastResort: true }].flatMap((one) => [
    ...bySameMethod(link, part, one).map((same) => [same]),
    ...byOtherMethod(link, part, one),
  ]);
  return [...new Map(all.map((variant) => [JSON.stringify(variant), variant])).values()];
}
