// The two maps: of the whole run, and around one player.

const SHOT_FADE_S = 3;

/** Lays the level, y up, on a canvas. */
class Camera {
  centre = { x: 0, y: 0 };
  pixelsPerMetre = 1;
  width = 0;
  height = 0;

  /** @param {Point} at */
  toScreen({ x, y }) {
    return {
      x: this.width / 2 + (x - this.centre.x) * this.pixelsPerMetre,
      y: this.height / 2 - (y - this.centre.y) * this.pixelsPerMetre,
    };
  }

  /** @param {Point} at */
  toWorld({ x, y }) {
    return {
      x: this.centre.x + (x - this.width / 2) / this.pixelsPerMetre,
      y: this.centre.y - (y - this.height / 2) / this.pixelsPerMetre,
    };
  }

  /**
   * @param {number} factor
   * @param {Point} fixed The point of the canvas that stays where it is.
   */
  zoom(factor, fixed = { x: this.width / 2, y: this.height / 2 }) {
    const scale = clamp(this.pixelsPerMetre * factor, 1e-5, 1000);
    this.centre = between(this.toWorld(fixed), this.centre, this.pixelsPerMetre / scale);
    this.pixelsPerMetre = scale;
  }
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {MapWorld} world
 */
function drawGround(pen, camera, world) {
  const { width, height, pixelsPerMetre: scale } = camera;
  const origin = camera.toScreen({ x: 0, y: 0 });
  const cell = roundStep(50 / scale) * scale;
  for (let x = origin.x % cell; x < width; x += cell) {
    drawLine(pen, { x, y: 0 }, { x, y: height }, COLOURS.grid);
  }
  for (let y = origin.y % cell; y < height; y += cell) {
    drawLine(pen, { x: 0, y }, { x: width, y }, COLOURS.grid);
  }
  pen.save();
  pen.transform(scale, 0, 0, -scale, origin.x, origin.y);
  for (const { colour, shape } of world.faces) {
    pen.fillStyle = colour;
    pen.fill(shape);
  }
  pen.strokeStyle = COLOURS.wall;
  pen.lineWidth = clamp(scale / 8, 0.8, 1.6) / scale;
  pen.stroke(world.walls);
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {number | null} northDeg
 */
function drawScale(pen, camera, northDeg) {
  const metres = roundStep(50 / camera.pixelsPerMetre);
  const end = 14 + metres * camera.pixelsPerMetre;
  drawLine(pen, { x: 14, y: 46 }, { x: end, y: 46 }, COLOURS.quiet, 2);
  drawLabel(pen, lengthText(metres), { x: end + 6, y: 46 }, COLOURS.quiet);
  if (northDeg === null) return;
  const angle = (northDeg * Math.PI) / 180;
  const along = (/** @type {number} */ pixels) => ({
    x: camera.width - 30 + Math.cos(angle) * pixels,
    y: 66 - Math.sin(angle) * pixels,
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
  const steps = track.steps.filter(({ time }) => time > from && time < to);
  const [tracked, lost] = [new Path2D(), new Path2D()];
  let last = stepAt(track, from);
  let start = camera.toScreen(last);
  tracked.moveTo(start.x, start.y);
  for (const step of [...steps, stepAt(track, to)]) {
    const end = camera.toScreen(step);
    if (last.tracked) {
      tracked.lineTo(end.x, end.y);
    } else {
      lost.moveTo(start.x, start.y);
      lost.lineTo(end.x, end.y);
      tracked.moveTo(end.x, end.y);
    }
    [last, start] = [step, end];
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
 * @param {ShotRow} shot
 * @param {number} alpha
 * @param {number} width
 */
function drawShot(pen, camera, [, , , verdict, , , line], alpha, width) {
  if (!line) return;
  const end = camera.toScreen({ x: line[2], y: line[3] });
  pen.globalAlpha = alpha;
  drawLine(pen, camera.toScreen({ x: line[0], y: line[1] }), end, verdictColour(verdict), width);
  if (verdict === "hit") drawDot(pen, end, width * 1.5, COLOURS.hit);
  pen.globalAlpha = 1;
}

/**
 * Draws what is there at one moment.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {MapWorld} world
 * @param {number} time
 * @param {boolean} named
 */
function drawMoment(pen, camera, world, time, named) {
  const label = (/** @type {string} */ name, /** @type {Point} */ at, colour = COLOURS.quiet) =>
    named && drawLabel(pen, name, { x: at.x, y: at.y + 16 }, colour, "center");
  for (const shot of world.shotsBefore(time, SHOT_FADE_S)) {
    drawShot(pen, camera, shot, (1 - (time - shot[0]) / SHOT_FADE_S) ** 2, 2);
  }
  const size = clamp(camera.pixelsPerMetre * 0.3, 2, 7);
  for (const actor of world.actorsAt(time)) {
    const at = camera.toScreen(actor);
    pen.fillStyle = COLOURS[actor.kind];
    if (actor.kind === "hostile") drawDot(pen, at, size + 1, COLOURS.hostile);
    else pen.fillRect(at.x - size * 0.8, at.y - size * 0.8, size * 1.6, size * 1.6);
    if (actor.kind !== "prop") label(actor.name, at, COLOURS[actor.kind]);
  }
  for (const track of world.tracks) {
    const step = stepAt(track, time);
    const at = camera.toScreen(step);
    const colour = step.tracked ? playerColour(track.player) : COLOURS.lost;
    if (step.yaw !== null) {
      const angle = (-step.yaw * Math.PI) / 180;
      pen.beginPath();
      pen.moveTo(at.x, at.y);
      pen.arc(at.x, at.y, named ? 42 : 24, angle - 0.5, angle + 0.5);
      pen.fillStyle = `${colour}38`;
      pen.fill();
    }
    drawDot(pen, at, 7, COLOURS.text);
    drawDot(pen, at, 5, colour);
    label(`player${track.player}${step.tracked ? "" : " (lost)"}`, { ...at, y: at.y - 32 }, colour);
  }
}

/**
 * Marks where the sensors said that heads were.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {MapWorld} world
 * @param {{from: number, to: number, radius: number}} style
 */
function drawRecorded(pen, camera, world, { from, to, radius }) {
  if (!world.simulated) return;
  pen.fillStyle = `${COLOURS.text}58`;
  for (const step of world.recorded.flatMap((track) => track.steps)) {
    if (step.time < from || step.time > to) continue;
    const { x, y } = camera.toScreen(step);
    pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }
}

/**
 * @param {MapWorld} world
 * @param {Clock} clock
 */
function showOverview(world, clock) {
  const canvas = find("overview", HTMLCanvasElement);
  const { shots, plan, north_deg: northDeg } = world.report;
  const camera = new Camera();
  let fitted = true;
  const repaint = painter(canvas, (pen, width, height) => {
    Object.assign(camera, { width, height });
    if (fitted) {
      const { low, high } = world.bounds;
      camera.centre = between(low, high, 0.5);
      const [across, up] = [high.x - low.x, high.y - low.y].map((size) => Math.max(size, 2));
      camera.pixelsPerMetre = Math.min((width * 0.9) / across, (height * 0.8) / up);
    }
    drawGround(pen, camera, world);
    for (const [, x, y] of plan.entities)
      drawDot(pen, camera.toScreen({ x, y }), 1.5, COLOURS.wall);
    for (const shot of shots.rows) {
      // Hits are many and small, and from far away they would bury the path.
      const alpha = shot[3] === "hit" ? clamp(camera.pixelsPerMetre / 4, 0.1, 0.45) : 0.6;
      drawShot(pen, camera, shot, shot[0] <= clock.now ? alpha : alpha / 2, 1);
    }
    drawRecorded(pen, camera, world, { from: 0, to: Infinity, radius: 0.6 });
    for (const track of world.tracks) {
      drawTrack(pen, camera, track, { from: clock.now, to: clock.length, width: 1.5, alpha: 0.55 });
      drawTrack(pen, camera, track, { from: 0, to: clock.now, width: 2, alpha: 1 });
    }
    drawMoment(pen, camera, world, clock.now, false);
    drawScale(pen, camera, northDeg);
  });
  clock.listen(repaint);

  const move = (/** @type {() => void} */ change, fit = false) => {
    change();
    fitted = fit;
    repaint();
  };
  onZoom(canvas, (factor, at) => move(() => camera.zoom(factor, at)));
  part("overview-in").addEventListener("click", () => move(() => camera.zoom(1.6)));
  part("overview-out").addEventListener("click", () => move(() => camera.zoom(1 / 1.6)));
  part("overview-fit").addEventListener("click", () => move(() => {}, true));

  let [pressed, held] = [
    { x: 0, y: 0 },
    { x: 0, y: 0 },
  ];
  onDrag(canvas, ({ type, offsetX: x, offsetY: y }) => {
    if (type === "pointerdown") [pressed, held] = [{ x, y }, camera.toWorld({ x, y })];
    if (distance(pressed, { x, y }) < 4) return;
    const under = camera.toWorld({ x, y });
    const { centre } = camera;
    move(
      () => (camera.centre = { x: centre.x + held.x - under.x, y: centre.y + held.y - under.y }),
    );
  });
  // A click on a path goes to when the player was there.
  canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) => {
    if (distance(pressed, { x, y }) >= 4) return;
    let [least, time] = [16, clock.now];
    for (const step of world.tracks.flatMap((track) => track.steps)) {
      const pixels = distance(camera.toScreen(step), { x, y });
      if (pixels < least) [least, time] = [pixels, step.time];
    }
    clock.seek(time);
  });
}

/**
 * @param {MapWorld} world
 * @param {Clock} clock
 */
function showCloseUp(world, clock) {
  const canvas = find("closeup", HTMLCanvasElement);
  const follow = find("follow", HTMLSelectElement);
  follow.append(...world.tracks.map(({ player }) => new Option(`player${player}`)));
  follow.hidden = world.tracks.length < 2;
  const camera = new Camera();
  let spanM = clamp(distance(world.bounds.low, world.bounds.high) * 1.5, 4, 30);
  const repaint = painter(canvas, (pen, width, height) => {
    const followed = world.tracks[follow.selectedIndex];
    Object.assign(camera, { width, height, pixelsPerMetre: Math.min(width, height) / spanM });
    camera.centre = followed ? stepAt(followed, clock.now) : { x: 0, y: 0 };
    // As long as it takes to walk out of view.
    const [from, to] = [clock.now - spanM / 2, clock.now + spanM / 2];
    drawGround(pen, camera, world);
    for (const [name, x, y] of world.simulated ? [] : world.report.plan.entities) {
      drawLabel(pen, name, camera.toScreen({ x, y }), COLOURS.wall, "center");
    }
    drawRecorded(pen, camera, world, { from, to: clock.now, radius: 1.5 });
    for (const track of world.tracks) {
      drawTrack(pen, camera, track, { from: clock.now, to, width: 1.5, alpha: 0.35 });
      drawTrack(pen, camera, track, { from, to: clock.now, width: 2, alpha: 0.8 });
    }
    drawMoment(pen, camera, world, clock.now, true);
    drawScale(pen, camera, null);
  });
  clock.listen(() => {
    repaint();
    const shot = world.shotsBefore(clock.now, SHOT_FADE_S).pop();
    const caption = shot ? [swatch(verdictColour(shot[3])), `${shot[1]}: ${shot[4]}`] : [];
    part("caption").replaceChildren(...caption);
  });

  const zoom = (/** @type {number} */ factor) => {
    spanM = clamp(spanM / factor, 1, 2000);
    repaint();
  };
  onZoom(canvas, zoom);
  part("closeup-in").addEventListener("click", () => zoom(1.6));
  part("closeup-out").addEventListener("click", () => zoom(1 / 1.6));
  follow.addEventListener("change", repaint);
}

/** @param {MapWorld} world */
function showLegend(world) {
  const { shots, recorded } = world.report;
  const entries = world.tracks.map(({ player }) => [`player${player}`, playerColour(player)]);
  if (world.simulated && recorded.length > 0)
    entries.push([`raw ${recorded[0].kind}`, COLOURS.text]);
  if (shots.rows.length > 0) entries.push(["hit", COLOURS.hit], ["miss", COLOURS.miss]);
  if (world.tracks.some(({ steps }) => steps.some((step) => !step.tracked))) {
    entries.push(["tracking lost", COLOURS.lost]);
  }
  part("legend").append(
    ...entries.map(([name, colour]) => element("li", "", swatch(colour), name)),
  );
  if (world.tracks.length === 0)
    part("legend").append(element("li", "", "No head has a position."));
}
