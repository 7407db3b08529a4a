/** What a suite gets as `@playwright/test`: Playwright's exports, with a `test` that notes what its pages say and request. */
/* eslint-disable @typescript-eslint/no-require-imports -- Suites may load this with `require`. */
const { appendFileSync } = require('node:fs');

const { BENCH_PLAYWRIGHT, BENCH_TEST_FROM, BENCH_NOTES } = process.env;
let notes = { console: [], requests: [] };

function watch(context) {
  context.on('console', (message) => notes.console.push(`${message.type()}: ${message.text()}`));
  context.on('weberror', (error) => notes.console.push(`uncaught: ${error.error()?.message}`));
  context.on('request', (request) => notes.requests.push(`${request.method()} ${request.url()}`));
}

const test = require(BENCH_TEST_FROM).test.extend({
  browser: [({ browser }, use) => use(browser.on('context', watch)), { scope: 'worker', box: true }],
  _notes: [
    async ({}, use, { testId, retry }) => {
      notes = { console: [], requests: [] };
      await use();
      appendFileSync(BENCH_NOTES, `${JSON.stringify({ testId, retry, ...notes })}\n`);
    },
    { auto: true, box: true },
  ],
});

module.exports = Object.assign(test, { ...require(BENCH_PLAYWRIGHT), ...test, test, default: test });
