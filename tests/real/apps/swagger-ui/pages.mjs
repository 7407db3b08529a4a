/** Page objects for the scripted tests and the verifiers. */

export class Operation {
  constructor(page, summary) {
    this.root = page.locator('.opblock', { hasText: summary });
    this.status = this.root.locator('.live-responses-table .response .response-col_status');
    this.body = this.root.locator('.live-responses-table .highlight-code pre');
  }

  async tryOut() {
    await this.root.locator('.opblock-summary-method').click();
    await this.root.getByRole('button', { name: 'Try it out' }).click();
  }

  parameter(name) {
    return this.root.locator(`tr[data-param-name="${name}"]`).locator('input, select');
  }

  execute() {
    return this.root.getByRole('button', { name: 'Execute' }).click();
  }
}

export async function authorize(page, key) {
  await page.getByRole('button', { name: 'Authorize', exact: true }).click();
  const dialog = page.locator('.modal-ux');
  await dialog.getByRole('textbox').fill(key);
  await dialog.getByRole('button', { name: 'Authorize' }).click();
  await dialog.getByRole('button', { name: 'Close' }).click();
}
