/** Whose a request is. */
import type { Frame, Request } from '@playwright/test';
import { getDomain } from 'tldts';
import { orNothing } from '../util/errors.js';

/** A popup's first request, and a service worker's, have no frame. */
export function frameOf(request: Request): Frame | undefined {
  return orNothing(() => request.frame());
}

/** By the public suffix list. An IP address, or a host such as `localhost`, is a site of its own. */
export function site(url: string): string {
  const host = URL.canParse(url) ? new URL(url).hostname : '';
  return getDomain(host, { allowPrivateDomains: true }) ?? host;
}

/** A navigation, or a request to the site of the page or frame that made it. */
export function isAppRequest(request: Request): boolean {
  const frame = frameOf(request);
  return (
    request.isNavigationRequest() ||
    [frame?.url(), frame?.page().url()].some((url) => site(url ?? '') === site(request.url()))
  );
}

/** Firefox calls a beacon a document. */
export function typeOf(request: Request): string {
  const type = request.resourceType();
  const isBeacon = type === 'document' && !request.isNavigationRequest() && request.headers().accept === '*/*';
  return isBeacon ? 'ping' : type;
}
