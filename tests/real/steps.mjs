/**
 * The words in which a task tells the Jev stand-in its solution. Each step is a pattern for an option's description, so
 * the stand-in can take it only if the menu offers it and tells it apart. The broker never sees any of this.
 *
 * A name is a string, matched whole, or a regular expression. A place is a string or expression that must follow it.
 */

const source = (text) => (text instanceof RegExp ? `(?:${text.source})` : text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
const control = (name, place = '') => `[a-z ]*"${source(name)}".*${source(place)}`;
const on = (verb) => (name, place) => new RegExp(`^${verb} ${control(name, place)}`);

export const click = on('(?:Click|Check)');
export const check = on('Check');
export const uncheck = on('Uncheck');
export const hover = on('Hover over');
export const doubleClick = on('Double-click');
export const rightClick = on('Right-click');
export const ctrlClick = on('Ctrl-click');
export const shiftClick = on('Shift-click');

/** `value` is an input's name, or text that the aim quotes. */
export const fill = (name, value, place) => [on('Fill')(name, place), value];
export const append = (name, value, place) => [on('Append to')(name, place), value];
export const select = (option, name = /[^"]*/) =>
  new RegExp(`^Select option "${source(option)}".* in ${control(name)}`);
export const drag = (from, to) => new RegExp(`^Drag .*${source(from)}.* onto [^"]*"${source(to)}`);
export const upload = (file) => new RegExp(`^Upload \\{${file}\\}`);
/** `key` is spelled as in the aim. */
export const press = (key, name) =>
  name ? on(`Press ${source(key)} (?:in|on)`)(name) : new RegExp(`^Press ${source(key)}`);
export const scrollDown = (place = '') => new RegExp(`^Scroll down (?!the page).*${source(place)}`);
export const goBack = /^Go back/;
export const reload = /^Reload/;
export const accept = /^Accept/;

/**
 * A solution maps words of the aim to the steps that they call for, in order. A part of the aim gets the steps of all
 * the words that it holds, so a solution does not depend on where the broker splits the aim.
 */
export const solutionOf = (solution) => (part) => ({
  steps: Object.entries(solution).flatMap(([words, steps]) => (part.includes(words) ? steps : [])),
});
