// Wires the controls to the viewer, and the viewer to the program. All physics happens in the program.
import {element, input, setText} from "./dom.js";
import {bindKeys} from "./keys.js";
import {bindPointer} from "./pointer.js";
import {connect} from "./program.js";
import {Viewer} from "./viewer.js";

export const viewer = new Viewer();
bindKeys(viewer);
bindPointer(viewer);

element("play").onclick = () => viewer.togglePlay();
element("step").onclick = () => viewer.jump({do: "step", ticks: 1});
element("step-back").onclick = () => viewer.jump({do: "step", ticks: -1});
element("next-event").onclick = () => viewer.jump({do: "find", on: true});
element("previous-event").onclick = () => viewer.jump({do: "find", on: false});
element("rerack").onclick = () => viewer.adjust({do: "rerack"});
element("save").onclick = () => viewer.adjust({do: "save"});
element("gravity").onclick = () => viewer.adjust({do: "gravity", on: input("gravity").checked});
element("heavy").onclick = () => viewer.adjust({do: "heavy", on: input("heavy").checked});
element("fit").onclick = () => (viewer.stage.camera.fitted = true);
input("restitution").oninput = () => viewer.adjust({do: "restitution", value: input("restitution").valueAsNumber});
input("timeline").oninput = () => viewer.jump({do: "seek", ticks: input("timeline").valueAsNumber});

connect(
  () => viewer.nextRequest(),
  (frame) => viewer.show(frame),
  () => requestAnimationFrame(() => setText(element("error"), "carom view has stopped, or is open in another tab.")),
);
