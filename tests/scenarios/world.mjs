import { randomBytes } from 'node:crypto';

const NAMES = [
  'Ines',
  'Bruno',
  'Chiara',
  'Dmitri',
  'Efua',
  'Farid',
  'Kenji',
  'Noor',
  'Oskar',
  'Priya',
  'Tomas',
  'Yara',
  'Amara',
];

const picks = new WeakMap();

/** Names take turns, so that a scenario meets the same initials in every run of the suite. */
function nextName(scenario) {
  const turn = (picks.get(scenario) ?? 0) + 1;
  picks.set(scenario, turn);
  return NAMES[turn % NAMES.length];
}

function freshValues(scenario) {
  const id = randomBytes(4).toString('hex');
  return {
    id,
    name: `${nextName(scenario)} ${nextName(scenario)}son-${id}`,
    email: `${id}@example.com`,
    password: `pw-${randomBytes(6).toString('hex')}`,
  };
}

/** Makes a new user, arranges the scenario for them, and opens its first page. */
export async function enter(scenario, page, app, fault) {
  const user = app.store.createUser(freshValues(scenario));
  const world = { page, app, user, store: app.store, fresh: freshValues(scenario) };
  if (fault) app.break(fault);
  scenario.arrange?.(world);
  if (!scenario.signedOut)
    await page.context().addCookies([{ name: 'session', value: app.store.startSession(user), url: app.url }]);
  await page.goto(app.url + (scenario.start ?? (scenario.signedOut ? '/sign-in' : '/team')));
  return world;
}

export function pursue(scenario, world, intent, options) {
  return intent(scenario.aim, { ...scenario.options?.(world), verify: () => scenario.verify(world), ...options });
}
