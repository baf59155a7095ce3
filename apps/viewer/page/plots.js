// The four plots of totals, and the strip above the timeline that shows where the impacts are.
import {beginDrawing, changeDetector, element, make, setText} from "./dom.js";

/** @import {Frame, Sample} from "./program.js" */

const [TICK, MOMENTUM, ENERGY, IMPACTS, OVERLAP] = [0, 1, 2, 3, 4];
const SAMPLES_MAX = 480;  // Of a live run: eight seconds of frames.

/** @param {number} value */
const brief = (value) => String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(7)));

/** @param {string} name @param {number} field @param {string} colour */
function addPlot(name, field, colour) {
  const [value, canvas] = [make("output"), make("canvas")];
  value.id = name.toLowerCase().replace(" ", "-");
  value.style.color = colour;
  element("plots").append(make("figure", make("figcaption", name, value), canvas));
  return {field, colour, value, canvas};
}

export class Plots {
  plots = [
    addPlot("Momentum", MOMENTUM, "#5eb1ff"),
    addPlot("Energy", ENERGY, "#f5b83d"),
    addPlot("Impacts", IMPACTS, "#63d6a4"),
    addPlot("Worst overlap", OVERLAP, "#ff8095"),
  ];
  changed = changeDetector();
  /** @type {Sample[]} */
  samples = [];
  /** @type {[number, number] | undefined} A replay is plotted whole; anything else scrolls by. */
  ticks;

  /** @param {Frame} frame */
  show({setup, survey, sample}) {
    if (setup) Object.assign(this, {samples: [], ticks: setup.ticks});
    if (this.ticks) {
      this.samples.push(...survey ?? []);
    } else {
      const last = this.samples.at(-1);
      if (last && sample[TICK] < last[TICK]) this.samples = [];
      // While nothing changes the plots wait, so that a finished shot can be read.
      const changed = !last || sample.some((value, field) => field !== TICK && value !== last[field]);
      if (changed || (sample[ENERGY] > 0 && sample[TICK] !== last[TICK])) this.samples.push(sample);
      if (this.samples.length > SAMPLES_MAX) this.samples.shift();
    }
    if (!this.changed([sample, this.samples.length, innerWidth]) && !setup) return;
    for (const plot of this.plots) this.drawPlot(plot, sample);
    if (this.ticks) this.drawActivity();
  }

  /** How far along a tick is in a replay, from 0 to 1. @param {number} tick */
  along(tick) {
    const [first, last] = this.ticks ?? [0, 0];
    return (tick - first) / Math.max(1, last - first);
  }

  /** @param {ReturnType<typeof addPlot>} plot @param {Sample} now */
  drawPlot({field, colour, value, canvas}, now) {
    setText(value, brief(now[field]));
    const context = beginDrawing(canvas);
    const {clientWidth: width, clientHeight: height} = canvas;
    const highest = Math.max(...this.samples.map((sample) => sample[field])) || 1;
    let x = 0;
    this.samples.forEach((sample, index) => {
      x = width * (this.ticks ? this.along(sample[TICK]) : index / Math.max(SAMPLES_MAX / 4, this.samples.length - 1));
      context.lineTo(x, height - 2 - (height - 7) * sample[field] / highest);
    });
    Object.assign(context, {strokeStyle: colour, fillStyle: `${colour}24`, lineWidth: 1.5});
    context.stroke();
    context.lineTo(x, height);
    context.lineTo(0, height);
    context.fill();
    context.fillStyle = "#ffffffb0";
    if (this.ticks) context.fillRect((width - 1) * this.along(now[TICK]), 0, 1, height);
  }

  drawActivity() {
    const canvas = element("activity");
    const context = beginDrawing(canvas);
    const counts = this.samples.slice(1).map((sample, index) => sample[IMPACTS] - this.samples[index][IMPACTS]);
    const highest = Math.max(...counts);
    context.fillStyle = "#63d6a4";
    counts.forEach((count, index) => {
      const height = canvas.clientHeight * Math.sqrt(count / highest);
      const x = (canvas.clientWidth - 1.5) * this.along(this.samples[index + 1][TICK]);
      context.fillRect(x, canvas.clientHeight - height, 1.5, height);
    });
  }
}
