/** The ways in which a task is run. Each is a function that throws if the task did not pass. */
import { exact, erring } from '../stand-ins/solver.mjs';
import { startBroker } from '../support/broker.mjs';
import { exported } from '../support/series.mjs';
import { solutionOf } from './steps.mjs';

export async function scripted(task, world) {
  await task.script(world);
  await task.verify(world);
}

export function pursue(task, world, intent, { aim = task.aim, ...options } = {}) {
  return intent(aim, { ...world.options, verify: () => task.verify(world), ...options });
}

/** The stand-in claims completion once its steps are taken, whatever the page shows. With a seed, it also misclicks. */
export function judgeFor(task, { age }, seed) {
  const solution = solutionOf(typeof task.solution === 'function' ? task.solution(age) : task.solution);
  return seed === undefined ? exact(solution) : erring(solution, seed);
}

export async function runExport(task, world, broker) {
  const { route } = await exported(broker);
  await route(world.page, world.values);
  await task.verify(world);
}

export async function keyless(task, world, intent, aim) {
  const shared = process.env.DECISION_BROKER_URL;
  const broker = await startBroker();
  process.env.DECISION_BROKER_URL = broker.url;
  try {
    return await pursue(task, world, intent, { aim, routes: 'off' });
  } finally {
    process.env.DECISION_BROKER_URL = shared;
    await broker.stop();
  }
}
