const VERBS: Record<string, string> = {
  toHaveText: 'to have text',
  toHaveCount: 'to have count',
  toHaveURL: 'to have URL',
  toHaveRowCount: 'to have row count',
};

/** `Click button "Place order"`, or `Expect label "Total" to have text "$5"`. */
export function sentence(action: string, controlType: string, name: string, value?: string): string {
  const control = [controlType, name && JSON.stringify(name)].filter(Boolean).join(' ');
  const words = (camel: string): string =>
    VERBS[camel] ?? camel.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const [, not, matcher] = /^(not\.)?(to[A-Z]\w*)$/.exec(action) ?? [];
  const quoted = value === undefined ? '' : ` ${matcher || action !== 'fill' ? '' : 'with '}${JSON.stringify(value)}`;
  if (matcher) return `Expect ${control} ${not ? 'not ' : ''}${words(matcher)}${quoted}`;
  return `${action.charAt(0).toUpperCase()}${words(action.slice(1))} ${control}${quoted}`;
}
