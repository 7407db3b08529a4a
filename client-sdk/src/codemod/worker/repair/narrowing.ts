/** Ways to ask more of a link that finds the control among others. None goes by position. */
import type { SeenElement } from '../../../in-page/elements/types.js';
import type { Invocation } from '../../repair-protocol.js';
import { compoundsOf } from '../../selector.js';
import { call, optionsOf, withFirst, withOptions, type Scene, type Variant } from './context.js';
import { cssOf, steadyMarksOf } from './marks.js';
import { textOf, wordings } from './texts.js';

const BY_TEXT = /^getBy(Label|Text|Placeholder|AltText|Title)$/;
const LANDMARKS = /^(dialog|alertdialog|main|navigation|banner|contentinfo|complementary|search|form|menu|table)$/;
const MAX_SCOPES = 12;

function stricter(link: Invocation, scene: Scene): Invocation[] {
  const { name, exact } = optionsOf(link);
  if (BY_TEXT.test(link.method)) return exact ? [] : [withOptions(link, { exact: true })];
  if (link.method === 'getByRole') {
    if (name !== undefined && (exact || typeof name !== 'string')) return [];
    const named = wordings('', scene.successor.name, true).map((text) => withOptions(link, { name: text }));
    const exactly = named.slice(-1).map((one) => withOptions(one, { exact: true }));
    return [...(name === undefined ? named : [withOptions(link, { exact: true })]), ...exactly];
  }
  const selector = textOf(link.args[0]).trimEnd();
  const last = link.method === 'locator' ? compoundsOf(selector).at(-1) : undefined;
  const [text] = last?.slots ?? [];
  if (text?.kind === 'text' && !last?.isCss && !text.quote)
    return [withFirst(link, selector.slice(0, text.start) + JSON.stringify(text.value))];
  const marks = last?.isCss ? steadyMarksOf(scene.successor, scene) : [];
  return marks.map((mark) => withFirst(link, selector + cssOf(mark)));
}

function scopesIn(ancestor: SeenElement, scene: Scene): Invocation[] {
  const { role, name, testId } = ancestor;
  const byRole = LANDMARKS.test(role) || (name && /^(region|group|tabpanel|toolbar)$/.test(role));
  const names = wordings('', name, true).slice(0, 1);
  return [
    ...(byRole ? [call('getByRole', role, names[0] ? { name: names[0] } : {})] : []),
    ...(testId ? [call('getByTestId', testId)] : []),
    ...steadyMarksOf(ancestor, scene)
      .filter(({ attribute }) => attribute === 'id')
      .map((mark) => call('locator', cssOf(mark))),
  ];
}

function scoped(link: Invocation, scene: Scene): Variant[] {
  const marks = scene.ancestors.flatMap((ancestor) => steadyMarksOf(ancestor, scene).slice(0, 2));
  const selectors = marks.slice(0, MAX_SCOPES).map(cssOf);
  const selector = textOf(link.args[0]);
  const [first] = link.method === 'locator' ? compoundsOf(selector) : [];
  if (first) {
    const joint = first.isCss && first.start === 0 ? ' ' : ' >> ';
    return selectors.map((scope) => [withFirst(link, scope + joint + selector)]);
  }
  const named = scene.ancestors.flatMap((ancestor) => scopesIn(ancestor, scene)).slice(0, MAX_SCOPES);
  return [...named, ...selectors.map((scope) => call('locator', scope))].map((scope) => [scope, link]);
}

/** The plainest first. */
export function narrowingsOf(variant: Variant, scene: Scene): Variant[] {
  const link = variant.at(-1);
  if (!link || scene.isList || link.method === 'filter') return [];
  const endings = [...stricter(link, scene).map((one) => [one]), ...scoped(link, scene)];
  return endings.map((ending) => [...variant.slice(0, -1), ...ending]);
}
