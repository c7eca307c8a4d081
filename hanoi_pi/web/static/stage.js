// The picture alone, for a projector or a kiosk.
import { buildArcade } from "./arcade.js";
import { all, byId, element, fill, isTyping, setText } from "./dom.js";
import { command, connect, exhibit, permit, show, tell } from "./exhibit.js";
import { count, say } from "./language.js";
import "./matrix.js";

const AWAKE_MS = 4000;
const MOST_CALLS = 9;
/** The teacher's own choice. Until there is one, a lesson shows its calls. */
let showsCalls = null;
/** The discs last asked for, while keys come faster than answers. */
let askedDiscs = null;
let dozing = 0;

async function send(line) {
  exhibit.teaching = true;
  if (exhibit.state && permit()) tell("press-note", await command(line), null);
}

async function addDiscs(more) {
  const { setup, state } = exhibit;
  if (!state) return;
  // The legend's 64 discs are no place to start from.
  const now = askedDiscs ?? (state.mode === "attract" ? setup.discs : state.discs);
  const discs = (askedDiscs = Math.max(1, now + more));
  await send(`DISCS ${discs}`);
  if (askedDiscs === discs) askedDiscs = null;
}

const ACTIONS = {
  play: () => send(exhibit.state?.mode === "show" ? (exhibit.state.paused ? "RESUME" : "PAUSE") : "START"),
  step: () => send("STEP"),
  back: () => send("BACK"),
  stop: () => send("STOP"),
  more: () => addDiscs(1),
  fewer: () => addDiscs(-1),
  calls() {
    showsCalls = byId("calls").hidden;
    render(exhibit);
  },
  fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.()),
};
const KEYS = {
  play: [" "],
  step: ["ArrowRight", "ArrowDown", "PageDown"],
  back: ["ArrowLeft", "ArrowUp", "PageUp"],
  stop: ["Home"],
  more: ["+", "="],
  fewer: ["-"],
  calls: ["c", "C"],
  fullScreen: ["f", "F"],
};

function callRows(calls, pegs) {
  const rows = calls.map(([smallest, largest, source, target]) => {
    const discs = smallest === largest ? say("call.one", largest) : say("call.many", smallest, largest);
    return element("li", {}, element("span", {}, discs), element("b", {}, `${pegs[source]} → ${pegs[target]}`));
  });
  if (rows.length > MOST_CALLS) rows.splice(1, rows.length - MOST_CALLS + 1, element("li", {}, "⋮"));
  rows.forEach((row, depth) => row.style.setProperty("--depth", depth));
  return rows;
}

function render({ setup, state, down }) {
  document.body.dataset.health = state ? "healthy" : down ? "unreachable" : "connecting";
  setText("panel-notice", down ? say("fault.down") : "");
  byId("calls").hidden = !(showsCalls ?? setup.lesson);
  document.body.classList.toggle("tall", setup.size[0] < 3 * setup.size[1]);
  if (!state) return;
  const showing = state.mode === "show";
  document.body.classList.toggle("playing", showing && !state.paused);
  setText("stage-discs", say("discCount", state.discs));
  setText("moves", showing ? say("movesOf", count(state.moves), count(state.total)) : "");
  fill("open-calls", state.calls, () => callRows(state.calls, setup.pegs));
  for (const letter of all(".letter")) letter.style.visibility = setup.lettered ? "" : "hidden";
}

/** The teacher's controls show while the pointer moves, and then leave the picture alone. */
function wake() {
  document.body.classList.add("awake");
  clearTimeout(dozing);
  dozing = setTimeout(() => document.body.classList.remove("awake"), AWAKE_MS);
}

addEventListener("keydown", (event) => {
  const action = !isTyping(event) && Object.keys(KEYS).find((name) => KEYS[name].includes(event.key));
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) ACTIONS[action]();
});
for (const button of all("[data-action]")) button.addEventListener("click", ACTIONS[button.dataset.action]);
addEventListener("pointermove", wake);
addEventListener("pointerdown", wake);

buildArcade({ stage: true });
show("state", render);
connect({ stage: true });
wake();
