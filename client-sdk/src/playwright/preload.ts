/** Node loads this first, in each process and thread of a trial that has edits. */
import { existsSync } from 'node:fs';
import { installOverlay, OVERLAY_VARIABLE } from './overlay.js';

const overlay = process.env[OVERLAY_VARIABLE];
// A server that the trial started may outlive the trial's folder.
if (overlay && existsSync(overlay)) installOverlay(overlay);
