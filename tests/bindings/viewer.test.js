// Uses the viewer as a person would. With CAROM_SCREENSHOTS set to a folder, each test leaves a picture there.
import assert from "node:assert/strict";
import {execFileSync, spawnSync} from "node:child_process";
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {after, test} from "node:test";
import {crowd, launchBrowser, openPage, pixelOf, program, start} from "./browser.js";

const browser = await launchBrowser();
const folder = mkdtempSync(join(tmpdir(), "carom-viewer-"));
const servers = [];
after(async () => {
  await Promise.all([browser.close(), ...servers.map((stop) => stop())]);
  rmSync(folder, {recursive: true});
});

const carom = (...command) => JSON.parse(execFileSync(program, [...command, "--json"], {maxBuffer: 1e8}));

function write(name, scene) {
  writeFileSync(join(folder, name), JSON.stringify(scene));
  return join(folder, name);
}

function record(name, scene, ticks) {
  carom("run", write(`${name}.json`, scene), "--ticks", ticks, "--record", join(folder, `${name}.carom`));
  return join(folder, `${name}.carom`);
}

const screenshots = process.env.CAROM_SCREENSHOTS;
let pictures = 0;

async function view(context, ...options) {
  const {url, stop} = await start("view", ...options);
  const {page, problems} = await openPage(browser, url).catch((error) => stop().then(() => Promise.reject(error)));
  context.after(async () => {
    if (screenshots) await page.screenshot({path: join(screenshots, `${++pictures}.png`)});
    await page.close();
    assert.deepEqual([await stop(), problems], [[0, null], []]);
  });
  return page;
}

/** Waits for an element's whole text to be this, or to match. */
const shows = (page, selector, text) => page
  .locator(selector, {hasText: typeof text === "string" ? new RegExp(`^${text}$`) : text})
  .waitFor({state: "attached"});
const fact = (name) => `dt:text-is("${name}") + dd`;

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const colourAt = async (page, point) => page.evaluate(([x, y]) => {
  const canvas = document.getElementById("stage");
  return [...canvas.getContext("2d").getImageData(x, y - canvas.getBoundingClientRect().top, 1, 1).data];
}, await pixelOf(page, point));

const nextFrames = (page) => page.evaluate(async () => {
  for (let frames = 0; frames < 8; ++frames) await new Promise(requestAnimationFrame);
});

// "left" reaches "right" in tick 16, and "right" reaches the wall in tick 56.
const PAIR = {
  tick_rate: 10,
  disks: [
    {name: "left", position: [2, 5], velocity: [1, 0], radius: 0.5},
    {name: "<img src=x onerror=alert(1)>", position: [4.55, 5], radius: 0.5},
  ],
  walls: [{points: [[0, 0], [9.05, 0], [9.05, 8], [0, 8]], closed: true}],
};

test("a shot is predicted, charged and played, and saved as a replay that verifies", async (context) => {
  const page = await view(context);
  const cloth = await colourAt(page, [1.2, 0.635]);
  await page.locator("#tip").click({position: {x: 32, y: 22}});
  await shows(page, "#tip-text", /follow/);
  await page.mouse.move(...await pixelOf(page, [1.9, 0.635]));
  await nextFrames(page);
  assert.notDeepEqual(await colourAt(page, [1.2, 0.635]), cloth);

  await page.selectOption("#speed", "16");
  await page.mouse.down();
  await shows(page, "#power-text", "100%");
  await page.mouse.up();
  await shows(page, "#impacts", /\d\d/);
  await shows(page, "#energy", "0");
  await nextFrames(page);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  const verified = carom("verify", await download.path());
  assert.ok(verified.tick > 100);
  await shows(page, "#tick", String(verified.tick));

  await press(page, "r");
  await shows(page, "#impacts", "0");
  await press(page, "ArrowLeft", "ArrowRight");
});

test("the world's controls and the shipped scenes", async (context) => {
  const page = await view(context, write("pair.json", PAIR));
  await press(page, " ", "r");
  await shows(page, "#tick", "0");
  await press(page, "h");
  await shows(page, "#momentum", "10");
  await press(page, "h");
  await page.fill("#restitution", "0");
  await page.click("#play");
  await shows(page, "#energy", "0.25");
  await press(page, "g");
  await shows(page, "#impacts", /^[3-9]/);

  for (const scene of await page.locator("#scenes button").allTextContents()) {
    await page.getByRole("button", {name: scene, exact: true}).click();
    await shows(page, "#title", scene);
  }
  await press(page, "?");
  await shows(page, "#keys", /Re-rack/);
});

test("a replay is scrubbed, stepped and searched, and names stay text", async (context) => {
  const replay = record("pair", PAIR, 1500);
  const page = await view(context, replay);
  for (const [key, tick] of [["]", 16], ["]", 56], [",", 55], ["[", 16], [".", 17], ["End", 1500], ["Home", 0]]) {
    await press(page, key);
    await shows(page, "#tick", String(tick));
  }
  await press(page, "[");
  await shows(page, "#error", /no earlier event/);

  await page.fill("#timeline", "700");
  const state = carom("inspect", replay, "--at", 700);
  await shows(page, "#hash", state.hash);
  await page.mouse.click(...await pixelOf(page, state.disks[1].position));
  await shows(page, fact("x"), String(state.disks[1].position[0]));
  assert.equal(await page.textContent(fact("name")), PAIR.disks[1].name);
  assert.equal(await page.locator("aside img").count(), 0);

  await press(page, "Home", "]", "v", "n");
  await shows(page, "#tick", "16");
});

