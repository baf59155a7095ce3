// Retakes docs/viewer.png, and prints the viewer's frame rate with 10,000 disks.
import {mkdtempSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {crowd, launchBrowser, openPage, pixelOf, start} from "../tests/bindings/browser.js";

const browser = await launchBrowser();

async function withView(source, use) {
  const {url, stop} = await start("view", source);
  try {
    await use((await openPage(browser, url, {viewport: {width: 1280, height: 700}})).page);
  } finally {
    await stop();
  }
}

await withView("pool", async (page) => {
  await page.fill("#power", "0.95");
  await page.mouse.click(...await pixelOf(page, [1.9, 0.64]));
  await page.locator("#impacts", {hasText: /\d\d/}).waitFor();
  await page.locator("#energy", {hasText: /^0$/}).waitFor();
  await page.fill("#power", "0.45");
  await page.locator("#tip").click({position: {x: 38, y: 23}});
  await page.mouse.move(...await pixelOf(page, [1.33, 0.97]));
  await page.waitForTimeout(500);
  await page.screenshot({path: "docs/viewer.png"});
});

const folder = mkdtempSync(join(tmpdir(), "carom-crowd-"));
writeFileSync(join(folder, "crowd.json"), JSON.stringify(crowd));
await withView(join(folder, "crowd.json"), async (page) => {
  const rates = await page.evaluate(async () => {
    const {viewer} = await import("./main.js");
    const [show, firstTick, seconds] = [viewer.show, viewer.frame.sample[0], 5];
    let frames = 0;
    viewer.show = (frame) => (++frames, show.call(viewer, frame));
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    return `${frames / seconds} frames and ${(viewer.frame.sample[0] - firstTick) / seconds} ticks a second`;
  });
  console.log(`10,000 disks at 60 Hz, drawn without a GPU: ${rates}`);
});
rmSync(folder, {recursive: true});
await browser.close();
