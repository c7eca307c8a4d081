import { Arcade } from "./arcade.js";
import { Controls } from "./controls.js";
import { byId, setText } from "./dom.js";
import { say, switchLanguage, translate } from "./language.js";
import { Link } from "./link.js";
import { Matrix } from "./matrix.js";
import { showStatus } from "./status.js";
import { Visitors } from "./visitors.js";
import { buildWorkbench } from "./workbench.js";

const link = new Link();
const matrix = new Matrix(byId("matrix"));
const visitors = new Visitors();
let setup = null;
let state = null;
let controls = null;
let arcade = null;

function begin() {
  matrix.blocks = setup.driver === "max7219";
  controls = new Controls(setup);
  arcade = new Arcade(setup.buttons, setup.workbench ? holdButton : commandButton);
  if (setup.workbench) link.on("readings", buildWorkbench(setup, act));
  renderAll();
}

function act(message) {
  if (controls.permit()) link.send({ ...message, token: controls.token });
}

function holdButton(name, down) {
  act({ do: "hold", to: name, on: down });
}

function commandButton(name, down) {
  if (down) controls.command(name === "start" ? "START" : `PEG ${name}`);
}

function renderState() {
  showStatus(state);
  controls?.show(state);
  if (arcade) arcade.enabled = state !== null;
}

function renderAll() {
  translate();
  renderState();
  visitors.render();
  if (!setup) return;
  const kind = say(setup.workbench ? "emulator" : "staffPage");
  setText("subtitle", `${kind} · ${setup.title || setup.driver}`);
  const pegs = setup.buttons.length - 1;
  setText("keys", say("keys") + (pegs ? say("pegKeys", pegs) : ""));
}

link.on("setup", (next) => {
  if (setup && JSON.stringify(next) !== JSON.stringify(setup)) {
    location.reload();
  } else if (!setup) {
    setup = next;
    begin();
  }
});
link.on("frame", (frame) => matrix.show(frame));
link.on("state", (next) => {
  state = next;
  renderState();
  visitors.follow(state);
});
link.on("lost", () => {
  state = null;
  renderState();
});
// Only a token that has been changed gets a switch refused; this asks for the new one.
link.on("refusal", () => controls.command("STATUS"));

byId("language").addEventListener("click", () => {
  switchLanguage();
  renderAll();
});
// After a click, Space should start a show and not repeat that click.
addEventListener("click", ({ detail, target }) => {
  if (detail) target.closest("button, [type=checkbox]")?.blur();
});

renderAll();
link.open();
