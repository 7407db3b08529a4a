/** Workers without a browser. They pursue the flow over the client's own link, so they resume as real ones do. */
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { OutcomeKind, RouteService, Verb } from '@decision-broker/playwright/client';
import { AttemptConnection, broker } from '../../client-sdk/dist/broker/attempt-stream.js';
import { START, observationAfter } from './flow.mjs';

/** Returns the attempt's id, the actions performed, and its outcome unless it vanished after `vanishAt` of them. */
export async function pursue({ title, vanishAt, ...start }) {
  const link = await AttemptConnection.open({ ...START, ...start });
  const [performed, id] = [[], link.attemptId];
  const observe = (afterDecision) =>
    link.send({ case: 'observation', value: { ...observationAfter(performed.length, { title }), afterDecision } });
  try {
    for (observe(0); performed.length !== vanishAt;) {
      const { case: kind, value } = await link.next();
      if (kind === 'outcome') {
        // As in the fixture, a route that cannot be stored fails no test.
        const routes = [value.route].filter((it) => it.length > 0);
        if (routes.length > 0)
          await broker()
            .call(RouteService.method.confirmRoutes, { routes })
            .catch(() => {});
        return { id, performed, outcome: OutcomeKind[value.kind] };
      }
      if ([Verb.FINISH, Verb.STOP].includes(value.action.verb)) continue;
      if (value.action.verb !== Verb.LOOK_AGAIN) performed.push(value.description);
      await sleep(20);
      observe(value.number);
    }
    return { id, performed };
  } finally {
    link.close();
  }
}

/** Sends an observation, and then neither reads nor writes. The stream is left for the broker to end. */
export async function stopReading({ title, ...start }) {
  const stream = broker().attempt();
  stream.on('error', () => {}).write({ message: { case: 'start', value: { ...START, ...start } } });
  const [accepted] = await once(stream, 'data').catch(() => []);
  if (!accepted) return sleep(100).then(() => stopReading({ title, ...start }));
  stream.pause().write({ message: { case: 'observation', value: observationAfter(0, { title }) } });
  return { id: accepted.message.value.attemptId, performed: [] };
}
