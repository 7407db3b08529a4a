/** Which ids and classes change by themselves, so that no locator, hint or exported selector goes by them. */

/** A figure, an id of React's in any of its three forms, or a compiler's scope. */
const GENERATED = /[\d:«]|_r_[a-z]+_|^(svelte|emotion)-/;

/** What a library for CSS in JavaScript adds beside an element's own classes. */
export function isStyleHash(name: string): boolean {
  return /^(css|sc|jss)-/i.test(name);
}

export function isGenerated(name: string): boolean {
  return isStyleHash(name) || GENERATED.test(name);
}

/** It is not generated, and CSS takes it as it is. */
export function isStableName(name: string): boolean {
  return /^[a-z_-]+$/i.test(name) && name !== '-' && !isGenerated(name);
}

/** It comes and goes with what the user does. */
export function isStateClass(name: string): boolean {
  return /active|selected|focus|hover|open|checked|current|expanded|collapsed|disabled/i.test(name);
}
