/** Page objects for Django 3.2's admin. */

export const message = (page) => page.locator('.messagelist li');

export class ChangeList {
  constructor(page) {
    this.page = page;
    this.titles = page.locator('#result_list tbody th');
    this.paginator = page.locator('.paginator');
  }

  row(text) {
    return this.page.locator('#result_list tbody tr', { hasText: text });
  }

  open(name) {
    return this.titles.getByRole('link', { name, exact: true }).click();
  }

  async search(words) {
    await this.page.locator('#searchbar').fill(words);
    await this.page.getByRole('button', { name: 'Search' }).click();
  }

  filter(by, choice) {
    return this.page.locator(`#changelist-filter h3:has-text("By ${by}") + ul`).getByText(choice).click();
  }

  async runAction(label) {
    await this.page.getByLabel('Action:').selectOption({ label });
    await this.page.getByRole('button', { name: 'Go' }).click();
  }
}

export class ChangeForm {
  constructor(page) {
    this.page = page;
  }

  field(label) {
    return this.page.getByLabel(`${label}:`, { exact: true });
  }

  async autocomplete(field, text) {
    await this.page.locator(`.field-${field} .select2-selection`).click();
    await this.page.locator('.select2-search__field').fill(text);
    await this.page.locator('.select2-results').getByRole('option', { name: text }).click();
  }

  save(name = 'Save') {
    return this.page.getByRole('button', { name, exact: true }).click();
  }
}
