/** Faults injected from outside the app, in the browser. Each returns a function of the world, run before `arrange`. */

const isWrite = (request) => !/^(GET|HEAD|OPTIONS)$/.test(request.method());

const intercept =
  (url, applies, handle) =>
  ({ page }) =>
    page.context().route(url, (route) => (applies(route.request()) ? handle(route) : route.fallback()));

const refusal = (url, applies, status) =>
  Object.assign(
    intercept(url, applies, (route) => route.fulfill({ status, body: 'Refused' })),
    { isRefusal: true },
  );

/** A write to `url` is answered with an error, and never reaches the app. */
export const refusedWrite = (url, status = 500) => refusal(url, isWrite, status);

/** A read of `url` is answered with an error. */
export const refusedRead = (url, status = 500) => refusal(url, (request) => !isWrite(request), status);

/** A write to `url` is answered as if it had worked, and never reaches the app. `reply` is as for `route.fulfill`. */
export const lostWrite = (url, reply) => intercept(url, isWrite, (route) => route.fulfill(reply));

/** A write to `url` reaches the app with its body edited. */
export const alteredWrite = (url, edit) =>
  intercept(url, isWrite, (route) => route.continue({ postData: edit(route.request().postData() ?? '') }));

/** The body of each read of `url` is edited: a wrong figure, or a script that throws. */
export const alteredRead = (url, edit) =>
  intercept(
    url,
    (request) => !isWrite(request),
    async (route) => {
      const response = await route.fetch({ maxRedirects: 0 });
      await route.fulfill({ response, body: edit(await response.text()) });
    },
  );

/** A script fails to load. */
export const missingScript = (url) => Object.assign(refusedRead(url, 404), { isRefusal: false });

/** Whatever matches the CSS selector is gone from sight, on every page. */
export const removedControl =
  (selector) =>
  ({ page }) =>
    page.context().addInitScript((selector) => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(`${selector} { display: none !important }`);
      document.adoptedStyleSheets.push(sheet);
    }, selector);
