// The data that GatherReport makes. Times are seconds of the run, and places are metres in the
// level. Long lists are flat, to be small. Every string may be a user's, and is only shown as text.

/**
 * @typedef {object} RunReport
 * @property {Facts} facts
 * @property {{text: string, span_s: [number, number] | null}[]} losses
 * @property {string[]} notes
 * @property {string[]} thinned
 * @property {number | null} north_deg Anticlockwise from the level's x axis.
 * @property {Plan} plan
 * @property {{player: number, points: number[]}[]} paths Time, x, y, yaw in degrees, 1 if tracked.
 * @property {{player: number, kind: "fixes" | "poses", points: number[]}[]} recorded Time, x, y.
 * @property {Actors} actors
 * @property {{kinds: Count[], rows: EventRow[]}} events
 * @property {{verdicts: Count[], rows: ShotRow[]}} shots
 * @property {Stream[]} streams
 */

/**
 * @typedef {object} Facts
 * @property {string} file
 * @property {string} game
 * @property {string} level
 * @property {string} revision
 * @property {string} seed
 * @property {string} writer
 * @property {boolean} synthetic
 * @property {string} command
 * @property {number} duration_s
 * @property {number} rate_hz
 * @property {number} samples
 * @property {number} events
 */

/**
 * @typedef {object} Plan
 * @property {number[]} walls The x and y of two ends.
 * @property {number[]} faces The x and y of three corners, and the height above players' eyes.
 * @property {[name: string, x: number, y: number][]} entities
 */

/**
 * @typedef {object} Actors
 * @property {number} period_s
 * @property {[name: string, kind: "hostile" | "pickup" | "prop" | "other"][]} names
 * @property {number[][]} frames An index into `names`, x and y.
 */

/** @typedef {{name: string, count: number}} Count */
/** @typedef {Record<string, boolean | number | string | null | (number | null)[]>} Fields */
/** @typedef {[time: number, kind: number, subject: string, object: string, Fields]} EventRow */

/**
 * @typedef {[time: number, shooter: string, weapon: string, verdict: string, text: string,
 *   distance: number | null, line: [number, number, number, number] | null,
 *   offset: [right: number, up: number] | null]} ShotRow
 */

/**
 * @typedef {object} Stream
 * @property {string} name
 * @property {string} role
 * @property {boolean} free_clock
 * @property {Count[]} kinds
 * @property {number} gap_count
 * @property {number} silent_s
 * @property {[from: number, length: number][]} gaps The longest, in order of length.
 * @property {Measure | null} rate_hz
 * @property {Measure | null} latency_s
 * @property {Measure | null} sigma_m
 * @property {Measure | null} hdop
 */

/**
 * @typedef {object} Measure
 * @property {number} median
 * @property {number} p95
 * @property {(number | null)[]} series The means of equal slices of the run.
 */

/** @typedef {{x: number, y: number}} Point */
