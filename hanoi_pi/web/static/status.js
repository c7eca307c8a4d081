import { byId, element, setText } from "./dom.js";
import { ago, count, say } from "./language.js";

let shownFaults = "";

/** `state` is null while the exhibit is out of reach. */
export function showStatus(state) {
  document.body.classList.toggle("offline", !state);
  if (!state) {
    setText("health", say("connecting"));
    return;
  }
  const stalled = { code: "loop", message: say("stalled"), remedy: say("stalledRemedy") };
  const faults = state.drawing ? state.faults : [stalled, ...state.faults];
  document.body.classList.toggle("faulty", faults.length > 0);
  setText("health", say(faults.length ? "faulty" : "healthy"));
  showFaults(faults);
  showMoves(state);
  setText("mode", say(state.paused ? "paused" : `mode.${state.mode}`));
  setText("last-press", state.lastPress ? ago(state.now - state.lastPress) : say("noPress"));
  setText("running-since", ago(state.now - state.started));
  const hours = say(state.open ? "open" : "closed");
  setText("hours", state.override ? say("byHand", hours) : hours);
}

function showMoves({ mode, moves, total }) {
  const beside = mode === "play" || BigInt(moves) > BigInt(total);
  setText("moves", say(beside ? "movesBeside" : "movesOf", count(moves), count(total)));
  const share = Math.min(1, Number(moves) / Number(total)) || 0;
  byId("progress").style.width = `${100 * share}%`;
}

/** Messages put commands between backticks. */
function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? element("code", {}, part) : part));
}

function showFaults(faults) {
  const wanted = JSON.stringify([say("remedy"), faults]);
  if (wanted === shownFaults) return;
  shownFaults = wanted;
  byId("faults").hidden = faults.length === 0;
  byId("faults").replaceChildren(
    ...faults.map(({ code, message, remedy }) =>
      element(
        "article",
        { class: "fault" },
        element("h3", {}, say(`fault.${code}`)),
        element("p", {}, ...withCode(message)),
        element("p", { class: "remedy" }, element("b", {}, say("remedy")), ...withCode(remedy)),
      ),
    ),
  );
}
