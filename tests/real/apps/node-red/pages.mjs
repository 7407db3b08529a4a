/** A page object for the scripted tests and the verifiers. */

export class Editor {
  constructor(page) {
    this.page = page;
    this.tray = page.locator('.red-ui-tray');
    this.activeTab = page.locator('#red-ui-workspace-tabs .red-ui-tab.active');
    this.paletteNodes = page.locator('.red-ui-palette-node:visible');
  }

  tab(label) {
    return this.page.locator('#red-ui-workspace-tabs').getByRole('link', { name: label });
  }

  node(name) {
    return this.page.locator('.red-ui-flow-node-group', { hasText: name });
  }

  async chooseFromMenu(item) {
    await this.page.locator('#red-ui-header-button-sidemenu').click();
    await this.page.locator('#red-ui-header').getByRole('link', { name: item }).click();
  }

  async closeTray(button) {
    await this.tray.getByRole('button', { name: button, exact: true }).click();
    await this.tray.waitFor({ state: 'detached' });
  }

  deploy() {
    return this.page.locator('#red-ui-header-button-deploy:not(.disabled)').click();
  }
}
