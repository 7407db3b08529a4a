const LOAD_MS = 30_000;

export class Editor {
  constructor(page) {
    this.page = page;
    this.tray = page.locator('.red-ui-tray');
    this.tabs = page.locator('#red-ui-workspace-tabs');
    this.deployButton = page.getByRole('link', { name: 'Deploy' });
  }

  async goto() {
    await this.page.goto('/');
    await this.node('Boiler reading').waitFor({ timeout: LOAD_MS });
    await this.page.locator('#red-ui-loading-progress').waitFor({ state: 'hidden', timeout: LOAD_MS });
  }

  node(name) {
    return this.page.locator('.red-ui-flow-node-group', { hasText: name });
  }

  async chooseFromMenu(item) {
    await this.page.click('#red-ui-header-button-sidemenu');
    await this.page.locator('#red-ui-header').getByRole('link', { name: item }).click();
  }

  async closeTray(button) {
    await this.tray.getByRole('button', { name: button, exact: true }).click();
    await this.tray.waitFor({ state: 'detached' });
  }
}
