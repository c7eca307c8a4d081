// The header, and what stands under the panel.
import { byId, element, fill, setText } from "./dom.js";
import { command, permit, show } from "./exhibit.js";
import { ago, count, duration, knows, nameOf, say } from "./language.js";

const FIRST_SAMPLES = ["play", "lesson", "wall", "legend"];

function instructions({ buttons, oneButton, workbench }) {
  const pegs = buttons.length - 1;
  const how = oneButton && workbench ? "how.oneButton" : pegs ? "how.pegs" : "how.start";
  setText("how", say(how));
  setText("keys", say("keys") + (pegs ? say("pegKeys", pegs) : ""));
}

function samples({ names, chosen }) {
  const choose = (name) => permit() && command(`SAMPLE ${name}`);
  const first = FIRST_SAMPLES.filter((name) => names.includes(name));
  const pill = (name) => {
    const attributes = { type: "button", "aria-pressed": String(name === (chosen ?? "")), onclick: () => choose(name) };
    return element("button", attributes, say(`sample.${name}`));
  };
  const others = names.filter((name) => !first.includes(name));
  others.sort((one, other) => knows(`sample.${other}`) - knows(`sample.${one}`));
  const more = element(
    "select",
    { "aria-label": say("moreSamples"), class: others.includes(chosen) && "chosen" },
    element("option", { value: "", hidden: "" }, say("moreSamples")),
    ...others.map((name) => element("option", { value: name, selected: name === chosen }, nameOf("sample", name))),
  );
  more.addEventListener("change", () => {
    choose(more.value);
    more.blur();
  });
  return [...["", ...first].map(pill), more];
}

show("", ({ setup }) => {
  const panel = `${setup.driver} ${setup.size.join("×")}`;
  setText("subtitle", `${say(setup.workbench ? "emulator" : "staffPage")} · ${setup.title || panel}`);
  instructions(setup);
  byId("samples").hidden = !setup.samples;
  if (setup.samples) fill("samples", setup.samples, () => samples(setup.samples));
});

/** Why the real panel does not look as a working one does. */
function panelNotice({ faults, brightness, mode }) {
  if (faults.some(({ code }) => code === "display")) return say("panelMissing");
  if (mode === "closed") return say("mode.closed");
  return brightness <= 5 ? say("panelDim", brightness) : "";
}

/** LEDs are far brighter than a screen, so only the lowest settings look dim. */
const seemsAsBright = (percent) => 1 - 0.65 * (1 - Math.log10(Math.max(1, percent)) / 2) ** 2;

show("state", ({ state }) => {
  if (!state) return;
  const { mode, moves, total, paused, endsIn } = state;
  setText("mode", say(paused ? "paused" : state.won ? "visitorWon" : `mode.${mode}`));
  const beside = mode === "play" || BigInt(moves) > BigInt(total);
  const idle = ["attract", "closed", "test"].includes(mode);
  setText("moves", idle ? "" : say(beside ? "movesBeside" : "movesOf", count(moves), count(total)));
  byId("progress").value = idle ? 0 : state.progress;
  setText("ends", endsIn === null ? "" : say(paused ? "pauseEnds" : "showEnds", duration(endsIn)));
  setText("panel-notice", panelNotice(state));
  document.body.classList.toggle("no-panel", state.faults.some(({ code }) => code === "display"));
  byId("matrix").style.setProperty("--bright", seemsAsBright(state.brightness));
  setText("last-press", state.lastPress ? ago(state.now - state.lastPress) : say("noPress"));
  setText("running-since", ago(state.now - state.started));
});