test("a cut replay opens and says so, also after a reload", async (context) => {
  const replay = record("cut", PAIR, 1500);
  writeFileSync(replay, readFileSync(replay).subarray(0, -5));
  const page = await view(context, replay);
  await page.reload();
  await shows(page, "#title", "cut.carom");
  await press(page, "End");
  await shows(page, "#status", /cut short/);
});

test("the camera pans, zooms and turns over", async (context) => {
  const page = await view(context, record("camera", PAIR, 1));
  const [x, y] = await pixelOf(page, [2, 5]);
  const expectAt = async (expected) => {
    await nextFrames(page);
    const found = await pixelOf(page, [2, 5]);
    assert.ok(Math.hypot(found[0] - expected[0], found[1] - expected[1]) < 9, `${found} is not ${expected}`);
  };
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 90, y + 40);
  await page.mouse.up();
  const beside = await colourAt(page, [2.8, 5]);
  await page.mouse.wheel(0, -400);
  await expectAt([x + 90, y + 40]);
  assert.ok((await pixelOf(page, [3, 5]))[0] - x - 90 > 100);
  assert.notDeepEqual(await colourAt(page, [2, 5]), beside);
  await press(page, "f", "y");
  await nextFrames(page);
  await expectAt([x, (await pixelOf(page, [0, 4]))[1] * 2 - y]);
});

test("two replays open at their first difference", async (context) => {
  const nudged = {...PAIR, commands: [{tick: 30, disk: 1, impulse: [0, 0.5]}]};
  const page = await view(context, record("first", PAIR, 100), record("second", nudged, 100));
  await shows(page, "#tick", "31");
  await shows(page, `#difference ${fact("disk")}`, "1");
  await shows(page, fact("vy"), /0\s+0.5 \(second\)/);
  await press(page, "Shift+ArrowRight");
  await shows(page, "#tick", "41");
});

test("a desync bundle opens as two states", async (context) => {
  const moved = {...PAIR, disks: [PAIR.disks[0], {...PAIR.disks[1], position: [4.550000001, 5]}]};
  const halves = [record("ours", PAIR, 0), record("theirs", moved, 0)].map((path) => readFileSync(path));
  writeFileSync(join(folder, "bundle.carom"), Buffer.concat(halves));
  const page = await view(context, join(folder, "bundle.carom"));
  await shows(page, fact("field"), "position");
  await shows(page, fact("x"), /4.55\s+4.550000001/);
});

test("all of 10,000 disks are drawn", async (context) => {
  const page = await view(context, record("crowd", crowd, 30));
  for (const index of [0, 5050, 9999]) assert.ok((await colourAt(page, crowd.disks[index].position))[1] > 150);
  await press(page, " ");
  await shows(page, "#tick", "30");
});

test("the page is served only at the printed address", async (context) => {
  const {url, stop} = await start("view");
  context.after(stop);
  assert.equal((await fetch(url)).status, 200);
  assert.equal((await fetch(new URL("/guess/index.html", url))).status, 404);
});

async function serve() {
  const {url, stop} = await start("serve", "--listen", "127.0.0.1:0", "--data", mkdtempSync(join(folder, "data-")));
  servers.push(stop);
  return url;
}

test("two people play eight-ball while a third watches", async (context) => {
  const url = await serve();
  const enter = (...options) => view(context, url, ...options);
  const first = await enter("--game", "eight-ball");
  await shows(first, "#status", /Waiting/);
  const pages = [first, await enter("--play")];
  const watcher = await enter();
  await shows(watcher, "#status", /Seat . to shoot/);
  if (/Seat 1/.test(await watcher.textContent("#status"))) pages.reverse();

  const [breaker, other] = pages;
  await shows(breaker, "#status", /Your shot/);
  await breaker.mouse.click(...await pixelOf(breaker, [1.5, 0.3]), {button: "right"});
  await press(breaker, "Enter");
  await shows(breaker, "#error", /head string/);
  await breaker.mouse.click(...await pixelOf(breaker, [0.3, 0.3]), {button: "right"});
  await breaker.fill("#power", "0.02");
  await breaker.mouse.click(...await pixelOf(breaker, [0.6, 0.3]));
  await shows(other, "#status", /Foul: no contact. Your shot/);
  // The match's clock stops soon after the balls do, with all three on one hash.
  const confirmed = async () =>
    new Set(await Promise.all([...pages, watcher].map((page) => page.textContent(fact("confirmed")))));
  for (let tries = 0; tries < 50 && (await confirmed()).size > 1; ++tries) await nextFrames(watcher);
  assert.equal((await confirmed()).size, 1);
});

test("two people play football", async (context) => {
  const url = await serve();
  const enter = (...options) => view(context, url, ...options);
  const pages = [await enter("--game", "football"), await enter("--game", "football")];
  await shows(pages[1], "#status", /Red 0 : 0 Blue/);
  await shows(pages[1], "#energy", "0");
  await pages[0].keyboard.down("ArrowUp");
  await shows(pages[1], "#energy", /[1-9]/);
  await shows(pages[1], fact("desyncs"), "0");
});

test("an empty server is explained", async () => {
  const {status, stderr} = spawnSync(program, ["view", await serve()], {encoding: "utf8"});
  assert.equal(status, 2);
  assert.match(stderr, /no open room/);
});
