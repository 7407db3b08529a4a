/** The role, name and state of one element. */
import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { listensFor } from './abilities.js';
import { elementsNamedBy, tidy } from './dom.js';
import { cachedInDom } from './dom-cache.js';
import { isStableName, isStateClass, isStyleHash } from './generated-names.js';
import { labelsOf, withLabelsAtHand } from './labels.js';
import { isShown, isDisabled, isRendered } from './state.js';
import type { RawNode } from './types.js';

const TOGGLE: Record<string, number> = { false: 1, true: 2, mixed: 3 };
const PLAIN_ROLES =
  /^(presentation|none|paragraph|term|definition|figure|separator|legend|document|caption|strong|emphasis|code|time)$/;
const CLICK_ROLES = /^(button|link|checkbox|radio|switch|tab|menuitem\w*|option|treeitem|combobox)$/;
const ICON_CLASS = /(?:^|\s)(?:icon|fa|bi|mdi|lucide|glyphicon|feather|ti)[-_]+(?!solid|regular|fw|lg|sm)([\w-]+)/;
const UNTYPED_INPUTS = /^(checkbox|radio|file|button|submit|reset|image)$/;

export function roleOf(element: Element): string {
  if (element instanceof HTMLIFrameElement) return 'iframe';
  let role = getRole(element);
  if (role === null || PLAIN_ROLES.test(role)) {
    if (element instanceof HTMLInputElement) role = element.type === 'file' ? 'button' : 'textbox';
    else if (element instanceof HTMLTextAreaElement || isRichText(element)) role = 'textbox';
    else role = /polite|assertive/.test(element.getAttribute('aria-live') ?? '') ? 'status' : 'generic';
  }
  const isSectional = /^(banner|contentinfo)$/.test(role) && element.parentElement?.closest('main, article, section');
  return isSectional || (/^(region|form)$/.test(role) && !hasAuthoredName(element)) ? 'generic' : role;
}

export function isClickRole(role: string): boolean {
  return CLICK_ROLES.test(role);
}

export function hasAuthoredName(element: Element): boolean {
  return element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby');
}

export function nameOf(element: Element): string {
  const hidden = !isRendered(element);
  return tidy(withLabelsAtHand(element, () => computeAccessibleName(element, { hidden })));
}

export function isPassword(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === 'password' || /password/.test(element.autocomplete));
}

function isRichText(element: Element): boolean {
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

function isBehindLabel(input: HTMLInputElement): boolean {
  if (!/^(checkbox|radio)$/.test(input.type)) return false;
  const isInSight = input.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && input.offsetWidth > 4;
  return !isInSight && labelsOf(input).some((label) => isShown(label) && tidy(label.textContent) !== '');
}

/** Type, value and abilities, if the element is a field. */
export function fieldOf(element: Element, role: string): Partial<RawNode> | undefined {
  if (element instanceof HTMLSelectElement) {
    return {
      inputType: 'select',
      value: Array.from(element.selectedOptions, (option) => tidy(option.label)).join(', '),
    };
  }
  if (element instanceof HTMLInputElement && UNTYPED_INPUTS.test(element.type)) {
    if (element.type !== 'file')
      return { clickable: true, required: element.required, behindLabel: isBehindLabel(element) };
    return { inputType: 'file', value: Array.from(element.files ?? [], (file) => file.name).join(', ') };
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return {
      inputType: element.type,
      value: element.value,
      placeholder: tidy(element.placeholder),
      password: isPassword(element),
      required: element.required,
      editable: !element.readOnly,
      watchesBlur: listensFor(element, 'blur') || listensFor(element, 'change'),
      // A read-only field usually opens a picker.
      clickable: element.readOnly || element.getAttribute('role') === 'combobox',
    };
  }
  if (isRichText(element)) {
    const placeholder = tidy(element.getAttribute('aria-placeholder') ?? element.getAttribute('data-placeholder'));
    return {
      inputType: 'contenteditable',
      value: (element as HTMLElement).innerText.trim(),
      placeholder,
      editable: true,
      watchesBlur: listensFor(element, 'blur'),
    };
  }
  if (role === 'slider' || role === 'progressbar') {
    const value = element.getAttribute('aria-valuenow') ?? element.getAttribute('value') ?? '';
    return { value, editable: role === 'slider' };
  }
  return undefined;
}

export function stateOf(element: Element): Partial<RawNode> {
  const aria = (name: string): string => element.getAttribute(`aria-${name}`) ?? '';
  let checked = TOGGLE[aria('checked') || aria('pressed')];
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    checked = TOGGLE[element.indeterminate ? 'mixed' : String(element.checked)];
  }
  const details = element.localName === 'summary' ? (element.parentElement as HTMLDetailsElement | null) : null;
  const popup = aria('haspopup').replace('true', 'menu').replace('false', '');
  return {
    checked,
    expanded: TOGGLE[details ? String(details.open) : aria('expanded')],
    selected: aria('selected') === 'true' || /^(page|true|step)$/.test(aria('current')),
    disabled: isDisabled(element),
    invalid: aria('invalid') === 'true',
    focused: element.matches(':focus'),
    multiselectable: element.parentElement?.closest('[aria-multiselectable=true]') != null,
    popup: popup || (element.hasAttribute('popovertarget') ? 'popover' : ''),
  };
}

