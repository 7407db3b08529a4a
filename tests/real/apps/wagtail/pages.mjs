/** Page objects for Wagtail 4.1's admin. */

export class Sidebar {
  constructor(page) {
    this.root = page.locator('#wagtail-sidebar');
  }

  async open(...path) {
    const link = path.pop();
    for (const name of path) await this.root.getByRole('button', { name }).click();
    await this.root.getByRole('link', { name: link }).click();
  }

  async search(words) {
    await this.root.locator('#menu-search-q').fill(words);
    await this.root.locator('#menu-search-q').press('Enter');
  }
}

export class PageEditor {
  constructor(page) {
    this.page = page;
    this.title = page.locator('#id_title');
    this.summary = page.locator('#id_summary');
    this.body = page.locator('[data-contentpath=body] .public-DraftEditor-content');
  }

  /** Draftail copies its content to the form after a pause. */
  bodyHolds(text) {
    return this.page.waitForFunction((text) => document.getElementById('id_body').value.includes(text), text);
  }

  saveDraft() {
    return this.page.getByRole('button', { name: 'Save draft' }).click();
  }

  async publish() {
    await this.page.locator('footer .dropdown-toggle').click();
    await this.page.getByRole('button', { name: 'Publish', exact: true }).click();
  }
}
