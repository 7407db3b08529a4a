/** What the tasks of the Django projects share. */
import { expect as patientExpect } from '@playwright/test';

/** A verifier may be called in mid-attempt, so it has to fail soon. */
export const expect = patientExpect.configure({ timeout: 2000 });

/** An `arrange` that signs in and opens a page of the admin. */
export const signedInAt =
  (path) =>
  async ({ page, app }) => {
    await app.signIn(page);
    await page.goto(`${app.url}/admin/${path}`);
  };

export const expectRows = (app, model, where, fields) => expect.poll(() => app.rows(model, where, fields));

/** The options of the first run, and of the run with other values. */
export const inputs = (...sets) => sets.map((set) => ({ inputs: set }));

/** A name in any letter case, with or without the colon or asterisk of a label. `words` is a pattern's source. */
export const label = (words) =>
  new RegExp(`(?:${words.replace(/[a-z]/gi, (it) => `[${it.toUpperCase()}${it.toLowerCase()}]`)})[ :*]*`);

/** A step on a control that the app gives no name: its description must hold all of `words`, in any order. */
export const unnamed = (opening, ...words) =>
  new RegExp(`^${opening}${words.map((word) => `(?=.*${word.replace(/[{}]/g, '\\$&')})`).join('')}`, 'i');
