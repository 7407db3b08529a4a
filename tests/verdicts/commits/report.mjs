/** Prints how the verdicts on public commits came out. A result is a case with its `verdict` and `unrelated` verdicts. */
const isRight = ({ label, verdict }) => verdict.category === label;
const isDismissed = ({ verdict }) => verdict.category !== 'stale_test';
const percent = (part, whole) => Math.floor((100 * part) / whole);

function share(items, test) {
  const count = items.filter(test).length;
  return items.length > 0 ? `${count} of ${items.length} (${percent(count, items.length)}%)` : 'none';
}

function printGroups(results, title, groupOf) {
  console.log(`  by ${title}`);
  for (const group of [...new Set(results.map(groupOf))].sort()) {
    const members = results.filter((result) => groupOf(result) === group);
    console.log(`    ${group.padEnd(40)}${share(members, isRight)}`);
  }
}

function printVerdict({ category, confidence, summary, evidence }) {
  console.log(`  called ${category} (${confidence}): ${summary}`);
  for (const { kind, detail, file, line, quote } of evidence)
    console.log(`    ${[`${kind}: ${detail}`, file && `${file}:${line}`, quote].filter(Boolean).join(' | ')}`);
}

export function printMisses(result) {
  const { repository, commit, label, kind, record, verdict, unrelated } = result;
  const step = record.steps.at(-1);
  const failure = step?.error ? `${step.sentence} at ${step.selector || 'no locator'}` : record.error;
  const title = `${repository} ${commit.slice(0, 10)} (${label}, ${kind})`;
  if (!isRight(result)) {
    console.log(`\nwrong: ${title}\n  ${failure}`);
    printVerdict(verdict);
  }
  for (const other of unrelated.filter((other) => !isDismissed(other))) {
    console.log(`\nunrelated ${other.commit.slice(0, 10)} was blamed for: ${title}\n  ${failure}`);
    printVerdict(other.verdict);
  }
}

/** Returns whether every target was met. */
export function printSet(title, results) {
  console.log(`\n${title}: ${share(results, isRight)} right`);
  printGroups(results, 'label', ({ label }) => label);
  printGroups(results, 'kind of locator', ({ kind }) => kind);
  printGroups(results, 'confidence', ({ verdict }) => verdict.confidence);
  printGroups(results, 'project', ({ repository }) => repository);
  const confidentlyWrong = results.filter((result) => !isRight(result) && result.verdict.confidence === 'high');
  const names = confidentlyWrong.map(({ commit }) => commit.slice(0, 10));
  const unrelated = results.flatMap((result) => result.unrelated);
  const reaches = (items, test, target) => percent(items.filter(test).length, items.length) >= target;
  const targets = [
    [reaches(results, isRight, 85), `85% right: ${share(results, isRight)}`],
    [names.length === 0, `no wrong verdict with high confidence: ${[names.length, ...names].join(' ')}`],
  ];
  if (unrelated.length > 0)
    targets.push([
      reaches(unrelated, isDismissed, 97),
      `97% of unrelated diffs not called stale: ${share(unrelated, isDismissed)}`,
    ]);
  else console.log('        no unrelated diff was tried');
  for (const [met, words] of targets) console.log(`${met ? 'met   ' : 'MISSED'}  ${words}`);
  return targets.every(([met]) => met);
}
