/** Tells what our import changed in a test from what varies by itself. A test's run is an object of lists of lines. */

/** Ports, ids and times are new in each run. */
export function steady(line) {
  return line
    .replace(/(localhost|127\.0\.0\.1|\[::1\]):\d+/g, '$1:PORT')
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\b[\da-f]{32}\b/gi, 'ID')
    .replace(/\b1\d{12}\b/g, 'TIME');
}

const shapeOf = (line) => line.replace(/[\w.]*\d[\w.]*/g, '#');
const count = (lines, line) => lines.filter((other) => other === line).length;

/** The lines that `ours` has more or less often than every one of `plains`. Order is left out, as requests race. */
function oddLines(plains, ours) {
  // No two plain runs agree on these, so only their shape can be compared.
  const isOwn = (line) => plains.filter((lines) => lines.includes(line)).length === 1;
  const isRandom = (shape) => plains.every((lines) => lines.some((line) => shapeOf(line) === shape && isOwn(line)));
  const random = new Set([...new Set(plains[0].map(shapeOf))].filter(isRandom));
  const comparable = (lines) => lines.map((line) => (random.has(shapeOf(line)) ? shapeOf(line) : line));
  const [seen, ...usual] = [ours, ...plains].map(comparable);
  return [...new Set([seen, ...usual].flat())].flatMap((line) => {
    const [times, counts] = [count(seen, line), usual.map((lines) => count(lines, line))];
    const isUsual = times >= Math.min(...counts) && times <= Math.max(...counts);
    return isUsual ? [] : [`${line} (${times} with ours; plain ${counts.join(', ')})`];
  });
}

/** A test that a run lacks is `undefined`. */
export function differences(plains, ours) {
  const aspects = new Set([...plains, ours].flatMap((run) => Object.keys(run ?? {})));
  return [...aspects].flatMap((aspect) => {
    const lines = (run) => run?.[aspect] ?? [];
    return oddLines(plains.map(lines), lines(ours)).map((line) => `${aspect}: ${line}`);
  });
}

export function varies([first, ...others]) {
  return others.some((run) => differences([first, first], run).length > 0);
}
