// Starts `carom view` and a headless Chromium on it. CAROM_BUILD_DIR names the build, and CHROMIUM the browser
// if it is not on the PATH.
import {execFileSync, spawn} from "node:child_process";
import {once} from "node:events";
import {join, resolve} from "node:path";
import {createInterface} from "node:readline";
import {chromium} from "playwright-core";

export const program = resolve(join(process.env.CAROM_BUILD_DIR ?? "build", "bin", "carom"));

export const crowd = {
  tick_rate: 60,
  disks: Array.from({length: 10_000}, (_, index) => ({
    position: [index % 100 * 1.6 + 1, Math.floor(index / 100) * 1.6 + 1],
    velocity: [5 * Math.cos(index), 5 * Math.sin(index)],
    radius: 0.5,
  })),
  walls: [{points: [[0, 0], [161, 0], [161, 161], [0, 161]], closed: true}],
};

export const launchBrowser = () => chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], {encoding: "utf8"}).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});

/** Runs a command that prints its URL first, until `stop` is called. */
export async function start(...command) {
  const child = spawn(program, command, {stdio: ["ignore", "pipe", "pipe"]});
  const exited = once(child, "exit");
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  if (typeof line !== "string") throw new Error(`carom ${command[0]} exited: ${errors}`);
  return {url: line.match(/\w+:\/\/\S+/)[0], stop: () => (child.kill(), exited)};
}

/** Opens the page, and waits for its first frame. `problems` gathers all that should not happen. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({viewport: {width: 1280, height: 720}, ...options});
  page.setDefaultTimeout(20_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || problems.push(request.url()));
  await page.goto(url);
  await page.locator("#hash:not(:empty)").waitFor();
  return {page, problems};
}

/** Where a point of the world is in the window. */
export const pixelOf = (page, point) => page.evaluate(async ([x, y]) => {
  const {viewer: {stage: {camera, canvas}}} = await import("./main.js");
  return [canvas.getBoundingClientRect().left + camera.x(x), canvas.getBoundingClientRect().top + camera.y(y)];
}, point);
