/** Stretches of a text, and what is sent in their place. */

export const HIDDEN = '••••';

export interface Span {
  start: number;
  end: number;
  mask: string;
}

/** A part has a mask of its own, so that a page which shows too little never passes for one that shows the value. */
export function partMask(mask: string): string {
  return mask.replace(/^\{(?!(earlier )?part of )(earlier )?/, '{$2part of ');
}

/** A span inside another is dropped. Of two equal ones, the first counts. */
export function replaceSpans(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  let [masked, done] = ['', 0];
  for (const { start, end, mask } of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (end <= done) continue;
    if (start >= done) masked += text.slice(done, start) + mask;
    else if (!masked.endsWith(partMask(mask))) masked += partMask(mask);
    done = end;
  }
  return masked + text.slice(done);
}

/** Each place where the text has the value. */
export function placesOf(value: string, text: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(value); at >= 0 && value; at = text.indexOf(value, at + value.length))
    spans.push({ start: at, end: at + value.length, mask: HIDDEN });
  return spans;
}
