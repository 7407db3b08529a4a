/** What an attempt sent or asked more often than it had to. */

/** Leaves out what differs each time that one form is sent. */
function bodyOf(request) {
  const body = request.postDataBuffer()?.toString('latin1') ?? '';
  return body.replace(/WebKitFormBoundary\w+|csrfmiddlewaretoken\W+\w+/g, '');
}

/**
 * The list that it returns gains the method and path of each write that is the same as an earlier one.
 * @param {import('@playwright/test').Page} page
 * @returns {string[]}
 */
export function watchRepeats(page) {
  const [sent, repeats] = [new Set(), []];
  page.context().on('request', (request) => {
    if (/^(GET|HEAD|OPTIONS)$/.test(request.method()) || request.redirectedFrom()) return;
    const write = `${request.method()} ${request.url()} ${bodyOf(request)}`;
    if (sent.has(write)) repeats.push(`${request.method()} ${new URL(request.url()).pathname}`);
    sent.add(write);
  });
  return repeats;
}

/** Counts from the stand-in's requests. Fills are those in the last history that it saw. */
export function askingOf(requests) {
  const bodies = requests.map((request) => request.body);
  const states = bodies.map((body) => JSON.stringify(body.state));
  return {
    valueQuestions: bodies.flatMap((body) => Object.keys(body.questions)).filter((id) => id.startsWith('value')).length,
    fills: (bodies.at(-1)?.state.history ?? []).filter((line) => /^\d+\. (Fill|Append)/.test(line)).length,
    sameState: states.filter((state, at) => state === states[at - 1]).length,
  };
}

/** One line on what the attempts asked. */
export function askingLine(rows) {
  const sum = (key) => rows.reduce((total, row) => total + (row[key] ?? 0), 0);
  return [
    `${(sum('calls') / rows.length).toFixed(1)} calls and ${Math.round(sum('tokens') / rows.length)} tokens an attempt`,
    `${sum('valueQuestions')} value questions for ${sum('fills')} fills`,
    `${sum('sameState')} of ${sum('calls')} calls repeat the state before`,
  ].join('; ');
}