const headersOf = cachedInDom((grid: Element) => {
  const numbered = Array.from(grid.querySelectorAll('[role=columnheader][aria-colindex]')).reverse();
  return {
    byNumber: new Map(numbered.map((header) => [Number(header.getAttribute('aria-colindex')), header])),
    byPlace: grid.querySelector('[role=columnheader], th')?.parentElement?.children,
  };
});

const placesIn = cachedInDom((row: Element) => new Map(Array.from(row.children, (cell, place) => [cell, place])));

/** The header of a grid cell's column. A grid that renders only what is in sight numbers its columns. */
export function columnOf(cell: Element): string {
  const grid = cell.closest('[role=grid], [role=treegrid]');
  if (!grid) return '';
  const { byNumber, byPlace } = headersOf(grid);
  const number = Number(cell.getAttribute('aria-colindex'));
  const place = cell.parentElement && placesIn(cell.parentElement).get(cell);
  const header = number ? byNumber.get(number) : byPlace?.[place ?? -1];
  return header instanceof HTMLElement && header !== cell ? tidy(header.innerText) : '';
}

/** An icon font's ligature or a symbol, which the name leaves out. Longer text would run words together. */
function glyphOf(element: Element): string | undefined {
  const text = tidy(element.textContent);
  return /^([a-z_]{1,30}|[^\p{L}\p{N}]{1,4})$/u.test(text) && element.childElementCount <= 1 ? text : undefined;
}

/** A title that says more than the name may tell twins apart. */
export function titleHintOf(element: Element, name: string): string {
  const title = tidy(element.getAttribute('title'));
  return title && title !== name && title.length <= 80 ? `title ${JSON.stringify(title)}` : '';
}

/** Whatever identifies a control whose name does not. */
export function hintOf(element: Element, name: string): string {
  const icon = (part: Element): string | undefined =>
    part.getAttribute('data-icon') ??
    ICON_CLASS.exec(part.getAttribute('class') ?? '')?.[1] ??
    (part.localName === 'use' ? part.getAttribute('href')?.split('#')[1] : undefined) ??
    (part.localName === 'img' ? /^(?!data:).*?([\w-]+)\.\w+$/.exec(part.getAttribute('src') ?? '')?.[1] : undefined);
  const inner = [element, ...Array.from(element.querySelectorAll('*')).slice(0, 10)];
  const popup = elementsNamedBy(element, 'aria-controls')[0];
  const classes = Array.from(element.classList).filter((name) => !isStateClass(name) && !isStyleHash(name));
  const telling = {
    title: inner.map((part) => part.getAttribute('title') ?? part.getAttribute('data-tooltip')).find(Boolean),
    icon: inner.map(icon).find(Boolean) ?? glyphOf(element),
    controls: popup?.getAttribute('aria-label'),
    name: element.getAttribute('name'),
    id: isStableName(element.id) ? element.id : undefined,
    class: classes.every(isStableName) && classes.join(' ').length <= 40 ? classes.join(' ') : undefined,
  };
  const hints = Object.entries(telling).map(([kind, text]) => [kind, tidy(text)] as const);
  const useful = hints.filter(([, text]) => text && text !== name && text.length <= 80).slice(0, 2);
  return useful.map(([kind, text]) => `${kind} ${JSON.stringify(text)}`).join(', ');
}
