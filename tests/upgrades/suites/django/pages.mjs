export const MESSAGE = '.messagelist li';

export class ChangeList {
  constructor(page) {
    this.page = page;
    this.titles = page.locator('#result_list tbody th');
    this.paginator = page.locator('.paginator');
  }

  row(text) {
    return this.page.locator('#result_list tbody tr', { hasText: text });
  }

  async search(words) {
    await this.page.locator('#searchbar').fill(words);
    await this.page.getByRole('button', { name: 'Search' }).click();
  }

  async filter(by, choice) {
    await this.page.locator(`#changelist-filter h3:has-text("By ${by}") + ul`).getByText(choice).click();
  }

  async runAction(label) {
    await this.page.getByLabel('Action:').selectOption({ label });
    await this.page.getByRole('button', { name: 'Go' }).click();
  }
}

export class ChangeForm {
  constructor(page) {
    this.page = page;
    this.saveButton = page.getByRole('button', { name: 'Save', exact: true });
    this.deleteLink = page.locator('.deletelink-box a');
  }

  field(label) {
    return this.page.getByLabel(`${label}:`, { exact: true });
  }
}

export class GenrePicker {
  constructor(page) {
    this.available = page.locator('#id_genres_from');
    this.chosen = page.locator('#id_genres_to');
    this.filter = page.locator('.field-genres').getByPlaceholder('Filter');
    this.choose = page.getByRole('link', { name: 'Choose', exact: true });
    this.chooseAll = page.getByRole('link', { name: 'Choose all' });
    this.remove = page.locator('#id_genres_remove_link');
  }
}
