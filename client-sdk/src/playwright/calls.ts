/**
 * Every call that Playwright's client sends to its server. Playwright has no public hook for this. The private one used
 * here lies below the place where it names steps and captures stacks, so its reports and errors do not change.
 */
import type { BrowserContext, Frame, Page } from '@playwright/test';
import { within } from '../util/time.js';
import { unreportedWithoutStack, type CallOwner } from './unreported.js';

export interface Location {
  file: string;
  line: number;
  column: number;
}

export interface Call {
  /** The object that is called, such as a frame. */
  target: object;
  /** Playwright's name for that object's class. */
  type: string;
  method: string;
  params: Record<string, unknown>;
  /** The test made it, and Playwright reports it. */
  isReported: boolean;
  /** As the test wrote it, such as `locator.clear`. */
  apiName: string;
  /** Without Playwright's own frames, innermost first. */
  stack: Location[];
  /** Playwright's id of the step that it makes of the call. */
  stepId?: string;
  /** How long it may take, in milliseconds. 0 sets no limit. */
  timeout: number;
}

/** Sends the call by `send`, and returns or throws what that does. */
export type Interceptor = (call: Call, send: () => Promise<unknown>) => Promise<unknown>;

interface Owner {
  _type: string;
  _connection?: { _objects: Map<string, object> };
  _wrapApiCall(work: (zone: { frames: Location[] }) => Promise<void>, options: { internal: boolean }): Promise<void>;
}

export interface CallOptions {
  internal?: boolean;
  apiName?: string;
  frames?: Location[];
  /** Before Playwright 1.62 it is among the call's parameters. */
  timeout?: number;
  /** Playwright 1.63 and earlier call it `stepId`. */
  callId?: string;
  stepId?: string;
}

interface Connection {
  sendMessageToServer(
    target: Owner,
    method: string,
    params: Call['params'] | undefined,
    options: CallOptions,
  ): Promise<unknown>;
}

let isSendingOwn = false;

/** Playwright cuts a nameless frame at a ` (` in its path, and takes the first part for the function's name. */
function withWholePath(frame: Location & { function?: string }): Location {
  const start = /^(?:async )?((?:\/|[a-z]:\\).*)/i.exec(frame.function ?? '')?.[1];
  return start ? { ...frame, file: `${start} (${frame.file}` } : frame;
}

/** For the rest of the process, and also for browsers that are connected to later. `canWatchCalls` must hold. */
export function interceptCalls(playwright: object, interceptor: Interceptor): void {
  const connection = Object.getPrototypeOf((playwright as Owner)._connection) as Connection;
  const original = connection.sendMessageToServer;
  connection.sendMessageToServer = function (...args) {
    const send = (): Promise<unknown> => original.apply(this, args);
    if (isSendingOwn) return send();
    const [target, method, params = {}, { internal, apiName = '', frames = [], callId, stepId }] = args;
    const timeout = args[3].timeout ?? Number(params.timeout ?? 0);
    const stack = frames.map(withWholePath);
    const call = { target, type: target._type, method, params, isReported: !internal, apiName, stack, timeout };
    return interceptor({ ...call, stepId: callId ?? stepId }, send);
  };
}

/** Makes one call that neither Playwright's reports nor the interceptor see. `call` must not wait before it does so. */
export async function unseen<T>(owner: CallOwner, call: () => Promise<T>): Promise<T> {
  isSendingOwn = true;
  try {
    return unreportedWithoutStack(owner, call);
  } finally {
    isSendingOwn = false;
  }
}

/** An older Playwright answers a failed assertion where a newer one throws. This gives the like of that error. */
export function failureIn({ method, params }: Call, answer: unknown): Error | undefined {
  if (!method.startsWith('expect')) return undefined;
  const { matches, errorMessage, log } = (answer ?? {}) as { matches?: boolean; errorMessage?: string; log?: string[] };
  const hasFailed = method === 'expect' ? matches === Boolean(params.isNot) : Boolean(errorMessage);
  return hasFailed ? Object.assign(new Error(errorMessage ?? 'Expect failed'), { log }) : undefined;
}

/** The frame that a call is about, if any. */
export function frameOf({ type, target }: Call): Frame | undefined {
  if (type === 'Page') return (target as Page).mainFrame();
  return type === 'Frame' ? (target as Frame) : undefined;
}

export function contextOf(call: Call): BrowserContext | undefined {
  return call.type === 'BrowserContext' ? (call.target as BrowserContext) : frameOf(call)?.page()?.context();
}

/** The object that one of a call's parameters stands for. */
export function objectIn(call: Call, { guid }: { guid: string }): object | undefined {
  return (call.target as Owner)._connection?._objects.get(guid);
}

/** The present stack, as Playwright would report it. */
export function currentStack(page: Page): Location[] {
  let stack: Location[] = [];
  void (page as unknown as Owner)._wrapApiCall(async ({ frames }) => void (stack = frames), { internal: true });
  return stack.map(withWholePath);
}

/** An unseen call that gives nothing if it fails, or has no answer within `ms`. */
export function askUnseen<T>(page: Page, ms: number, call: () => Promise<T>): Promise<T | undefined> {
  return within(ms, unseen(page, call)).catch(() => undefined);
}
