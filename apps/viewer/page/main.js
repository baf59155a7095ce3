// Wires the controls to the viewer, and the viewer to the program. All physics happens in the program.
import {element, input, setText} from "./dom.js";
import {bindKeys} from "./keys.js";
import {bindPointer} from "./pointer.js";
import {connect} from "./program.js";
import {Viewer} from "./viewer.js";

const viewer = new Viewer();
bindKeys(viewer);
bindPointer(viewer);

for (const [id, onclick] of Object.entries({
  "play": () => viewer.togglePlay(),
  "step": () => viewer.jump({do: "step", ticks: 1}),
  "step-back": () => viewer.jump({do: "step", ticks: -1}),
  "next-event": () => viewer.jump({do: "find", forward: true}),
  "previous-event": () => viewer.jump({do: "find", forward: false}),
  "rerack": () => viewer.adjust({do: "rerack"}),
  "save": () => viewer.adjust({do: "save"}),
  "gravity": () => viewer.adjust({do: "gravity", on: input("gravity").checked}),
  "heavy": () => viewer.adjust({do: "heavy", on: input("heavy").checked}),
  "fit": () => void (viewer.stage.camera.fitted = true),
})) element(id).onclick = onclick;

input("restitution").oninput = () => viewer.adjust({do: "restitution", value: input("restitution").valueAsNumber});
input("timeline").oninput = () => viewer.jump({do: "seek", tick: input("timeline").valueAsNumber});

connect(
  () => viewer.nextRequest(),
  (frame) => viewer.show(frame),
  () => requestAnimationFrame(() => setText(element("error"), "carom view has stopped, or is open in another tab.")),
);
