// The show, the brightness and the test.
import { all, byId, element, fill, onSubmit, setText } from "./dom.js";
import { ask, command, exhibit, on, show, tell, usable } from "./exhibit.js";
import { duration, say } from "./language.js";

const DRAG_PIXELS = 8;
const THUMB_PIXELS = 20;
const slider = byId("brightness");
const discs = byId("discs");
let sliding = false;
let unanswered = 0;
let usualDiscs = null;
let cutOff = false;

function canWork(verb, { accepts, paused, mode }) {
  if (verb === "STOP") return !["attract", "closed"].includes(mode);
  if (verb === "PAUSE" && paused) return false;
  return accepts.includes(verb) && (paused || !["RESUME", "STEP"].includes(verb));
}

function render() {
  const { setup, state } = exhibit;
  for (const set of all("fieldset")) set.disabled = !usable();
  if (!state) return;
  for (const button of all("[data-verb]")) button.disabled = !canWork(button.dataset.verb, state);
  setText("show-hint", cutOff ? say("willBeCutOff", duration(setup.maxSeconds)) : say("pauseLasts", duration(setup.pauseSeconds)));
  byId("show-hint").dataset.tone = cutOff ? "warning" : "";
  if (!sliding && !unanswered) slider.value = state.brightness;
  setText("percent", `${slider.value}%`);
  const testing = state.mode === "test";
  byId("test").hidden = testing;
  byId("end-test").hidden = !testing;
  setText("test-hint", say(testing ? "testing" : "testHint"));
  const lamp = ([name, down]) => element("span", { class: down ? "chip on" : "chip" }, name === "start" ? say(name) : name);
  fill("pressed", [testing, state.buttons], () => (testing ? Object.entries(state.buttons).map(lamp) : []));
}

/** Whatever is on gives way, so that the control just works. */
async function interruptWith(line) {
  if (!["attract", "closed"].includes(exhibit.state.mode)) await command("STOP");
  return command(line);
}

async function foresee() {
  cutOff = discs.validity.valid && (await ask({ do: "foresee", discs: discs.valueAsNumber })).cutOff;
  render();
}

async function sendBrightness() {
  unanswered++;
  tell("brightness-note", await command(`BRIGHTNESS ${slider.value}`), null);
  unanswered--;
}

/** A finger on a bare slider sets it at once, even to scroll. So fingers get its frame instead. */
function wireTouch(frame) {
  let landedAt = null;
  const follow = ({ clientX }) => {
    const { left, width } = slider.getBoundingClientRect();
    slider.value = (100 * (clientX - left - THUMB_PIXELS / 2)) / (width - THUMB_PIXELS);
    setText("percent", `${slider.value}%`);
  };
  const end = () => {
    landedAt = null;
    sliding = false;
  };
  frame.addEventListener("pointerdown", (event) => {
    if (event.target === slider) sliding = true;
    else if (usable()) {
      landedAt = event;
      frame.setPointerCapture(event.pointerId);
    }
  });
  frame.addEventListener("pointermove", (event) => {
    if (!landedAt) return;
    const [across, down] = [event.clientX - landedAt.clientX, event.clientY - landedAt.clientY].map(Math.abs);
    sliding ||= across > Math.max(DRAG_PIXELS, 2 * down);
    if (sliding) follow(event);
  });
  addEventListener("pointerup", () => {
    if (landedAt && sliding) sendBrightness();
    end();
  });
  addEventListener("pointercancel", end);
}

for (const button of all("[data-verb]")) {
  button.addEventListener("click", async () => tell("show-note", await command(button.dataset.verb), null));
}
onSubmit("run", async () => tell("show-note", await interruptWith(`START ${discs.valueAsNumber}`), null));
discs.addEventListener("input", foresee);
slider.addEventListener("input", () => setText("percent", `${slider.value}%`));
slider.addEventListener("change", sendBrightness);
wireTouch(slider.parentElement);
byId("test").addEventListener("click", async () => tell("test-note", await interruptWith("TEST"), null));
byId("end-test").addEventListener("click", () => command("STOP"));

on("setup", (setup) => {
  if (setup.discs !== usualDiscs) discs.value = usualDiscs = setup.discs;
  discs.max = setup.mostDiscs;
});
on("unlocked", foresee);
show("state", render);
