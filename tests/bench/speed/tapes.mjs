/** Runs scenarios in Chromium, one user at a time, and keeps what the worker sent and what a naive loop would have. */
import { createIntent } from '@decision-broker/playwright';
import { BrokerClient } from '@decision-broker/playwright/client';
import { chromium } from '@playwright/test';
import { startApp } from '../../app/server.mjs';
import { SCENARIOS } from '../../scenarios/scenarios.mjs';
import { solutionFor } from '../../scenarios/solutions.mjs';
import { enter, pursue } from '../../scenarios/world.mjs';
import { startJev } from '../../stand-ins/jev.mjs';
import { exact } from '../../stand-ins/solver.mjs';
import { startBroker } from '../../support/broker.mjs';
import { launchOptions } from '../../support/browser.mjs';
import { UNPACED } from '../../support/gateway.mjs';
import { shadow } from '../naive.mjs';
import { progress } from './report.mjs';

/** Adds each message to `sent`, with the time that the worker took over it and the `decision` that answered it. */
function tap(stream, sent) {
  const [write, push] = [stream.write.bind(stream), stream.push.bind(stream)];
  let heardAt = performance.now();
  stream.push = (response) => {
    heardAt = performance.now();
    if (response?.message.case === 'decision') sent.at(-1).decision = response.message.value;
    return push(response);
  };
  stream.write = (request) => (sent.push({ ...request.message, ms: performance.now() - heardAt }), write(request));
  return stream;
}

export async function record(count) {
  const [jev, app, browser] = [
    await startJev(exact(solutionFor)),
    await startApp(),
    await chromium.launch(launchOptions),
  ];
  const broker = await startBroker({ jev, config: `${UNPACED}[cache]\nmax_bytes = 0` });
  const [scenarios, tapes, { attempt }] = [Object.values(SCENARIOS), [], BrokerClient.prototype];
  process.env.DECISION_BROKER_URL = broker.url;
  BrokerClient.prototype.attempt = function () {
    return tap(attempt.call(this), tapes.at(-1).sent);
  };
  try {
    for (let user = 0; user < count; user++) {
      progress('recording each user in Chromium', user, count);
      const [scenario, page] = [scenarios[user % scenarios.length], await browser.newPage()];
      const world = await enter(scenario, page, app);
      const { inputs, secrets } = scenario.options?.(world) ?? {};
      tapes.push({ sent: [], naive: shadow(jev, page, scenario.aim, { ...inputs, ...secrets }) });
      await pursue(scenario, world, createIntent(page));
      await page.close();
    }
    return tapes;
  } finally {
    BrokerClient.prototype.attempt = attempt;
    await Promise.all([browser.close(), broker.stop(), jev.stop(), app.stop()]);
  }
}
