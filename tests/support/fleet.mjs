/** Gives a broker something of everything to show. */
import { RouteMode } from '@decision-broker/playwright/client';
import { exact } from '../stand-ins/solver.mjs';
import { RENAME, call, failed } from './judge.mjs';
import { button, confirm, play, text } from './stream.mjs';

export const HOSTILE = '<img src=x onerror=alert(1)>';

/** A cold attempt, a replay, a heal, a failure, a cached answer and a verdict. Returns the cold attempt. */
export async function workOn(broker, jev, run = { id: 'run 1/&' }) {
  jev.judge = exact((task) => ({ steps: [task.startsWith('Save') ? /"(Save|Keep)"/ : 'never offered'] }));
  const pages = (name) => (step) => [
    button(name),
    button('Cancel'),
    text(HOSTILE),
    ...(step > 0 ? [text('All saved')] : []),
  ];
  const start = (title, more) => ({
    aim: `Save it for ${run.id}`,
    run,
    test: { title, file: 'shop.spec.ts' },
    ...more,
  });
  const cold = await play(broker, start(`saves ${HOSTILE}`), pages('Save'));
  await play(broker, start('is cached', { routes: RouteMode.OFF }), pages('Save'));
  await confirm(broker, run, cold.route);
  await play(broker, start('replays'), pages('Save'));
  const asked = jev.requests.length;
  await play(broker, start('heals'), () => pages('Keep')(jev.requests.length - asked));
  await play(broker, start('fails', { aim: 'Do the impossible' }));
  await call(broker, 'judge', { run, tests: [failed()], changes: [RENAME] });
  return cold;
}
