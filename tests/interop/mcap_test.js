// Usage: node mcap_test.js INTEROP_TRACES
// The expected values are those that tests/io/trace/example_trace.h describes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { McapStreamReader, McapWriter, TempBuffer } from "@mcap/core";

import { samplesOf } from "./batch_reader.js";
import { decodeMessages, decompressHandlers, openIndexed } from "./reference_reader.js";

const SECOND = 1_000_000_000n;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "afield-interop-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

/** @param {string[]} words */
function afield(...words) {
  execFileSync(process.argv[2], words, { cwd: folder });
}

afield("write", "whole.mcap");
const whole = fs.readFileSync(path.join(folder, "whole.mcap"));

/**
 * Decodes every message, and checks that the statistics and the numbering agree with them.
 * @param {Uint8Array} bytes
 */
async function readAll(bytes) {
  const reader = await openIndexed(bytes);
  const messages = await decodeMessages(reader);
  assert.equal(reader.statistics?.messageCount, BigInt(messages.length));
  assert.equal(reader.statistics.chunkCount, reader.chunkIndexes.length);
  assert.equal(reader.statistics.messageEndTime, messages.at(-1)?.logTime);
  const numbers = messages.filter((m) => m.topic !== "/header").map((m) => m.sequence);
  assert.ok(numbers.every((number, i) => number === i + 1));
  /** @param {string} topic */
  return (topic) => messages.filter((m) => m.topic === topic).map((m) => m.value);
}

/**
 * @param {Record<string, any>[]} batches
 * @param {string} payload
 */
const unpack = (batches, payload) => batches.flatMap(samplesOf).filter((s) => s.payload === payload);

test("every message decodes by its embedded schema", async () => {
  const on = await readAll(whole);
  const [header] = on("/header");
  assert.equal(header.game, "example");
  assert.deepEqual(JSON.parse(header.level.text), { name: "yard" });

  assert.equal(on("/roster")[0].streams[0].declaration.name, "walk.tum");
  const batches = on("/batches");
  const poses = unpack(batches, "pose");
  assert.equal(poses.length, 40);
  assert.deepEqual(poses[12].position_m, [12, 0, 1.7]);
  assert.equal(poses[12].arrival_ns, 1_250_000_000n);

  const [fired] = batches.flatMap((batch) => batch.events ?? []);
  assert.deepEqual([fired.tick, fired.name, fired.subject.name], [15n, "fired", "player2"]);
  assert.deepEqual([fired.fields[0].name, fired.fields[0].text], ["weapon", "shotgun"]);
  const [{ tag_bytes, tags, last_hash }] = batches;
  assert.deepEqual([tag_bytes, tags.length, tags[0]], [1, 9, 0x15]);
  assert.equal(last_hash, BigInt.asUintN(64, 10n * 0x9e3779b97f4a7c15n));
  assert.deepEqual([...on("/checkpoints")[0].state], [1n, 2n, 3n]);
});

test("the index finds a topic in a window of time, and the metadata", async () => {
  const reader = await openIndexed(whole);
  const query = { topics: ["/batches"], startTime: 2n * SECOND + 1n, endTime: 3n * SECOND };
  const poses = unpack((await decodeMessages(reader, query)).map((m) => m.value), "pose");
  assert.deepEqual([poses.length, poses[0].position_m[0]], [10, 20]);
  const { value } = await reader.readMetadata({ name: "afield_trace" }).next();
  assert.equal(value?.metadata.get("format_version"), "2");
});

test("a streaming reader finds a CRC in every chunk, and schemas before their use", () => {
  const reader = new McapStreamReader({ includeChunks: true, decompressHandlers });
  reader.append(whole);
  const schemas = new Set();
  for (let record; (record = reader.nextRecord()); ) {
    if (record.type === "Chunk") assert.notEqual(record.uncompressedCrc, 0);
    if (record.type === "Schema") schemas.add(record.id);
    if (record.type === "Channel") assert.ok(schemas.has(record.schemaId));
  }
  assert.ok(reader.done());
});

