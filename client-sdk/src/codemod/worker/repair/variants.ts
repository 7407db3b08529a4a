/** What may stand in the place of a link that no longer leads to the control. Each is yet to be checked on the page. */
import type { SeenAncestor, SeenElement } from '../../../in-page/elements/types.js';
import type { Invocation, Value } from '../../repair-protocol.js';
import { compoundsOf } from '../../selector.js';
import { call, optionsOf, withFirst, withOptions, type Part, type Scene, type Variant } from './context.js';
import { cssOf, heirsOf, isNamingAttribute, steadyMarksOf, substitutesFor, type Mark } from './marks.js';
import { selectorVariants } from './selector-variants.js';
import { likeness, matches, mayRename, retexts, textOf, wordings } from './texts.js';
import { unnamedEnd } from './unnamed.js';

const KINDRED_ROLES = [/^(alert)?dialog$/, /^(table|grid|treegrid)$/, /^(menu|listbox)$/, /^(grid)?cell$/];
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

function byRole(link: Invocation, element: SeenElement, part: Part, scene: Scene): Invocation[] {
  const { name, level } = optionsOf(link);
  if (!element.role) return [];
  let base = withFirst(link, element.role);
  const [, newLevel] = /^h(\d)$/.exec(element.tag) ?? [];
  if (level !== undefined && newLevel) base = withOptions(base, { level: Number(newLevel) });
  if (name === undefined || matches(name, element.name, isExact(link))) return [base];
  const names = mayRename(element, part, scene) ? retexts(name, element.name, isExact(link)) : [];
  // Playwright's own name for the element may still match.
  return [base, ...names.map((value) => withOptions(base, { name: value }))];
}

/** The ancestors that a scope by role or label may have become. */
function regionsFor(role: string | undefined, name: Value | undefined, scene: Scene): SeenElement[] {
  const isNamed = (element: SeenAncestor): boolean => name === undefined || matches(name, element.name, false);
  const wasScope = (old: SeenAncestor): boolean => (role === undefined || old.role === role) && isNamed(old);
  const oldRole = role ?? scene.sighted?.ancestors.find(wasScope)?.role ?? '';
  const isKindred = (now: SeenElement): boolean =>
    now.role === oldRole || KINDRED_ROLES.some((kin) => kin.test(now.role) && kin.test(oldRole));
  const isAlike = (now: SeenElement): boolean =>
    name === undefined ? isKindred(now) : isNamed(now) || (isKindred(now) && likeness(textOf(name), now.name) > 0);
  const heirs = heirsOf(wasScope, scene, isAlike);
  return heirs.filter((heir) => isKindred(heir) || (name !== undefined && isNamed(heir)));
}

function byText(link: Invocation, element: SeenElement, part: Part, scene: Scene): Invocation[] {
  const text = mayRename(element, part, scene) ? (TEXTS[link.method]?.(element) ?? '') : '';
  return retexts(link.args[0], text, isExact(link)).map((value) => withFirst(link, value));
}

/** `hasText` on a button is its name. On anything else it picks a row. */
function byOwnText(link: Invocation, part: Part, scene: Scene): Invocation[] {
  const { hasText } = optionsOf(link);
  const { successor, expects } = scene;
  const isName = part === 'subject' && !expects && NAMED_BY_CONTENT.test(successor.role);
  if (hasText === undefined || !isName || matches(hasText, successor.text, false)) return [];
  return retexts(hasText, successor.text, false).map((value) => withOptions(link, { hasText: value }));
}

function byMark(mark: Mark, { testIdAttribute }: Scene): Invocation {
  return mark.attribute === testIdAttribute ? call('getByTestId', mark.value) : call('locator', cssOf(mark));
}

function byTestId(link: Invocation, part: Part, scene: Scene): Invocation[] {
  const lost = { attribute: scene.testIdAttribute, value: textOf(link.args[0]) };
  const testIds = substitutesFor(lost, part, scene).filter(({ attribute }) => attribute === lost.attribute);
  return testIds.flatMap(({ value }) => retexts(link.args[0], value, true)).map((value) => withFirst(link, value));
}

function bySameMethod(link: Invocation, part: Part, scene: Scene): Invocation[] {
  const [first] = link.args;
  const elements = (role: string | undefined, name: Value | undefined): SeenElement[] =>
    part === 'subject' ? [scene.successor] : regionsFor(role, name, scene);
  switch (link.method) {
    case 'getByRole':
      return elements(textOf(first), optionsOf(link).name).flatMap((element) => byRole(link, element, part, scene));
    case 'getByLabel':
      return elements(undefined, first).flatMap((element) => byText(link, element, part, scene));
    case 'getByTestId':
      return byTestId(link, part, scene);
    case 'filter':
      return byOwnText(link, part, scene);
    case 'locator': {
      const selectors = typeof first === 'string' ? selectorVariants(first, part, scene) : [];
      const renamed = byOwnText(link, part, scene);
      return [...renamed, ...selectors.map((selector) => withFirst(renamed[0] ?? link, selector))];
    }
    default:
      return part === 'subject' ? byText(link, scene.successor, part, scene) : [];
  }
}

