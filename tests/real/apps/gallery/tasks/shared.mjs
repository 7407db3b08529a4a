import { expect } from '@playwright/test';

/** A verifier is called in mid-attempt, so it must give up soon. */
export const soon = expect.configure({ timeout: 2000 });

export const inputs = (...sets) => sets.map((inputs) => ({ inputs }));

/** An `arrange` that opens a screen and waits for `ready`, a CSS selector. */
export const open =
  (path, ready = 'h1') =>
  async ({ page, app }) => {
    await page.goto(`${app.url}/${path}`);
    await page.locator(ready).first().waitFor();
  };

/** The server holds exactly these writes to the topic. */
export const wrote = (app, topic, ...bodies) => soon.poll(() => app.writes(topic)).toEqual(bodies);

/** The last write to the topic holds these fields. */
export const saved = (app, topic, fields) => soon.poll(() => app.writes(topic).at(-1) ?? {}).toMatchObject(fields);

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });

/** A control's name, in any letter case and with any colon or asterisk beside it. `rest` is what else may follow. */
export function named(name, rest = '') {
  const either = (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`;
  return new RegExp(`[*\\s]*${name.replace(/[a-z]/gi, either)}[:*\\s]*${rest}`);
}

export const ANY = '[^"]*';