test("the reference reader does notice a wrong CRC", async () => {
  const { chunkIndexes } = await openIndexed(whole);
  const damaged = Buffer.from(whole);
  const reader = await openIndexed(damaged);
  damaged[Number(chunkIndexes[2].chunkStartOffset) + 33] ^= 1;
  await assert.rejects(decodeMessages(reader), /Incorrect chunk CRC/);
});

test("a recovered trace opens through its index", async () => {
  const { chunkIndexes, footer } = await openIndexed(whole);
  const cuts = [
    { size: chunkIndexes[3].chunkStartOffset + 50n, poses: 20 },
    { size: footer.summaryOffsetStart - 100n, poses: 40 }, // Inside a Chunk Index.
  ];
  for (const { size, poses } of cuts) {
    fs.writeFileSync(path.join(folder, "cut.mcap"), whole.subarray(0, Number(size)));
    afield("recover", "cut.mcap", "recovered.mcap");
    const on = await readAll(fs.readFileSync(path.join(folder, "recovered.mcap")));
    assert.equal(unpack(on("/batches"), "pose").length, poses);
    assert.equal(unpack(on("/batches"), "end").length, 1);
    assert.equal(on("/header")[0].recovered_from.length, 1);
  }
});

test("afield reads a trace that the reference writer has copied, uncompressed", async () => {
  const reader = await openIndexed(whole);
  const buffer = new TempBuffer();
  const writer = new McapWriter({ writable: buffer, chunkSize: 4096, startChannelId: 101 });
  await writer.start({ profile: "", library: "another program" });
  for (const schema of reader.schemasById.values()) await writer.registerSchema(schema);
  for (const channel of reader.channelsById.values()) await writer.registerChannel(channel);
  for await (const message of reader.readMessages()) {
    await writer.addMessage({ ...message, channelId: message.channelId + 100 });
  }
  await writer.end();
  fs.writeFileSync(path.join(folder, "copy.mcap"), buffer.get());
  afield("compare", "copy.mcap");
});

const bundled = fileURLToPath(new URL("../../traces", import.meta.url));
for (const name of fs.existsSync(bundled) ? fs.readdirSync(bundled) : []) {
  if (!name.endsWith(".mcap")) continue;
  test(`traces/${name} opens through its index`, async () => {
    const on = await readAll(fs.readFileSync(path.join(bundled, name)));
    assert.equal(on("/roster").at(-1)?.closes_run, true);
  });
}

test("the manual is enough to unpack every kind of series, in every form of column", async () => {
  const stem = path.join(bundled, "formats", "version-2");
  const on = await readAll(fs.readFileSync(`${stem}.trace`));
  const lines = fs.readFileSync(`${stem}.jsonl`, "utf8").trim().split("\n");
  const expected = lines.map((line) => JSON.parse(line));
  const shared = ["lat_deg", "lon_deg", "height_m", "course_rad", "position_m", "position_sigma_m",
    "gyro_radps", "accel_mps2", "mag_ut", "true_north", "pressed", "values", "connected"];
  for (const kind of ["fix", "pose", "orientation", "imu", "button", "axes", "marker", "link"]) {
    const wanted = expected.filter((line) => line.kind === kind);
    const read = unpack(on("/batches"), kind);
    assert.ok(wanted.length > 0);
    assert.equal(read.length, wanted.length);
    wanted.forEach((line, i) => {
      assert.equal(Number(read[i].arrival_ns) / 1e9, line.t_s);
      assert.deepEqual(read[i].orientation, line.quat_xyzw);
      if (line.utc) assert.equal(read[i].utc_ns, BigInt(Date.parse(line.utc)) * 1_000_000n);
      for (const key of shared) if (key in line) assert.deepEqual(read[i][key], line[key], key);
    });
  }
});
