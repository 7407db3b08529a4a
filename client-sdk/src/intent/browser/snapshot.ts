/** Reads a page's frames into one tree, and remembers where each node came from. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CDPSession, ElementHandle, Frame, JSHandle, Locator, Page } from '@playwright/test';
import type { DocumentReader } from '../../in-page/reader.js';
import {
  READER_KEY,
  noEvents,
  type Confinement,
  type RawNode,
  type ReadOptions,
  type DocumentReading,
} from '../../in-page/types.js';
import { within } from '../../util/time.js';

const MAX_FRAMES = 30;
const MAX_FRAME_DEPTH = 4;
/** A frame that is still loading may have no document to ask. */
const FRAME_MS = 1500;

export interface Snapshot extends DocumentReading {
  page: Page;
  url: string;
  /** For each node, its frame and its index in that frame's own reading. */
  places: { frame: Frame; index: number }[];
}

export interface Scope extends ReadOptions {
  within?: Locator;
  avoid: Locator[];
  ignore: Locator[];
  isForeign: (frame: Frame) => boolean;
}

let bundle: string | undefined;
const sessions = new WeakMap<Page, Promise<CDPSession | undefined>>();

type ReaderCall = { key: string; method: keyof DocumentReader; args: unknown[] };

function invoke({ key, method, args }: ReaderCall): unknown {
  const reader = (globalThis as unknown as Record<symbol, Record<string, (...args: unknown[]) => unknown> | undefined>)[
    Symbol.for(key)
  ];
  return reader?.[method]?.(...args);
}

/** Calls the frame's reader. The result is `undefined` in a document that has none yet. */
export function call<T>(frame: Frame, method: keyof DocumentReader, ...args: unknown[]): Promise<T | undefined> {
  return frame.evaluate(invoke, { key: READER_KEY, method, args }) as Promise<T | undefined>;
}

export async function callForElement(
  frame: Frame,
  method: keyof DocumentReader,
  ...args: unknown[]
): Promise<ElementHandle<Element> | null> {
  const handle: JSHandle = await frame.evaluateHandle(invoke, { key: READER_KEY, method, args });
  return handle.asElement() as ElementHandle<Element> | null;
}

export function release(...handles: (JSHandle | null | undefined)[]): void {
  for (const handle of handles) handle?.dispose().catch(() => undefined);
}

/** Only Chromium has one. */
function sessionOf(page: Page): Promise<CDPSession | undefined> {
  const open = async (): Promise<CDPSession> => page.context().newCDPSession(page);
  const session = sessions.get(page) ?? open().catch(() => undefined);
  sessions.set(page, session);
  return session;
}

/**
 * Runs the code on the main frame's reader, which it installs if need be. Only DevTools can see what `addEventListener`
 * attached, and it takes fewer round trips than Playwright does.
 */
