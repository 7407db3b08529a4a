/** One element, as a locator or a person might know it. */
import { nameOf, roleOf } from '../describe.js';
import { countBefore, elementsNamedBy, parentOf, tidy } from '../dom.js';
import { isShown, isDisabled, isVisible } from '../state.js';
import { FIELDS, MAX_TEXT, cardOf, rowOf, textBefore, textOf } from './text.js';
import type { SeenAncestor, SeenElement } from './types.js';

export const CONTROLS = `a, button, summary, ${FIELDS}, [onclick], [role=button], [role=link], [role=tab], [role^=menuitem], [role=option], [role=checkbox], [role=radio], [role=switch], [role=combobox], [role=textbox], [role=slider], [role=treeitem]`;

const HEADINGS = 'h1, h2, h3, h4, h5, h6, legend, [role=heading]';
const IDENTIFYING =
  /^(name|type|href|placeholder|title|alt|for|aria-label|aria-controls|data-(?!v-|value|state)[\w-]+)$/;
const MAX_ATTRIBUTES = 8;
const MAX_CLASSES = 8;
const MAX_NAMED_NODES = 30;
const MAX_SIMILAR = 300;

export function classesOf(element: Element): string[] {
  return Array.from(element.classList).slice(0, MAX_CLASSES);
}

function ownLabel(element: Element): string {
  const labels = elementsNamedBy(element, 'aria-labelledby').map(textOf);
  return tidy(labels.join(' ') || element.getAttribute('aria-label')).slice(0, MAX_TEXT);
}

/** The full computation is slow on a large element, and takes in the values of the fields inside it. */
function boundedName(element: Element): string {
  const isPlain = element.getElementsByTagName('*').length <= MAX_NAMED_NODES && !element.querySelector(FIELDS);
  return isPlain || element.matches(FIELDS) ? nameOf(element).slice(0, MAX_TEXT) : ownLabel(element);
}

function attributesOf(element: Element, testIdAttribute: string): Record<string, string> {
  const identifying = Array.from(element.attributes).filter(
    ({ name, value }) => IDENTIFYING.test(name) && name !== testIdAttribute && value.length <= MAX_TEXT,
  );
  // A query may hold a token, and seldom says which link this is.
  const plain = ({ name, value }: Attr): [string, string] => [
    name,
    name === 'href' ? value.replace(/\?.*/s, '?') : value,
  ];
  return Object.fromEntries(identifying.slice(0, MAX_ATTRIBUTES).map(plain));
}

function outsideShadows(element: Element): Element {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? outsideShadows(root.host) : element;
}

/** Equal for the copies of one control that a list makes. */
function stampOf(element: Element): string {
  const isSmall = element.childElementCount <= 3;
  const labels = ['aria-label', 'title', 'name'].map((name) => element.getAttribute(name));
  return isSmall ? [element.localName, ...labels, element.textContent?.slice(0, MAX_TEXT)].join('\n') : '';
}

/** Describes elements of one document at one moment, so that what they share is worked out once. */
export class Describer {
  private readonly headings = Array.from(document.querySelectorAll(HEADINGS));
  private readonly outlines = new Map<Element, SeenAncestor>();
  private readonly stamps = new Map<string, [Element, string][]>();

  constructor(private readonly testIdAttribute: string) {}

  describe(element: Element, depth: number, order: number): SeenElement {
    return {
      ...this.outline(element),
      name: boundedName(element),
      text: textOf(element),
      attributes: attributesOf(element, this.testIdAttribute),
      textBefore: element.matches(FIELDS) ? textBefore(element) : '',
      heading: this.headingBefore(element),
      row: this.rowOrCardOf(element),
      ancestors: this.ancestorsOf(element, depth),
      // A read-only field refuses a `fill` just as a disabled one does.
      disabled: isDisabled(element) || element.hasAttribute('readonly'),
      hidden: !isVisible(element),
      covered: false,
      isFound: false,
      order,
    };
  }

  /** Nothing need mark a card as one, but the copies of its controls in other cards give it away. */
  private rowOrCardOf(element: Element): string[] {
    const row = rowOf(element);
    const [firstClass] = element.classList;
    if (row.length > 0 || !(firstClass || element.matches(CONTROLS))) return row;
    const sort = firstClass ? `.${CSS.escape(firstClass)}` : CSS.escape(element.localName);
    const stamped = (other: Element): [Element, string] => [other, stampOf(other)];
    const similar =
      this.stamps.get(sort) ?? Array.from(document.querySelectorAll(sort)).slice(0, MAX_SIMILAR).map(stamped);
    this.stamps.set(sort, similar);
    const own = stampOf(element);
    const twins = similar.flatMap(([other, stamp]) => (other !== element && own !== '' && stamp === own ? other : []));
    return cardOf(element, twins);
  }

  private outline(element: Element): SeenAncestor {
    const known = this.outlines.get(element);
    if (known) return known;
    const role = roleOf(element);
    const outline = {
      tag: element.localName,
      role: role === 'generic' ? '' : role,
      name: ownLabel(element),
      testId: element.getAttribute(this.testIdAttribute) ?? '',
      id: element.getAttribute('id') ?? '',
      classes: classesOf(element),
    };
    this.outlines.set(element, outline);
    return outline;
  }

  /** The nearest three, and beyond those the ones that a locator is likely to name. */
  private ancestorsOf(element: Element, depth: number): SeenAncestor[] {
    const ancestors: SeenAncestor[] = [];
    for (let at = parentOf(element); at && at !== document.body && ancestors.length < depth; at = parentOf(at)) {
      const outline = this.outline(at);
      const isBare = !outline.role && !outline.id && !outline.testId && outline.classes.length === 0;
      if (ancestors.length < 3 || !isBare || outline.tag === 'form') ancestors.push(outline);
    }
    return ancestors;
  }

  private headingBefore(element: Element): string {
    const place = outsideShadows(element);
    const precedes = (heading: Element): boolean =>
      heading.compareDocumentPosition(place) === Node.DOCUMENT_POSITION_FOLLOWING && isShown(heading);
    const heading = this.headings.slice(0, countBefore(this.headings, place)).findLast(precedes);
    return heading ? textOf(heading) : '';
  }
}
