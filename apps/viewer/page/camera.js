// Maps the world to the screen. This is done here in doubles, since a canvas's own transform has only floats.
import {clamp} from "./dom.js";

/** @import {Point} from "./program.js" */

const MARGIN = 0.92;
const SCALE_RANGE = /** @type {const} */ ([1e-5, 1e9]);

export class Camera {
  /** @type {[Point, Point]} */
  bounds = [[-1, -1], [1, 1]];
  fitted = true;  // Whether it follows the bounds and the window, as it does until the user moves it.
  yDown = false;
  scale = 1;  // Pixels per unit.
  centre = [0, 0];
  width = 1;
  height = 1;

  /** @param {number} width @param {number} height */
  resize(width, height) {
    Object.assign(this, {width, height});
    if (!this.fitted) return;
    const [[left, bottom], [right, top]] = this.bounds;
    this.centre = [(left + right) / 2, (bottom + top) / 2];
    this.scale = clamp(MARGIN * Math.min(width / (right - left), height / (top - bottom)), ...SCALE_RANGE);
  }

  /** The sign that turns the world's y, and its angles, into the screen's. */
  get flip() {
    return this.yDown ? 1 : -1;
  }

  /** @param {number} x */
  x(x) {
    return this.width / 2 + (x - this.centre[0]) * this.scale;
  }

  /** @param {number} y */
  y(y) {
    return this.height / 2 + (y - this.centre[1]) * this.scale * this.flip;
  }

  /** @param {Point} pixel @returns {Point} */
  toWorld([x, y]) {
    return [
      this.centre[0] + (x - this.width / 2) / this.scale,
      this.centre[1] + (y - this.height / 2) / this.scale * this.flip,
    ];
  }

  /** Drags the world by so many pixels. @param {number} right @param {number} down */
  pan(right, down) {
    this.centre = this.toWorld([this.width / 2 - right, this.height / 2 - down]);
    this.fitted = false;
  }

  /** Keeps what is under the pixel in place. @param {number} factor @param {Point} pixel */
  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const [x, y] = this.toWorld(pixel);
    this.scale = clamp(this.scale * factor, ...SCALE_RANGE);
    this.pan(pixel[0] - this.x(x), pixel[1] - this.y(y));
  }
}
