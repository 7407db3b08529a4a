/** Pages, diffs and ledgers at 1, 10 and 100 times the usual size, each on a broker of its own. */
import { UNPACED, ask } from '../../support/gateway.mjs';
import { prepareVerdicts } from './diffs.mjs';
import { fillLedger } from './ledgers.mjs';
import { figure, median, progress, report, timed } from './report.mjs';
import { UNBUDGETED, launch, learn, load, observations, residentMb, standIn } from './rig.mjs';

const SCALES = [1, 10, 100];

async function typical(work, runs = 5) {
  const times = [];
  for (let run = 0; run < runs; run++) times.push(await timed(() => work(run)));
  return median(times);
}

/** Each gives the times, in milliseconds, of what is done with an input of that scale. */
const INPUTS = {
  'Pages of 70, 700 and 7,000 nodes': async (broker, scale) => {
    const { tape, times } = await learn(broker, observations({ scale }));
    return { 'a cold decision': median(times), 'a replayed one': (await load(broker, { tape, seconds: 2 })).medianMs };
  },
  'Diffs of 1,000, 10,000 and 100,000 lines': async (broker, scale) => ({
    '`verdict` on 10 failures': await typical(prepareVerdicts(broker, 1000 * scale, 10)),
    'on 500': await typical(prepareVerdicts(broker, 1000 * scale, 500), 3),
  }),
  'Ledgers of 10,000, 100,000 and 1,000,000 rows': async (broker, scale) => {
    await fillLedger(broker, 10_000 * scale);
    const buy = async (run) => (await ask(broker, { state: `${run}` })).answers ?? Promise.reject(new Error('refused'));
    return {
      'a paid call': await typical(buy, 51),
      '`spend --by test`': await typical(() => broker.spend(['--by', 'test'])),
    };
  },
};

export async function scaling(defer) {
  const config = `${UNPACED}batch_window = "0ms"\n${UNBUDGETED}`;
  for (const [title, measure] of Object.entries(INPUTS)) {
    const jev = await standIn(defer, { knows: title.startsWith('Pages') ? 'flow' : 'nothing' });
    const columns = [];
    for (const scale of SCALES) {
      progress(title, columns.length, SCALES.length);
      const broker = await launch(defer, { jev, config });
      columns.push({ ...(await measure(broker, scale)), 'peak memory': residentMb(broker, 'VmHWM') });
      await broker.stop();
    }
    const rows = Object.keys(columns[0]).map((name) => [name, columns.map((column) => column[name])]);
    const line = ([name, values]) =>
      `${name}: ${values.map(figure).join(', ')} ${name === 'peak memory' ? 'MB' : 'ms'}; ` +
      `${figure(values[1] / values[0])} and ${figure(values[2] / values[0])} times`;
    report(
      rows.every(([, values]) => values.every((value, at) => value <= SCALES[at] * values[0])),
      `${title}: time and memory grow no faster`,
      ...rows.map(line),
    );
  }
}
