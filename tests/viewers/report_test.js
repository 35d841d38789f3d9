// Uses reports in headless Chromium, as a person would.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { afield, exported, scratch } from "./program.js";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
if (!executablePath) {
  console.log("This test needs chromium on PATH.");
  process.exit(77);
}
const browser = await chromium.launch({
  executablePath,
  // Chromium cannot start its sandbox as root.
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--disable-gpu", "--disable-quic"],
});

/** @typedef {import("playwright-core").Page} Page */

/**
 * Fails if the page logs anything, throws, opens a dialog or asks for any other file.
 * @param {string} trace
 * @param {(page: Page) => Promise<void>} use
 * @param {string[]} options
 */
async function withReport(trace, use, ...options) {
  afield("report", trace, "-o", "report.html", ...options);
  const url = pathToFileURL(scratch("report.html")).href;
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true });
  /** @type {string[]} */
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(String(error.stack)));
  page.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url() === url || complaints.push(request.url()));
  await page.goto(url);
  await use(page);
  // Charts are painted only once they are in view.
  await page.locator("footer").scrollIntoViewIfNeeded();
  await picture(page, "#timeline");
  await page.close();
  assert.deepEqual(complaints, []);
}

/**
 * What a canvas shows, once it has had time to be painted.
 * @param {Page} page
 * @param {string} selector
 */
function picture(page, selector) {
  return page.locator(selector).evaluate(async (/** @type {HTMLCanvasElement} */ canvas) => {
    for (let frame = 0; frame < 3; ++frame) await new Promise(requestAnimationFrame);
    return canvas.toDataURL();
  });
}

/** @param {Page} page */
async function now(page) {
  return Number(await page.inputValue("#scrubber"));
}

/**
 * Drags along the timeline, and checks that the clock, the maps and the list follow.
 * @param {Page} page
 * @param {number} length
 */
async function scrub(page, length) {
  const look = async () => [
    await picture(page, "#overview"),
    await picture(page, "#closeup"),
    await page.textContent("#event-list [aria-current=true]"),
  ];
  const box = await page.locator("#timeline").boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + box.width * 0.3, box.y + 30);
  await page.mouse.down();
  const [early, before] = [await now(page), await look()];
  await page.mouse.move(box.x + box.width * 0.9, box.y + 30, { steps: 3 });
  await page.mouse.up();
  assert.ok(early < length / 3 && (await now(page)) > length * 0.8);
  (await look()).forEach((shown, i) => assert.ok(shown !== before[i], `part ${i} did not change`));
}

await test("a match can be scrubbed, played, filtered and jumped through", async () => {
  afield("simulate", "deathmatch", "-o", "match.mcap");
  const events = exported("match.mcap", "events");
  const kills = events.filter(({ event }) => event === "killed");
  await withReport("match.mcap", async (page) => {
    await scrub(page, 60);
    await page.locator("#kinds button", { hasText: "killed" }).click();
    assert.equal(await page.textContent("#event-count"), `${kills.length} listed`);
    await page.locator("#event-list .row").first().click();
    assert.ok(Math.abs((await now(page)) - kills[0].t_s) < 0.001);
    await page.keyboard.press("Shift+ArrowRight");
    assert.ok((await now(page)) > kills[0].t_s + 0.001);
    await page.fill("#search", "no such words");
    assert.equal(await page.textContent("#event-count"), "0 listed");

    const paused = await now(page);
    await page.click("#play");
    while ((await now(page)) < paused + 0.05)
      assert.equal(await page.textContent("#play"), "Pause");
    await page.click("#play");
    assert.match((await page.textContent("#shot-list .row")) ?? "", /Passed .* player\d at /);
  });
});

await test("users' text is shown as it is, and a bookmark jumps to its time", async () => {
  const text = `</script><img src=x onerror=alert(1)>&amp;"'`;
  const scenario = {
    afield_scenario: 1,
    duration_s: 8,
    level: {
      afield_level: 1,
      game: "shooter",
      name: text,
      entities: [{ class: "grunt", name: text, position_m: [5, 0, 0], yaw_deg: 180 }],
    },
    sources: [
      {
        kind: "keyframes",
        poses: [{ t_s: 0, position_m: [0, 0, 1.6] }],
        commands: [2, 6].map((t_s) => ({ t_s, name: "bookmark", arguments: { [text]: text } })),
      },
      { kind: "gun_bot" },
    ],
  };
  const trace = "<img src=x onerror=alert(2)>.mcap";
  writeFileSync(scratch("text.json"), JSON.stringify(scenario));
  afield("simulate", "text.json", "-o", trace);
  await withReport(trace, async (page) => {
    assert.equal(await page.textContent("#title"), trace);
    for (const part of ["#subtitle", "#bookmarks", "#event-list"]) {
      assert.ok((await page.textContent(part))?.includes(text), part);
    }
    await page.locator("#bookmarks button").last().click();
    assert.equal(await now(page), 6);
    assert.equal(await page.locator("img").count(), 0);
  });
});

await test("a trace that is cut short says so", async () => {
  afield("simulate", "patrol", "--duration", "60", "-o", "whole.mcap");
  const bytes = readFileSync(scratch("whole.mcap"));
  writeFileSync(scratch("cut.mcap"), bytes.subarray(0, bytes.length / 2));
  await withReport("cut.mcap", async (page) => {
    assert.match((await page.textContent("#notices")) ?? "", /damaged or incomplete/);
  });
  await withReport("whole.mcap", (page) => scrub(page, 60), "--recorded-only");
});

await test("a run in which nothing happens still makes a page", async () => {
  writeFileSync(
    scratch("idle.json"),
    JSON.stringify({ afield_scenario: 1, level: "empty", duration_s: 0.1 }),
  );
  afield("simulate", "idle.json", "-o", "idle.mcap");
  await withReport("idle.mcap", async (page) => assert.ok(await page.isVisible("#no-shots")));
});

const walk = resolve(
  process.env.AFIELD_DATA ?? "../../../shared/data",
  "walks/belval_crosscall_phone.nmea",
);
await test("the real walk can be scrubbed", { skip: !existsSync(walk) }, async () => {
  afield("import", walk, "--bot", "gun", "-o", "walk.mcap");
  await withReport("walk.mcap", (page) => scrub(page, 2853));
});

await browser.close();
