// Small helpers for the document. Text only ever enters it as text nodes, since names come from files and peers.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (element(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Leaves equal text alone, so that it can be selected and copied. @param {HTMLElement} target @param {string} text */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Fills a section's list, or hides the section. @param {string} id @param {Record<string, string>} [facts] */
export function showFacts(id, facts) {
  const list = /** @type {HTMLElement} */ (element(id).querySelector("dl"));
  const rows = Object.entries(facts ?? {});
  element(id).hidden = !facts;
  if (list.textContent === rows.flat().join("")) return;
  list.replaceChildren(...rows.flatMap(([name, value]) => [make("dt", name), make("dd", value)]));
}

/** Clears a canvas, and returns a context that draws on it in CSS pixels. @param {HTMLElement} target */
export function beginDrawing(target) {
  const canvas = /** @type {HTMLCanvasElement} */ (target);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineCap = context.lineJoin = "round";
  return context;
}

/** Makes a test of whether a picture's ingredients differ from last time, so that a still page draws nothing. */
export function changeDetector() {
  let last = "";
  return (/** @type {unknown} */ ingredients) => last !== (last = JSON.stringify([ingredients, devicePixelRatio]));
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