/** The ways to ask for an element that says this. */
function saying(text: Value, exact: Record<string, Value>, element: SeenElement): Invocation[] {
  const methods = Object.keys(TEXTS).filter((method) => matches(text, TEXTS[method]?.(element) ?? '', false));
  const byName = element.role ? [call('getByRole', element.role, { name: text, ...exact })] : [];
  return [...byName, ...methods.map((method) => call(method, text, exact))];
}

/** The control as a person knows it. */
function byOwnWords(old: string, exact: Record<string, Value>, { successor, readsText }: Scene): Invocation[] {
  const texts = wordings(old, successor.name || successor.text, !exact.exact);
  const ways = texts.flatMap((text) => saying(text, exact, successor));
  return readsText ? ways.filter(({ method }) => method === 'getByRole') : ways;
}

function insteadOfText(link: Invocation, scene: Scene): Invocation[] {
  const [text = ''] = link.args;
  const exact: Record<string, Value> = isExact(link) ? { exact: true } : {};
  const sameText = saying(text, exact, scene.successor);
  if (!mayRename(scene.successor, 'subject', scene)) return sameText;
  const { testId } = scene.successor;
  return [...sameText, ...byOwnWords(textOf(text), exact, scene), ...(testId ? [call('getByTestId', testId)] : [])];
}

function insteadOfMark(lost: Mark, part: Part, scene: Scene): Invocation[] {
  const marks = substitutesFor(lost, part, scene);
  const calls = (isClass: boolean): Invocation[] =>
    marks.filter(({ attribute }) => (attribute === 'class') === isClass).map((mark) => byMark(mark, scene));
  // An assertion's mark may be all that it asks, so only another mark can stand for it, or the words that were sighted.
  const { sighted, successor } = scene;
  const saysTheSame = sighted?.text === successor.text && sighted.name === successor.name;
  const mayUseWords = part === 'subject' && !scene.isList && (!scene.expects || saysTheSame);
  return [...calls(false), ...(mayUseWords ? byOwnWords(lost.value, {}, scene) : []), ...calls(true)];
}

/** For a selector that ends in one mark and nothing else. What comes before that stays as the scope. */
function insteadOfSelector(link: Invocation, part: Part, scene: Scene): Variant[] {
  const selector = textOf(link.args[0]);
  const compounds = compoundsOf(selector);
  const [last, before] = [compounds.at(-1), compounds.at(-2)];
  const [slot, ...more] = last?.slots.filter(({ kind }) => kind !== 'tag') ?? [];
  if (!slot || more.length > 0 || last?.hasResidue || Object.keys(optionsOf(link)).length > 0) return [];
  const lost = { attribute: slot.name ?? slot.kind, value: slot.value };
  if (slot.kind === 'text' || !isNamingAttribute(lost.attribute, scene)) return [];
  if (before && !/^( |>|>>)$/.test(before.joint?.text ?? '')) return [];
  const scope = before ? [call('locator', selector.slice(0, before.end))] : [];
  const others = insteadOfMark(lost, part, scene).filter(({ method }) => method !== 'locator');
  return others.map((other) => [...scope, other]);
}

/** Not for an assertion, to which the place may be the point. */
function insteadOfPlaces(link: Invocation, part: Part, scene: Scene): Variant[] {
  const unnamed = unnamedEnd(textOf(link.args[0]));
  if (!unnamed || part === 'scope' || scene.expects || Object.keys(optionsOf(link)).length > 0) return [];
  const { successor } = scene;
  const inScope = (css: string): Variant => [
    call('locator', [unnamed.scope, css].filter(Boolean).join(unnamed.isCss ? ' ' : ' >> ')),
  ];
  const marks = steadyMarksOf(successor, scene).filter(({ attribute }) => attribute !== 'class');
  const scope = unnamed.scope ? [call('locator', unnamed.scope)] : [];
  const texts = wordings('', successor.text, true).slice(0, 1);
  return [
    ...marks.map((mark) => inScope(cssOf(mark))),
    ...byOwnWords('', {}, scene).map((other) => [...scope, other]),
    ...texts.map((text) => inScope(`${successor.tag}:has-text(${JSON.stringify(text)})`)),
  ];
}

function byOtherMethod(link: Invocation, part: Part, scene: Scene): Variant[] {
  if (link.method === 'locator')
    return [...insteadOfSelector(link, part, scene), ...insteadOfPlaces(link, part, scene)];
  const lost = { attribute: scene.testIdAttribute, value: textOf(link.args[0]) };
  if (link.method === 'getByTestId') return insteadOfMark(lost, part, scene).map((other) => [other]);
  return link.method in TEXTS && part === 'subject' ? insteadOfText(link, scene).map((other) => [other]) : [];
}

/** The plainest first: those in the link's own style, and then the others. */
export function variantsOf(link: Invocation, part: Part, scene: Scene): Variant[] {
  const all = [scene, { ...scene, isLastResort: true }].flatMap((one) => [
    ...bySameMethod(link, part, one).map((same) => [same]),
    ...byOtherMethod(link, part, one),
  ]);
  return [...new Map(all.map((variant) => [JSON.stringify(variant), variant])).values()];
}
