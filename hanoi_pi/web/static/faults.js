// Each fault twice: for floor staff in their language, then for the technician.
import { byId, element, fill, setText } from "./dom.js";
import { exhibit, on } from "./exhibit.js";
import { knows, say } from "./language.js";

const CALL_AT_ONCE = ["display", "buttons", "button-stuck", "loop", "down", "power"];
const CALL_TODAY = ["settings", "control-serial", "clock", "staff-store", "plugin"];

/** Messages put commands between backticks. */
function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? element("code", {}, part) : part));
}

function mistakeList({ file, mistakes }) {
  const item = ([line, key, message]) =>
    element(
      "li",
      {},
      line && element("b", {}, `${say("line", line)} `),
      element("span", { lang: "en" }, key && `${key}: `, ...withCode(message)),
    );
  return [file && element("p", {}, element("code", {}, file)), element("ul", {}, ...mistakes.map(item))];
}

function cause({ code, message, remedy }, setup) {
  if (!message) return [element("p", {}, ...withCode(say(`technical.${code}`)))];
  const paragraph = (text) => element("p", { lang: "en" }, ...withCode(text));
  const listed = code === "settings" && setup.mistakes.length;
  return [...(listed ? mistakeList(setup) : [paragraph(message)]), paragraph(remedy)];
}

const folded = (title, parts) => element("details", {}, element("summary", {}, say(title)), ...parts);

function forStaff(fault, setup) {
  const { code } = fault;
  const call = CALL_AT_ONCE.includes(code) ? "now" : CALL_TODAY.includes(code) ? "today" : "later";
  return [
    element("p", {}, say(`staff.${code}`)),
    element("p", { class: "call" }, say(`call.${call}`)),
    folded("forTechnician", cause(fault, setup)),
  ];
}

/** On a laptop the reader is a developer, and most faults are a switch that they have flipped. */
function forDeveloper(fault, setup, readings) {
  const { code } = fault;
  const flipped = code === "button-stuck" ? readings?.jammed.length : readings?.unplugged.includes(code);
  if (code === "settings" && setup.mistakes.length) return [element("p", {}, say("emulated.settings")), ...mistakeList(setup)];
  if (code === "down") return [element("p", {}, ...withCode(say("emulated.down")))];
  if (!flipped) return cause(fault, setup);
  const mute = code === "buttons" || (code === "display" && !setup.workbench.answers);
  return [
    element("p", {}, say(`emulated.${code}`)),
    mute && element("p", {}, say(`mute.${code}`, setup.driver)),
    folded("onAPi", [element("p", {}, say(`staff.${code}`)), ...cause(fault, setup)]),
  ];
}

function standing({ state, down }) {
  if (!state) return down ? [{ code: "down" }] : [];
  const newestFirst = [...state.faults].reverse();
  return state.drawing ? newestFirst : [{ code: "loop" }, ...newestFirst];
}

function render() {
  const { setup, state, readings, down } = exhibit;
  const faults = standing(exhibit);
  const health = state ? (faults.length ? "faulty" : "healthy") : down ? "unreachable" : "connecting";
  document.body.dataset.health = health;
  setText("health", say(health));
  byId("faults").hidden = faults.length === 0;
  const card = (fault) =>
    element(
      "details",
      { class: "fault", open: "" },
      element("summary", {}, knows(`fault.${fault.code}`) ? say(`fault.${fault.code}`) : fault.code),
      ...(setup?.workbench ? forDeveloper(fault, setup, readings) : forStaff(fault, setup)),
    );
  fill("faults", [faults, setup?.mistakes, readings?.jammed, readings?.unplugged], () => faults.map(card));
}

on("state setup readings language", render);

// On a phone the faults lie over the foot of the page, which must still scroll into view.
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--faults", `${byId("faults").offsetHeight}px`);
}).observe(byId("faults"));
