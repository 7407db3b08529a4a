/** The plain forms of the protocol's `Ancestor` and `Element`, which document each field. Nothing here is masked yet. */
import type { Ancestor, Element } from '../../broker/gen/decision_broker/v1/sighting_pb.js';
import type { Plain } from '../../broker/plain.js';

export type SeenAncestor = Plain<Ancestor>;

export type SeenElement = Omit<Plain<Element>, 'ancestors'> & { ancestors: SeenAncestor[] };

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
