// Reads a trace with nothing of afield's: MCAP's reference reader, and the reflection library with
// which Foxglove decodes FlatBuffers by their embedded schemas.
import assert from "node:assert/strict";

import { crc32 } from "@foxglove/crc";
import { McapIndexedReader } from "@mcap/core";
import { ByteBuffer } from "flatbuffers";
import { Parser, Schema, Table } from "flatbuffers_reflection";
import { decompress } from "fzstd";

/** @typedef {{topic: string, logTime: bigint, sequence: number, value: Record<string, any>}} Decoded */

/** @type {import("@mcap/core").DecompressHandlers} */
export const decompressHandlers = { zstd: (bytes) => decompress(bytes) };

/**
 * Opens a file through its index. The reader skips CRCs of zero and never checks that of the data
 * section, so those are checked here.
 * @param {Uint8Array} bytes
 * @returns {Promise<McapIndexedReader>}
 */
export async function openIndexed(bytes) {
  const reader = await McapIndexedReader.Initialize({
    readable: {
      size: async () => BigInt(bytes.length),
      read: async (offset, size) => bytes.subarray(Number(offset), Number(offset + size)),
    },
    decompressHandlers,
  });
  assert.notEqual(reader.footer.summaryCrc, 0);
  assert.equal(reader.dataSectionCrc, crc32(bytes.subarray(0, Number(reader.dataEndOffset))));
  return reader;
}

/**
 * @param {import("@mcap/core").Schema} record
 * @returns {(data: Uint8Array) => Record<string, any>}
 */
function decoderFor(record) {
  assert.equal(record.encoding, "flatbuffer");
  const schema = Schema.getRootAsSchema(new ByteBuffer(record.data));
  const type = schema.unpack().objects.findIndex((object) => object.name === record.name);
  assert.notEqual(type, -1, record.name);
  const toObject = new Parser(schema).toObjectLambda(type, /* readDefaults */ true);
  return (data) => {
    const buffer = new ByteBuffer(data);
    return toObject(new Table(buffer, type, buffer.readInt32(0), false));
  };
}

/**
 * @param {McapIndexedReader} reader
 * @param {{topics?: string[], startTime?: bigint, endTime?: bigint}} query
 * @returns {Promise<Decoded[]>}
 */
export async function decodeMessages(reader, query = {}) {
  const decoders = new Map([...reader.schemasById].map(([id, schema]) => [id, decoderFor(schema)]));
  const decoded = [];
  for await (const message of reader.readMessages({ ...query, validateCrcs: true })) {
    const channel = reader.channelsById.get(message.channelId);
    assert.equal(channel?.messageEncoding, "flatbuffer");
    const decode = decoders.get(channel.schemaId);
    assert.ok(decode);
    const { logTime, sequence } = message;
    decoded.push({ topic: channel.topic, logTime, sequence, value: decode(message.data) });
  }
  return decoded;
}
