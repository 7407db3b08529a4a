/** Prints each attempt's decisions and cost, from the trace that is attached to its test. */
export default class StepsReporter {
  onTestEnd(test, result) {
    console.log(`\n${result.status === 'passed' ? '✓' : '✗'} ${test.title}`);
    for (const { body } of result.attachments.filter((it) => it.name === 'intent-trace')) {
      const { aim, decisions, outcome } = JSON.parse(body);
      const { modelCalls = 0, costNanoUsd = 0 } = outcome?.usage ?? {};
      console.log(`  ${aim}`);
      for (const { description, source } of decisions)
        console.log(`    ${source.replace('SOURCE_', '').toLowerCase().padEnd(8)} ${description}`);
      console.log(`    ${modelCalls} model calls, $${(costNanoUsd / 1e9).toFixed(6)}`);
    }
    if (result.error) console.log(result.error.message);
  }

  onError(error) {
    console.error(error.message);
  }
}
