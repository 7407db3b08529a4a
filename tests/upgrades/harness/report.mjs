/** Prints the benchmark's tables, its misses and its targets. */

const TARGET = 0.95;

function gradeOf({ label, verdict }) {
  if (verdict.category === label) return 'right';
  return verdict.category === 'undetermined' ? 'undetermined' : 'wrong';
}

function table(title, cases, keyOf) {
  const rows = {};
  for (const key of cases.map(keyOf).sort()) rows[key] = { cases: 0, right: 0, wrong: 0, undetermined: 0 };
  for (const one of cases) {
    rows[keyOf(one)].cases++;
    rows[keyOf(one)][gradeOf(one)]++;
  }
  console.log(`\nBy ${title}`);
  console.table(rows);
}

/** Returns whether every target is met. */
export function report(cases, problems) {
  console.log(
    '\nReal apps across their upgrades and with injected faults: model-labelled, by the rules, with no diff.',
  );
  table('app', cases, (one) => one.app);
  table('label', cases, (one) => one.label);
  table('kind of case', cases, (one) => `${one.label}: ${one.kind}`);
  table('kind of locator', cases, (one) => one.locator);
  table('confidence', cases, (one) => one.verdict.confidence);

  const misses = cases.filter((one) => gradeOf(one) !== 'right');
  for (const { app, name, label, kind, selector, verdict } of misses) {
    console.log(`${app}: "${name}" is ${label} (${kind}), and was called ${verdict.category} (${verdict.confidence})`);
    console.log(`    ${selector}\n    ${verdict.summary}`);
  }
  for (const problem of problems) console.log(problem);

  const right = cases.length - misses.length;
  const confident = misses.filter((one) => gradeOf(one) === 'wrong' && one.verdict.confidence === 'high');
  const targets = [
    [right >= cases.length * TARGET, `${TARGET * 100}% right (${right} of ${cases.length})`],
    [confident.length === 0, `no wrong verdict with high confidence (${confident.length})`],
    [problems.length === 0, `the tests that fail are those with labels (${problems.length} differ)`],
  ];
  console.log();
  for (const [met, words] of targets) console.log(`${met ? 'met   ' : 'MISSED'}  ${words}`);
  return targets.every(([met]) => met);
}
