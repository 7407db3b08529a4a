import { test as whole } from './intent/fixtures.js';
import { test as plain } from './intent/unsupported.js';
import { checkPlaywright } from './playwright/checks.js';
import { trialFolder } from './playwright/trial.js';
import { isSupported } from './playwright/version.js';
import { installTrialHooks, type TrialHooks } from './steps/trial-hooks.js';

checkPlaywright();

const folder = trialFolder();
if (folder) {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Only a trial loads this code.
  const { hooksFor } = require('./codemod/worker/index.js') as { hooksFor(folder: string): TrialHooks };
  installTrialHooks(hooksFor(folder));
}

export const test: typeof whole = isSupported() ? whole : plain;
export { expect } from '@playwright/test';
export type { IntentAim, IntentPart } from './intent/aim.js';
export type { IntentResult } from './intent/attempt.js';
export { Button, Checkbox, Input, Label, Link, Select, Table } from './controls/basic.js';
export { RadioGroup, Switch, Tabs } from './controls/choices.js';
export { Control, type WaitOptions } from './controls/control.js';
export { DateField, FileInput, TextArea } from './controls/fields.js';
export { Image } from './controls/image.js';
export { Dialog, Tooltip } from './controls/layers.js';
export { Combobox, Menu } from './controls/lists.js';
export { Slider } from './controls/slider.js';
export { IntentError, type IntentOutcome } from './broker/intent-error.js';
export { createIntent, type Intent, type IntentFixtures } from './intent/fixtures.js';
export type { IntentOptions } from './intent/options.js';
export type { SightingFixtures } from './steps/fixtures.js';
