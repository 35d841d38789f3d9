// Measures the page of the real 47-minute walk: its size, and the script time of a frame while the
// timeline is scrubbed. `ci/bench report` runs it, and it fails if either is over its limit.
import { existsSync } from "node:fs";

import { launch, Reader, WALK } from "./browser.js";
import { afield } from "./program.js";

const MOST_BYTES = 5e6;
const MOST_FRAME_MS = 16;
const FRAMES = 200;

if (!existsSync(WALK)) {
  console.log(`This needs ${WALK}. Set AFIELD_DATA.`);
  process.exit(0);
}
afield("import", WALK, "--bot", "gun", "-o", "walk.mcap");
const { size_bytes: bytes } = JSON.parse(
  afield("report", "walk.mcap", "-o", "walk.html", "--json"),
);
console.log(`page: ${(bytes / 1e6).toFixed(2)} MB`);
let ok = bytes < MOST_BYTES;

const browser = await launch();
for (const size of /** @type {const} */ (["desktop", "phone"])) {
  const reader = await Reader.create(browser, size);
  const { page } = reader;
  const tools = await page.context().newCDPSession(page);
  // The thread's CPU time, which a busy machine does not lengthen.
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const scriptMs = async () => {
    const { metrics } = await tools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "ScriptDuration")?.value ?? NaN);
  };
  await reader.open("walk.html");
  const { x, y, width, height } = await reader.reach("#timeline");
  await page.mouse.move(x + 150, y + height / 2);
  await page.mouse.down();
  /** @type {number[]} */
  const frames = [];
  const times = new Set();
  for (let frame = 1; frame <= FRAMES; ++frame) {
    const before = await scriptMs();
    await page.mouse.move(x + 155 + ((width - 175) * frame) / FRAMES, y + height / 2);
    await reader.settle();
    frames.push((await scriptMs()) - before);
    times.add(await reader.now());
  }
  frames.sort((a, b) => a - b);
  const [median, tail, worst] = [0.5, 0.95, 1].map(
    (share) => frames[Math.ceil(share * FRAMES) - 1],
  );
  console.log(
    `${size}: a frame takes ${median.toFixed(1)} ms of script, 95% within ${tail.toFixed(1)}, at worst ${worst.toFixed(1)}`,
  );
  ok &&=
    median > 0 && tail < MOST_FRAME_MS && times.size === FRAMES && reader.complaints.length === 0;
  await page.close();
}
await browser.close();
process.exitCode = ok ? 0 : 1;
