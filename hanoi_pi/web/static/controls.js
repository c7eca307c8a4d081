import { byId, remembered, setText } from "./dom.js";
import { say } from "./language.js";

const ANSWER_MS = 8000;

/** The staff's controls, and the token that unlocks them. */
export class Controls {
  #token = remembered("token");
  #locked;
  #online = false;
  #sliding = false;
  #notice = null;
  #queue = Promise.resolve();

  constructor({ locked, discs }) {
    this.#locked = locked;
    byId("discs").value = discs;
    for (const button of document.querySelectorAll("[data-command]")) {
      button.addEventListener("click", () => this.command(button.dataset.command));
    }
    onSubmit("run", () => this.command(`START ${byId("discs").valueAsNumber}`));
    onSubmit("unlock", () => this.#unlock(byId("token").value.trim()));
    this.#wireSlider(byId("brightness"));
    if (locked) this.#tell("needsToken");
    if (locked && this.token) this.#unlock(this.token);
  }

  get token() {
    return this.#token.get() ?? "";
  }

  /** Whether a control may be used. If not, leads the user to the token field. */
  permit() {
    if (this.#locked) byId("token").focus();
    return !this.#locked;
  }

  /** Commands go one at a time, so that they arrive in order. */
  command(line) {
    if (this.permit()) this.#queue = this.#queue.then(() => this.#post(line));
    return this.#queue;
  }

  /** `state` is null while the exhibit is out of reach. */
  show(state) {
    this.#online = state !== null;
    this.#render();
    if (!state) return;
    if (!this.#sliding) this.#showBrightness(state.brightness);
    for (const button of byId("override").children) {
      button.setAttribute("aria-pressed", button.dataset.override === (state.override ?? ""));
    }
  }

  #wireSlider(slider) {
    slider.addEventListener("input", () => {
      this.#sliding = true;
      this.#showBrightness(slider.value);
    });
    slider.addEventListener("change", async () => {
      await this.command(`BRIGHTNESS ${slider.value}`);
      this.#sliding = false;
    });
    slider.addEventListener("blur", () => (this.#sliding = false));
  }

  #showBrightness(percent) {
    byId("brightness").value = percent;
    setText("percent", `${percent}%`);
  }

  async #unlock(token) {
    this.#token.set(token);
    byId("token").value = "";
    if (!(await this.#post("STATUS"))) return;
    this.#locked = false;
    byId("token").blur();
    this.#tell(null);
  }

  async #post(line) {
    try {
      // A header holds bytes, so the token goes as UTF-8.
      const bytes = String.fromCharCode(...new TextEncoder().encode(this.token));
      const response = await fetch("api/command", {
        method: "POST",
        body: line,
        headers: bytes ? { Authorization: `Bearer ${bytes}` } : {},
        signal: AbortSignal.timeout(ANSWER_MS),
      });
      const cause = (await response.text()).replace(/^ERR /, "").trim();
      if (response.status === 401) this.#lock();
      else this.#tell(response.ok ? "done" : "refused", cause);
      return response.ok;
    } catch {
      this.#tell("noAnswer");
      return false;
    }
  }

  #lock() {
    this.#locked = true;
    this.#token.set("");
    this.#tell("wrongToken");
  }

  #tell(key, cause) {
    this.#notice = key && [key, cause];
    byId("reply").classList.toggle("refused", !["done", "needsToken"].includes(key));
    this.#render();
  }

  #render() {
    byId("unlock").hidden = !this.#locked;
    for (const set of document.querySelectorAll("fieldset")) {
      set.disabled = this.#locked || !this.#online;
    }
    setText("reply", this.#notice ? say(...this.#notice) : "");
  }
}

function onSubmit(id, handler) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handler();
  });
}
