/** How a selector is taken apart. */
import { expect, test } from '@playwright/test';
import { compoundsOf } from '../../client-sdk/dist/codemod/selector.js';

test('the parts of any selector lie within it, in order', () => {
  const pieces = [
    ...`"'[]()\\/.#:=>+~,* é`,
    ' >> ',
    '//',
    'div',
    'text=',
    'role=',
    'xpath=',
    ':has-text("a")',
    '[@id="b"]',
    '[c=d]',
  ];
  let seed = 15;
  const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  const selectors = Array.from({ length: 20_000 }, () =>
    Array.from({ length: below(9) }, () => pieces[below(pieces.length)]).join(''),
  );
  const edgesOf = (selector) =>
    compoundsOf(selector).flatMap(({ slots }) => slots.flatMap(({ start, end }) => [start, end]));
  const isInOrder = (edges) => edges.every((edge, at) => edge >= (edges[at - 1] ?? 0));
  expect(selectors.filter((selector) => edgesOf(selector).length > 2).length).toBeGreaterThan(1000);
  expect(selectors.filter((selector) => !isInOrder([...edgesOf(selector), selector.length]))).toEqual([]);
});
