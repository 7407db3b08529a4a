/** Small questions about the rendered DOM, shadow trees included. */

/** Collapses white space, and drops invisible characters and the private-use glyphs of icon fonts. */
export function tidy(text: string | null | undefined): string {
  return (text ?? '')
    .replace(/[\u200b\u00ad\ue000-\uf8ff]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

export function isInside(node: Node | null, container: Element): boolean {
  for (let at = node; at; at = parentOf(at)) if (at === container) return true;
  return false;
}

export function childrenOf(element: Element): Iterable<Node> {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedNodes();
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(':scope > summary');
  return element.childNodes;
}

export function topmostAt(x: number, y: number): Element | null {
  let found = document.elementFromPoint(x, y);
  for (;;) {
    const inner = found?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === found) return found;
    found = inner;
  }
}

export function topmostOver(element: Element): Element | null {
  const box = element.getBoundingClientRect();
  return topmostAt(box.left + box.width / 2, box.top + box.height / 2);
}

export function elementsNamedBy(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}

/** The text with its numbers taken out. */
export function withoutNumbers(text: string): string {
  return text.replace(/\d+([.,]\d+)*/g, '#');
}

/** How many of the elements, which are in document order, begin before `place`. Each comparison may pass all siblings. */
export function countBefore(elements: Element[], place: Element): number {
  let [low, high] = [0, elements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const position = elements[middle]?.compareDocumentPosition(place) ?? 0;
    if (position & Node.DOCUMENT_POSITION_FOLLOWING) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function hasArea({ width, height }: DOMRect): boolean {
  return width > 1 && height > 1;
}
