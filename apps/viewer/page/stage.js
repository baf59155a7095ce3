// Draws a frame: the scenery, the disks, and the marks laid over them.
import {Camera} from "./camera.js";
import {circle, drawDisks, inView, typicalSpeed} from "./disks.js";
import {beginDrawing, changeDetector, element, input} from "./dom.js";
import {findDisk, ID, RADIUS, STRIDE, VX, VY, X, Y} from "./program.js";

/** @import {Aim, Frame, Look, Point, Shape} from "./program.js" */

const MARKS_MAX = 3000;  // Of arrows or rings in view. More would hide the disks.
const CONTACT_SECONDS = 0.35;  // Of play, for which a normal stays.

export class Stage {
  canvas = element("stage");
  context = beginDrawing(this.canvas);
  camera = new Camera();
  changed = changeDetector();
  /** @type {Shape[]} */
  scenery = [];
  /** @type {Record<number, Look>} */
  looks = {};
  /** @type {{contact: number[], age: number}[]} */
  contacts = [];
  speed = 0;  // Follows the disks' typical speed slowly, so that colours and arrows hold steady.

  /** @param {Frame} frame @param {number} seconds Of play since the last. @param {boolean} jumped */
  update(frame, seconds, jumped) {
    if (frame.setup) {
      Object.assign(this.camera, {bounds: frame.setup.bounds, fitted: true});
      Object.assign(this, {looks: frame.setup.looks, speed: 0});
      input("y-down").checked = frame.setup.y_down;
    }
    this.scenery = frame.scenery ?? this.scenery;
    Object.assign(this.looks, frame.players);
    this.speed = Math.max(typicalSpeed(frame.disks), this.speed * Math.exp(-seconds / 4));
    this.contacts = this.contacts.filter((mark) => !jumped && (mark.age += seconds) < CONTACT_SECONDS);
    this.contacts = [...this.contacts, ...frame.contacts.map((contact) => ({contact, age: 0}))].slice(-MARKS_MAX);
  }

  /** @param {Frame} frame @param {Aim | null} aim @param {number | null} picked */
  draw(frame, aim, picked) {
    this.camera.yDown = input("y-down").checked;
    this.camera.resize(this.canvas.clientWidth, this.canvas.clientHeight);
    let places = 0;
    for (let at = 0; at < frame.disks.length; at += STRIDE) places += frame.disks[at + X] + 3 * frame.disks[at + Y];
    const switches = ["velocities", "normals"].map((id) => input(id).checked);
    const marks = [aim, picked, frame.paths, frame.own, this.contacts[0], switches];
    if (!this.changed([frame.hash, places, this.camera, marks]) && !frame.setup) return;

    this.context = beginDrawing(this.canvas);
    for (const shape of [...this.scenery, ...frame.machinery]) this.drawShape(shape);
    if (aim) this.drawPrediction(frame);
    drawDisks(this.context, this.camera, frame.disks, this.looks, this.speed);
    this.drawGhosts(frame);
    if (input("velocities").checked) this.drawVelocities(frame.disks);
    if (input("normals").checked) this.drawNormals();
    this.ring(findDisk(frame.disks, frame.own), "#ffffff", 4);
    this.ring(findDisk(frame.disks, picked), "#f5b83d", 4);
    if (aim) this.drawCue(findDisk(frame.disks, aim.disk), aim);
  }

  /** The disk under a pixel. Small ones are given a few pixels' grace. @param {Frame} frame @param {Point} pixel */
  diskAt({disks}, pixel) {
    const [x, y] = this.camera.toWorld(pixel);
    let [nearest, gap] = [/** @type {number | null} */ (null), 4 / this.camera.scale];
    for (let at = 0; at < disks.length; at += STRIDE) {
      const distance = Math.hypot(disks[at + X] - x, disks[at + Y] - y) - disks[at + RADIUS];
      if (distance < gap) [nearest, gap] = [disks[at + ID], distance];
    }
    return nearest;
  }

  /** @param {Point[]} points */
  trace(points) {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(this.camera.x(x), this.camera.y(y));
  }

  /** @param {string} colour @param {number} width */
  stroke(colour, width) {
    Object.assign(this.context, {strokeStyle: colour, lineWidth: width});
    this.context.stroke();
  }

  /** @param {Shape} shape */
  drawShape({points, radius, closed, fill, stroke}) {
    const {context, camera} = this;
    const round = points.length === 1;
    if (round) circle(context, camera.x(points[0][0]), camera.y(points[0][1]), radius * camera.scale);
    else this.trace(points);
    if (closed) context.closePath();
    if (fill) {
      context.fillStyle = fill;
      context.fill();
      if (!round && radius > 0) this.stroke(fill, 2 * radius * camera.scale);
    }
    if (stroke) this.stroke(stroke, 1.5);
  }

