/** Says when the worker may have learned a credential. */

let listener: (() => void) | undefined;

export function onNews(callback: () => void): void {
  listener = callback;
}

export function announce(): void {
  listener?.();
}
