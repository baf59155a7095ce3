// The mouse and touch on the stage.

/** @import {Point} from "./program.js" */
/** @import {Viewer} from "./viewer.js" */

const CLICK_PIXELS = 4;  // A press that moves further is a drag.

/** @param {MouseEvent} event @returns {Point} */
const pixelOf = (event) => [event.offsetX, event.offsetY];

/** @param {Viewer} viewer */
export function bindPointer(viewer) {
  const {stage, cue, stage: {canvas, camera}} = viewer;
  /** @type {{last: Point, travelled: number} | null} */
  let drag = null;

  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (event.button === 0 && !event.shiftKey && viewer.frame?.cue !== undefined) {
      cue.pointAt(camera.toWorld(pixelOf(event)));
      cue.chargeBegan = performance.now();
    } else {
      drag = {last: pixelOf(event), travelled: 0};
    }
  };
  canvas.onpointermove = (event) => {
    const [x, y] = pixelOf(event);
    if (!drag) return cue.pointAt(camera.toWorld([x, y]));
    const [right, down] = [x - drag.last[0], y - drag.last[1]];
    drag = {last: [x, y], travelled: drag.travelled + Math.hypot(right, down)};
    if (drag.travelled > CLICK_PIXELS) camera.pan(right, down);
  };
  canvas.onpointerup = (event) => {
    if (cue.chargeBegan !== null) viewer.shoot();
    if (drag && drag.travelled <= CLICK_PIXELS && viewer.frame) {
      if (viewer.frame.in_hand) viewer.adjust({do: "place", point: camera.toWorld(pixelOf(event))});
      else viewer.picked = stage.diskAt(viewer.frame, pixelOf(event));
    }
    drag = null;
  };
  canvas.onpointercancel = () => {
    drag = cue.chargeBegan = null;
  };
  // The aim stays put while the pointer is away setting spin or power.
  canvas.onpointerleave = () => {
    cue.target = null;
  };
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 40 * event.deltaY;
    camera.zoom(Math.exp(-pixels / 600), pixelOf(event));
  }, {passive: false});
}
