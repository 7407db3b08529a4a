/**
 * The baseline: what a naive loop would send at a step. Its state holds the aim, the raw snapshot, and the last five
 * actions with theirs. Its menu has a click per control and every value paired with every field.
 */
const FIELDS = /^(textbox|searchbox|spinbutton)$/;
const CONTROLS = /^(button|link|checkbox|radio|combobox|menuitem|tab|option)$/;

export function naiveRequest({ aim, values, url, title, snapshot, earlier }) {
  const criteria = {};
  for (const [, role, name = '', ref] of snapshot.matchAll(/- (\w+)(?: ("[^\n]*?"))?[^\n]*?\[ref=(\w+)\]/g)) {
    if (CONTROLS.test(role)) criteria[`click_${ref}`] = `Click ${role} ${name}`;
    if (!FIELDS.test(role)) continue;
    for (const [key, value] of Object.entries(values))
      criteria[`fill_${ref}_${key}`] = `Fill ${role} ${name} with "${value}"`;
  }
  return {
    model: 'jev-1.14.0',
    state: { aim, url, title, snapshot, history: earlier.slice(-5) },
    questions: {
      next: {
        type: 'choice',
        instructions: 'Which action advances `aim`?',
        criteria: { ...criteria, wait: 'Wait', stop: 'Stop' },
      },
      done: { type: 'noul', instructions: 'Is `aim` reached?' },
    },
  };
}

/** Builds the naive request for each step that the broker asks the stand-in about. */
export function shadow(jev, page, aim, values) {
  const requests = [];
  const earlier = [];
  let snapshot;
  jev.onRequest = async ({ state }) => {
    const history = state.history ?? [];
    if (history.length < requests.length) return;
    if (snapshot) earlier.push({ action: history.at(-1).split(' -> ')[0], snapshot });
    // A dialog freezes the page, which is then as it was.
    if (!state.dialog) snapshot = await page.ariaSnapshot({ mode: 'ai' });
    requests.push(naiveRequest({ aim, values, url: page.url(), title: state.title, snapshot, earlier }));
  };
  return requests;
}
