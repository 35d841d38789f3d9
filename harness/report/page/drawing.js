// Draws the level, the paths and one moment of the scene, for a camera above or to one side.

const SHOT_FADE_S = 3;
const EVENT_FADE_S = 2.5;
const MOST_FRESH_EVENTS = 3;
const UPRIGHT = [0, 0, 0, 1000];

class Camera {
  /** As `project` gives it. */
  centre = { x: 0, y: 0, z: 0 };
  /** @type {number | null} */
  turn = null;
  /** How far before and behind its centre a side view sees. */
  depthM = Infinity;
  pixelsPerMetre = 1;
  width = 0;
  height = 0;

  /** @param {Place} at */
  toScreen(at) {
    const { x, y, z } = project(at, this.turn);
    return {
      x: this.width / 2 + (x - this.centre.x) * this.pixelsPerMetre,
      y: this.height / 2 - (y - this.centre.y) * this.pixelsPerMetre,
      z: z - this.centre.z,
    };
  }

  /**
   * @param {Place} at On the screen.
   * @param {number} pixels
   */
  sees({ x, y, z }, pixels = 0) {
    const near = this.turn === null || Math.abs(z) < this.depthM;
    return (
      near && x > -pixels && x < this.width + pixels && y > -pixels && y < this.height + pixels
    );
  }
}

/** The level's floors and walls as shapes, which are made once. */
class Ground {
  #walls = new Path2D();

  /** @param {MapWorld} world */
  constructor(world) {
    this.world = world;
    const { faces, walls } = world.report.plan;
    /** @type {Map<number, Path2D>} */
    const shapes = new Map();
    unflatten(faces, 8, (ax, ay, bx, by, cx, cy, _, height) => {
      // Floors lighten as they rise towards the eyes, and roofs are lighter than any.
      const lightness = Math.round(
        height > 0 ? 22 + Math.min(height / 5, 6) : 19 + Math.max(height * 1.5, -7),
      );
      const shape = shapes.get(lightness) ?? new Path2D();
      shapes.set(lightness, shape);
      shape.moveTo(ax, ay);
      shape.lineTo(bx, by);
      shape.lineTo(cx, cy);
    });
    this.floors = [...shapes].sort(([a], [b]) => a - b);
    unflatten(walls, 4, (x0, y0, x1, y1) => {
      this.#walls.moveTo(x0, y0);
      this.#walls.lineTo(x1, y1);
    });
  }

  /**
   * Returns the labels of the furniture.
   * @param {Pen} pen
   * @param {Camera} camera
   */
  draw(pen, camera) {
    const { width, height, pixelsPerMetre: scale } = camera;
    const origin = camera.toScreen({ x: 0, y: 0, z: 0 });
    const cell = roundStep(40 / scale) * scale;
    for (let x = origin.x % cell; x < width; x += cell) {
      drawLine(pen, { x, y: 0 }, { x, y: height }, COLOURS.grid);
    }
    for (let y = origin.y % cell; y < height; y += cell) {
      drawLine(pen, { x: 0, y }, { x: width, y }, COLOURS.grid);
    }
    if (camera.turn === null) this.#drawFromAbove(pen, origin, scale);
    else this.#drawFromSide(pen, camera, origin);

    /** @type {Label[]} */
    const labels = [];
    pen.globalAlpha = camera.turn === null ? 0.22 : 0.15;
    for (const [text, index, tint, x, y, z] of this.world.report.plan.furniture) {
      const [look, at] = [this.world.looks[index], camera.toScreen({ x, y, z })];
      if (!camera.sees(at, look.reach * scale) || look.reach * scale < 2) continue;
      drawOutline(pen, look.outline(UPRIGHT, camera.turn, Infinity), at, scale, tint);
      if (text && camera.turn === null && look.reach * scale > 15)
        labels.push({ text, at, radius: 0, colour: COLOURS.wall, rank: 9 });
    }
    pen.globalAlpha = 1;
    return labels;
  }

