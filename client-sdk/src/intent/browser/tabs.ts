/** The tabs that an attempt may use, and the native dialogs that open in them. */
import { EventEmitter } from 'node:events';
import type { Dialog, FileChooser, Page } from '@playwright/test';

export class AttemptTabs {
  /** In the order they opened. The array is shared, and changed in place. */
  readonly pages: Page[] = [];
  current: Page;
  dialog?: Dialog;
  chooser?: FileChooser;
  private isInTestCode = false;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly undo: (() => void)[] = [];

  constructor(
    first: Page,
    private readonly hasFiles: boolean,
  ) {
    this.current = first;
    this.adopt(first);
  }

  /** The work's result, or `undefined` as soon as a dialog freezes the page. */
  async unlessFrozen<T>(work: Promise<T>): Promise<T | undefined> {
    let onDialog = (): void => undefined;
    const frozen = new Promise<undefined>((resolve) => (onDialog = () => resolve(undefined)));
    if (this.dialog) onDialog();
    this.events.once('dialog', onDialog);
    try {
      return await Promise.race([work, frozen]);
    } finally {
      this.events.off('dialog', onDialog);
    }
  }

  /** Runs the test's own code. A dialog that opens meanwhile is dismissed, as it is outside an attempt. */
  async runTestCode<T>(work: () => Promise<T>): Promise<T> {
    this.isInTestCode = true;
    try {
      return await work();
    } finally {
      this.isInTestCode = false;
    }
  }

  /** Hands the pages back to the test, unfrozen. */
  async release(): Promise<void> {
    this.undo.splice(0).forEach((undo) => undo());
    await this.dialog?.dismiss().catch(() => undefined);
    this.dialog = undefined;
  }

  private adopt(page: Page): void {
    const onPopup = (popup: Page): void => this.adopt(popup);
    const onClose = (): void => {
      this.pages.splice(this.pages.indexOf(page), 1);
      if (this.current === page) this.current = this.pages.at(-1) ?? page;
      if (this.dialog?.page() === page) this.dialog = undefined;
    };
    const onDialog = (dialog: Dialog): void => {
      // A test that handles dialogs itself keeps doing so.
      if ((page as unknown as EventEmitter).listenerCount('dialog') > 1) return;
      if (this.isInTestCode)
        return void (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => undefined);
      this.dialog = dialog;
      this.events.emit('dialog');
    };
    const onChooser = (chooser: FileChooser): void => {
      if (!this.isInTestCode) this.chooser = chooser;
    };
    if (page.isClosed()) return;
    this.pages.push(page);
    this.current = page;
    page.on('popup', onPopup).on('close', onClose).on('dialog', onDialog);
    if (this.hasFiles) page.on('filechooser', onChooser);
    this.undo.push(() =>
      page.off('popup', onPopup).off('close', onClose).off('dialog', onDialog).off('filechooser', onChooser),
    );
  }
}
