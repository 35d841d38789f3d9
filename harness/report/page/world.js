// What the maps draw, made ready to be looked up by time.

/** @typedef {Point & {time: number, yaw: number | null, tracked: boolean}} Step */
/** @typedef {{player: number, steps: Step[]}} Track */
/** @typedef {Point & {name: string, kind: Actors["names"][0][1]}} Actor */

/**
 * @template T
 * @param {number[]} flat
 * @param {number} size
 * @param {(...numbers: number[]) => T} make
 */
function unflatten(flat, size, make) {
  return Array.from({ length: flat.length / size }, (_, i) =>
    make(...flat.slice(i * size, (i + 1) * size)),
  );
}

/**
 * @param {Point} a
 * @param {Point} b
 * @param {number} share
 * @returns {Point}
 */
function between(a, b, share) {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * @param {Track} track
 * @param {number} time
 * @returns {Step}
 */
function stepAt({ steps }, time) {
  const passed = countWhile(steps.length, (i) => steps[i].time <= time);
  const before = steps[Math.max(passed - 1, 0)];
  const after = steps[Math.min(passed, steps.length - 1)];
  if (before === after || !before.tracked) return before;
  const share = (time - before.time) / (after.time - before.time);
  if (before.yaw === null || after.yaw === null)
    return { ...before, ...between(before, after, share) };
  const turn = ((after.yaw - before.yaw + 540) % 360) - 180;
  return { ...before, ...between(before, after, share), yaw: before.yaw + turn * share };
}

/**
 * Floors and roofs, as one shape for each shade, from the lowest up.
 * @param {number[]} faces
 */
function shadeFaces(faces) {
  /** @type {Map<number, Path2D>} */
  const shapes = new Map();
  for (let i = 0; i < faces.length; i += 7) {
    const height = faces[i + 6];
    // Floors lighten as they rise towards the eyes, and roofs are lighter than any.
    const lightness = Math.round(
      height > 0 ? 22 + Math.min(height / 5, 6) : 19 + Math.max(height * 1.5, -7),
    );
    const shape = shapes.get(lightness) ?? new Path2D();
    shapes.set(lightness, shape);
    shape.moveTo(faces[i], faces[i + 1]);
    shape.lineTo(faces[i + 2], faces[i + 3]);
    shape.lineTo(faces[i + 4], faces[i + 5]);
  }
  return [...shapes]
    .sort(([a], [b]) => a - b)
    .map(([lightness, shape]) => ({ colour: `hsl(214 22% ${lightness}%)`, shape }));
}

class MapWorld {
  /** @param {RunReport} report */
  constructor(report) {
    this.report = report;
    /** @type {Track[]} */
    this.recorded = report.recorded.map(({ player, points }) => ({
      player,
      steps: unflatten(points, 3, (time, x, y) => ({ time, x, y, yaw: null, tracked: true })),
    }));
    /** @type {Track[]} */
    const simulated = report.paths.map(({ player, points }) => ({
      player,
      steps: unflatten(points, 5, (time, x, y, yaw, on) => ({ time, x, y, yaw, tracked: on > 0 })),
    }));
    this.simulated = simulated.length > 0;
    // A simulation stops where a trace is damaged, and from there the recording carries the path.
    for (const { player, steps } of report.losses.length > 0 ? simulated : []) {
      const last = steps[steps.length - 1];
      const raw = this.recorded.find((track) => track.player === player)?.steps ?? [];
      const later = raw.filter(({ time }) => time > last.time + 1);
      last.tracked &&= later.length === 0;
      steps.push(...later);
    }
    this.tracks = this.simulated ? simulated : this.recorded;
    this.faces = shadeFaces(report.plan.faces);
    this.walls = new Path2D();
    unflatten(report.plan.walls, 4, (x0, y0, x1, y1) => {
      this.walls.moveTo(x0, y0);
      this.walls.lineTo(x1, y1);
    });
    this.bounds = this.#findBounds();
  }

  /** Where things happened, with all of the level if that is not much more. */
  #findBounds() {
    const box = (/** @type {Point[]} */ points) => {
      const low = { x: Infinity, y: Infinity };
      const high = { x: -Infinity, y: -Infinity };
      for (const { x, y } of points.length > 0 ? points : [{ x: 0, y: 0 }]) {
        [low.x, low.y] = [Math.min(low.x, x), Math.min(low.y, y)];
        [high.x, high.y] = [Math.max(high.x, x), Math.max(high.y, y)];
      }
      return { low, high };
    };
    const hits = this.report.shots.rows.flatMap(([, , , verdict, , , line]) =>
      line && verdict === "hit" ? [{ x: line[2], y: line[3] }] : [],
    );
    /** @type {Point[]} */
    const action = [...this.tracks, ...this.recorded].flatMap((track) => track.steps);
    const near = box(action.concat(hits));
    const all = box(
      action.concat(
        hits,
        unflatten(this.report.plan.walls, 2, (x, y) => ({ x, y })),
      ),
    );
    const small = distance(all.low, all.high) < 2.5 * distance(near.low, near.high);
    return small || action.length === 0 ? all : near;
  }

  /**
   * @param {number} time
   * @returns {Actor[]}
   */
  actorsAt(time) {
    const { period_s: period, frames, names } = this.report.actors;
    const place = Math.max(time - 1 / this.report.facts.rate_hz, 0) / period;
    const index = Math.floor(place);
    const read = (/** @type {number[] | undefined} */ frame) =>
      new Map(unflatten(frame ?? [], 3, (id, x, y) => /** @type {const} */ ([id, { x, y }])));
    const after = read(frames[index + 1]);
    // One that appears between two frames is shown early, so that no shot lacks its target.
    return [...new Map([...after, ...read(frames[index])])].map(([id, at]) => ({
      ...between(at, after.get(id) ?? at, place - index),
      name: names[id][0],
      kind: names[id][1],
    }));
  }

  /**
   * The shots that ended in the `span` seconds up to `time`.
   * @param {number} time
   * @param {number} span
   */
  shotsBefore(time, span) {
    const { rows } = this.report.shots;
    const upTo = (/** @type {number} */ end) => countWhile(rows.length, (i) => rows[i][0] <= end);
    return rows.slice(upTo(time - span), upTo(time));
  }
}
