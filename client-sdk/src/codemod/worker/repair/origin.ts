/** Where the locator of a call was written. */
import type { Call } from '../../../playwright/calls.js';
import { suiteFrames } from '../../../playwright/steps.js';
import type { Invocation, LocatorLink, Relink } from '../../repair-protocol.js';
import type { Variant } from './context.js';
import { chainOf } from './tracking.js';

export interface LocatorOrigin {
  links: LocatorLink[];
  /** For `page.click(selector)` and its like: the call as it is written. `links` has it as a call of `locator`. */
  direct?: { link: LocatorLink; argument: number };
}

/** Call it before the test can use another locator. */
export function originOf({ apiName, method, params, stack }: Call, selector: string): LocatorOrigin | undefined {
  const [, written] = /^(?:page|frame)\.([a-z$][\w$]*)$/i.exec(apiName) ?? [];
  if (!written || method.startsWith('expect')) {
    const links = chainOf(selector);
    return links && { links };
  }
  const args = method === 'dragAndDrop' ? [String(params.source), String(params.target)] : [selector];
  const link = { method: written, args, stack: suiteFrames(stack) };
  return {
    links: [{ ...link, method: 'locator', args: [selector] }],
    direct: { link, argument: args.indexOf(selector) },
  };
}

/** As the source has them. */
export function writtenLinks({ links, direct }: LocatorOrigin): LocatorLink[] {
  return direct ? [direct.link] : links;
}

/** A named control takes a test id, and `page.click` a selector. */
export function canWrite({ direct }: LocatorOrigin, link: LocatorLink, variant: Variant): boolean {
  const isSameCall = variant.length === 1 && variant[0]?.method === link.method;
  return link.stack.length > 0 && (isSameCall || !(direct || link.isOfNamedControl));
}

export function relinkOf({ links, direct }: LocatorOrigin, link: LocatorLink, calls: Variant): Relink {
  if (!direct) {
    const scope = links.slice(0, Math.max(links.indexOf(link), 0));
    return { link, calls, scope: scope.map(({ method, args }) => ({ method, args })) };
  }
  const { method, args } = direct.link;
  const written = ({ args: [selector = ''] }: Invocation): Invocation => ({
    method,
    args: args.with(direct.argument, selector),
  });
  return { link: direct.link, calls: calls.map(written) };
}
