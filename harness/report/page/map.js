// The three maps: of the whole run, close up from above, and close up from the side.

const ZOOM_STEP = 1.6;
// Play that stays within this is watched from one spot, and wider play by following a player.
const STAGE_M = 20;
const MOST_FOLLOWED = 100;
const PANS = new Map([
  ["ArrowLeft", { x: 40, y: 0 }],
  ["ArrowRight", { x: -40, y: 0 }],
  ["ArrowUp", { x: 0, y: 40 }],
  ["ArrowDown", { x: 0, y: -40 }],
]);

/**
 * Centres a box, below the title.
 * @param {Camera} camera
 * @param {Box} box
 */
function fitCamera(camera, { low, high }) {
  const box = boxAround([low, high].map((at) => project(at, camera.turn)));
  const margin = clamp(diagonal(box) * 0.1, 0.1, 1.5);
  camera.pixelsPerMetre = Math.min(
    (camera.width - 20) / (box.high.x - box.low.x + 2 * margin),
    Math.max(camera.height - TOOLS_PX - 16, 20) / (box.high.y - box.low.y + margin),
  );
  camera.centre = between(box.low, box.high, 0.5);
  camera.centre.y += (TOOLS_PX - 12) / 2 / camera.pixelsPerMetre;
}

/**
 * Gives a map its buttons, and the keys + and -.
 * @param {string} id
 * @param {(factor: number) => void} zoom
 */
function bindZoom(id, zoom) {
  onPress(`${id}-in`, () => zoom(ZOOM_STEP));
  onPress(`${id}-out`, () => zoom(1 / ZOOM_STEP));
  part(id).addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (!ctrlKey && !metaKey && "+=-".includes(key)) zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
  });
}

/**
 * A part with no position of its own only repeats the head's.
 * @param {Track} track
 */
function hasOwnPath({ placed, part: own }) {
  return placed || own === "head";
}

/**
 * Whether it is rare enough to be named on the map of the whole run.
 * @param {Happening} event
 */
function isLandmark(event) {
  return event.count <= 3 && event.time > 0.1 && !isShot(event);
}

class Maps {
  #sightsTime = NaN;
  /** @type {Sight[]} */
  #sights = [];

