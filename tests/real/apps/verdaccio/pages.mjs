/** Page objects for the scripted tests and the verifiers. */

export class Header {
  constructor(page) {
    this.page = page;
    this.root = page.getByTestId('header');
    this.loginButton = page.getByTestId('header--button-login');
    this.accountButton = page.locator('#header--button-account');
  }

  async signIn(user, password) {
    await this.loginButton.click();
    const dialog = this.page.getByRole('dialog');
    await dialog.getByPlaceholder('Your username').fill(user);
    await dialog.getByPlaceholder('Your strong password').fill(password);
    await dialog.getByRole('button', { name: 'Login' }).click();
  }

  signedInUser() {
    return this.page.evaluate(() => localStorage.getItem('username'));
  }
}

export const packageLink = (page, name) => page.getByRole('link', { name, exact: true });
export const openTab = (page, name) => page.getByRole('tab', { name }).click();
