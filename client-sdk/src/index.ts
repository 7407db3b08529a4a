export { expect } from '@playwright/test';
export type { IntentResult } from './attempt.js';
export { Button, Checkbox, Control, Input, Label, Link, Select, Table, type WaitOptions } from './controls.js';
export { IntentError, type IntentOutcome } from './errors.js';
export { createIntent, test, type Intent, type IntentFixtures } from './intent.js';
export type { IntentOptions } from './options.js';
export type { SightingFixtures } from './watching.js';
