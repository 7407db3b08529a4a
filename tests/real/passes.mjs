/** The ways in which a task is run. Each is a function that throws if the task did not pass. */
import { likeJev } from '../stand-ins/like-jev.mjs';
import { exact, erring } from '../stand-ins/solver.mjs';
import { startBroker } from '../support/broker.mjs';
import { exported } from '../support/series.mjs';
import { explicitSolutionOf } from './explicit.mjs';
import { solutionOf } from './steps.mjs';

export async function scripted(task, world) {
  await task.script(world);
  await task.verify(world);
}

export function pursue(task, world, intent, { aim = task.aim, ...options } = {}) {
  return intent(aim, { ...world.options, verify: () => task.verify(world), ...options });
}

/** The aim that names each gesture, with no `verify`. The verifier then says whether it passed rightly. */
export async function unverified(task, world, intent) {
  const result = await pursue(task, world, intent, { aim: task.explicit, verify: undefined, routes: 'off' });
  try {
    await task.verify(world);
  } catch (error) {
    throw Object.assign(error, { outcome: 'false green' });
  }
  return result;
}

const solutionAt = (task, { age }) => (typeof task.solution === 'function' ? task.solution(age) : task.solution);

/** The stand-in claims completion once its steps are taken, whatever the page shows. With a seed, it also misclicks. */
export function judgeFor(task, edition, seed) {
  const solution = solutionOf(solutionAt(task, edition));
  return seed === undefined ? exact(solution) : erring(solution, seed);
}

/** A stand-in that scores like Jev, for the task's aim or for its explicit one. */
export function jevFor(task, edition, { seed, isExplicit }) {
  const solution = solutionAt(task, edition);
  return likeJev(isExplicit ? explicitSolutionOf(task.explicit, solution) : solutionOf(solution), { seed });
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
