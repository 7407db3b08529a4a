/** Kinds of fault. All but `fromTask` edit the DOM in the browser, whenever the app has drawn something. */

/** Runs in the page. Each edit either is done once, or leaves alone what it has done. */
function keepEditing({ css, holding, edit, args }) {
  const done = new WeakSet();
  const once = (change) => (element) => {
    if (done.has(element)) return;
    done.add(element);
    change(element);
  };
  const edits = {
    remove: (element) => element.remove(),
    attribute(element) {
      const [name, value] = args;
      if (value === null) element.removeAttribute(name);
      else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
    },
    text(element) {
      const [from, to] = args;
      const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (texts.nextNode())
        if (texts.currentNode.data.includes(from)) texts.currentNode.data = texts.currentNode.data.replace(from, to);
      for (const { name, value } of element.attributes)
        if (['value', 'aria-label', 'title', 'placeholder'].includes(name) && value.includes(from))
          element.setAttribute(name, value.replace(from, to));
    },
    hide: once((element) => element.style.setProperty('visibility', 'hidden', 'important')),
    cover: once(() => {
      const backdrop = document.body.appendChild(document.createElement('div'));
      backdrop.style.cssText = 'position: fixed; inset: 0; z-index: 99999; background: #0002';
    }),
    duplicate: once((element) => {
      const twin = element.cloneNode(true);
      done.add(twin);
      element.after(twin);
    }),
    flatten: once((element) => {
      const plain = document.createElement('span');
      done.add(plain);
      plain.className = element.className;
      plain.textContent = element.textContent || element.value;
      element.replaceWith(plain);
    }),
  };
  const observer = new MutationObserver(() => {
    for (const element of document.querySelectorAll(css))
      if (element.textContent.includes(holding)) edits[edit](element);
    observer.takeRecords();
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
}

/** `target` is a CSS selector, or one and a text that the element holds. */
function editing(kind, target, edit, ...args) {
  const [css, holding = ''] = [target].flat();
  return { kind, inject: ({ page }) => page.context().addInitScript(keepEditing, { css, holding, edit, args }) };
}

export const removedBesideLookAlike = (target) => editing('removed beside a look-alike', target, 'remove');
export const removedRow = (target) => editing('row removed', target, 'remove');
export const disabled = (target) => editing('disabled', target, 'attribute', 'disabled', '');
export const hidden = (target) => editing('hidden', target, 'hide');
export const covered = (target) => editing('covered', target, 'cover');
export const brokenName = (target, name, broken) => editing('name lost or broken', target, 'text', name, broken);
export const lostRole = (target) => editing('role lost', target, 'flatten');
export const failureMessage = (target, from, to) => editing('success became failure', target, 'text', from, to);
export const changedNumber = (target, from, to) => editing('number changed', target, 'text', from, to);
export const wrongPage = (target, href) => editing('wrong page', target, 'attribute', 'href', href);
export const duplicated = (target) => editing('duplicate', target, 'duplicate');

/** One of the faults of a task in `tests/real`. */
export function fromTask(task, name) {
  const inject = task.faults[name];
  if (!inject) throw new Error(`The task "${task.aim}" has no fault "${name}"`);
  return { kind: 'from tests/real', inject };
}
