// The keyboard. One table serves both the bindings and the help that lists them.
import {element, input, showFacts} from "./dom.js";

/** @import {Viewer} from "./viewer.js" */

/**
 * @typedef {object} Binding
 * @property {string[]} keys
 * @property {string} does
 * @property {string} [modes] Where it applies, if not everywhere.
 * @property {(which: number, fine: boolean) => void} [press] Gets the key's index, and whether Shift is down.
 * @property {(down: boolean[]) => void} [hold] Gets each key's state whenever one changes.
 */

const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowDown", "ArrowUp"];
/** @type {Record<string, string>} */
const KEY_NAMES = {" ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowDown: "↓", ArrowUp: "↑"};

/** @param {Viewer} viewer @returns {Binding[]} */
function bindings(viewer) {
  const {cue, stage: {camera}} = viewer;
  /** The keys press these controls. @param {string[]} ids @returns {(which: number) => void} */
  const click = (...ids) => (which) => element(ids[which]).click();
  /** @param {number} which */
  const sign = (which) => (which % 2 === 0 ? -1 : 1);
  /** Of keys listed as left, right, down, up. @param {number} which @param {number} size */
  const nudge = (which, size) => (which < 2 ? [sign(which) * size, 0] : [0, sign(which) * size]);
  const [shooting, timed] = ["scene eight-ball", "scene replay"];
  return [
    {keys: ARROWS.slice(0, 2), does: "Aim; finely with Shift", modes: shooting,
      press: (which, fine) => cue.turn(sign(which) * camera.flip * (fine ? 0.001 : 0.02))},
    {keys: ARROWS.slice(2), does: "Power", modes: shooting, press: (which) => (cue.power += sign(which) * 0.05)},
    {keys: ["j", "l", "k", "i"], does: "Side spin, draw and follow", modes: shooting, press: (which) => {
      const [right, up] = nudge(which, 0.1);
      cue.setTip(cue.tip[0] + right, cue.tip[1] + up);
    }},
    {keys: ["Enter"], does: "Shoot", modes: shooting, press: () => viewer.shoot()},
    {keys: ["Escape"], does: "Put the cue down", press: () => Object.assign(cue, {chargeBegan: null, aiming: false})},
    {keys: ["r", "g", "h"], does: "Re-rack, gravity, heavy cue ball", modes: "scene",
      press: click("rerack", "gravity", "heavy")},
    {keys: ["z", "m"], does: "Flippers", modes: "scene",
      hold: ([left, right]) => viewer.actions.push({do: "flip", point: [+left, +right]})},
    {keys: [...ARROWS, "x"], does: "Run and kick", modes: "football steering", hold: ([left, right, down, up, kick]) =>
      viewer.actions.push({do: "steer", point: [+right - +left, (+down - +up) * camera.flip], on: kick})},
    {keys: [" "], does: "Play or pause", modes: timed, press: click("play")},
    {keys: ["."], does: "Step", modes: "scene", press: click("step")},
    {keys: [",", ".", ...ARROWS.slice(0, 2)], does: "Step; by 10 with Shift and an arrow", modes: "replay",
      press: (which, fine) => viewer.jump({do: "step", ticks: sign(which) * (fine ? 10 : 1)})},
    {keys: ["[", "]"], does: "Previous or next event, of the picked disk if any", modes: "replay",
      press: click("previous-event", "next-event")},
    {keys: ["Home", "End"], does: "First or last tick", modes: "replay",
      press: (which) => viewer.jump({do: "seek", ticks: viewer.setup?.ticks?.[which]})},
    {keys: ["<", ">"], does: "Slower or faster", modes: timed, press: (which) => {
      const speed = /** @type {HTMLSelectElement} */ (element("speed"));
      speed.value = speed.options[speed.selectedIndex + sign(which)]?.value ?? speed.value;
    }},
    {keys: ["a", "d", "s", "w"], does: "Pan; or drag with the right button", press: (which) => {
      const [right, up] = nudge(which, 50);
      camera.pan(-right, up);
    }},
    {keys: ["-", "+", "_", "="], does: "Zoom; or use the wheel", press: (which) => camera.zoom(1.25 ** sign(which))},
    {keys: ["f", "y"], does: "Fit; y up or down", press: click("fit", "y-down")},
    {keys: ["v", "n"], does: "Velocities; contact normals", press: click("velocities", "normals")},
    {keys: ["?"], does: "This list. Right-click picks a disk", press: click("help")},
  ];
}

/** Whether a control that was reached with Tab needs this key itself. @param {KeyboardEvent} event */
function isForControl({target, key}) {
  return target instanceof HTMLElement && target.matches(":is(input, button, select):focus") &&
    [...ARROWS, " ", "Enter", "Home", "End"].includes(key);
}

/** @param {Viewer} viewer */
export function bindKeys(viewer) {
  const all = bindings(viewer);
  const active = () => all.filter(({modes}) => modes?.split(" ").includes(viewer.setup?.mode ?? "") ?? true);
  const held = new Set();

  onkeydown = onkeyup = (event) => {
    const down = event.type === "keydown";
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (down && (event.ctrlKey || event.metaKey || event.altKey || isForControl(event))) return;
    held[down ? "add" : "delete"](key);
    for (const {keys, press, hold} of active().filter((binding) => binding.keys.includes(key))) {
      if (key !== "Escape") event.preventDefault();
      if (down) press?.(keys.indexOf(key), event.shiftKey);
      if (!event.repeat) hold?.(keys.map((each) => held.has(each)));
    }
  };
  onblur = () => {
    held.clear();
    for (const {keys, hold} of active()) hold?.(keys.map(() => false));
  };
  // A control that was used with the mouse gives the keys back.
  onclick = ({target, detail}) => {
    if (detail > 0 && target instanceof HTMLElement && target.tagName !== "SELECT") {
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    }
  };
  input("speed").onchange = () => input("speed").blur();

  element("help").onclick = () => {
    const names = (/** @type {string[]} */ keys) => keys.map((key) => KEY_NAMES[key] ?? key).join("  ");
    showFacts("keys", Object.fromEntries(active().map(({keys, does}) => [names(keys), does])));
    /** @type {HTMLDialogElement} */ (element("keys")).showModal();
  };
}
