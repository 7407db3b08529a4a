/** Whose a request is. */
import type { Frame, Request } from '@playwright/test';
import type * as ThirdPartyWeb from 'third-party-web';
import type * as Tldts from 'tldts';
import { orNothing } from '../util/errors.js';

/** Host names. Each stands for its subdomains too. */
export interface Sites {
  /** Their requests count as the app's own. */
  include?: readonly string[];
  /** Their requests are not watched. */
  exclude?: readonly string[];
}

export type SiteOwner = 'app' | 'other' | 'unwatched';

/** A popup's first request, and a service worker's, have no frame. */
export function frameOf(request: Request): Frame | undefined {
  return orNothing(() => request.frame());
}

export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname : '';
}

/** By the public suffix list. An IP address, or a host such as `localhost`, is a site of its own. */
export function site(url: string): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- An app on one host never needs the list.
  const { getDomain } = require('tldts') as typeof Tldts;
  return getDomain(hostOf(url), { allowPrivateDomains: true }) ?? hostOf(url);
}

function isTracker(url: string): boolean {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most tests never need the list, which is slow to load.
  const { getEntity } = require('third-party-web/nostats-subset.js') as typeof ThirdPartyWeb;
  return /^(analytics|ad)$/.test(getEntity(`https://${hostOf(url)}`)?.category ?? '');
}

/** `homes` are the addresses of the page and the frame that made the request. */
export function ownerOf(url: string, homes: string[], { include = [], exclude = [] }: Sites = {}): SiteOwner {
  const own = hostOf(url);
  const isNamed = (host: string): boolean => `.${own}`.endsWith(`.${host.toLowerCase()}`);
  if (exclude.some(isNamed)) return 'unwatched';
  const isAt = (home: string): boolean => hostOf(home) === own || site(home) === site(url);
  if (include.some(isNamed) || homes.some(isAt)) return 'app';
  return isTracker(url) ? 'unwatched' : 'other';
}

/** A navigation is the app's, wherever it leads. */
export function ownerOfRequest(request: Request, sites?: Sites): SiteOwner {
  const frame = frameOf(request);
  const homes = frame ? [frame.url(), frame.page().url()] : [];
  return ownerOf(request.url(), request.isNavigationRequest() ? [request.url()] : homes, sites);
}

/** Firefox calls a beacon a document. */
export function typeOf(request: Request): string {
  const type = request.resourceType();
  const isBeacon = type === 'document' && !request.isNavigationRequest() && request.headers().accept === '*/*';
  return isBeacon ? 'ping' : type;
}

/** The page itself gave up on it, or went away. */
export function wasAborted(request: Request): boolean {
  return /abort|cancel/i.test(request.failure()?.errorText ?? '');
}
