/** The plain forms of the protocol's `Ancestor` and `Element`, which document each field. Nothing here is masked yet. */

export interface SeenAncestor {
  tag: string;
  role: string;
  name: string;
  testId: string;
  id: string;
  classes: string[];
}

export interface SeenElement extends SeenAncestor {
  text: string;
  attributes: Record<string, string>;
  textBefore: string;
  heading: string;
  row: string[];
  ancestors: SeenAncestor[];
  disabled: boolean;
  hidden: boolean;
  covered: boolean;
  isFound: boolean;
  order: number;
}

export interface Ancestry {
  /** An element, and then its ancestors. */
  elements: SeenElement[];
  /** The tags of the elements just before those. */
  precedingTags: string[];
  /** The ids, classes and test ids of all that the page shows. */
  namesInUse: string[];
}

/** What a failing page's elements are ranked by. */
export type SurveyTarget = Pick<SeenElement, 'tag' | 'name' | 'text' | 'id' | 'testId' | 'classes' | 'ancestors'>;

/** A failing page is described by this many elements, and those that the locator finds. */
export const MAX_DESCRIBED = 200;
