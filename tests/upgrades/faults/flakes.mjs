/** Passing troubles of the network, which make a test fail at the steps where faults do. */

/** It is never answered, or for a page, which would time out for long, leads nowhere. */
const stall = (route) => (route.request().isNavigationRequest() ? route.fulfill({ status: 204 }) : undefined);

function stalling(isStalled) {
  return async ({ page }) => {
    let hasActed = false;
    await page.context().exposeFunction('noteAction', () => (hasActed = true));
    await page.context().addInitScript(() => {
      for (const type of ['pointerdown', 'input']) addEventListener(type, () => globalThis.noteAction(), true);
    });
    await page
      .context()
      .route('**', (route) => (isStalled(route.request(), hasActed) ? stall(route) : route.fallback()));
  };
}

export const FLAKES = {
  writes: stalling((request, hasActed) => hasActed && request.method() !== 'GET'),
  'after-acting': stalling((_, hasActed) => hasActed),
  data: stalling((request) => ['fetch', 'xhr'].includes(request.resourceType())),
};
