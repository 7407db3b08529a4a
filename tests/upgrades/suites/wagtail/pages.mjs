export class Sidebar {
  constructor(page) {
    this.root = page.getByRole('complementary', { name: 'Sidebar' });
    this.accountButton = this.root.getByRole('button', { name: 'Edit your account' });
  }

  async search(words) {
    await this.root.getByPlaceholder('Search').fill(words);
    await this.root.getByPlaceholder('Search').press('Enter');
  }
}

export class Explorer {
  constructor(page) {
    this.page = page;
  }

  row(title) {
    return this.page.locator('.listing tbody tr').filter({ hasText: title });
  }

  async openMenu(title) {
    await this.row(title).hover();
    await this.page.getByLabel(`View more options for '${title}'`).click();
  }
}

export class PageEditor {
  constructor(page) {
    this.page = page;
    this.summary = page.getByRole('textbox', { name: 'Summary' });
    this.message = page.locator('.messages li');
  }

  async publish() {
    await this.page.locator('footer .dropdown-toggle').click();
    await this.page.getByRole('button', { name: 'Publish', exact: true }).click();
  }
}
