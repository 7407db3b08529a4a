/** The forms that an aim may take, and the checks on them. */

/** A part of an aim, with a check of its own. */
export interface IntentPart {
  aim: string;
  /** Assertions, run when the part is held to be over and before any later part acts. A throw, a soft failure or `false` fails the attempt. */
  verify?: () => unknown;
}

/** A string, split at sentences and clauses, or an array of parts taken as given. */
export type IntentAim = string | readonly (string | IntentPart)[];

export interface Aim {
  words: string | string[];
  /** By the index of their part. */
  verifiers: Map<number, () => unknown>;
}

/** A misspelt `verify` would be a check that never runs, so unknown keys are errors. */
function readPart(part: unknown, at: number): IntentPart {
  if (typeof part === 'string') return { aim: part };
  const refusal = (problem: string): TypeError => new TypeError(`intent: part ${at + 1} of the aim ${problem}`);
  if (typeof part !== 'object' || part === null || Array.isArray(part))
    throw refusal('must be a string or { aim, verify }');
  const unknown = Object.keys(part).find((key) => key !== 'aim' && key !== 'verify');
  if (unknown !== undefined)
    throw refusal(`has the key \`${unknown}\`; a part has only aim and verify, and options go in the second argument`);
  const { aim, verify } = part as Record<string, unknown>;
  if (typeof aim !== 'string' || aim.trim() === '') throw refusal('needs an `aim`: a string that says what to do');
  if (verify !== undefined && typeof verify !== 'function')
    throw refusal('has a `verify` that is no function; write it as () => expect(…).toBeVisible()');
  return { aim, verify: verify as IntentPart['verify'] };
}

export function readAim(aim: unknown): Aim {
  if (typeof aim === 'string') return { words: aim, verifiers: new Map() };
  if (!Array.isArray(aim))
    throw new TypeError('intent: the aim must be a string, or an array of strings and { aim, verify } objects');
  const parts = Array.from(aim, readPart);
  return {
    words: parts.map((part) => part.aim),
    verifiers: new Map(parts.flatMap(({ verify }, at) => (verify ? [[at, verify]] : []))),
  };
}
