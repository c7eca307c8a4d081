import { element } from "../dom.js";
import { translate } from "../language.js";

const VOLUME = 0.04;
const FADE_SECONDS = 0.005;

/** Shows the buzzer's pitch, and sounds it once the user asks. */
export class Buzzer {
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
