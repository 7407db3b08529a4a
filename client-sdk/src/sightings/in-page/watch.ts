/**
 * Runs in every document. Playwright announces the elements that a step resolves to, for its trace viewer. Describing
 * them at that moment costs no round trip, and is done before a click can remove them or leave the page.
 */
import type { Sight } from './types.js';

type Send = (json: string) => Promise<unknown>;

/** One of these comes first when an action that has waited for its element goes ahead. */
const FIRST_TOUCHES = ['pointermove', 'pointerdown', 'focusin', 'input'];

/** It is sent to the page as text, so it can use nothing else of this module. */
function watch(bindingName: string, touches: string[], describe: (element: Element) => Sight): void {
  const globals = window as unknown as Record<string, Send | undefined>;
  const binding = globals[bindingName];
  if (!binding) return;
  delete globals[bindingName];
  for (const name of ['__playwright__binding__', '__playwright__binding__controller__'])
    if (name in globals) Reflect.defineProperty(globals, name, { enumerable: false });

  let marked: { element?: Element; sight?: Sight; count: number } = { count: 0 };
  const look = (): void => {
    try {
      marked.sight = marked.element && describe(marked.element);
    } catch {
      // An exception here would count as the app's.
      marked.sight = undefined;
    }
  };
  const send = async (): Promise<unknown> =>
    binding(marked.sight ? JSON.stringify({ ...marked.sight, count: marked.count }) : '');
  const ignore = (): void => undefined;

  const onReset = (): void => {
    marked = { count: 0 };
    // By then every element has been marked.
    Promise.resolve().then(send).catch(ignore);
  };
  const onMark = (event: Event): void => {
    if (marked.count++ > 0) return;
    marked.element = event.composedPath()[0] as Element;
    look();
  };
  const onTouch = (): void => {
    if (!marked.element || !(marked.sight?.control.hidden || marked.sight?.control.disabled)) return;
    look();
    send().catch(ignore);
    marked = { count: 0 };
  };
  const listen = (): void => {
    addEventListener('__playwright_reset_targets__', onReset, true);
    addEventListener('__playwright_mark_target__', onMark, true);
    for (const type of touches) addEventListener(type, onTouch, { capture: true, passive: true });
  };
  listen();
  // `document.open`, and so `setContent`, removes every listener.
  new MutationObserver(listen).observe(document, { childList: true });
}

/** `describe` is the source of a function from an element to its `Sight`. */
export function watchScript(bindingName: string, describe: string): string {
  return `(${String(watch)})(${JSON.stringify(bindingName)}, ${JSON.stringify(FIRST_TOUCHES)}, ${describe})`;
}
