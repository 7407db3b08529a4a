import { randomBytes, randomInt } from 'node:crypto';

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
];

function freshValues() {
  const id = randomBytes(4).toString('hex');
  const pick = () => NAMES[randomInt(NAMES.length)];
  return {
    id,
    name: `${pick()} ${pick()}son-${id}`,
    email: `${id}@example.com`,
    password: `pw-${randomBytes(6).toString('hex')}`,
  };
}

/** Makes a new user, arranges the scenario for them, and opens its first page. */
export async function enter(scenario, page, app, fault) {
  const user = app.store.createUser(freshValues());
  const world = { page, app, user, store: app.store, fresh: freshValues() };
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
