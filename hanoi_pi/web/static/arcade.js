import { byId, element } from "./dom.js";

const FIELDS = "select, input:not([type=range], [type=checkbox])";

/** The start and peg buttons. A button is down while any finger or key is on it. */
export class Arcade {
  #buttons = new Map();
  #fingers = new Map();
  #changed;

  /** `changed(name, down)` hears of each press and release. */
  constructor(names, changed) {
    this.#changed = changed;
    for (const name of names) this.#add(name);
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", (event) => this.#lift(event.code));
    addEventListener("blur", () => this.#liftAll());
  }

  set enabled(enabled) {
    if (!enabled) this.#liftAll();
    for (const button of this.#buttons.values()) button.disabled = !enabled;
  }

  #add(name) {
    const button = name === "start" ? byId("start") : pegButton(name);
    this.#buttons.set(name, button);
    button.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      button.setPointerCapture(event.pointerId);
      this.#put(event.pointerId, name);
    });
    button.addEventListener("lostpointercapture", (event) => this.#lift(event.pointerId));
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    button.addEventListener("click", (event) => {
      // A click without a pointer comes from Enter or a screen reader.
      if (event.detail !== 0 || event.pointerType) return;
      this.#put("click", name);
      this.#lift("click");
    });
  }

  #keyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches(FIELDS)) return;
    const name = this.#nameFor(event);
    if (!name) return;
    event.preventDefault();
    if (!event.repeat) this.#put(event.code, name);
  }

  #nameFor({ key, code, target }) {
    if (key === " ") return target.matches("button:not(#start), [type=checkbox]") ? null : "start";
    if (key.toLowerCase() === "s") return "start";
    const digit = /^[1-8]$/.exec(key)?.[0] ?? /^Digit([1-8])$/.exec(code)?.[1];
    return digit && [...this.#buttons.keys()][digit];
  }

  #put(finger, name) {
    if (this.#buttons.get(name).disabled) return;
    this.#lift(finger);
    if (!this.#isDown(name)) this.#move(name, true);
    this.#fingers.set(finger, name);
  }

  #lift(finger) {
    const name = this.#fingers.get(finger);
    if (this.#fingers.delete(finger) && !this.#isDown(name)) this.#move(name, false);
  }

  #liftAll() {
    for (const finger of [...this.#fingers.keys()]) this.#lift(finger);
  }

  #isDown(name) {
    return [...this.#fingers.values()].includes(name);
  }

  #move(name, down) {
    this.#buttons.get(name).classList.toggle("down", down);
    this.#changed(name, down);
  }
}

function pegButton(name) {
  const names = { "data-button": name, "data-label": "peg", "data-value": name };
  return byId("pegs").appendChild(
    element("button", { type: "button", class: "arcade peg", ...names }, name),
  );
}
