// Draws disks: a few as shaded balls, a crowd as plain dots written straight into pixels.
import {ANGLE, ASLEEP, ID, RADIUS, STRIDE, VX, VY, X, Y} from "./program.js";

/** @import {Camera} from "./camera.js" */
/** @import {Look} from "./program.js" */

const TURN = 2 * Math.PI;
const BALLS_MAX = 400;  // In view at once.
const IVORY = "#f4f1e8";

/** Disks without a look of their own run from blue to amber with speed. Sleepers take the last colour. */
const HEAT = [
  [62, 112, 214], [66, 143, 224], [74, 176, 220], [104, 202, 196], [165, 214, 150], [232, 205, 98],
  [245, 166, 70], [243, 116, 76], [88, 103, 130],
];
const SLEEPING = HEAT.length - 1;

/** @param {Float64Array} disks */
export function typicalSpeed(disks) {
  let squares = 0;
  for (let at = 0; at < disks.length; at += STRIDE) squares += disks[at + VX] ** 2 + disks[at + VY] ** 2;
  return Math.sqrt(squares * STRIDE / disks.length) || 1;
}

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} radius */
export function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, TURN);
}

/**
 * Draws a ball of radius 1 at the origin, lit from the top left.
 * @param {CanvasRenderingContext2D} context @param {Look} look @param {number} angle @param {CanvasGradient} light
 */
function drawBall(context, look, angle, light) {
  /** @param {string | CanvasGradient} style @param {number} x @param {number} y @param {number} radius */
  const spot = (style, x, y, radius) => {
    context.fillStyle = style;
    circle(context, x, y, radius);
    context.fill();
  };
  spot("#00000042", 0.14, 0.2, 1.02);
  spot(look.striped ? IVORY : look.colour, 0, 0, 1);
  context.save();
  context.rotate(angle);
  if (look.striped) {
    context.fillStyle = look.colour;
    context.beginPath();
    context.arc(0, 0, 1, -0.66, 0.66);
    context.arc(0, 0, 1, Math.PI - 0.66, Math.PI + 0.66);
    context.fill();
  }
  if (look.label) {
    spot(IVORY, 0, 0, 0.52);
    context.fillStyle = "#15181d";
    context.scale(0.01, 0.01);  // Browsers refuse tiny fonts.
    context.fillText(look.label, 0, 5, 84);
  } else {
    spot("#00000038", 0.6, 0, 0.13);  // Shows the spin.
  }
  context.restore();
  spot(light, 0, 0, 1);
}

/** Thousands of canvas calls would take several frames, so crowds are drawn by hand. */
class Dots {
  layer = new OffscreenCanvas(1, 1);
  image = new ImageData(1, 1);
  pixels = new Uint8Array(0);

  /** @param {number} width @param {number} height */
  begin(width, height) {
    if (this.image.width !== width || this.image.height !== height) {
      Object.assign(this.layer, {width, height});
      this.image = new ImageData(width, height);
      this.pixels = new Uint8Array(this.image.data.buffer);
    }
    this.pixels.fill(0);
  }

  /** In device pixels. @param {number} x @param {number} y @param {number} radius @param {number[]} colour */
  add(x, y, radius, colour) {
    const {pixels, image: {width, height}} = this;
    const reach = Math.max(radius, 0.6) + 0.5;  // The edge fades over one pixel.
    const [red, green, blue] = colour;
    const right = Math.min(width, x + reach - 0.5);
    const bottom = Math.min(height, y + reach - 0.5);
    for (let row = Math.max(0, Math.ceil(y - reach - 0.5)); row < bottom; ++row) {
      for (let column = Math.max(0, Math.ceil(x - reach - 0.5)); column < right; ++column) {
        const cover = Math.min(1, reach - Math.sqrt((column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2)) * 255;
        const at = 4 * (row * width + column);
        if (cover <= pixels[at + 3]) continue;
        pixels[at] = red;
        pixels[at + 1] = green;
        pixels[at + 2] = blue;
        pixels[at + 3] = cover;
      }
    }
  }

  /** @param {CanvasRenderingContext2D} context */
  finish(context) {
    this.layer.getContext("2d")?.putImageData(this.image, 0, 0);
    context.save();
    context.resetTransform();
    context.drawImage(this.layer, 0, 0);
    context.restore();
  }
}

const dots = new Dots();

/** Where each disk that the camera sees begins. @param {Camera} camera @param {Float64Array} disks */
export function inView(camera, disks) {
  const visible = [];
  const [x, y] = camera.centre;
  const [across, up] = [camera.width / 2 / camera.scale, camera.height / 2 / camera.scale];
  for (let at = 0; at < disks.length; at += STRIDE) {
    const radius = disks[at + RADIUS];
    if (Math.abs(disks[at + X] - x) < across + radius && Math.abs(disks[at + Y] - y) < up + radius) visible.push(at);
  }
  return visible;
}

/**
 * @param {CanvasRenderingContext2D} context @param {Camera} camera @param {Float64Array} disks
 * @param {Record<number, Look>} looks @param {number} speed Takes the middle colour.
 */
export function drawDisks(context, camera, disks, looks, speed) {
  const visible = inView(camera, disks);
  const crowded = visible.length > BALLS_MAX;
  /** @param {number} at */
  const heat = (at) => {
    const step = Math.floor(3.6 * Math.sqrt(disks[at + VX] ** 2 + disks[at + VY] ** 2) / speed);
    return HEAT[disks[at + ASLEEP] ? SLEEPING : Math.min(SLEEPING - 1, step)];
  };
  if (crowded) {
    const ratio = devicePixelRatio;
    dots.begin(context.canvas.width, context.canvas.height);
    for (const at of visible) {
      const radius = disks[at + RADIUS] * camera.scale;
      dots.add(camera.x(disks[at + X]) * ratio, camera.y(disks[at + Y]) * ratio, radius * ratio, heat(at));
    }
    dots.finish(context);
  }

  const light = context.createRadialGradient(-0.36, -0.42, 0.03, -0.12, -0.14, 1.2);
  light.addColorStop(0, "#ffffffb8");
  light.addColorStop(0.24, "#ffffff1f");
  light.addColorStop(0.6, "#00000000");
  light.addColorStop(1, "#00000080");
  Object.assign(context, {font: "bold 72px system-ui, sans-serif", textAlign: "center", textBaseline: "middle"});
  for (const at of crowded ? visible.filter((each) => disks[each + ID] in looks).slice(0, BALLS_MAX) : visible) {
    const radius = Math.max(1.5, disks[at + RADIUS] * camera.scale);
    const look = looks[disks[at + ID]] ?? {colour: `rgb(${heat(at)})`, label: "", striped: false};
    context.save();
    context.transform(radius, 0, 0, radius, camera.x(disks[at + X]), camera.y(disks[at + Y]));
    drawBall(context, look, disks[at + ANGLE] * camera.flip, light);
    context.restore();
  }
}