  /**
   * @param {MapWorld} world
   * @param {View} view
   * @param {EventFilter} filter
   */
  constructor(world, view, filter) {
    this.world = world;
    this.view = view;
    this.filter = filter;
    this.ground = new Ground(world);
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   * @param {Label[]} labels Those of what is already drawn.
   * @param {number} trailS How much of the heads' paths to draw.
   */
  #drawMoment(pen, camera, labels, trailS) {
    const { world, view, filter } = this;
    const { now } = view;
    if (now !== this.#sightsTime) [this.#sightsTime, this.#sights] = [now, world.sightsAt(now)];
    const players = new Set(world.heads.map(({ name }) => name));
    const names = drawSights(pen, camera, this.#sights).filter(({ text }) => !players.has(text));
    for (const track of world.tracks.filter(hasOwnPath)) {
      const head = track.part === "head";
      const from = now - (head ? trailS : 1);
      drawTrack(pen, camera, track, { from, to: now, width: head ? 2 : 1.2, alpha: 0.85 });
    }
    for (const shot of recent(world.shots, now, SHOT_FADE_S)) {
      drawShot(pen, camera, shot, Math.max(1 - (now - shot.time) / SHOT_FADE_S, 0) ** 2, 1.5);
    }
    // Of a crowd, those who have just done something are named, and a swarm such as shards is not.
    const active = new Set(recent(filter.passed, now, EVENT_FADE_S).map(({ subject }) => subject));
    const family = (/** @type {string} */ name) => name.replace(/\d+$/, "");
    const sizes = tally(names.map(({ text }) => family(text)));
    const told = names.flatMap((label) => {
      const swarm = (sizes.get(family(label.text)) ?? 0) > 8;
      if (label.text === filter.chosen?.subject) return [{ ...label, rank: 2 }];
      return swarm ? [] : [{ ...label, rank: active.has(label.text) ? 2 : label.rank }];
    });
    const starts = (world.simulated ? [] : world.report.plan.entities).map(([name, x, y, z]) => {
      const at = camera.toScreen({ x, y, z });
      drawDot(pen, at, 2, COLOURS.wall);
      return { text: `${name} (start)`, at, radius: 3, colour: COLOURS.wall, rank: 8 };
    });
    const roles = drawRoles(pen, camera, world, now);
    const events = drawFreshEvents(pen, camera, filter.passed, now, filter.chosen);
    drawLabels(
      pen,
      [
        ...labels.filter(({ text }) => !world.named.has(text)),
        ...told,
        ...starts,
        ...roles,
        ...events,
      ],
      camera,
    );
  }

  /**
   * What does not change with the time: every path, shot and event.
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #drawHistory(pen, camera) {
    const { world, view } = this;
    this.ground.draw(pen, camera);
    pen.globalAlpha = world.movers.length > 12 ? 0.25 : 0.5;
    for (const { thing, route } of world.movers) {
      pen.beginPath();
      for (const { x, y } of route.map((at) => camera.toScreen(at))) pen.lineTo(x, y);
      pen.strokeStyle = paintColour(thing.look?.paint ?? 0x1ffffff, thing.keys[9]);
      pen.lineWidth = 1;
      pen.stroke();
    }
    // Shots are many, and from far away they would bury the path.
    const faint = clamp(30 / world.shots.length, 0.12, 0.45);
    for (const shot of world.shots) drawShot(pen, camera, shot, faint, 1);
    pen.globalAlpha = 1;
    drawRecorded(pen, camera, world, { from: -1, to: view.length, radius: 0.6 });
    for (const track of world.tracks.filter(hasOwnPath)) {
      const head = track.part === "head";
      if (!head && camera.pixelsPerMetre < 30) continue;
      const style = head ? { width: 1.5, alpha: 0.75 } : { width: 1, alpha: 0.35 };
      drawTrack(pen, camera, track, { from: 0, to: view.length, ...style });
    }
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #drawMarks(pen, camera) {
    const { passed, narrowed } = this.filter;
    for (const event of passed) {
      const { place, stated, colour, count, title } = event;
      const trouble = colour === COLOURS.lost || title === "bookmark";
      if (!place || !(narrowed || trouble || isLandmark(event) || (stated && !isShot(event))))
        continue;
      const [{ x, y }, size] = [camera.toScreen(place), count <= 30 ? 3.5 : count < 300 ? 2 : 1.2];
      pen.beginPath();
      for (const [dx, dy] of [
        [size, 0],
        [0, size],
        [-size, 0],
        [0, -size],
      ])
        pen.lineTo(x + dx, y + dy);
      pen.fillStyle = count < 300 || narrowed ? colour : `${colour}50`;
      pen.fill();
    }
  }

  showOverview() {
    const { world, view } = this;
    const canvas = find("overview", HTMLCanvasElement);
    const camera = new Camera();
    const history = stillLayer((pen) => {
      this.#drawHistory(pen, camera);
      this.#drawMarks(pen, camera);
    });
    const repaint = painter(canvas, (pen, width, height) => {
      Object.assign(camera, { width, height });
      fitCamera(camera, world.bounds);
      const [x, y, span] = view.numbers("whole", 3) ?? [0, 0, 0];
      if (span > 0) Object.assign(camera, { centre: { x, y, z: 0 }, pixelsPerMetre: width / span });
      history(pen, `${view.get("whole")} ${this.filter.version}`);
      const fresh = recent(this.filter.passed, view.now, EVENT_FADE_S);
      const labels = this.filter.passed.flatMap((event) => {
        const { place, time, title, colour } = event;
        if (!place || !isLandmark(event) || fresh.includes(event)) return [];
        const text = `${clockText(time, 0)} ${title}`;
        return [{ text, at: camera.toScreen(place), radius: 4, colour, rank: 8 }];
      });
      this.#drawMoment(pen, camera, labels, view.length / 40);
      drawScale(pen, camera, world.report.north_deg);
    });
    view.listen(repaint);

    /**
     * @param {Point} shift In pixels.
     * @param {number} factor
     */
    const move = (shift, factor = 1, fixed = { x: camera.width / 2, y: camera.height / 2 }) => {
      const { centre, width, height, pixelsPerMetre: before } = camera;
      const after = clamp(before * factor, 1e-5, 1e4);
      centre.x += (fixed.x - width / 2) * (1 / before - 1 / after) - shift.x / after;
      centre.y -= (fixed.y - height / 2) * (1 / before - 1 / after) - shift.y / after;
      camera.pixelsPerMetre = after;
      view.setNumbers("whole", centre.x, centre.y, width / after);
    };
    bindZoom("overview", (factor) => move({ x: 0, y: 0 }, factor));
    onPress("overview-fit", () => view.set("whole"));
    canvas.addEventListener("keydown", (event) => {
      const shift = PANS.get(event.key);
      if (!shift || event.shiftKey || event.altKey) return;
      event.preventDefault();
      move(shift);
    });
    onGestures(canvas, {
      drag: (_, shift) => move(shift),
      zoom: (factor, at, shift) => move(shift, factor, at),
      // A click on a path goes to when the player was there.
      tap: (at) => {
        const steps = world.heads.flatMap((track) => track.steps);
        const step = nearest(steps, (one) => distance(camera.toScreen(one), at), 16);
        if (step) view.seek(step.time);
      },
    });
  }

  /** Wide enough for most of what happens around a player. */
  #usualSpan() {
    const { events, heads } = this.world;
    const reaches = events.flatMap(({ place, time, title }) => {
      const head = place && title !== "shot_missed" && heads[0] && stepAt(heads[0], time);
      return head && distance(head, place) > 1 ? [distance(head, place)] : [];
    });
    return clamp(
      2.4 * (reaches.sort((a, b) => a - b)[Math.floor(reaches.length * 0.9)] ?? 12),
      12,
      36,
    );
  }

