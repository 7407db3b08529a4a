class Markup {
  constructor(text) {
    this.text = text;
  }
}

function render(value) {
  if (Array.isArray(value)) return value.map(render).join('');
  if (value instanceof Markup) return value.text;
  if (value === undefined || value === false) return '';
  return String(value).replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** A template whose values stay text, unless they are templates themselves. */
export function html(strings, ...values) {
  return new Markup(strings.reduce((text, piece, at) => text + render(values[at - 1]) + piece));
}

export function field(label, name, type = 'text', value = '') {
  return html`<div class="field">
    <label for="${name}">${label}</label>
    <input id="${name}" name="${name}" type="${type}" value="${value}" required />
  </div>`;
}

/** A form that is only a button. */
export function action(path, label, confirm) {
  return html`<form method="post" action="${path}" data-confirm="${confirm}"><button>${label}</button></form>`;
}

export const dollars = (cents) => `$${(cents / 100).toFixed(2)}`;
