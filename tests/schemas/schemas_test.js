// Checks schemas/ against the project's own levels and rigs, and against the code that reads them.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { Ajv } from "ajv";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** The text of each file in a folder, by path. @param {string} folder @param {RegExp} pattern */
function filesIn(folder, pattern) {
  const names = existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : [];
  return names
    .filter((name) => pattern.test(name))
    .map((name) => ({ path: join(folder, name), text: read(join(folder, name)) }));
}

/** @param {string} path */
function read(path) {
  return readFileSync(join(root, path), "utf8");
}

// Strict, but for types and required keys that an `if` or its `then` leaves to the schema around it.
const ajv = new Ajv({ strict: true, strictTypes: false, strictRequired: false });
const schemaTexts = ["level", "rig"].map((kind) => read(`schemas/${kind}.schema.json`));
const [validateLevel, validateRig] = schemaTexts.map((text) => ajv.compile(JSON.parse(text)));

/** Why a level or rig is invalid, or "". @param {any} document */
function faultsOf(document) {
  const validate = "afield_rig" in document ? validateRig : validateLevel;
  return validate(document) ? "" : JSON.stringify(validate.errors);
}

/** Every object in a tree, with its path. @param {any} value @returns {[string, any][]} */
function objectsIn(value, path = "") {
  if (typeof value !== "object" || value === null) return [];
  const below = Object.entries(value).flatMap(([key, part]) => objectsIn(part, `${path}/${key}`));
  return Array.isArray(value) ? below : [[path, value], ...below];
}

/** The built-in levels and rigs, those in scenarios and docs, and each game's content as a patch. */
function documents() {
  const games = readdirSync(join(root, "games")).filter((name) => !name.includes("."));
  const folders = games
    .flatMap((game) => [`games/${game}/levels`, `games/${game}/scenarios`])
    .filter((folder) => existsSync(join(root, folder)));
  const json = [...folders, "io/host/rigs", "sim/scenarios/builtin", "games/hunt"].flatMap((folder) =>
    filesIn(folder, /\.json$/),
  );
  for (const { path, text } of filesIn("docs", /\.md$/)) {
    for (const [, example] of text.matchAll(/```json\n([^`]*"afield_(level|rig)"[^`]*)```/g)) {
      json.push({ path, text: example });
    }
  }
  for (const game of games.filter((name) => existsSync(join(root, `games/${name}/rules`)))) {
    for (const { path, text } of filesIn(`games/${game}/rules`, /^content\.json$/)) {
      json.push({ path, text: `{"afield_level": 1, "game": "${game}", "content": ${text}}` });
    }
  }
  return json.flatMap(({ path, text }) =>
    objectsIn(JSON.parse(text))
      .filter(([, object]) => "afield_level" in object || "afield_rig" in object)
      .map(([, document]) => ({ path, document })),
  );
}

test("every level and rig of the project's is valid", () => {
  const all = documents();
  assert.ok(all.some(({ path }) => path === "games/shooter/levels/roam.json"));
  assert.ok(all.some(({ document }) => "afield_rig" in document));
  for (const { path, document } of all) assert.equal(faultsOf(document), "", path);
});

test("a misspelt key is invalid, wherever it is", () => {
  // The keys of these are names that the file chooses.
  const named = /\/(streams|markers|map|classes|counters|tasks|content\/(buildings|ammo|weapons|attacks|monsters|items))$/;
  for (const { path, document } of documents()) {
    for (const [place, object] of objectsIn(document)) {
      const [key] = Object.keys(object);
      if (key === undefined || named.test(place)) continue;
      object[`${key}x`] = object[key];
      assert.notEqual(faultsOf(document), "", `${path}: ${place}/${key}x`);
      delete object[`${key}x`];
    }
  }
});

test("a wrong value is invalid", () => {
  const level = { afield_level: 1, game: "shooter" };
  for (const document of [
    { afield_level: 1 },
    { ...level, rate_hz: 5 },
    { ...level, anchor: { lat_deg: 48 } },
    { ...level, geometry: [{ box_m: [1, 1] }] },
    { ...level, settings: { mode: "duel" } },
    { ...level, entities: [{ class: "grunt", properties: { key: "gold" } }] },
    { afield_rig: 1, streams: { "*": { units: "ft" } } },
    { afield_rig: 1, streams: { "*": { button_bindings: { trigger: "fire" } } } },
  ]) {
    assert.notEqual(faultsOf(document), "", JSON.stringify(document));
  }
});

test("another game's settings are its own business", () => {
  assert.equal(faultsOf({ afield_level: 1, game: "tag", settings: { lives: 3 } }), "");
});

test("every key that the core asks for is in a schema", () => {
  const games = ["shooter", "stage", "city", "story"].map((game) => `games/${game}/rules`);
  const sources = ["core/world", "core/events", "core/tracking", ...games].flatMap((folder) => {
    const files = filesIn(folder, /\.cc$/);
    assert.ok(files.length > 0, folder);
    // What a game presents, and what its bots read of that, is in no file.
    return files.filter(({ path }) => !/\/present|_bot\.cc$/.test(path));
  });
  const missing = sources.flatMap(({ path, text }) =>
    [...text.matchAll(/(?<!\.texts)\[("[a-z_0-9]+")\]/g)]
      .filter(([, key]) => !schemaTexts.some((schema) => schema.includes(`${key}:`)))
      .map(([, key]) => `${path}: ${key}`),
  );
  assert.deepEqual(missing, []);
});

test("every profile is valid, and the schema has every key that the reader asks for", () => {
  const schema = read("schemas/profile.schema.json");
  const validate = ajv.compile(JSON.parse(schema));
  const texts = filesIn("io/formats/table/profiles", /\.json$/).map(({ text }) => text);
  for (const [, example] of read("docs/tables.md").matchAll(/```json\n([^`]*)```/g)) texts.push(example);
  assert.ok(texts.length > 15);
  for (const text of texts) {
    assert.ok(validate(JSON.parse(text)), JSON.stringify(validate.errors));
    assert.ok(!validate({ ...JSON.parse(text), tables: [{ colums: {} }] }));
  }
  for (const [, key] of read("io/formats/table/table_profile.cc").matchAll(/\[("[a-z_]+")\]/g)) {
    assert.ok(schema.includes(`${key}:`), key);
  }
});