  showCloseUps() {
    const { world, view } = this;
    const { low, high } = world.action;
    const staged = world.heads.length === 0 || distance(low, high) < STAGE_M;
    const names = [...world.tracks, ...world.movers.slice(0, MOST_FOLLOWED)].map(
      ({ name }) => name,
    );
    const usual = staged ? "*" : world.heads[0].name;
    find("follow", HTMLSelectElement).append(
      new Option("the action", "*"),
      ...names.map((name) => new Option(name)),
    );
    const follow = bindMenu(view, "follow", usual);
    const spanM = staged ? clamp(distance(low, high) / 2, 1, 5) : this.#usualSpan();
    const usualTurn = staged && high.y - low.y > 1.2 * (high.x - low.x) ? 90 : 0;
    const turnDeg = () => view.numbers("turn", 1)?.[0] ?? usualTurn;
    onPress("side-turn", () => view.setNumbers("turn", (turnDeg() + 45) % 360));

    for (const id of ["closeup", "side"]) {
      const canvas = find(id, HTMLCanvasElement);
      const camera = new Camera();
      const zoom = () => clamp(view.numbers(id, 1)?.[0] ?? 1, 0.01, 100);
      const repaint = painter(canvas, (pen, width, height) => {
        const side = id === "side";
        Object.assign(camera, { width, height, turn: side ? (turnDeg() * Math.PI) / 180 : null });
        const at = follow.value === "*" ? null : world.placeOf(follow.value, view.now);
        if (at) {
          camera.pixelsPerMetre = (side ? width : Math.min(width, height)) / spanM;
          camera.depthM = staged ? Infinity : spanM / 3;
          // The height is the median of some seconds, so that a jump shows as one.
          const around = [-3, -2, -1, 0, 1, 2, 3].map(
            (s) => (world.placeOf(follow.value, view.now + s) ?? at).z,
          );
          // In a wide view, little of the picture goes to what is underfoot.
          const rise = Math.max((0.3 * height) / camera.pixelsPerMetre / zoom() - 1.7, 0);
          const z = around.sort((a, b) => a - b)[3] + rise;
          camera.centre = project({ x: at.x, y: at.y, z }, camera.turn);
        } else {
          camera.depthM = Infinity;
          const floor = world.heads.length > 0 ? Math.min(low.z, high.z - 1.9) : low.z;
          const top = high.z + (world.heads.length > 0 ? 0.2 : 0);
          fitCamera(camera, { low: { ...low, z: floor }, high: { ...high, z: top } });
        }
        camera.pixelsPerMetre *= zoom();
        const labels = this.ground.draw(pen, camera);
        // About as long as it takes to walk out of view.
        const trailS = staged ? 2 : spanM / 2;
        drawRecorded(pen, camera, world, { from: view.now - trailS, to: view.now, radius: 1.5 });
        this.#drawMoment(pen, camera, labels, trailS);
        drawScale(pen, camera, null);
      });
      view.listen(repaint);
      const magnify = (/** @type {number} */ factor) => view.setNumbers(id, zoom() * factor);
      bindZoom(id, magnify);
      onGestures(canvas, { zoom: magnify });
    }
  }

  /** On a narrow screen, one map is shown at a time. */
  showTabs() {
    const { world, view } = this;
    // Satellites' heights are not used, so without a simulation there may be none to show.
    const flat = !world.simulated && !world.report.recorded.some(({ kind }) => kind === "poses");
    part("side-panel").hidden = part("side-tab").hidden = flat;
    const ids = flat ? ["overview", "closeup"] : ["overview", "closeup", "side"];
    for (const id of ids) onPress(`${id}-tab`, () => view.set("map", id));
    view.watch(["map"], () => {
      const shown = ids.includes(view.get("map")) ? view.get("map") : "closeup";
      for (const id of ids) {
        part(`${id}-tab`).ariaPressed = String(id === shown);
        part(`${id}-panel`).classList.toggle("shown", id === shown);
      }
    });
  }
}
