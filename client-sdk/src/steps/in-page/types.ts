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

/** What a locator finds on the failing page. */
export interface LocatorMatches {
  count: number;
  /** How many of those are shown. */
  shown: number;
  /** The successor's place among them, or -1. */
  place: number;
  /** One of them encloses the successor. */
  encloses: boolean;
  /** All have the successor's tag. */
  isUniform: boolean;
}
