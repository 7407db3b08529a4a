/** Runs small pages through all that a task goes through: driven, replayed, exported, and followed without a key. */
import { following } from '../stand-ins/solver.mjs';
import { expect, optionsOf, showOn, test } from './fixtures.mjs';
import { exported, series } from './series.mjs';

export const each = (items, markup) => items.map(markup).join('');

/**
 * A page is `markup`, the `steps` that solve it, and what it has `said` by then. `later` overrides any of that for the
 * replay and the export. With `isExplicit`, the literal decider must follow the aim too.
 */
export function testPages(pages) {
  for (const [title, first] of Object.entries(pages)) {
    series(title, (shared) => testPage(shared, first, { ...first, ...first.later }));
  }
}

function testPage(shared, first, later) {
  const drive = async ({ page, site, intent }, { markup, aim = 'Do it', options, steps, said }, isSplit = false) => {
    shared.jev.judge = following(steps);
    await showOn(page, site, markup);
    // The stand-in's steps are for the aim as a whole.
    return intent(isSplit ? aim : [aim], { ...options, verify: () => expect(page.locator('#said')).toHaveText(said) });
  };
  test('is driven', async ({ page, site, intent }) => {
    expect(await drive({ page, site, intent }, first)).not.toHaveProperty('warnings');
    const clicks = optionsOf(shared.jev.requests[0]).filter((it) => it.startsWith('Click'));
    if (first.offered) expect(clicks).toHaveLength(first.offered);
  });
  test('is replayed', async ({ page, site, intent }) => {
    expect(await drive({ page, site, intent }, later)).toMatchObject({ modelCalls: 0, healed: [] });
  });
  test('is exported', async ({ page, site }) => {
    const { route } = await exported(shared.broker);
    await showOn(page, site, later.markup);
    page.setDefaultTimeout(5000);
    await route(page, { ...later.options?.inputs, ...later.options?.secrets, ...later.options?.files });
    await expect(page.locator('#said')).toHaveText(later.said);
  });
  if (first.isExplicit)
    test('is followed without a key', async ({ page, site, intent, launch }) => {
      await launch();
      await drive({ page, site, intent }, first, true);
    });
}
