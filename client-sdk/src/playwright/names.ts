/** Names that Playwright uses and does not document. Where one changes, the evidence is poorer and no result differs. */

/** In a selector, where it leads into a frame. */
export const ENTER_FRAME = ' >> internal:control=enter-frame';
/** What `describe()` adds to a selector. */
export const DESCRIPTIONS = /( >> internal:describe="(?:[^"\\]|\\.)*")+$/;
/** The engines in a selector, which leaves the words that the test gave. */
export const ENGINES = /internal:[\w-]+=|\[name=|\[data-testid=|(?<=")[is]\b/g;

/** For an automatic fixture that `beforeAll` and `afterAll` hooks get too. Playwright's types lack it. */
export const IN_ALL_HOOKS = 'all-hooks-included' as unknown as true;

/** The variable by which an editor adds a reporter of its own. */
export const ADDED_REPORTER = 'PW_TEST_REPORTER';
/** The variables that name the folder of compiled test files, in one version or another. */
export const CACHE_FOLDERS = ['PLAYWRIGHT_TRANSFORM_CACHE_DIR', 'PWTEST_CACHE_DIR'];