  /**
   * @param {Pen} pen
   * @param {Point} origin
   * @param {number} scale
   */
  #drawFromAbove(pen, origin, scale) {
    pen.save();
    pen.transform(scale, 0, 0, -scale, origin.x, origin.y);
    for (const [lightness, shape] of this.floors) {
      pen.fillStyle = `hsl(214 22% ${lightness}%)`;
      pen.fill(shape);
    }
    pen.strokeStyle = COLOURS.wall;
    pen.lineWidth = clamp(scale / 8, 0.8, 1.6) / scale;
    pen.stroke(this.#walls);
    pen.restore();
  }

  /**
   * The ground, and each floor, step and table top as a line at its height.
   * @param {Pen} pen
   * @param {Camera} camera
   * @param {Point} origin
   */
  #drawFromSide(pen, camera, origin) {
    const { faces, ground_m: ground } = this.world.report.plan;
    const { width, height, pixelsPerMetre: scale } = camera;
    if (ground !== null) {
      pen.fillStyle = COLOURS.edge;
      pen.fillRect(0, origin.y - ground * scale, width, Math.abs(origin.y) + 2 * height);
    }
    const [cos, sin] = [Math.cos(camera.turn ?? 0), Math.sin(camera.turn ?? 0)];
    const across = (/** @type {number} */ i) =>
      origin.x + (faces[i] * cos + faces[i + 1] * sin) * scale;
    const deep = (/** @type {number} */ i) =>
      (faces[i] * sin - faces[i + 1] * cos - camera.centre.z) * scale;
    pen.fillStyle = COLOURS.floor;
    for (let i = 0; i < faces.length; i += 8) {
      const left = Math.min(across(i), across(i + 2), across(i + 4));
      const right = Math.max(across(i), across(i + 2), across(i + 4));
      if (right < 0 || left > width) continue;
      if (Math.min(deep(i), deep(i + 2), deep(i + 4)) > width / 4) continue;
      if (Math.max(deep(i), deep(i + 2), deep(i + 4)) < -width / 4) continue;
      pen.fillRect(left, origin.y - faces[i + 6] * scale, right - left, 1.5);
    }
    const step = roundStep(40 / scale);
    for (let i = Math.ceil((origin.y - height + 24) / scale / step); i < 1e9; ++i) {
      const y = origin.y - i * step * scale;
      if (y < TOOLS_PX + 6) break;
      drawLabel(pen, `${numberText(i * step)} m`, { x: width - 6, y }, COLOURS.wall, "right");
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {number | null} northDeg
 */
function drawScale(pen, camera, northDeg) {
  const metres = roundStep(30 / camera.pixelsPerMetre);
  const [end, y] = [10 + metres * camera.pixelsPerMetre, camera.height - 12];
  drawLine(pen, { x: 10, y }, { x: end, y }, COLOURS.quiet, 2);
  drawLabel(pen, lengthText(metres), { x: end + 6, y }, COLOURS.quiet);
  if (northDeg === null) return;
  const angle = (northDeg * Math.PI) / 180;
  const along = (/** @type {number} */ pixels) => ({
    x: camera.width - 26 + Math.cos(angle) * pixels,
    y: camera.height - 26 - Math.sin(angle) * pixels,
  });
  drawLine(pen, along(-12), along(6), COLOURS.quiet, 2);
  drawLabel(pen, "N", along(15), COLOURS.quiet, "center");
}

/**
 * Draws the part of a path between two times. Where tracking was lost, it is dashed.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Track} track
 * @param {{from: number, to: number, width: number, alpha: number}} style
 */
function drawTrack(pen, camera, track, { from, to, width, alpha }) {
  const steps = [stepAt(track, from), ...recent(track.steps, to, to - from), stepAt(track, to)];
  const [tracked, lost] = [new Path2D(), new Path2D()];
  let last = /** @type {{at: Point, tracked: boolean} | null} */ (null);
  for (const step of steps) {
    if (!step) continue;
    const at = camera.toScreen(step);
    if (last && last.tracked === step.tracked && distance(last.at, at) < 1) continue;
    (last?.tracked === false ? lost : tracked).lineTo(at.x, at.y);
    if (last?.tracked !== step.tracked) (step.tracked ? tracked : lost).moveTo(at.x, at.y);
    last = { at, tracked: step.tracked };
  }
  pen.save();
  pen.globalAlpha = alpha;
  pen.lineWidth = width;
  pen.strokeStyle = playerColour(track.player);
  pen.stroke(tracked);
  pen.strokeStyle = COLOURS.lost;
  pen.setLineDash([4, 3]);
  pen.stroke(lost);
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Shot} shot
 * @param {number} alpha
 * @param {number} width
 */
function drawShot(pen, camera, { ends, colour, title }, alpha, width) {
  if (ends.length === 0) return;
  const end = camera.toScreen(ends[1]);
  pen.globalAlpha = alpha;
  drawLine(pen, camera.toScreen(ends[0]), end, colour, width);
  if (title === "hit") drawDot(pen, end, width * 1.5, colour);
  pen.globalAlpha = 1;
}

/**
 * Draws the scene from the back, and returns its labels.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Sight[]} sights
 */
function drawSights(pen, camera, sights) {
  const scale = camera.pixelsPerMetre;
  const seen = sights.flatMap((sight) => {
    const { look, kind, name } = sight.thing;
    const at = camera.toScreen(sight);
    const pixels = (look?.reach ?? 1) * sight.size * scale;
    if (sight.alpha <= 0 || !camera.sees(at, kind === "line" ? 1e4 : pixels)) return [];
    // Scenery that hangs from a ceiling would hide the floor.
    const hangs = look && !name && Math.hypot(sight.way[0], sight.way[1]) > 900;
    if (hangs && camera.turn === null) return [];
    const outline = pixels > 3 ? look?.outline(sight.way, camera.turn, pixels) : undefined;
    const depth = at.z + (outline ? outline.box.high.z * sight.size : 0);
    return [
      { sight, at, pixels, outline, depth: kind === "model" || kind === "line" ? depth : -1e9 },
    ];
  });
  /** @type {Map<string | Thing, {corners: Place[], drawn: boolean, text: string}>} */
  const named = new Map();
  for (const { sight, at, pixels, outline } of seen.sort((a, b) => a.depth - b.depth)) {
    const { thing, way, size, tint, alpha } = sight;
    const colour =
      POINT_COLOURS.get(thing.kind) ?? paintColour(thing.look?.paint ?? 0x1ffffff, tint);
    pen.globalAlpha = thing.kind === "body" ? 0.2 : Math.max(alpha, 0.15);
    if (thing.kind === "line") {
      const end = camera.toScreen({ x: way[0] / 1000, y: way[1] / 1000, z: way[2] / 1000 });
      drawLine(pen, at, { x: end.x + 0.01, y: end.y }, colour, Math.max(pixels, 1));
      continue;
    }
    if (outline) {
      drawOutline(pen, outline, at, scale * size, tint);
    } else if (thing.look) {
      drawDot(pen, at, thing.name ? Math.max(pixels, 2) : 1.2, colour);
    } else {
      drawDot(pen, at, Math.max(pixels, 3), `${colour}20`);
      drawRing(pen, at, Math.max(pixels, 3), `${colour}a0`);
    }
    const text = thing.name || (thing.look ? "" : thing.kind);
    if (!text || (!thing.look && camera.turn !== null)) continue;
    const entry = named.get(thing.name || thing) ?? {
      corners: [],
      drawn: thing.kind === "model",
      text,
    };
    named.set(thing.name || thing, entry);
    for (const { x, y } of outline ? [outline.box.low, outline.box.high] : [{ x: 0, y: 0 }]) {
      entry.corners.push({ x: at.x + x * size * scale, y: at.y - y * size * scale, z: 0 });
    }
  }
  pen.globalAlpha = 1;
  return [...named.values()].map(({ corners, drawn, text }) => {
    const { low, high } = boxAround(corners);
    // A label stands above what is small, and inside what is large.
    const radius =
      Math.min(high.x - low.x, high.y - low.y) > 90 ? 0 : Math.max((high.y - low.y) / 2, 3);
    return {
      text,
      at: between(low, high, 0.5),
      radius,
      colour: drawn ? COLOURS.name : COLOURS.quiet,
      rank: drawn ? 5 : 7,
    };
  });
}

/**
 * Draws each tracked role with the way that it points, and returns their labels.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {MapWorld} world
 * @param {number} time
 * @returns {Label[]}
 */
function drawRoles(pen, camera, world, time) {
  const scale = camera.pixelsPerMetre;
  return [...world.tracks].reverse().flatMap((track) => {
    const step = stepAt(track, time);
    if (!step) return [];
    const at = camera.toScreen(step);
    if (!camera.sees(at)) return [];
    const head = track.part === "head";
    const colour = step.tracked ? playerColour(track.player) : COLOURS.lost;
    if (step.yaw !== null) {
      const [yaw, pitch] = [step.yaw, step.pitch].map((degrees) => (degrees * Math.PI) / 180);
      const ahead = project(
        {
          x: Math.cos(yaw) * Math.cos(pitch),
          y: Math.sin(yaw) * Math.cos(pitch),
          z: Math.sin(pitch),
        },
        camera.turn,
      );
      if (head) {
        const angle = Math.atan2(-ahead.y, ahead.x);
        pen.beginPath();
        pen.moveTo(at.x, at.y);
        pen.arc(at.x, at.y, 36 * Math.hypot(ahead.x, ahead.y), angle - 0.5, angle + 0.5);
        pen.fillStyle = `${colour}38`;
        pen.fill();
      } else {
        drawLine(pen, at, { x: at.x + ahead.x * 16, y: at.y - ahead.y * 16 }, colour, 1.5);
      }
    }
    const radius = head ? clamp(scale * 0.15, 4, 6) : 3;
    drawDot(pen, at, radius + 1.2, head ? COLOURS.text : COLOURS.panel);
    drawDot(pen, at, radius, colour);
    if (!head && step.tracked && (scale < 30 || !track.placed)) return [];
    // A marker that carries a thing of its own name needs no second label.
    if (step.tracked && world.named.has(track.part.replace("marker/", ""))) return [];
    const name = head ? track.name : track.part;
    const doubt = !step.tracked ? " (lost)" : track.placed ? "" : " (position assumed)";
    return [{ text: name + doubt, at, radius: radius + 3, colour, rank: doubt || head ? 1 : 4 }];
  });
}

/**
 * Shots are drawn as lines, and need no marks.
 * @param {Happening} event
 */
function isShot({ shot, title }) {
  return title === "fired" || (shot !== undefined && shot.ends.length > 0);
}

/**
 * Rings the events of the last moments, and returns labels for the chosen one and the rarest.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Happening[]} events
 * @param {number} time
 * @param {Happening | undefined} chosen
 */
function drawFreshEvents(pen, camera, events, time, chosen) {
  const fresh = recent(events, time, EVENT_FADE_S).filter((event) => event.place && !isShot(event));
  const latest = [...new Map(fresh.map((event) => [event.title, event])).values()];
  const told = latest.sort((a, b) => a.count - b.count).slice(0, MOST_FRESH_EVENTS);
  /** @type {Label[]} */
  const labels = [];
  for (const event of new Set([
    ...fresh.filter(({ stated }) => stated).slice(-60),
    ...told,
    chosen,
  ])) {
    if (!event?.place) continue;
    const [at, { colour }] = [camera.toScreen(event.place), event];
    if (!camera.sees(at)) continue;
    const radius = event === chosen ? 9 : told.includes(event) ? 6 : 3;
    pen.globalAlpha = clamp(1 - (time - event.time) / EVENT_FADE_S, 0.25, 1);
    drawRing(pen, at, radius, colour, event === chosen ? 2.5 : 1.5);
    if (radius > 3 && (event === chosen || event.title !== chosen?.title))
      labels.push({ text: event.title, at, radius, colour, rank: event === chosen ? 0 : 3 });
  }
  pen.globalAlpha = 1;
  return labels;
}

/**
 * Marks where the sensors said that heads were.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {MapWorld} world
 * @param {{from: number, to: number, radius: number}} style
 */
function drawRecorded(pen, camera, world, { from, to, radius }) {
  if (!world.simulated || camera.turn !== null) return;
  pen.fillStyle = `${COLOURS.text}58`;
  for (const step of world.recorded.flatMap(({ steps }) => recent(steps, to, to - from))) {
    const { x, y } = camera.toScreen(step);
    pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }
}
