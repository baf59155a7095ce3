// What the page knows, what it asks the program for next, and how it shows the answer.
import {Cue} from "./cue.js";
import {element, input, make, setText, showFacts} from "./dom.js";
import {Plots} from "./plots.js";
import {Stage} from "./stage.js";

/** @import {Action, Frame, Request, Setup} from "./program.js" */

const FRAME_SECONDS_MAX = 0.1;  // A hidden tab gets no frames, and must not race to catch up.
const ERROR_MILLISECONDS = 6000;

/** @param {Uint8Array<ArrayBuffer>} bytes @param {string} name */
function download(bytes, name) {
  const link = Object.assign(make("a"), {href: URL.createObjectURL(new Blob([bytes])), download: name});
  link.click();
  URL.revokeObjectURL(link.href);
}

export class Viewer {
  stage = new Stage();
  plots = new Plots();
  cue = new Cue();
  /** @type {Setup | undefined} */
  setup;
  /** @type {Frame | undefined} */
  frame;
  /** @type {number | null} */
  picked = null;
  /** @type {Action[]} */
  actions = [];
  playing = false;
  askedAt = performance.now();
  seconds = 0;  // Of play, in the latest request.
  errorAt = 0;
  /** For each request in flight, whether it held actions. @type {boolean[]} */
  acted = [];

  /** Replaces a waiting action of the same kind, so that a dragged slider sends one. @param {Action} action */
  adjust(action) {
    this.actions = [...this.actions.filter((other) => other.do !== action.do), action];
  }

  /** Pauses, and moves to another tick. @param {Action} action */
  jump(action) {
    this.playing = false;
    if (action.do === "seek") this.adjust(action);
    else this.actions.push(action);
  }

  togglePlay() {
    const ticks = this.setup?.ticks;
    if (ticks && this.frame?.sample[0] === ticks[1]) this.jump({do: "seek", ticks: ticks[0]});
    this.playing = !this.playing;
  }

  shoot() {
    const aim = this.frame && this.cue.aim(this.frame);
    this.cue.chargeBegan = null;
    if (!aim) return;
    this.actions.push({do: "shoot", ...aim});
    this.cue.aiming = false;
    this.playing = true;
  }

  get aim() {
    const aim = this.frame ? this.cue.aim(this.frame) : null;
    return this.cue.aiming ? aim : null;
  }

  /** @returns {Request} */
  nextRequest() {
    const now = performance.now();
    const elapsed = Math.min(FRAME_SECONDS_MAX, (now - this.askedAt) / 1000);
    this.askedAt = now;
    this.seconds = this.playing ? elapsed * Number(input("speed").value) : 0;
    this.acted.push(this.actions.length > 0);
    return {seconds: this.seconds, picked: this.picked, aim: this.aim, actions: this.actions.splice(0)};
  }

  /** @param {Frame} frame */
  show(frame) {
    const tick = frame.sample[0];
    const jumped = tick !== this.frame?.sample[0] && (!this.playing || tick < (this.frame?.sample[0] ?? 0));
    this.frame = frame;
    this.acted.shift();
    if (frame.setup) this.showSetup(frame.setup);
    this.stage.update(frame, this.seconds, jumped);
    this.stage.draw(frame, this.aim, this.picked);
    this.plots.show(frame);
    // A control that the user has just moved keeps its value until the program has heard of it.
    if (this.actions.length === 0 && !this.acted.includes(true)) this.showControls(frame);
    element("play").ariaPressed = String(this.playing);
    setText(element("restitution-text"), input("restitution").valueAsNumber.toFixed(2));
    setText(element("tick"), String(tick));
    setText(element("hash"), frame.hash);
    setText(element("status"), frame.status ?? "");
    showFacts("picked", frame.picked);
    showFacts("network", frame.network);
    if (frame.error) this.errorAt = performance.now();
    const stale = performance.now() > this.errorAt + ERROR_MILLISECONDS;
    if (frame.error || stale) setText(element("error"), frame.error ?? "");
    if (frame.file.length > 0) download(frame.file, `${this.setup?.title}.carom`);
  }

  /** @param {Frame} frame */
  showControls({settings, sample: [tick]}) {
    input("timeline").valueAsNumber = tick;
    if (tick === this.setup?.ticks?.[1]) this.playing = false;
    if (!settings) return;
    input("restitution").valueAsNumber = settings.restitution;
    input("gravity").checked = settings.gravity;
    input("heavy").checked = settings.heavy;
  }

  /** @param {Setup} setup */
  showSetup(setup) {
    Object.assign(this, {setup, picked: setup.picked ?? null, playing: setup.mode !== "replay"});
    document.title = `${setup.title} · Carom`;
    setText(element("title"), setup.title);
    for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-in]"))) {
      part.hidden = !part.dataset.in?.split(" ").includes(setup.mode);
    }
    element("scenes").replaceChildren(...(setup.scenes ?? []).map((scene) => Object.assign(make("button", scene), {
      ariaCurrent: String(scene === setup.title),
      onclick: () => this.adjust({do: "open", scene}),
    })));
    if (setup.ticks) Object.assign(input("timeline"), {min: setup.ticks[0], max: setup.ticks[1]});
    showFacts("difference", setup.difference);
  }
}
