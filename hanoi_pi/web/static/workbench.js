import { byId, element } from "./dom.js";
import { translate } from "./language.js";

const VOLUME = 0.04;
const FADE_SECONDS = 0.005;

/** Shows the buzzer's pitch, and sounds it once the user asks. */
class Buzzer {
  #pitch = element("span", { class: "pitch" });
  #node;
  #voice = null;
  #hertz = 0;

  constructor(parent) {
    const sound = element("input", { type: "checkbox", role: "switch" });
    sound.addEventListener("change", () => this.#listen(sound.checked));
    const label = element("label", { class: "switch" }, element("span", { "data-text": "sound" }), sound);
    const body = element("span", { class: "piezo", role: "img", "data-label": "buzzer" });
    this.#node = parent.appendChild(element("div", { id: "buzzer" }, body, this.#pitch, label));
    translate();
    // A hidden tab gets no readings, and would hold its last note.
    document.addEventListener("visibilitychange", () => this.play(0));
  }

  play(hertz) {
    this.#hertz = hertz;
    this.#node.classList.toggle("sounding", hertz > 0);
    this.#pitch.textContent = hertz ? `${Math.round(hertz)} Hz` : "";
    if (!this.#voice) return;
    const { audio, oscillator, gain } = this.#voice;
    const now = audio.currentTime;
    if (hertz) oscillator.frequency.setValueAtTime(hertz, now);
    gain.gain.cancelScheduledValues(now);
    gain.gain.setTargetAtTime(hertz ? VOLUME : 0, now, FADE_SECONDS);
    // Nor does a note outlast a lost connection.
    gain.gain.setTargetAtTime(0, now + 1, FADE_SECONDS);
  }

  #listen(on) {
    this.#voice?.audio.close();
    this.#voice = null;
    if (!on) return;
    const audio = new AudioContext();
    const oscillator = new OscillatorNode(audio, { type: "square" });
    const gain = new GainNode(audio, { gain: 0 });
    oscillator.connect(gain).connect(audio.destination);
    oscillator.start();
    this.#voice = { audio, oscillator, gain };
    this.play(this.#hertz);
  }
}

/** Adds the fault switches, the lamp and the buzzer. Returns what shows their readings. */
export function buildWorkbench({ buttons, workbench }, act) {
  const plugs = workbench.devices.map((device) => plugSwitch(device, act));
  const abuse = buttonSwitches(buttons, act);
  const rows = [...plugs.map(({ row }) => row), abuse.row];
  if (workbench.canScramble) {
    rows.push(element("div", { class: "row" }, button("scramble", () => act({ do: "scramble" }))));
  }
  byId("visitors").before(
    element(
      "section",
      { id: "switches", class: "card" },
      element("h2", { "data-text": "switches" }),
      element("fieldset", {}, ...rows),
    ),
  );
  let buzzer = null;
  return ({ lamp, hertz, jammed, unplugged }) => {
    if (lamp !== null) byId("start").style.setProperty("--lit", lamp);
    if (hertz !== null) (buzzer ??= new Buzzer(document.querySelector(".console"))).play(hertz);
    for (const plug of plugs) plug.show(unplugged);
    abuse.show(jammed);
    for (const arcade of document.querySelectorAll(".arcade")) {
      arcade.classList.toggle("jammed", jammed.includes(arcade.dataset.button));
    }
  };
}

function button(key, clicked) {
  const node = element("button", { type: "button", "data-text": key });
  node.addEventListener("click", clicked);
  return node;
}

/** A switch that follows the exhibit, but is not thrown back by a reading from before the flip. */
function toggle(key, flipped) {
  const box = element("input", { type: "checkbox", role: "switch" });
  box.addEventListener("change", () => flipped(box.checked));
  let known = null;
  return {
    row: element("label", { class: "row switch" }, element("span", { "data-text": key }), box),
    set(on, force = false) {
      if (on !== known || force) box.checked = on;
      known = on;
    },
  };
}

function plugSwitch(device, act) {
  const { row, set } = toggle(`unplug.${device}`, (on) => act({ do: "unplug", to: device, on }));
  return { row, show: (unplugged) => set(unplugged.includes(device)) };
}

function buttonSwitches(names, act) {
  const option = (name) =>
    element("option", { value: name, "data-text": name === "start" ? name : "peg", "data-value": name });
  const which = element("select", { "data-label": "whichButton" }, ...names.map(option));
  which.hidden = names.length === 1;
  const jam = toggle("jam", (on) => act({ do: "jam", to: which.value, on }));
  const bounce = button("bounce", () => act({ do: "bounce", to: which.value }));
  let jammed = [];
  which.addEventListener("change", () => jam.set(jammed.includes(which.value), true));
  return {
    row: element("div", { class: "row" }, which, bounce, jam.row),
    show(now) {
      jammed = now;
      jam.set(jammed.includes(which.value));
    },
  };
}
