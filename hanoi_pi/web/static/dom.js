export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];

/** Children are nodes or plain text, never markup. An attribute such as `onclick` listens. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false) made.setAttribute(name, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

/** Leaves equal text alone, so that a selection survives and a screen reader stays quiet. */
export function setText(id, text) {
  const node = byId(id);
  if (node.textContent !== text) node.textContent = text;
}

const filledFrom = new WeakMap();

/** Gives a node the children that `make` returns, but only when `source` or the language is new. */
export function fill(id, source, make) {
  const node = byId(id);
  const key = JSON.stringify([document.documentElement.lang, source]);
  if (filledFrom.get(node) === key) return;
  filledFrom.set(node, key);
  node.replaceChildren(...make().filter(Boolean));
}

export function onSubmit(id, handler) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    // The keys go back to the exhibit, and a phone puts its keyboard away.
    if (document.activeElement.matches("input")) document.activeElement.blur();
    handler();
  });
}

/** Whether a key is for the browser or the focused control, and not for the exhibit. */
export function isTyping({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return true;
  if (target.matches("select, textarea, input:not([type=range], [type=checkbox])")) return true;
  return key === " " && target.matches("button:not(#start), summary, [type=checkbox]");
}

// After a click, Space should reach the exhibit and not repeat that click.
addEventListener("click", ({ detail, target }) => {
  if (detail) target.closest("button, summary, [type=checkbox]")?.blur();
});

/** A value in "localStorage" or "sessionStorage". Where that is blocked, it lasts until a reload. */
export function remembered(storage, key) {
  let value = null;
  const attempt = (action) => {
    try {
      action(window[storage]);
    } catch {
      // Blocked.
    }
  };
  attempt((store) => (value = store.getItem(key)));
  return {
    get: () => value,
    set(next) {
      value = next;
      attempt((store) => store.setItem(key, next));
    },
  };
}