  /** @param {ArrayLike<number> | null} disk @param {string} colour @param {number} gap In pixels. */
  ring(disk, colour, gap) {
    if (!disk) return;
    const {context, camera} = this;
    circle(context, camera.x(disk[X]), camera.y(disk[Y]), disk[RADIUS] * camera.scale + gap);
    this.stroke(colour, 1.5);
  }

  /** Rings the second replay's disks where they are not exactly on the first's. @param {Frame} frame */
  drawGhosts({disks, ghosts}) {
    let [twin, drawn] = [0, 0];
    for (const at of inView(this.camera, ghosts)) {
      while (disks[twin + ID] < ghosts[at + ID]) twin += STRIDE;
      const same = [ID, X, Y, VX, VY, RADIUS].every((field) => disks[twin + field] === ghosts[at + field]);
      if (!same && ++drawn < MARKS_MAX) this.ring(ghosts.subarray(at, at + STRIDE), "#ff5fa8", 1);
    }
  }

  /** Adds to the path, in pixels. @param {number} x @param {number} y @param {number} right @param {number} up */
  arrow(x, y, right, up) {
    const {context, camera} = this;
    const down = up * camera.flip;
    const head = Math.min(0.3, 6 / Math.hypot(right, down));
    const [tipX, tipY] = [camera.x(x) + right, camera.y(y) + down];
    context.moveTo(camera.x(x), camera.y(y));
    context.lineTo(tipX, tipY);
    context.moveTo(tipX - head * (right + down / 2), tipY - head * (down - right / 2));
    context.lineTo(tipX, tipY);
    context.lineTo(tipX - head * (right - down / 2), tipY - head * (down + right / 2));
  }

  /** @param {Float64Array} disks */
  drawVelocities(disks) {
    const visible = inView(this.camera, disks);
    const length = Math.min(60, 500 / Math.sqrt(visible.length)) / this.speed;
    for (const at of visible.filter((_, index) => index % Math.ceil(visible.length / MARKS_MAX) === 0)) {
      if (disks[at + VX] === 0 && disks[at + VY] === 0) continue;
      this.context.beginPath();
      this.arrow(disks[at + X], disks[at + Y], disks[at + VX] * length, disks[at + VY] * length);
      this.stroke("#ffffffd0", 1.25);
    }
  }

  drawNormals() {
    for (const {contact: [x, y, right, up], age} of this.contacts) {
      this.context.beginPath();
      this.arrow(x, y, 24 * right, 24 * up);
      this.stroke(`rgb(255 107 107 / ${1 - age / CONTACT_SECONDS})`, 1.75);
    }
  }

  /** @param {Frame} frame */
  drawPrediction({paths, first_hit: hit, disks, cue}) {
    for (const {disk, points} of paths ?? []) {
      this.trace(points);
      const colour = `color-mix(in srgb, ${this.looks[disk]?.colour ?? "#9fc4ff"} 70%, white)`;
      this.context.setLineDash(disk === cue ? [] : [4, 5]);
      this.stroke(colour, 1.4);
    }
    this.context.setLineDash([]);
    const aimed = findDisk(disks, cue);
    if (hit && aimed) this.ring([0, ...hit, 0, 0, aimed[RADIUS]], "#ffffffc0", 0);
  }

  /** The stick, drawn back as far as the shot is charged. @param {Float64Array | null} ball @param {Aim} aim */
  drawCue(ball, aim) {
    if (!ball) return;
    const {context, camera} = this;
    context.save();
    context.translate(camera.x(ball[X]), camera.y(ball[Y]));
    context.rotate(aim.angle * camera.flip + Math.PI);
    context.translate(ball[RADIUS] * camera.scale + 5 + 46 * aim.power, 0);
    Object.assign(context, {shadowColor: "#00000066", shadowBlur: 5, shadowOffsetY: 4});
    const wood = context.createLinearGradient(0, 0, 380, 0);
    for (const [at, colour] of /** @type {const} */ ([
      [0.008, "#4f86d6"], [0.008, "#f4f1e8"], [0.035, "#f4f1e8"], [0.035, "#e6c690"], [0.6, "#cfa164"],
      [0.6, "#e8e2d2"], [0.61, "#e8e2d2"], [0.61, "#3b2318"], [1, "#1d1411"],
    ])) wood.addColorStop(at, colour);
    context.fillStyle = wood;
    context.fill(new Path2D("M0 -2.2 L376 -5.2 Q384 0 376 5.2 L0 2.2 Z"));
    context.restore();
  }
}
