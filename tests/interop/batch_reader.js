// Unpacks a Batch's samples as io/trace/README.md says to, with nothing of afield's.
import assert from "node:assert/strict";

const UNITS = [1, 9.80665, Math.PI / 180, 1 / 60, 1852 / 3600, 1000 / 3600, 0.0254, 0.3048];
const SIGN = 1n << 63n;

const cell = new DataView(new ArrayBuffer(8));
/** @param {number} real */
const bitsOf = (real) => (cell.setFloat64(0, real), cell.getBigUint64(0));
/** @param {bigint} bits */
const realOf = (bits) => (cell.setBigUint64(0, bits), cell.getFloat64(0));
/** @param {bigint} code */
const unzigzag = (code) => (code >> 1n) ^ -(code & 1n);
/** @param {bigint} signed */
const signOf = (signed) => (signed < 0n ? SIGN : 0n);

class Columns {
  /** @param {ArrayLike<number>} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  /** @param {number | bigint} count */
  bits(count) {
    let value = 0n;
    for (let i = 0n; i < count; i++, this.at++) {
      assert.ok(this.at < 8 * this.bytes.length);
      value |= BigInt((this.bytes[this.at >> 3] >> (this.at & 7)) & 1) << i;
    }
    return value;
  }

  word() {
    return this.bits(this.bits(7));
  }

  /** @param {number} rows */
  integers(rows) {
    const predictor = this.bits(2);
    const values = [unzigzag(this.word())];
    if (predictor === 0n) return Array.from({ length: rows }, () => values[0]);
    const divisor = this.word() + 1n;
    const order = this.bits(6);
    for (let i = 1; i < rows; i++) {
      let zeros = 0n;
      while (this.bits(1) === 0n) zeros++;
      const kept = order + zeros - 1n;
      const code = zeros === 0n ? this.bits(order) : (1n << kept) | this.bits(kept);
      const [last, before] = [values[i - 1], values[Math.max(i - 2, 0)]];
      const prediction = [0n, last, 2n * last - before][Number(predictor) - 1];
      values.push(BigInt.asIntN(64, prediction + unzigzag(code) * divisor));
    }
    return values;
  }

  /**
   * @param {number} rows
   * @returns {any[]} Integers as bigints, and reals as numbers.
   */
  column(rows) {
    const form = this.bits(2);
    if (form === 0n) return this.integers(rows);
    if (form === 1n) {
      const [shift, base] = [this.bits(6), this.word()];
      return this.integers(rows).map((signed) => {
        const magnitude = signed < 0n ? -signed - 1n : signed;
        return realOf((magnitude === 0n ? 0n : (magnitude + base) << shift) | signOf(signed));
      });
    }
    const [unit, digits, precision] = [UNITS[Number(this.bits(3))], this.bits(5), this.bits(4)];
    const [values, corrections] = [this.integers(rows), this.integers(rows)];
    return values.map((signed, i) => {
      let scaled = signed < 0n ? -signed : signed;
      if (precision > 0n && scaled >= 10n ** precision) {
        const least = 10n ** (precision - 1n);
        const excess = (scaled - least) / (9n * least);
        scaled = (scaled - excess * 9n * least) * 10n ** excess;
      }
      const nearly = (Number(scaled) / Number(10n ** digits)) * unit;
      return realOf((bitsOf(nearly) | signOf(signed)) + corrections[i]);
    });
  }
}

// A name that ends in "?" is optional. The number is of columns, and "flag" takes a flag's bit.
/** @type {Record<string, number | "flag" | "fix" | "axes">[]} */
const FIELDS = [
  {
    kind: "fix", lat_deg: 1, lon_deg: 1, "height_m?": 1, "horizontal_sigma_m?": 1,
    "vertical_sigma_m?": 1, "hdop?": 1, "satellites?": 1, "speed_mps?": 1, "course_rad?": 1,
    "utc_ns?": 1,
  },
  { position_m: 3, "orientation?": 4, "position_sigma_m?": 1 },
  { orientation: 4, true_north: "flag" },
  { "gyro_radps?": 3, "accel_mps2?": 3, "mag_ut?": 3 },
  { button: 1, pressed: "flag", "seen_ns?": 1 },
  { values: "axes" },
  { position_m: 3, orientation: 4, "position_sigma_m?": 1 },
  { connected: "flag" },
  {},
  {},
];
const KINDS = "fix pose orientation imu button axes marker link game_data end".split(" ");

/**
 * @param {Record<string, any>} series
 * @param {Record<string, any>[]} samples Its own, which gain their fields.
 * @param {Columns} columns
 */
function unpackSeries(series, samples, columns) {
  let flags = series.flags;
  /** @param {number} count */
  const take = (count) => [flags % 2 ** count, (flags >>= count)][0];
  /** @type {(typeof FIELDS)[number]} */
  const fields = { "device_time_ns?": 1, ...FIELDS[series.kind] };
  for (const [key, type] of Object.entries(fields)) {
    if (key.endsWith("?") && !take(1)) continue;
    const name = key.replace("?", "");
    const small = type === "flag" ? take(1) === 1 : type === "fix" ? take(4) : undefined;
    const width = type === "axes" ? take(6) : typeof type === "number" ? type : 0;
    const parts = Array.from({ length: width }, () => columns.column(samples.length));
    samples.forEach((sample, row) => {
      sample[name] = small ?? (type === 1 ? parts[0][row] : parts.map((part) => part[row]));
      if (name.endsWith("_ns")) sample[name] += sample.arrival_ns;
    });
  }
}

/**
 * @param {Record<string, any>} batch
 * @returns {Record<string, any>[]}
 */
export function samplesOf(batch) {
  if (batch.sample_count === 0) return [];
  const columns = new Columns(batch.columns);
  const [order, arrivals] = [columns.column(batch.sample_count), columns.column(batch.sample_count)];
  const successors = batch.series.map(() => 0);
  /** @type {Record<string, any>[][]} */
  const ofSeries = batch.series.map(() => []);
  let last = 0;
  const samples = order.map((entry, i) => {
    last = successors[last] = entry === 0n ? successors[last] : Number(entry) - 1;
    const { stream, kind, label } = batch.series[last];
    const sequence = batch.first_sequence + BigInt(i);
    const sample = { payload: KINDS[kind], stream, label, sequence, arrival_ns: arrivals[i] };
    ofSeries[last].push(sample);
    return sample;
  });
  ofSeries.forEach((own, i) => unpackSeries(batch.series[i], own, columns));
  assert.equal(Math.ceil(columns.at / 8), batch.columns.length);
  return samples;
}
