// A frame is a handful of scaled copies of a one-pixel-an-LED image, seen through patterns, so
// that 32,768 LEDs cost little more than 64 do.
import { byId } from "./dom.js";
import { on } from "./exhibit.js";

const LENS = 0.43;
// A lens of fewer screen pixels than this is only a moiré, so such LEDs are drawn as squares.
const MIN_LENS_PITCH = 6;
const MAX_SIDE = 2560;
const BLOCK = 8;
// How much whiter the centre of a fully lit LED looks. Colours must stay true, so they get less.
const HEAT = { blocks: 1, colour: 0.35 };

function surface(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

/** One LED's square, filled with rings given as [radius as a share of the square, colour]. */
function rings(pitch, stops) {
  const tile = surface(pitch, pitch);
  const middle = pitch / 2;
  tile.fillStyle = tile.createRadialGradient(middle, middle, 0, middle, middle, pitch);
  for (const [radius, colour] of stops) tile.fillStyle.addColorStop(radius, colour);
  tile.fillRect(0, 0, pitch, pitch);
  return tile.createPattern(tile.canvas, "repeat");
}

function copy(source, target, { smooth = true, blend = "copy", alpha = 1 } = {}) {
  target.imageSmoothingEnabled = smooth;
  target.globalCompositeOperation = blend;
  target.globalAlpha = alpha;
  target.drawImage(source.canvas, 0, 0, target.canvas.width, target.canvas.height);
}

function cover(target, pattern, blend) {
  target.globalCompositeOperation = blend;
  target.globalAlpha = 1;
  target.fillStyle = pattern;
  target.fillRect(0, 0, target.canvas.width, target.canvas.height);
}

class Matrix {
  #screen;
  #frame = null;
  #layers = null;
  #waiting = false;
  /** Whether the panel is made of one-colour 8x8 blocks, whose seams show. */
  blocks = false;

  constructor(canvas) {
    this.#screen = canvas.getContext("2d");
    new ResizeObserver(() => this.#frame && this.show(this.#frame)).observe(canvas);
  }

  /** Only the newest frame is ever painted. */
  show(frame) {
    this.#frame = frame;
    if (this.#waiting) return;
    this.#waiting = true;
    requestAnimationFrame(() => {
      this.#waiting = false;
      this.#fit(this.#frame);
      this.#load(this.#frame);
      this.#paint();
    });
  }

  #fit({ width, height }) {
    const canvas = this.#screen.canvas;
    document.body.style.setProperty("--shape", width / height);
    const wanted = Math.ceil((canvas.clientWidth * devicePixelRatio) / width);
    const pitch = Math.max(1, Math.min(wanted, Math.floor(MAX_SIDE / Math.max(width, height))));
    const shape = `${width} ${height} ${pitch} ${this.blocks}`;
    if (this.#layers?.shape === shape) return;
    canvas.width = width * pitch;
    canvas.height = height * pitch;
    this.#layers = {
      shape,
      lenses: pitch >= MIN_LENS_PITCH,
      light: surface(width, height),
      heat: surface(width, height),
      haze: surface(Math.ceil(width / 2), Math.ceil(height / 2)),
      glow: surface(width * 2, height * 2),
      cores: surface(canvas.width, canvas.height),
      core: rings(pitch, [[0, "#000"], [0.12, "#000b"], [0.32, "#0000"]]),
      face: this.#face(pitch),
    };
  }

  /** The black front of the panel, with a milky lens over each LED. */
  #face(pitch) {
    const { width, height } = this.#screen.canvas;
    const face = surface(width, height);
    const edge = Math.min(1, LENS + 1 / pitch);
    const lens = [[0, "#ffffff12"], [LENS * 0.7, "#c0c0c014"], [LENS, "#38383c40"], [edge, "#060607"]];
    cover(face, rings(pitch, lens), "copy");
    if (this.blocks) {
      face.globalCompositeOperation = "source-over";
      face.fillStyle = "#ffffff12";
      for (let x = BLOCK * pitch; x < width; x += BLOCK * pitch) face.fillRect(x, 0, 1, height);
      for (let y = BLOCK * pitch; y < height; y += BLOCK * pitch) face.fillRect(0, y, width, 1);
    }
    return face;
  }

  /** A bright LED looks whiter at its centre: that is its heat. */
  #load({ width, height, rgb }) {
    const light = new ImageData(width, height);
    const heat = new ImageData(width, height);
    const [lights, heats, sum] = [light.data, heat.data, [0, 0, 0]];
    const strength = HEAT[this.blocks ? "blocks" : "colour"] / 255 ** 2;
    for (let led = 0; led < width * height; led++) {
      const peak = Math.max(rgb[3 * led], rgb[3 * led + 1], rgb[3 * led + 2]);
      for (let part = 0; part < 3; part++) {
        const level = rgb[3 * led + part];
        lights[4 * led + part] = level;
        heats[4 * led + part] = strength * peak * peak * (0.6 * level + (part < 2 ? 80 : 50));
        sum[part] += level;
      }
      lights[4 * led + 3] = heats[4 * led + 3] = 255;
    }
    this.#layers.light.putImageData(light, 0, 0);
    this.#layers.heat.putImageData(heat, 0, 0);
    this.#spill(sum);
  }

  /** The light that falls on the wall, in coarse steps so that it is seldom repainted. */
  #spill(sum) {
    const peak = Math.max(...sum);
    const [red, green, blue] = sum.map((part) => 85 * Math.round((3 * part) / (peak || 1)));
    const colour = `rgb(${red} ${green} ${blue} / ${peak ? 0.1 : 0})`;
    this.#screen.canvas.parentElement.style.setProperty("--spill", colour);
  }

  #paint() {
    const { lenses, light, heat, haze, glow, cores, core, face } = this.#layers;
    copy(light, this.#screen, { smooth: false });
    if (!lenses) return;
    copy(light, haze);
    copy(haze, glow, { alpha: 0.5 });
    copy(light, glow, { blend: "lighter", alpha: 0.5 });
    copy(heat, cores, { smooth: false });
    cover(cores, core, "destination-in");
    copy(face, this.#screen, { blend: "source-over" });
    // "lighten" spreads the glow without washing out an LED's own colour.
    copy(glow, this.#screen, { blend: "lighten", alpha: this.blocks ? 0.5 : 0.7 });
    copy(cores, this.#screen, { blend: "screen" });
  }
}

const matrix = new Matrix(byId("matrix"));
on("setup", ({ color }) => (matrix.blocks = !color));
on("frame", (frame) => matrix.show(frame));
