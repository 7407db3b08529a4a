/** A selector that ends by counting its way through wrappers has no name to replace, so the control's own takes over. */
import { compoundsOf, type Compound } from '../../selector.js';

const PLACE = String.raw`:nth-(child|of-type|last-child)\(\d+\)|:(first|last)-(child|of-type)|\[\d+\]`;
const STEP = new RegExp(String.raw`^(\.?//?)?([\w-]+|\*)?(${PLACE})*$`);
const WRAPPERS = /^(html|body|div|span|p|\*|)$/;

export interface Unnamed {
  /** The part of the selector that is a scope, and stays. It may be empty. */
  scope: string;
  isCss: boolean;
}

/** Nothing if the selector's end names something, or has no wrapper or place that could have broken. */
export function unnamedEnd(selector: string): Unnamed | undefined {
  const compounds = compoundsOf(selector);
  const stepOf = ({ start, end }: Compound): RegExpExecArray | null => STEP.exec(selector.slice(start, end));
  const tagOf = (compound: Compound): string => stepOf(compound)?.[2] ?? '';
  const isWrapper = (compound: Compound): boolean => stepOf(compound) !== null && WRAPPERS.test(tagOf(compound));
  const [last, around] = [compounds.at(-1), compounds.slice(0, -1)];
  if (!last || !stepOf(last) || around.some(({ joint }) => /^[+~]$/.test(joint?.text ?? ''))) return undefined;
  const isCounted = Boolean(stepOf(last)?.[3]);
  if (!isCounted && !around.some(isWrapper)) return undefined;

  // The place of anything but a wrapper may pick a row.
  const landmarks = around.filter((compound) => !isWrapper(compound));
  const arePlain = landmarks.every((compound) => stepOf(compound) && !stepOf(compound)?.[3]);
  if (arePlain) return { scope: landmarks.map(tagOf).join(' '), isCss: true };
  const kept = landmarks.at(-1);
  return isCounted || kept !== around.at(-1) ? { scope: selector.slice(0, kept?.end), isCss: last.isCss } : undefined;
}
