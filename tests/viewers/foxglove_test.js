// Reads the Foxglove export with MCAP's reference reader, and holds it to Foxglove's own schemas.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import * as published from "@foxglove/schemas/jsonschema.js";
import { McapIndexedReader } from "@mcap/core";
import { Ajv } from "ajv";
import { decompress } from "fzstd";

import { afield, exported, scratch } from "./program.js";

/** @typedef {Record<string, any>} Json */

const ajv = new Ajv({ strict: false });
/** @param {Uint8Array} bytes */
const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

/**
 * A viewer decodes by the embedded schema, so that must have every field that a message has.
 * @param {any} value
 * @param {Json} schema
 */
function assertDescribed(value, schema, path = "") {
  assert.ok(schema, `${path} is not in the schema`);
  if (Array.isArray(value)) {
    for (const item of value) assertDescribed(item, schema.items, path);
  } else if (typeof value === "object") {
    for (const key in value) assertDescribed(value[key], schema.properties[key], `${path}.${key}`);
  }
}

/**
 * Exports a scenario, checks every message, and returns them by topic.
 * @param {string} scenario
 */
async function exportScenario(scenario) {
  afield("simulate", scenario, "--duration", "12", "-o", "run.mcap");
  afield("export", "run.mcap", "foxglove", "-o", "foxglove.mcap");
  const bytes = readFileSync(scratch("foxglove.mcap"));
  const reader = await McapIndexedReader.Initialize({
    readable: {
      size: async () => BigInt(bytes.length),
      read: async (offset, size) => bytes.subarray(Number(offset), Number(offset + size)),
    },
    decompressHandlers: { zstd: (chunk) => decompress(chunk) },
  });
  const checks = new Map();
  for (const [id, { name, encoding, data }] of reader.schemasById) {
    assert.equal(encoding, "jsonschema");
    const theirs = /** @type {Json} */ (published)[name.replace(/^foxglove\./, "")];
    assert.ok(theirs, name);
    checks.set(
      id,
      [theirs, parse(data)].map((schema) => ({ schema, valid: ajv.compile(schema) })),
    );
  }
  /** @type {Record<string, Json[]>} */
  const topics = {};
  for await (const { channelId, data } of reader.readMessages({ validateCrcs: true })) {
    const channel = reader.channelsById.get(channelId);
    assert.equal(channel?.messageEncoding, "json");
    const message = parse(data);
    for (const { schema, valid } of checks.get(channel.schemaId)) {
      assert.ok(valid(message), JSON.stringify(valid.errors));
      assertDescribed(message, schema);
    }
    (topics[channel.topic] ??= []).push(message);
  }
  return topics;
}

/** @param {Json} message */
const seconds = ({ timestamp }) => timestamp.sec + timestamp.nsec / 1e9;

await test("an outdoor run has its fixes, poses, buildings, monsters and events", async () => {
  const topics = await exportScenario("patrol");

  const fixes = exported("run.mcap", "samples").filter(({ kind }) => kind === "fix");
  assert.equal(topics["/player1/head/fix"].length, fixes.length);
  topics["/player1/head/fix"].forEach(({ latitude, longitude }, i) => {
    assert.ok(Math.hypot(latitude - fixes[i].lat_deg, longitude - fixes[i].lon_deg) < 1e-8);
  });
  const [fused, raw] = [topics["/player1/head/location"].at(-1), fixes.at(-1)];
  assert.ok(Math.hypot(fused?.latitude - raw?.lat_deg, fused?.longitude - raw?.lon_deg) < 2e-5);

  const poses = exported("run.mcap", "poses", "--role", "head");
  const transforms = topics["/tf"].flatMap((message) => message.transforms);
  const last = transforms.filter((each) => each.child_frame_id === "player1/head").pop();
  const pose = poses.find(({ t_s }) => Math.abs(t_s - seconds(last)) < 1e-6);
  const numbers = [...Object.values(last.translation), ...Object.values(last.rotation)];
  assert.equal(last.parent_frame_id, "world");
  assert.ok(pose);
  [...pose.position_m, ...pose.quat_xyzw].forEach((n, i) =>
    assert.ok(Math.abs(n - numbers[i]) < 1e-4),
  );

  const names = (/** @type {Json[]} */ list, /** @type {string} */ key) =>
    list.map((each) => each[key]);
  assert.deepEqual(
    names(topics["/events"], "name"),
    names(exported("run.mcap", "events"), "event"),
  );
  assert.ok(topics["/level"][0].entities[0].triangles.length > 0);
  const pictures = topics["/scene"].map(({ entities }) => entities[0]);
  assert.ok(pictures.some(({ texts }) => names(texts, "text").some((name) => /^grunt/.test(name))));
  assert.ok(pictures.some(({ lines }) => lines.length > 0));
});

await test("an indoor run has every role, and no place on Earth", async () => {
  const topics = await exportScenario("deathmatch");
  const poses = ["player1/gun", "player1/head", "player2/gun", "player2/head"].map(
    (role) => `/${role}/pose`,
  );
  assert.deepEqual(Object.keys(topics).sort(), ["/events", "/level", ...poses, "/scene", "/tf"]);
  // The room's five boxes.
  const meshes = topics["/level"][0].entities[0].triangles;
  assert.deepEqual(
    meshes.map((/** @type {Json} */ mesh) => mesh.points.length),
    [36, 36, 36, 36, 36],
  );
});
