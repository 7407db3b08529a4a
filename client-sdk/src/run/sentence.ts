/** A word of a name in camel case. One with several capitals, such as `URL`, `IDs` or `NaN`, stays whole. */
const WORD = /([A-Z]{2,}\d*s?(?![a-z])|[A-Z][a-z][A-Z]$)|[A-Z]?[^A-Z]+|[A-Z]/g;

function inWords(camel: string): string {
  return Array.from(camel.matchAll(WORD), ([word, acronym]) => acronym ?? word.toLowerCase()).join(' ');
}

/** `Click button "Place order"`, or `Expect label "Total" to have text "$5"`. */
export function sentence(action: string, controlType: string, name: string, value?: string): string {
  const control = [controlType, name && JSON.stringify(name)];
  if (action === 'choose' && value !== undefined)
    return ['Choose', JSON.stringify(value), 'in', ...control].filter(Boolean).join(' ');
  const [, not, matcher] = /^(not\.)?(to[A-Z]\w*)$/.exec(action) ?? [];
  const quoted = value === undefined ? [] : [action === 'fill' && 'with', JSON.stringify(value)];
  const verb = inWords(action).replace(/^./, (letter) => letter.toUpperCase());
  const opening = matcher ? ['Expect', ...control, not && 'not', inWords(matcher)] : [verb, ...control];
  return [...opening, ...quoted].filter(Boolean).join(' ');
}
