/** Speaks the protocol directly, with no browser. */
import { setTimeout as sleep } from 'node:timers/promises';
import { ActionStatus, BrokerClient, OutcomeKind, RouteService } from '@decision-broker/playwright/client';

export const button = (name) => ({ depth: 1, role: 'button', name, clickable: true });
export const text = (name) => ({ depth: 1, role: 'text', name });

export function observation(nodes, afterDecision = 0) {
  const lastAction = afterDecision > 0 ? { status: ActionStatus.DONE } : undefined;
  return { url: '/', afterDecision, lastAction, tree: { nodes: [{ role: 'document' }, ...nodes] } };
}

export function openStream(broker, options) {
  const client = new BrokerClient({ url: broker.url, ...options });
  const stream = client.attempt();
  stream.on('error', () => {}).on('status', () => client.close());
  const responses = stream[Symbol.asyncIterator]();
  return {
    send: (kind, value) => stream.write({ message: { case: kind, value } }),
    /** The next message other than `accepted`, with its `kind` of message as `is`. */
    async next() {
      const { message } = (await responses.next()).value;
      if (message.case === 'accepted') return Object.assign(this, { accepted: message.value }).next();
      return { is: message.case, ...message.value, outcome: OutcomeKind[message.value.kind] };
    },
    cancel: () => stream.cancel(),
  };
}

/** Plays an attempt to its outcome. `pageAt(step)` gives the nodes that are on the page. */
export async function play(broker, start, pageAt = () => [button('Go')], options = {}) {
  const stream = openStream(broker, options);
  const decisions = [];
  stream.send('start', { aim: 'Go', ...start });
  stream.send('observation', observation(pageAt(0)));
  for (;;) {
    const message = await stream.next();
    if (message.is === 'outcome') return { ...message, decisions, id: stream.accepted.attemptId };
    decisions.push(message);
    // A real worker looks again only once the page has changed or the time is up.
    if (message.description === 'Look again') await sleep(Math.min(message.action.argument.value, 1000));
    if (!['Finish', 'Stop'].includes(message.description))
      stream.send('observation', observation(pageAt(message.number), message.number));
  }
}

/** Says that the test which learned `route` has passed. */
export function confirm(broker, run, route, options) {
  const client = new BrokerClient({ url: broker.url, ...options });
  return client.call(RouteService.method.confirmRoutes, { run, routes: [route] }).finally(() => client.close());
}
