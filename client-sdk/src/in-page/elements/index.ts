/** Describes the element that a scripted step touched, and the page on which one failed. */
export { ancestryOf } from './ancestors.js';
export { sight } from './neighbours.js';
export { survey } from './survey.js';
export type { SeenAncestor, SeenElement, SurveyTarget } from './types.js';
