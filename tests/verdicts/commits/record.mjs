/**
 * Expands a case into the step record that the reporter would write. A step is `{ action, locator, expected }`, and the
 * failed one adds `failure` and perhaps `actual`. What only a browser could tell (the page, the markup of the element
 * found, an unknown `actual`) is left out.
 */
import { comparisonIn, controlOf, isOfState } from '../../../client-sdk/dist/reporter/playwright-text.js';
import { sentence } from '../../../client-sdk/dist/run/sentence.js';

const TEST_TIMEOUT = 'Test timeout of 30000ms exceeded.';
const WHY_NOT_ACTIONABLE = {
  hidden: 'element is not visible',
  disabled: 'element is not enabled',
  covered: 'another element intercepts pointer events',
};
const FAILURES = ['missing', 'ambiguous', 'differs', 'noOption', ...Object.keys(WHY_NOT_ACTIONABLE)];
/** For a matcher of state: what it expects, and what it finds otherwise. */
const STATES = {
  toBeVisible: ['visible', 'hidden'],
  toBeHidden: ['hidden', 'visible'],
  toBeEnabled: ['enabled', 'disabled'],
  toBeDisabled: ['disabled', 'enabled'],
  toBeAttached: ['attached', 'detached'],
  toBeChecked: ['checked', 'unchecked'],
  toBeEmpty: ['empty', 'notEmpty'],
  toBeFocused: ['focused', 'inactive'],
  toBeInViewport: ['in viewport', 'outside viewport'],
};
const BOUNDS = { toBeLessThanOrEqual: '<= ', toBeGreaterThanOrEqual: '>= ' };

const isAssertion = ({ action }) => /^(not\.)?to[A-Z]/.test(action);
const isOfPage = ({ action }) => /toHave(URL|Title)/.test(action);
const printed = (value) => (value?.pattern ? value.pattern : JSON.stringify(value));
const strictness = ({ locator, actual }) => `strict mode violation: ${locator} resolved to ${actual ?? 2} elements:`;

function actionError(step) {
  const { action, locator, failure, expected } = step;
  if (action === 'waitForRequest')
    return ['TimeoutError: page.waitForRequest: Timeout 5000ms exceeded while waiting for event "request"'];
  if (action === 'waitForURL')
    return [
      `Error: page.waitForURL: ${TEST_TIMEOUT}`,
      `${'='.repeat(27)} logs ${'='.repeat(27)}`,
      `waiting for navigation${expected.pattern ? '' : ` to ${printed(expected)}`} until "load"`,
      '='.repeat(60),
    ];
  const method = action === 'waitForSelector' ? 'waitFor' : action;
  const waiting = ['Call log:', `  - waiting for ${locator}${method === 'waitFor' ? ' to be visible' : ''}`];
  if (failure === 'ambiguous') return [`Error: locator.${method}: Error: ${strictness(step)}`, '', ...waiting];
  const obstacle = failure === 'noOption' ? 'did not find some options' : WHY_NOT_ACTIONABLE[failure];
  const attempt = obstacle && method !== 'waitFor' ? [`  - attempting ${method} action`, `    - ${obstacle}`] : [];
  return [`Error: locator.${method}: ${TEST_TIMEOUT}`, ...waiting, ...attempt];
}

/** Playwright prints two lists as a difference. */
function differenceLines(expected, actual) {
  const lines = (sign, items, others) =>
    items.filter((item, place) => item !== others[place]).map((item) => `${sign}   ${printed(item)},`);
  const [removed, added] = [lines('-', expected, actual), lines('+', actual, expected)];
  return [
    `- Expected  - ${removed.length}`,
    `+ Received  + ${added.length}`,
    '',
    '  Array [',
    ...removed,
    ...added,
    '  ]',
  ];
}

function comparisonLines({ action, failure, expected, actual }) {
  if (Array.isArray(expected) && actual) return differenceLines(expected, actual);
  const matcher = action.replace('not.', '');
  const not = matcher === action ? '' : 'not ';
  const state = STATES[matcher];
  const isSubstring = /^toContain(Text)?$/.test(matcher) && typeof expected === 'string';
  const sort = expected?.pattern ? ' pattern' : isSubstring ? ' substring' : '';
  const expectation = `Expected${sort}: ${not}${BOUNDS[matcher] ?? ''}${state ? state[0] : printed(expected)}`;
  if (failure === 'missing' || failure === 'ambiguous') return [expectation];
  if (state) return [expectation, `Received: ${state[not ? 0 : 1]}`];
  return actual === undefined ? [expectation] : [expectation, `Received${sort && ' string'}: ${printed(actual)}`];
}

function assertionError(step) {
  const { action, locator, failure, expected } = step;
  const call = `${action}(${expected === undefined ? '' : 'expected'})`;
  if (!locator && !isOfPage(step)) return [`Error: expect(received).${call}`, '', ...comparisonLines(step)];
  const cause = { missing: 'element(s) not found', ambiguous: strictness(step) }[failure];
  return [
    `Error: expect(${locator ? 'locator' : 'page'}).${call} failed`,
    '',
    ...(locator ? [`Locator: ${locator}`] : []),
    ...comparisonLines(step),
    'Timeout: 5000ms',
    ...(cause ? [`Error: ${cause}`] : []),
    '',
    'Call log:',
    `  - Expect "${action.replace('not.', 'not ')}" with timeout 5000ms`,
    ...(locator ? [`  - waiting for ${locator}`] : []),
  ];
}

function subjectOf(step) {
  if (step.action === 'open') return { controlType: 'page', name: step.url.split('?')[0] };
  if (step.locator) return controlOf(step.locator);
  return { controlType: isOfPage(step) ? 'the page' : 'a value', name: '' };
}

function comparisonOf(step, error = '') {
  if (!isAssertion(step)) return {};
  const { expected, actual } = comparisonIn(error);
  if (isOfState(step.action)) return { actual };
  return { expected: ['string', 'number'].includes(typeof step.expected) ? String(step.expected) : expected, actual };
}

function stepRecord(step, error) {
  const { controlType, name } = subjectOf(step);
  const { expected, actual } = comparisonOf(step, error);
  return {
    action: step.action,
    controlType,
    name,
    selector: step.locator ?? '',
    sentence: sentence(step.action, controlType, name, step.typed ?? expected),
    status: error ? 'failed' : 'passed',
    detail: step.typed,
    expected,
    actual,
    error,
  };
}

export function recordOf({ commit, file, test, passed, failed }) {
  if (!FAILURES.includes(failed.failure)) throw new Error(`${commit}: failure must be one of ${FAILURES.join(', ')}`);
  const error = (isAssertion(failed) ? assertionError(failed) : actionError(failed)).join('\n');
  const timedOut = error.includes(TEST_TIMEOUT);
  // The reporter keeps no step for a wait that has no locator.
  const last = failed.locator || isAssertion(failed) ? [stepRecord(failed, error)] : [];
  return {
    format: 1,
    test,
    file,
    project: 'chromium',
    status: timedOut ? 'timedOut' : 'failed',
    error: timedOut ? `${TEST_TIMEOUT}\n\n${error}` : error,
    steps: [...passed.map((step) => stepRecord(step)), ...last],
    page: [],
    appErrors: [],
    typed: passed.flatMap((step) => step.typed ?? []),
  };
}
