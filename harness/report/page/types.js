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
 * @property {Verdict | null} verdict
 * @property {[kind: string, time: number][]} differences When today's events first differ.
 * @property {number | null} simulated_s Where the simulation ended, if there was one.
 * @property {{player: number, part: string, points: number[]}[]} paths Time, x, y, z, yaw and pitch
 *   in degrees, and the sum of 1 if tracked, 2 with a position and 4 with an orientation.
 * @property {{player: number, kind: "fixes" | "poses", points: number[]}[]} recorded Time, x, y, z,
 *   and 0 if a silence follows or else 1.
 * @property {LookRow[]} looks
 * @property {ThingRow[]} things
 * @property {HudItem[]} hud
 * @property {{chosen: boolean, fields: {path: string, points: number[]}[]}} state The points are
 *   times and values. `chosen` is whether --watch named the fields.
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
 * @property {number[]} faces The x and y of three corners, their height, and that above players' eyes.
 * @property {number | null} ground_m
 * @property {[name: string, look: number, tint: number, x: number, y: number, z: number][]} furniture
 * @property {[name: string, x: number, y: number, z: number][]} entities
 */

/**
 * @typedef {[paint: number, radius: number, points: number[], triangles: number[]][]} LookRow
 * Solids, in millimetres. One with no triangles is a capsule between its two points. A paint is
 * 0xRRGGBB, plus 0x1000000 if it is multiplied by the thing's tint.
 */

/**
 * @typedef {[kind: "model" | "line" | "body" | "hostile" | "friend" | "pickup" | "prop" | "goal" |
 *   "threat", look: number, name: string, until: number, keys: number[]]} ThingRow
 * A body is one that the game does not draw, and the last six kinds are points of interest. A key is
 * the ticks so far; in thousandths the position, the quaternion (or a line's end and 0) and the scale
 * (or width, or radius); the tint; and the alpha, up to 255. Each is given less the key before.
 */

/**
 * @typedef {object} HudItem
 * @property {number} player
 * @property {boolean} message
 * @property {string} label
 * @property {[ticks: number, shown: [text: string, fill: number | null] | null][]} changes
 */

/** @typedef {{kind: string, t_s: number | null, message: string}} Failure */
/**
 * @typedef {{ok: boolean, check: string, expectations: number, refusal: string,
 *   failures: Failure[]}} Verdict The earliest failure comes first.
 */

/** @typedef {{name: string, count: number}} Count */
/** @typedef {Record<string, boolean | number | string | null | (number | null)[]>} Fields */
/** @typedef {[time: number, kind: number, subject: string, object: string, Fields]} EventRow */

/**
 * @typedef {[time: number, shooter: string, weapon: string, verdict: string, text: string,
 *   distance: number | null, line: number[] | null, miss: number | null,
 *   side: number | null]} ShotRow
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
/** @typedef {{x: number, y: number, z: number}} Place */
/** @typedef {{low: Place, high: Place}} Box */
/** @typedef {{time: number, colour: string, title: string, who: string, detail: string}} Entry */

/** @typedef {Record<string, {recorded: number, now: number}>} Totals */
/**
 * @typedef {object} Corpus What `replay --json` gives, with the folder and each trace's page.
 * @property {string} folder
 * @property {CorpusTrace[]} traces
 * @property {string[]} changed
 * @property {string[]} never_raised
 * @property {Totals} event_counts
 */
/**
 * @typedef {object} CorpusTrace
 * @property {string} path
 * @property {boolean} ok
 * @property {string | null} check
 * @property {string | null} error
 * @property {number} duration_s
 * @property {number} expectations
 * @property {Totals} event_counts
 * @property {{kind: string, message: string, t_s?: null}[]} failures
 * @property {string} [page]
 * @property {Verdict} [verdict]
 * @property {RunReport["differences"]} [differences]
 */
