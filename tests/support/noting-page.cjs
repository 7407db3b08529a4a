/** Stands in for a page and a named control. It notes each call that makes a locator, with its real stack. */
// eslint-disable-next-line @typescript-eslint/no-require-imports -- CommonJS, so that both kinds of spec can load it.
const { fileURLToPath } = require('node:url');

const FRAME = /(?:\(|at (?:async )?)((?:file:\/\/)?\/.*):(\d+):(\d+)\)?$/;
const links = [];

function framesOf(stack) {
  const frames = stack.split('\n').flatMap((text) => {
    const [, place, line, column] = FRAME.exec(text) ?? [];
    return place
      ? [{ file: place.startsWith('file:') ? fileURLToPath(place) : place, line: +line, column: +column }]
      : [];
  });
  return frames.filter(({ file }) => file !== __filename && !file.includes('node_modules'));
}

function valueOf(given) {
  if (given instanceof RegExp) return { kind: 'pattern', source: given.source, flags: given.flags };
  if (typeof given !== 'object') return given;
  return {
    kind: 'options',
    entries: Object.fromEntries(
      Object.entries(given)
        .filter(([, each]) => each !== undefined)
        .map(([key, each]) => [key, valueOf(each)]),
    ),
  };
}

function note(method, args, more) {
  links.push({ method, args: args.map(valueOf), stack: framesOf(new Error().stack), ...more });
}

function finder(isPage) {
  const made = {};
  for (const method of ['locator', 'getByRole', 'getByText', 'getByLabel', 'getByTestId', 'filter', 'first']) {
    made[method] = (...args) => (note(method, args), finder(false));
  }
  for (const method of ['click', 'fill']) made[method] = (selector) => void (isPage && note(method, [selector]));
  made.dragAndDrop = (source, target) => void note('dragAndDrop', [source, target]);
  return made;
}

class Button {
  constructor(parent, target) {
    if (typeof target === 'string') note('getByTestId', [target], { isOfNamedControl: true });
  }
}

exports.page = finder(true);
exports.Button = Button;
exports.takeLinks = () => JSON.stringify(links.splice(0));
