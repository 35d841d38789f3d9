// The outlines of models and bodies, as seen from above or from a side.

/**
 * @typedef {object} Solid
 * @property {number} paint As in LookRow.
 * @property {number} radius
 * @property {Place[]} points
 * @property {number[]} triangles
 */
/** @typedef {{paint: number, radius: number, path: Path2D, depth: number, size: number}} Patch */
/** @typedef {{patches: Patch[], box: Box}} Outline Its patches go from the farthest. */

const MOST_KEPT_OUTLINES = 300;

/**
 * Where a point lies for a viewer: x to the right, y up the picture, and z towards them.
 * @param {Place} at
 * @param {number | null} turn From the level's x axis to the viewer's right. Null looks down.
 * @returns {Place}
 */
function project(at, turn) {
  if (turn === null) return at;
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return { x: at.x * cos + at.y * sin, y: at.z, z: at.x * sin - at.y * cos };
}

/**
 * @param {Place} at
 * @param {number[]} quaternion
 * @returns {Place}
 */
function rotate(at, [x, y, z, w]) {
  const twice = 2 / (x * x + y * y + z * z + w * w || 1);
  const [a, b, c] = [y * at.z - z * at.y, z * at.x - x * at.z, x * at.y - y * at.x];
  return {
    x: at.x + twice * (w * a + y * c - z * b),
    y: at.y + twice * (w * b + z * a - x * c),
    z: at.z + twice * (w * c + x * b - y * a),
  };
}

/**
 * The rim of the triangles that face the viewer: those of their edges that no two of them share.
 * @param {Place[]} points
 * @param {number[]} triangles
 */
function silhouette(points, triangles) {
  const count = points.length;
  /** @type {Set<number>} */
  const edges = new Set();
  const add = (/** @type {number} */ from, /** @type {number} */ to) => {
    if (!edges.delete(to * count + from)) edges.add(from * count + to);
  };
  for (let i = 0; i < triangles.length; i += 3) {
    const a = points[triangles[i]];
    const b = points[triangles[i + 1]];
    const c = points[triangles[i + 2]];
    if ((b.x - a.x) * (c.y - a.y) <= (b.y - a.y) * (c.x - a.x)) continue;
    for (let n = 0; n < 3; ++n) add(triangles[i + n], triangles[i + ((n + 1) % 3)]);
  }
  /** @type {number[][]} */
  const onward = [];
  for (const edge of edges) (onward[Math.floor(edge / count)] ??= []).push(edge % count);
  const path = new Path2D();
  onward.forEach((ends, start) => {
    if (ends.length === 0) return;
    path.moveTo(points[start].x, points[start].y);
    for (let at = ends.pop(); at !== undefined; at = onward[at]?.pop()) {
      path.lineTo(points[at].x, points[at].y);
    }
  });
  return path;
}

/**
 * @param {number} paint
 * @param {number} tint
 */
function paintColour(paint, tint) {
  const channel = (/** @type {number} */ shift) =>
    Math.round((((paint >> shift) & 255) * (paint >> 24 ? (tint >> shift) & 255 : 255)) / 255);
  return `#${((1 << 24) | (channel(16) << 16) | (channel(8) << 8) | channel(0)).toString(16).slice(1)}`;
}

class Look {
  /** @type {Map<string, Outline>} */
  #outlines = new Map();
  reach = 0;
  /** That of its largest solid. */
  paint = 0;

  /** @param {LookRow} row */
  constructor(row) {
    /** @type {Solid[]} */
    this.solids = row.map(([paint, radius, points, triangles]) => ({
      paint,
      radius: radius / 1000,
      points: unflatten(points, 3, (x, y, z) => ({ x: x / 1000, y: y / 1000, z: z / 1000 })),
      triangles,
    }));
    let largest = -1;
    for (const { paint, points, radius } of this.solids) {
      for (const { x, y, z } of points)
        this.reach = Math.max(this.reach, Math.hypot(x, y, z) + radius);
      const { low, high } = boxAround(points, radius);
      const bulk = (high.x - low.x) * (high.y - low.y) * (high.z - low.z);
      if (bulk > largest) [largest, this.paint] = [bulk, paint];
    }
  }

  /**
   * @param {number[]} quaternion In thousandths.
   * @param {number | null} turn
   * @param {number} pixels Its reach on the screen, which says how exact the angle must be.
   */
  outline(quaternion, turn, pixels) {
    const grain = pixels > 60 ? 2 : pixels > 20 ? 16 : 64;
    const rounded = quaternion.map((value) => Math.round(value / grain) * grain);
    const key = `${rounded.join()} ${turn}`;
    const known = this.#outlines.get(key);
    if (known) return known;
    /** @type {Place[]} */
    const corners = [];
    const patches = this.solids.map(({ paint, radius, points, triangles }) => {
      const seen = points.map((at) => project(rotate(at, rounded), turn));
      const { low, high } = boxAround(seen, radius);
      corners.push(low, high);
      const path = silhouette(seen, triangles);
      if (triangles.length === 0) for (const { x, y } of seen) path.lineTo(x, y);
      // A line of no length is not drawn.
      if (triangles.length === 0) path.lineTo(seen[1].x + 1e-4, seen[1].y);
      return { paint, radius, path, depth: high.z, size: distance(low, high) };
    });
    const made = { patches: patches.sort((a, b) => a.depth - b.depth), box: boxAround(corners) };
    if (this.#outlines.size === MOST_KEPT_OUTLINES) this.#outlines.clear();
    this.#outlines.set(key, made);
    return made;
  }
}

/**
 * @param {Pen} pen
 * @param {Outline} outline
 * @param {Point} at On the screen.
 * @param {number} scale Pixels for each of the look's metres.
 * @param {number} tint
 */
function drawOutline(pen, { patches }, at, scale, tint) {
  pen.save();
  pen.transform(scale, 0, 0, -scale, at.x, at.y);
  pen.lineCap = "round";
  for (const { paint, radius, path, size } of patches) {
    if (size * scale < 1.5) continue;
    const colour = paintColour(paint, tint);
    if (radius > 0) {
      pen.strokeStyle = colour;
      pen.lineWidth = 2 * radius;
      pen.stroke(path);
      continue;
    }
    pen.fillStyle = colour;
    pen.fill(path);
    // What is flat or small would vanish under a dark rim.
    pen.strokeStyle = size * scale > 14 ? "#00000060" : colour;
    pen.lineWidth = 0.7 / scale;
    pen.stroke(path);
  }
  pen.restore();
}
