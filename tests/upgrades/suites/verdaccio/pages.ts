import type { Locator, Page } from '@playwright/test';

const LOAD_MS = 20_000;

export class Header {
  readonly search: Locator;
  readonly loginButton: Locator;
  readonly accountButton: Locator;
  readonly dialog: Locator;

  constructor(page: Page) {
    this.search = page.getByRole('textbox', { name: 'Search Packages' });
    this.loginButton = page.getByTestId('header--button-login');
    this.accountButton = page.locator('#header--button-account');
    this.dialog = page.getByRole('dialog');
  }

  async signIn(user: string, password: string): Promise<void> {
    await this.loginButton.click();
    await this.dialog.getByLabel('Username').fill(user);
    await this.dialog.getByPlaceholder('Your strong password').fill(password);
    await this.dialog.getByRole('button', { name: 'Login' }).click();
  }
}

export class PackageList {
  constructor(private readonly page: Page) {}

  async goto(): Promise<void> {
    await this.page.goto('/');
    await this.page.getByTestId('package-item-list').first().waitFor({ timeout: LOAD_MS });
  }

  card(name: string): Locator {
    return this.page.getByTestId('package-item-list').filter({ hasText: name });
  }
}

export class PackagePage {
  readonly title: Locator;
  readonly sidebar: Locator;
  readonly downloadButton: Locator;

  constructor(private readonly page: Page) {
    this.title = page.locator('.detail-info h6');
    this.sidebar = page.locator('.sidebar-info');
    this.downloadButton = page.getByTestId('fab');
  }

  async goto(name: string): Promise<void> {
    await this.page.goto(`/-/web/detail/${name}`);
    await this.page.getByRole('tablist').waitFor({ timeout: LOAD_MS });
  }

  async openTab(name: string): Promise<void> {
    await this.page.getByRole('tab', { name }).click();
  }
}
