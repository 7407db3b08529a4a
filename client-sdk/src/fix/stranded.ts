/** Finds the absence checks that a patch would leave looking for something by a name that it no longer has. */
import { isDeepStrictEqual } from 'node:util';
import type { AbsenceCheck, Invocation, Link, Proposal, Relink, Value } from './protocol.js';

export interface Stranded {
  check: AbsenceCheck;
  /** The same edit for the check. Absent if it spells the old locator in another way, so that no patch can be offered. */
  proposal?: Proposal;
}

/** Without the stacks of nested links, which differ between two spellings of one locator. */
function bare(value: Value): unknown {
  if (typeof value !== 'object' || value.kind === 'pattern') return value;
  if (value.kind === 'locator') return value.links.map(bareCall);
  return Object.fromEntries(Object.entries(value.entries).map(([key, held]) => [key, bare(held)]));
}

function bareCall({ method, args }: Invocation): unknown {
  return [method, args.map(bare)];
}

function nestedIn(value: Value): Link[] {
  if (typeof value !== 'object' || value.kind === 'pattern') return [];
  return value.kind === 'locator' ? withNested(value.links) : Object.values(value.entries).flatMap(nestedIn);
}

/** With the links of the locators that these take as arguments. */
export function withNested(links: Link[]): Link[] {
  return links.flatMap((link) => [link, ...link.args.flatMap(nestedIn)]);
}

function textsIn(value: Value): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value.kind === 'locator') return [];
  return value.kind === 'pattern' ? [value.source] : Object.values(value.entries).flatMap(textsIn);
}

/** What a call knows its element by. A role alone names none. */
function namesIn({ method, args }: Invocation): string[] {
  const naming = method === 'getByRole' ? args.slice(1) : args;
  return naming.flatMap(textsIn).map((text) => text.trim().toLowerCase());
}

function usesLostName(link: Link, { link: old, calls }: Relink): boolean {
  const kept = calls.flatMap(namesIn);
  return namesIn(old).some((name) => !kept.includes(name) && namesIn(link).includes(name));
}

/** `applied` are the relinks of a patch, and `checks` are those of a trial that ran with it. */
export function strandedChecks(applied: Relink[], checks: AbsenceCheck[]): Stranded[] {
  return checks.flatMap((check): Stranded[] => {
    const proposal: Proposal = [];
    for (const link of withNested(check.links)) {
      const same = applied.find((relink) => isDeepStrictEqual(bareCall(relink.link), bareCall(link)));
      // A locator that was only narrowed still finds what it did.
      if (same?.isNarrowing) continue;
      if (same) proposal.push({ link, calls: same.calls });
      else if (applied.some((relink) => !relink.isNarrowing && usesLostName(link, relink))) return [{ check }];
    }
    return proposal.length > 0 ? [{ check, proposal }] : [];
  });
}
