export const byId = (id) => document.getElementById(id);

/** Children are nodes or plain text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Leaves equal text alone, so that a selection survives and a screen reader stays quiet. */
export function setText(id, text) {
  const node = byId(id);
  if (node.textContent !== text) node.textContent = text;
}

/** A value kept for as long as the tab lives, where the browser allows that. */
export function remembered(key) {
  let value = null;
  try {
    value = sessionStorage.getItem(key);
  } catch {
    // Storage is blocked: the value lasts until the next reload.
  }
  return {
    get: () => value,
    set(next) {
      value = next;
      try {
        sessionStorage.setItem(key, next);
      } catch {
        // As above.
      }
    },
  };
}
