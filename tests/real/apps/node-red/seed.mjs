/** The flows that the editor starts with. Nothing in them runs by itself. */

const node = (z, id, type, name, x, y, more) => ({ id, type, z, name, x, y, wires: [], ...more });
const inject = (payload, to) => ({
  props: [{ p: 'payload' }],
  payload,
  payloadType: 'num',
  repeat: '',
  crontab: '',
  once: false,
  wires: [to],
});
const debug = { active: true, tosidebar: true, complete: 'payload', targetType: 'msg' };

export const FLOWS = [
  { id: 'heating', type: 'tab', label: 'Heating' },
  { id: 'garden', type: 'tab', label: 'Garden' },
  { id: 'garage', type: 'tab', label: 'Garage' },
  node('heating', 'reading', 'inject', 'Boiler reading', 140, 80, inject('60', ['convert'])),
  node('heating', 'convert', 'function', 'To Fahrenheit', 340, 80, {
    func: 'msg.payload = msg.payload * 1.8 + 32;\nreturn msg;',
    outputs: 1,
    wires: [['display']],
  }),
  node('heating', 'display', 'debug', 'Wall display', 530, 80, debug),
  node('heating', 'pause', 'delay', 'Pump pause', 140, 180, delay('5')),
  node('heating', 'cooldown', 'delay', 'Fan cooldown', 340, 180, delay('8')),
  node('garden', 'moisture', 'inject', 'Soil moisture', 140, 80, inject('40', ['sprinkler'])),
  node('garden', 'sprinkler', 'debug', 'Sprinkler log', 360, 80, debug),
  node('garage', 'door', 'debug', 'Door alarm', 140, 80, debug),
];

function delay(timeout) {
  return {
    pauseType: 'delay',
    timeout,
    timeoutUnits: 'seconds',
    rate: '1',
    nbRateUnits: '1',
    rateUnits: 'second',
    randomFirst: '1',
    randomLast: '5',
    randomUnits: 'seconds',
    outputs: 1,
    wires: [[]],
  };
}

/** The server merges what it is sent, so whatever a task changes is named here. */
export const PREFERENCES = {
  editor: { view: { 'view-grid-size': 20, 'view-snap-grid': true, 'view-show-tips': false } },
};
