export class Operation {
  constructor(page, summary) {
    this.root = page.locator('.opblock', { hasText: summary });
    this.status = this.root.locator('.live-responses-table .response .response-col_status');
    this.body = this.root.locator('.live-responses-table .highlight-code pre');
    this.requestUrl = this.root.locator('.request-url');
  }

  async tryOut() {
    await this.root.locator('.opblock-summary-method').click();
    await this.root.getByRole('button', { name: 'Try it out' }).click();
  }

  parameter(name) {
    return this.root.getByPlaceholder(name);
  }

  async execute() {
    await this.root.getByRole('button', { name: 'Execute' }).click();
  }
}

export class AuthDialog {
  constructor(page) {
    this.page = page;
    this.root = page.locator('.modal-ux');
    this.key = this.root.getByRole('textbox');
    this.authorizeButton = this.root.getByRole('button', { name: 'Authorize' });
    this.logoutButton = this.root.getByRole('button', { name: 'Logout' });
  }

  async open() {
    await this.page.locator('.auth-wrapper').getByRole('button', { name: 'Authorize' }).click();
  }

  async enterKey(key) {
    await this.open();
    await this.key.fill(key);
    await this.key.press('Enter');
  }

  async close() {
    await this.root.getByText('Close').click();
  }
}
