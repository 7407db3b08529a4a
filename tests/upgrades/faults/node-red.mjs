import { tasks } from '../../real/apps/node-red/tasks.mjs';
import { brokenName, changedNumber, fromTask, removedBesideLookAlike, removedRow } from './kinds.mjs';

export default {
  'deploy-refused': ['changes a delay and deploys', fromTask(tasks['rename a flow'], 'the deploy is refused')],
  'trigger-lost': ['runs a flow', fromTask(tasks['run a flow and read its output'], 'the trigger is lost')],
  'node-unregistered': ['filters the palette', fromTask(tasks['filter the palette'], 'a node fails to register')],
  'done-removed': ['changes a delay and deploys', removedBesideLookAlike('#node-dialog-ok')],
  'snap-removed': ['stops snapping to the grid', removedBesideLookAlike('[for=user-settings-view-snap-grid]')],
  'garden-removed': ['switches to another flow', removedRow('#red-ui-tab-garden')],
  'settings-nameless': ['opens the view settings', brokenName('#menu-item-user-settings', 'Settings', '')],
  'output-wrong': ['runs a flow', changedNumber('.red-ui-debug-msg-payload', '140', '108')],
};
