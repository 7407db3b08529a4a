/** Tries locators on a target, so that exported code gets one that Playwright has been seen to resolve. */
import type { Locator } from '@playwright/test';
import { FoundBy, type Finding } from '../../broker/gen/decision_broker/v1/page_pb.js';
import type { Plain } from '../../broker/plain.js';
import type { ResolvedTarget } from './pointer.js';
import { call } from './snapshot.js';

/** Not masked yet. */
export type ExportLocator = Plain<Finding>;

type Role = Parameters<Locator['getByRole']>[0];

/** Playwright's name also has what CSS adds, such as an icon or a colon. Exported code has the same function. */
function words(text: string): RegExp {
  const gap = '[^\\p{L}\\p{N}]*';
  return new RegExp(`^${gap}${(text.match(/[\p{L}\p{N}]+/gu) ?? []).join(gap)}${gap}$`, 'u');
}

export async function exportLocatorOf({ frame, element, node }: ResolvedTarget): Promise<ExportLocator | undefined> {
  const [role, name] = [node.role as Role, node.name ?? ''];
  const selector = (await call<string>(frame, 'selector', element)) ?? '*';
  const hasRole = name !== '' && !/^(generic|text|iframe)$/.test(role);
  const hasWords = /[\p{L}\p{N}]/u.test(name);
  const isZone = node.droppable && !node.draggable;
  const ways: [FoundBy, Locator | false][] = [
    [FoundBy.ROLE, hasRole && frame.getByRole(role, { name, exact: true })],
    [FoundBy.ROLE_AND_WORDS, hasRole && hasWords && frame.getByRole(role, { name: words(name) })],
    [FoundBy.TEXT, name !== '' && !isZone && frame.getByText(name, { exact: true })],
    [FoundBy.SELECTOR_AND_WORDS, hasWords && frame.locator(selector).filter({ hasText: words(name) })],
    [FoundBy.SELECTOR, frame.locator(selector)],
  ];
  for (const [by, locator] of ways) {
    if (!locator) continue;
    const { at, count } = await locator.filter({ visible: true }).evaluateAll(
      (found, [target, mayBeInside]) => ({
        at: found.findIndex(
          (found) =>
            found === target ||
            (mayBeInside && target.contains(found) && getComputedStyle(found).pointerEvents !== 'none'),
        ),
        count: found.length,
      }),
      [element, by === FoundBy.TEXT] as const,
    );
    if (at >= 0)
      return { by, selector: by >= FoundBy.SELECTOR_AND_WORDS ? selector : '', rank: count > 1 ? at + 1 : 0 };
  }
  return undefined;
}
