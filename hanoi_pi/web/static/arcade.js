// The round buttons. One is down while any mouse, finger or key is on it.
import { all, byId, element, fill, isTyping } from "./dom.js";
import { act, command, exhibit, on, permit, show, tell } from "./exhibit.js";
import { say } from "./language.js";

const fingers = new Map();
const buttonOf = (name) => document.querySelector(`[data-button="${name}"]`);
const isDown = (name) => [...fingers.values()].includes(name);

async function move(name, down) {
  buttonOf(name)?.classList.toggle("down", down);
  // A teacher's pegs go as commands, since a game that is played on the pins would time out.
  const onPins = exhibit.setup.workbench && !(down && exhibit.teaching && name !== "start");
  if (onPins) act({ do: "hold", to: name, on: down });
  else if (down) tell("press-note", await command(name === "start" ? "START" : `PEG ${name}`), null);
}

function put(finger, name) {
  if (!exhibit.state || !exhibit.setup.buttons.includes(name) || !permit()) return;
  lift(finger);
  if (!isDown(name)) move(name, true);
  fingers.set(finger, name);
}

function lift(finger) {
  const name = fingers.get(finger);
  if (fingers.delete(finger) && !isDown(name)) move(name, false);
}

const liftAll = () => [...fingers.keys()].forEach(lift);

/** Where the page `scrolls`, a finger may be the start of a scroll, so only its tap counts. */
function wire(button, scrolls) {
  const name = button.dataset.button;
  let tapping = false;
  button.addEventListener("pointerdown", (event) => {
    tapping = scrolls && event.pointerType !== "mouse";
    if (tapping || event.button !== 0) return;
    button.setPointerCapture(event.pointerId);
    put(event.pointerId, name);
  });
  button.addEventListener("lostpointercapture", (event) => lift(event.pointerId));
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  button.addEventListener("click", (event) => {
    // A click without a pointer comes from Enter or a screen reader.
    if (!tapping && (event.detail !== 0 || event.pointerType)) return;
    put("click", name);
    lift("click");
  });
  return button;
}

function nameFor({ key, code }, space) {
  if (key.toLowerCase() === "s" || (space && key === " ")) return "start";
  const digit = /^[1-8]$/.exec(key)?.[0] ?? /^Digit([1-8])$/.exec(code)?.[1];
  return digit && exhibit.setup?.buttons[digit];
}

/** On the `stage`, Space is the teacher's, and a peg with no button still has its letter. */
export function buildArcade({ stage }) {
  wire(byId("start"), !stage);
  addEventListener("keydown", (event) => {
    const name = !isTyping(event) && nameFor(event, !stage);
    if (!name) return;
    event.preventDefault();
    if (!event.repeat) put(event.code, name);
  });
  addEventListener("keyup", (event) => lift(event.code));
  addEventListener("blur", liftAll);

  const peg = (name) => {
    if (!exhibit.setup.buttons.includes(name)) return stage && element("span", { class: "letter" }, name);
    const names = { "data-button": name, "aria-label": say("peg", name) };
    return wire(element("button", { type: "button", class: "arcade peg", ...names }, name), !stage);
  };
  show("state", ({ setup, state }) => {
    fill("pegs", [setup.pegs, setup.buttons], () => setup.pegs.map(peg));
    if (!state) liftAll();
    for (const button of all(".arcade")) button.disabled = !state;
  });
  on("readings", ({ lamp, jammed }) => {
    byId("start").style.setProperty("--lit", lamp ?? "");
    for (const button of all(".arcade")) button.classList.toggle("jammed", jammed.includes(button.dataset.button));
  });
}
