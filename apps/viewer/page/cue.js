// The shot being lined up: its direction, its power, and where the tip meets the ball.
import {clamp, element, input, setText} from "./dom.js";
import {findDisk, X, Y} from "./program.js";

/** @import {Aim, Frame, Point} from "./program.js" */

const CHARGE_MILLISECONDS = 1200;  // From nothing to full power.
const TIP_MAX = 0.5;  // In radii. A real cue slips beyond it.

export class Cue {
  angle = 0;
  /** @type {Point} */
  tip = [0, 0];
  /** @type {Point | null} Where the pointer is, while it rather than the keys does the aiming. */
  target = null;
  /** @type {number | null} */
  chargeBegan = null;
  aiming = false;

  constructor() {
    const ball = element("tip");
    ball.onpointerdown = ball.onpointermove = (event) => {
      if (event.buttons !== 1) return;
      const {left, top, width} = ball.getBoundingClientRect();
      ball.setPointerCapture(event.pointerId);
      this.setTip(2 * (event.clientX - left) / width - 1, 1 - 2 * (event.clientY - top) / width);
    };
    ball.ondblclick = () => this.setTip(0, 0);
    this.setTip(0, 0);
  }

  get power() {
    return input("power").valueAsNumber;
  }

  set power(power) {
    input("power").valueAsNumber = clamp(power, 0, 1);
  }

  /** @param {number} right @param {number} up */
  setTip(right, up) {
    const shrink = Math.min(1, TIP_MAX / Math.hypot(right, up));
    const [x, y] = this.tip = [right * shrink, up * shrink];
    Object.assign(element("tip-mark").style, {left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%`});
    const words = [y > 0.05 && "follow", y < -0.05 && "draw", x > 0.05 && "right side", x < -0.05 && "left side"];
    setText(element("tip-text"), `Spin: ${words.filter(Boolean).join(", ") || "none"}`);
  }

  /** @param {Point | null} target */
  pointAt(target) {
    Object.assign(this, {target, aiming: target !== null});
  }

  /** @param {number} radians */
  turn(radians) {
    Object.assign(this, {angle: this.angle + radians, target: null, aiming: true});
  }

  /** The shot as it stands, or null if there is nothing to shoot. @param {Frame} frame @returns {Aim | null} */
  aim({disks, cue}) {
    const held = this.chargeBegan === null ? 0 : performance.now() - this.chargeBegan;
    if (held > 150) this.power = held / CHARGE_MILLISECONDS;  // A mere click keeps the power as it was set.
    setText(element("power-text"), `${Math.round(100 * this.power)}%`);
    const ball = findDisk(disks, cue);
    if (!ball || cue === undefined) return null;
    if (this.target) this.angle = Math.atan2(this.target[1] - ball[Y], this.target[0] - ball[X]);
    const mirror = input("y-down").checked ? -1 : 1;  // Of the player's right, as the screen shows it.
    return {disk: cue, angle: this.angle, power: this.power, tip: [this.tip[0] * mirror, this.tip[1]]};
  }
}