async function inDevTools(session: CDPSession, code: string): Promise<string | undefined> {
  const run = async (expression: string): Promise<string | undefined> => {
    const { result, exceptionDetails } = await session.send('Runtime.evaluate', {
      expression,
      includeCommandLineAPI: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value as string | undefined;
  };
  const call = `((reader) => reader && (${code}))(globalThis[Symbol.for('${READER_KEY}')])`;
  return (await run(call)) ?? run(`${readerSource()};${call}`);
}

function readerSource(): string {
  return (bundle ??= readFileSync(join(__dirname, '../../in-page/bundle.js'), 'utf8'));
}

/** So that a first reading has less to do. It never fails. */
export async function prepareToRead(page: Page): Promise<void> {
  const session = await sessionOf(page);
  if (session) await inDevTools(session, "''").catch(() => undefined);
}

/** `null` for a document that is left to load. */
async function readFrame(
  frame: Frame,
  options: ReadOptions,
  confinement: { [K in keyof Confinement]: ElementHandle[] },
): Promise<DocumentReading | null> {
  const session = frame.parentFrame() ? undefined : await sessionOf(frame.page());
  const hasHandles = Object.values(confinement).some((handles) => handles?.length);
  const isSkipped = `${Boolean(options.unlessLoading)} && document.readyState === 'loading'`;
  const reading = hasHandles ? "''" : `reader.read(...${JSON.stringify([options, confinement])})`;
  const read = (): Promise<string | undefined> => call<string>(frame, 'read', options, confinement);
  const json =
    (session && (await inDevTools(session, `${isSkipped} || reader.noteListeners(getEventListeners), ${reading}`))) ||
    ((await read()) ?? (await frame.evaluate(readerSource()).then(read)));
  if (json === undefined) throw new Error('the page navigated while it was being read');
  return JSON.parse(json) as DocumentReading | null;
}

async function byFrame(locators: Locator[]): Promise<{ handle: ElementHandle; frame: Frame | null }[]> {
  const handles = (await Promise.all(locators.map((locator) => locator.elementHandles()))).flat();
  return Promise.all(handles.map(async (handle) => ({ handle, frame: await handle.ownerFrame() })));
}

export function emptySnapshot(page: Page): Snapshot {
  return {
    ...noEvents(),
    page,
    url: page.url(),
    title: '',
    nodes: [],
    places: [],
    passwords: [],
    loading: false,
    working: false,
    moving: false,
  };
}

/** With `unlessLoading`, a document that is still being parsed gives a snapshot with no nodes. */
export async function takeSnapshot(page: Page, scope: Scope, unlessLoading = false): Promise<Snapshot> {
  const onThisPage = (locators: (Locator | undefined)[]): Locator[] =>
    locators.filter((locator): locator is Locator => locator?.page() === page);
  const confining = onThisPage([scope.within]);
  const [inside, avoided, ignored] = await Promise.all([
    byFrame(confining),
    byFrame(onThisPage(scope.avoid)),
    byFrame(onThisPage(scope.ignore)),
  ]);
  const top = inside[0]?.frame ?? page.mainFrame();
  const snapshot = emptySnapshot(page);
  const read = (frame: Frame): Promise<DocumentReading | null> => {
    const { testIdAttribute, attempt } = scope;
    const options = { testIdAttribute, attempt, unlessLoading: unlessLoading && frame === top };
    const own = (found: typeof inside): ElementHandle[] =>
      found.filter((match) => match.frame === frame).map((match) => match.handle);
    return readFrame(frame, options, {
      within: frame === top && confining.length > 0 ? own(inside) : undefined,
      avoid: own(avoided),
      ignore: own(ignored),
    });
  };
  let frames = 0;

  /** A frame's own root stands for the `iframe` node that holds it. */
  const add = async (
    frame: Frame,
    reading: DocumentReading,
    holder: Partial<RawNode>,
    level: number,
  ): Promise<void> => {
    snapshot.readBack ??= reading.readBack;
    if (!holder.ignored) snapshot.flashed.push(...reading.flashed);
    snapshot.passwords.push(...reading.passwords.filter(Boolean));
    for (const flag of [
      'submitted',
      'refusedByValidation',
      'intercepted',
      'stirred',
      'loading',
      'working',
      'moving',
    ] as const)
      snapshot[flag] ||= Boolean(reading[flag]) && !(holder.ignored && (flag === 'loading' || flag === 'moving'));
    for (const [index, own] of reading.nodes.entries()) {
      const node = index === 0 ? { ...own, ...holder, foreign: scope.isForeign(frame) } : own;
      if (index > 0) node.depth += holder.depth ?? 0;
      node.offMenu ||= holder.offMenu;
      node.ignored ||= holder.ignored;
      if (index > 0 && node.role === 'iframe' && level < MAX_FRAME_DEPTH && frames++ < MAX_FRAMES) {
        const element = await callForElement(frame, 'element', index);
        const child = await element?.contentFrame();
        release(element);
        const inner = child && (await within(FRAME_MS, read(child)).catch(() => undefined));
        if (child && inner) {
          await add(child, inner, { ...node, name: node.name || inner.title, busy: child.url() === '' }, level + 1);
          continue;
        }
        node.busy = true;
      }
      snapshot.nodes.push(node);
      snapshot.places.push({ frame, index });
    }
  };

  try {
    const reading = await read(top);
    if (!reading) return Object.assign(snapshot, { loading: true });
    await add(top, reading, {}, 0);
    const { title, blank, tookMs } = reading;
    return Object.assign(snapshot, { url: page.url(), title, blank, tookMs });
  } finally {
    // The reader keeps the elements themselves.
    release(...[...inside, ...avoided, ...ignored].map((match) => match.handle));
  }
}
