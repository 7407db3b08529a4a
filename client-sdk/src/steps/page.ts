/** Runs the in-page code. A page that is closed, frozen or navigating gives nothing, and never fails a test. */
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext, Frame, Page } from '@playwright/test';
import type { SurveyTarget } from '../in-page/elements/types.js';
import { unseen, askUnseen } from '../playwright/calls.js';
import { ENGINES, ENTER_FRAME } from '../playwright/names.js';
import type { Step } from '../playwright/steps.js';
import { within } from '../util/time.js';
import type { Survey } from './in-page/types.js';
import { watchScript } from './in-page/watch.js';

const LOOK_MS = 3000;
const SURVEY_MS = 5000;
const MARK_MS = 500;

/** A `Sight` in JSON, or empty if the locator found nothing. Most are never parsed. */
export type ResolvedJson = string;

let bundle: string | undefined;
const watched = new WeakSet<BrowserContext>();

/** An expression for the exports of `in-page/look.ts`. */
function lookSource(): string {
  bundle ??= readFileSync(join(__dirname, 'in-page/bundle.js'), 'utf8');
  return `(() => { ${bundle}; return look; })()`;
}

/** For `evaluateAll`: a function that calls an export of `in-page/look.ts`, with the further arguments in JSON. */
export function inPage<T>(name: string): (found: Element[], json: string) => T {
  return new Function('found', 'json', `return ${lookSource()}.${name}(found, ...JSON.parse(json))`) as () => T;
}

function callOnFound(
  frame: Frame,
  selector: string,
  ms: number,
  name: string,
  args: unknown[],
): Promise<string | undefined> {
  return askUnseen(frame.page(), ms, () => frame.$$eval(selector, inPage<string>(name), JSON.stringify(args)));
}

/** From now on, every page of the context tells of the elements that Playwright marks. Nothing if they do already. */
export function watchMarks(
  context: BrowserContext,
  testIdAttribute: string,
  onMark: (page: Page, sight: ResolvedJson) => void,
): Promise<unknown> | undefined {
  if (watched.has(context)) return undefined;
  watched.add(context);
  const name = `__${randomUUID().replaceAll('-', '')}`;
  // The bundle is run only in documents that have a step.
  const describe = `((look) => (element) => (look ??= ${lookSource()}).sightOf(element, ${JSON.stringify(testIdAttribute)}))()`;
  const script = watchScript(name, describe);
  const receive = (source: { page: Page }, sight: unknown): Promise<never> => {
    if (typeof sight === 'string') onMark(source.page, sight);
    // An answer would cost a round trip, and the page awaits none.
    return new Promise(() => undefined);
  };
  const install = async (): Promise<unknown> => {
    await unseen(context, () => context.exposeBinding(name, receive));
    const forLater = unseen(context, () => context.addInitScript(script));
    // A frame that has no document yet, such as a lazy one, would keep its caller waiting.
    const frames = context.pages().flatMap((open) => open.frames().filter((frame) => frame.url() !== ''));
    return Promise.allSettled([forLater, ...frames.map((frame) => unseen(context, () => frame.evaluate(script)))]);
  };
  return within(LOOK_MS, install()).catch(() => undefined);
}

/** Has Playwright mark the element of a step that does not do so itself. It tries until `signal`. */
export function provokeMark({ frame, selector }: Step, signal: AbortSignal): Promise<unknown> {
  return askUnseen(frame.page(), LOOK_MS, () => frame.getAttribute(selector, 'id', { timeout: MARK_MS, signal }));
}

/**
 * Whether a look at the step's document would go unnoticed. Playwright leaves listeners where it runs code on elements,
 * and a sandboxed frame logs an error for each one that it may not call.
 */
export async function canLookUnnoticed({ frame, selector }: Step): Promise<boolean> {
  const page = frame.page();
  const frames = selector.includes(ENTER_FRAME) ? page.frames().filter((it) => it.url() !== '') : [frame];
  const isBlocked = (one: Frame): Promise<boolean | undefined> =>
    askUnseen(page, LOOK_MS, () => one.evaluate(() => matchMedia('(scripting: none)').matches));
  return (await Promise.all(frames.map(isBlocked))).every((answer) => answer === false);
}

/** What the step's locator finds now. It is slower than a mark, but cannot be taken for another step's. */
export async function lookAt(step: Step, testIdAttribute: string): Promise<ResolvedJson> {
  if (!(await canLookUnnoticed(step))) return '';
  return (await callOnFound(step.frame, step.selector, LOOK_MS, 'sightFirst', [testIdAttribute])) ?? '';
}

/** Without a sighting, the locator's own words say which elements matter most. */
function soughtBy(selector: string): SurveyTarget {
  const words = selector.replace(ENGINES, ' ');
  return { tag: '', name: words, text: '', id: words, testId: '', classes: [], ancestors: [] };
}

function rootOf(selector: string): string {
  const entered = selector.lastIndexOf(ENTER_FRAME);
  return entered < 0 ? ':root' : `${selector.slice(0, entered)}${ENTER_FRAME} >> :root`;
}

/** Calls an export of `in-page/look.ts` in the document that the step's locator searches. */
export function callInDocument({ frame, selector }: Step, name: string, args: unknown[]): Promise<string | undefined> {
  return callOnFound(frame, rootOf(selector), SURVEY_MS, name, args);
}

/** Describes the document that the step's locator searches. With a `key`, the page keeps the elements under it. */
export async function surveyFor(
  { frame, selector }: Step,
  testIdAttribute: string,
  sighted: SurveyTarget | undefined,
  key = '',
): Promise<Survey | undefined> {
  const surveyAt = async (target: string, name: string): Promise<Survey | undefined> => {
    const json = await callOnFound(frame, target, SURVEY_MS, name, [
      testIdAttribute,
      key,
      sighted ?? soughtBy(selector),
    ]);
    return json ? (JSON.parse(json) as Survey) : undefined;
  };
  const survey = await surveyAt(selector, 'surveyPage');
  if (!selector.includes(ENTER_FRAME) || survey?.elements.some(({ isFound }) => isFound)) return survey;
  // Where a locator finds nothing, Playwright calls in the frame that it starts from, not the one that it leads to.
  return (await surveyAt(rootOf(selector), 'surveyDocument')) ?? survey;
}
