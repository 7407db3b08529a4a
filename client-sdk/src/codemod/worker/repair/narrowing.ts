/** Ways to ask more of a link that finds the control among others. None goes by position. */
import type { SeenElement } from '../../../in-page/elements/types.js';
import type { Invocation } from '../../repair-protocol.js';
import { compoundsOf } from '../../selector.js';
import { call, optionsOf, withFirst, withOptions, type RepairContext, type Variant } from './context.js';
import { cssOf, steadyIdentifiersOf } from './identifiers.js';
import { textOf, wordings } from './texts.js';

const BY_TEXT = /^getBy(Label|Text|Placeholder|AltText|Title)$/;
const LANDMARKS = /^(dialog|alertdialog|main|navigation|banner|contentinfo|complementary|search|form|menu|table)$/;
const MAX_SCOPES = 12;

function stricter(link: Invocation, context: RepairContext): Invocation[] {
  const { name, exact } = optionsOf(link);
  if (BY_TEXT.test(link.method)) return exact ? [] : [withOptions(link, { exact: true })];
  if (link.method === 'getByRole') {
    if (name !== undefined && (exact || typeof name !== 'string')) return [];
    const named = wordings('', context.successor.name, true).map((text) => withOptions(link, { name: text }));
    const exactly = named.slice(-1).map((one) => withOptions(one, { exact: true }));
    return [...(name === undefined ? named : [withOptions(link, { exact: true })]), ...exactly];
  }
  const selector = textOf(link.args[0]).trimEnd();
  const last = link.method === 'locator' ? compoundsOf(selector).at(-1) : undefined;
  const [text] = last?.slots ?? [];
  if (text?.kind === 'text' && !last?.isCss && !text.quote)
    return [withFirst(link, selector.slice(0, text.start) + JSON.stringify(text.value))];
  const identifiers = last?.isCss ? steadyIdentifiersOf(context.successor, context) : [];
  return identifiers.map((identifier) => withFirst(link, selector + cssOf(identifier)));
}

function scopesIn(ancestor: SeenElement, context: RepairContext): Invocation[] {
  const { role, name, testId } = ancestor;
  const byRole = LANDMARKS.test(role) || (name && /^(region|group|tabpanel|toolbar)$/.test(role));
  const names = wordings('', name, true).slice(0, 1);
  return [
    ...(byRole ? [call('getByRole', role, names[0] ? { name: names[0] } : {})] : []),
    ...(testId ? [call('getByTestId', testId)] : []),
    ...steadyIdentifiersOf(ancestor, context)
      .filter(({ attribute }) => attribute === 'id')
      .map((identifier) => call('locator', cssOf(identifier))),
  ];
}

function scoped(link: Invocation, context: RepairContext): Variant[] {
  const identifiers = context.ancestors.flatMap((ancestor) => steadyIdentifiersOf(ancestor, context).slice(0, 2));
  const selectors = identifiers.slice(0, MAX_SCOPES).map(cssOf);
  const selector = textOf(link.args[0]);
  const [first] = link.method === 'locator' ? compoundsOf(selector) : [];
  if (first) {
    const joint = first.isCss && first.start === 0 ? ' ' : ' >> ';
    return selectors.map((scope) => [withFirst(link, scope + joint + selector)]);
  }
  const named = context.ancestors.flatMap((ancestor) => scopesIn(ancestor, context)).slice(0, MAX_SCOPES);
  return [...named, ...selectors.map((scope) => call('locator', scope))].map((scope) => [scope, link]);
}

/** The plainest first. */
export function narrowingsOf(variant: Variant, context: RepairContext): Variant[] {
  const link = variant.at(-1);
  if (!link || context.isList || link.method === 'filter') return [];
  const endings = [...stricter(link, context).map((one) => [one]), ...scoped(link, context)];
  return endings.map((ending) => [...variant.slice(0, -1), ...ending]);
}
