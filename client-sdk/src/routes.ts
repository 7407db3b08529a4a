/**
 * A route is stored only if its whole test passes. Hooks and other fixtures can fail a test to the very end, so routes
 * are held until the worker has moved on to another test, or stops.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestInfo } from '@playwright/test';
import type { BrokerClient } from './connection.js';
import { conversion } from './convert/protocol.js';
import { trialFolder } from './fix/protocol.js';
import { RouteService } from './gen/decision_broker/v1/route_pb.js';
import { currentRun } from './identity.js';
import { broker } from './link.js';
import { offTheClock } from './test-clock.js';

const CONFIRM_MS = 5000;
/** Time for the connection to find another replica. */
const RETRY_MS = 300;

let held: { info: TestInfo; route: Uint8Array; from: BrokerClient }[] = [];

/** A trial's test is not the one in the repository, so its routes are dropped, unless `convert` has just written it. */
export function holdRoute(info: TestInfo, route: Uint8Array): void {
  if (!trialFolder() || conversion()?.mode === 'store') held.push({ info, route, from: broker() });
}

/** Settles the routes of every test but the running one. A failure costs only their learning again. */
export async function confirmRoutes(running?: TestInfo): Promise<void> {
  const ended = held.filter(({ info }) => info !== running);
  held = held.filter(({ info }) => info === running);
  const passed = ended.filter(
    ({ info, from }) => info.status === 'passed' && info.expectedStatus === 'passed' && from === broker(),
  );
  for (const { route } of passed) {
    const request = { run: currentRun(), routes: [route], keepExisting: conversion() !== undefined };
    const confirm = (): Promise<unknown> => broker().call(RouteService.method.confirmRoutes, request, CONFIRM_MS);
    try {
      await offTheClock(
        running,
        confirm().catch(() => sleep(RETRY_MS).then(confirm)),
      );
    } catch (error) {
      return console.warn(`decision-broker: a route could not be stored, and will be learned again (${String(error)})`);
    }
  }
}
