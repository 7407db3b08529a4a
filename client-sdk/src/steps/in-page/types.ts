/** What the page tells the worker. Nothing here is masked yet. */
import type { SeenElement } from '../../in-page/elements/types.js';

/** What a locator resolved to. */
export interface ResolvedElement {
  control: SeenElement;
  neighbours: SeenElement[];
  count: number;
  path: string;
}

export interface Survey {
  elements: SeenElement[];
  path: string;
}
