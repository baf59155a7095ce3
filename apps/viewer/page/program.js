// The page's link to `carom view`. The page sends one request per animation frame and gets one frame back, so
// neither side can run ahead of the other. request.hpp and frame.hpp describe the same messages.

/**
 * @typedef {[number, number]} Point
 * @typedef {{disk: number, angle: number, power: number, tip: Point}} Aim Power is from 0 to 1.
 * @typedef {{do: string} & Record<string, unknown>} Action
 * @typedef {{seconds: number, picked: number | null, aim: Aim | null, actions: Action[]}} Request
 *
 * @typedef {{points: Point[], radius: number, closed: boolean, fill?: string, stroke?: string}} Shape
 * @typedef {{colour: string, label: string, striped: boolean}} Look
 * @typedef {[tick: number, momentum: number, energy: number, impacts: number, overlap: number]} Sample
 * @typedef {Record<string, string>} Facts
 *
 * @typedef {object} Setup What holds until another scene is opened.
 * @property {string} mode "scene", "replay", "watch" or a game's name.
 * @property {string} title
 * @property {[Point, Point]} bounds
 * @property {boolean} y_down
 * @property {Record<number, Look>} looks By disk id.
 * @property {string[]} [scenes]
 * @property {[number, number]} [ticks] A replay's first and last.
 * @property {Facts} [difference]
 * @property {number | null} [picked] The disk that differs.
 *
 * @typedef {object} Frame
 * @property {Sample} sample
 * @property {string} hash
 * @property {Float64Array} disks
 * @property {Float64Array} ghosts The second replay's disks.
 * @property {Uint8Array<ArrayBuffer>} file The replay that "save" asked for.
 * @property {Setup} [setup] This and `scenery` come only when they change.
 * @property {Shape[]} [scenery]
 * @property {Record<number, Look>} [players] More looks.
 * @property {Shape[]} machinery Paddles and links.
 * @property {[number, number, number, number][]} contacts Where, and the normal.
 * @property {{disk: number, points: Point[]}[]} [paths] Where the aim would send each disk.
 * @property {Point} [first_hit] Where the aimed disk would first strike something.
 * @property {number} [cue] The disk that can be shot now.
 * @property {boolean} [in_hand] Whether it can be placed too.
 * @property {number | null} [own] The disk that this player steers.
 * @property {{restitution: number, gravity: boolean, heavy: boolean}} [settings]
 * @property {Sample[]} [survey] More samples from along the replay.
 * @property {Facts} [picked]
 * @property {Facts} [network]
 * @property {string} [status]
 * @property {string} [error]
 */

/** Where each value lies among a disk's numbers. */
export const [ID, X, Y, VX, VY, RADIUS, ANGLE, ASLEEP, STRIDE] = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** @param {Float64Array} disks @param {number | null | undefined} id */
export function findDisk(disks, id) {
  if (id === null || id === undefined) return null;
  for (let at = 0; at < disks.length; at += STRIDE) {
    if (disks[at + ID] === id) return disks.subarray(at, at + STRIDE);
  }
  return null;
}

/** @param {ArrayBuffer} message @returns {Frame} */
function decode(message) {
  const [textBytes, diskNumbers, ghostNumbers] = new Float64Array(message, 0, 3);
  const disks = new Float64Array(message, 24, diskNumbers);
  const ghosts = new Float64Array(message, disks.byteOffset + disks.byteLength, ghostNumbers);
  const text = new Uint8Array(message, ghosts.byteOffset + ghosts.byteLength, textBytes);
  const file = new Uint8Array(message, text.byteOffset + textBytes);
  return {...JSON.parse(new TextDecoder().decode(text)), disks, ghosts, file};
}

/**
 * @param {() => Request} nextRequest
 * @param {(frame: Frame) => void} show
 * @param {() => void} closed
 */
export function connect(nextRequest, show, closed) {
  const socket = new WebSocket(new URL("frames", location.href.replace(/^http/, "ws")));
  const ask = () => socket.send(new TextEncoder().encode(JSON.stringify(nextRequest())));
  socket.binaryType = "arraybuffer";
  socket.onopen = ask;
  socket.onclose = closed;
  socket.onmessage = (message) => requestAnimationFrame(() => {
    ask();  // First, so that the program works on the next frame while this one is drawn.
    show(decode(message.data));
  });
}
