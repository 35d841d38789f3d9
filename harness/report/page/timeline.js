// The run over time: a lane for each kind of event and each role that was lost, and the plots.

const MOST_LANES = 10;
const AXIS_PX = 20;
const TIME_STEPS_S = [0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 21600, 86400];

/** @typedef {{name: string, colour: string, events: Happening[], spans?: number[][]}} Lane */

/**
 * The kinds that say most have lanes of their own, and the rest share the last. The rarer a kind is,
 * the more it says, unless it happens only as the run begins.
 * @param {Happening[]} events
 * @returns {Lane[]}
 */
function makeLanes(events) {
  /** @type {Map<string, Lane>} */
  const byName = new Map();
  for (const event of events) {
    const { title: name, colour } = event;
    if (!byName.get(name)?.events.push(event)) byName.set(name, { name, colour, events: [event] });
  }
  const rank = (/** @type {Lane} */ lane) => {
    if (lane.name.endsWith(" (now)")) return -2;
    if (EVENT_COLOURS.has(lane.name) && lane.name !== "fired") return -1;
    return (lane.events.at(-1)?.time ?? 0) < 0.1 ? 1e9 : lane.events.length;
  };
  const lanes = [...byName.values()].sort((a, b) => rank(a) - rank(b));
  if (lanes.length <= MOST_LANES) return lanes;
  const rest = lanes.splice(MOST_LANES - 1);
  const others = rest.flatMap((lane) => lane.events);
  return [...lanes, { name: `${rest.length} other kinds`, colour: COLOURS.wall, events: others }];
}

/**
 * When each role was not tracked.
 * @param {Track[]} tracks
 * @param {number} length
 * @returns {Lane[]}
 */
function lossLanes(tracks, length) {
  return tracks.flatMap(({ player, part, steps }) => {
    const spans = steps[0].time > 1 ? [[0, steps[0].time]] : [];
    steps.forEach(({ time, tracked }, i) => {
      if (!tracked) spans.push([time, steps[i + 1]?.time ?? length]);
    });
    const name = `player${player}/${part} lost`;
    return spans.length > 0 ? [{ name, colour: COLOURS.lost, events: [], spans }] : [];
  });
}

class Timeline {
  canvas = find("timeline", HTMLCanvasElement);
  /** @type {Lane[]} */
  lanes = [];
  width = 0;
  lanePx = matchMedia("(pointer: coarse)").matches ? 22 : 15;

  /**
   * @param {MapWorld} world
   * @param {View} view
   * @param {EventFilter} filter
   */
  constructor(world, view, filter) {
    this.world = world;
    this.view = view;
    this.plots = showPlotMenu(world, view);
    const losses = lossLanes(world.tracks, view.length);
    view.watch(["kind", "find", "plot"], () => {
      this.lanes = [...losses, ...makeLanes(filter.passed)];
      this.canvas.style.height = `${this.#topOfPlot(this.plots().length) + 4}px`;
    });
    const still = stillLayer((pen) => this.#drawLanes(pen));
    const repaint = painter(this.canvas, (pen, width, height) => {
      this.width = width;
      still(pen, `${this.#window().join()} ${filter.version} ${view.all("plot").join()}`);
      this.#drawCursor(pen, height);
    });
    view.listen(repaint);

    bindZoom("timeline", (factor) => this.#zoom(factor, view.now));
    onPress("timeline-fit", () => view.set("window"));
    onGestures(this.canvas, {
      drag: ({ x }) => view.seek(this.#toTime(x)),
      zoom: (factor, { x }) => this.#zoom(factor, this.#toTime(x)),
      tap: ({ x, y }) => {
        const { events = [] } = this.lanes[Math.floor((y - AXIS_PX) / this.lanePx)] ?? {};
        const event = nearest(events, ({ time }) => Math.abs(this.#toX(time) - x), this.lanePx / 2);
        view.seek(event?.time ?? this.#toTime(x), { event: event?.index });
      },
    });
  }

  get #left() {
    return this.width < 500 ? 116 : 140;
  }

  get #right() {
    return this.width - 14;
  }

  /** @param {number} index */
  #topOfPlot(index) {
    return AXIS_PX + Math.max(this.lanes.length, 1) * this.lanePx + index * PLOT_PX;
  }

  /** The start and length of what is shown. It turns a page when the time leaves it. */
  #window() {
    const { length, now } = this.view;
    const [from, wanted] = this.view.numbers("window", 2) ?? [0, length];
    const span = clamp(wanted, Math.min(0.2, length), length);
    const pages =
      now > from + span + ROUNDING_S || now < from ? Math.floor((now - from) / span) : 0;
    return [clamp(from + pages * span, 0, length - span), span];
  }

  /**
   * @param {number} factor
   * @param {number} fixed The time that stays where it is, if the present can stay in view.
   */
  #zoom(factor, fixed) {
    const { length, now } = this.view;
    const [start, span] = this.#window();
    const wanted = clamp(span / factor, Math.min(0.2, length), length);
    const from = clamp(fixed - ((fixed - start) * wanted) / span, now - wanted, now);
    this.view.setNumbers("window", clamp(from, 0, length - wanted), wanted);
  }

  #scale() {
    const [start, span] = this.#window();
    const [left, right] = [this.#left, this.#right];
    return (/** @type {number} */ time) => left + ((time - start) / span) * (right - left);
  }

  /** @param {number} time */
  #toX(time) {
    return this.#scale()(time);
  }

  /** @param {number} x */
  #toTime(x) {
    const [start, span] = this.#window();
    return start + clamp((x - this.#left) / (this.#right - this.#left), 0, 1) * span;
  }

  /**
   * @param {Pen} pen
   * @param {string} name
   * @param {number} y
   * @param {string} colour
   */
  #drawName(pen, name, y, colour) {
    let short = name;
    while (pen.measureText(short).width > this.#left - 10) short = `…${short.slice(2)}`;
    drawLabel(pen, short, { x: this.#left - 8, y }, colour, "right");
  }

  /** @param {Pen} pen */
  #drawLanes(pen) {
    const [[start, span], toX] = [this.#window(), this.#scale()];
    const [left, right, bottom] = [this.#left, this.#right, this.#topOfPlot(this.plots().length)];
    const step = TIME_STEPS_S.find((s) => (s / span) * (right - left) > 56) ?? roundStep(span / 4);
    for (let i = Math.ceil(start / step); i * step <= start + span; ++i) {
      const x = Math.round(toX(i * step)) + 0.5;
      drawLine(pen, { x, y: AXIS_PX - 4 }, { x, y: bottom }, COLOURS.edge);
      drawLabel(pen, clockText(i * step, step < 1 ? 2 : 0), { x, y: 8 }, COLOURS.quiet, "center");
    }
    /** @type {(span: number[], top: number, height: number) => void} */
    const shade = ([from, to], top, height) => {
      if (to < start || from > start + span) return;
      const x = Math.max(toX(from), left);
      pen.fillRect(x, top, Math.max(Math.min(toX(to), right) - x, 2), height);
    };
    const { losses, verdict } = this.world.report;
    pen.fillStyle = `${COLOURS.lost}38`;
    for (const { span_s: lost } of losses) if (lost) shade(lost, AXIS_PX, bottom);
    pen.fillStyle = COLOURS.lost;
    for (const { t_s: time } of verdict?.failures ?? [])
      if (time !== null) shade([time, time], 14, bottom);

    this.lanes.forEach(({ name, colour, events, spans = [] }, i) => {
      const base = AXIS_PX + (i + 1) * this.lanePx - 2;
      drawLine(pen, { x: left, y: base + 0.5 }, { x: right, y: base + 0.5 }, COLOURS.grid);
      pen.fillStyle = colour;
      for (const lost of spans) shade(lost, base - 7, 6);
      // Each bar is as tall as its share of the lane's busiest.
      const xs = events.map(({ time }) => Math.round(toX(time) / 2) * 2);
      const counts = tally(xs.filter((x) => x >= left - 2 && x <= right + 2));
      const busiest = Math.max(...counts.values());
      for (const [x, count] of counts) {
        const height = 4 + ((this.lanePx - 8) * count) / busiest;
        pen.fillRect(x - 1, base - height, 2, height);
      }
      this.#drawName(pen, name, base - this.lanePx / 2 + 2, colour);
    });
    const end = this.world.report.simulated_s ?? this.view.length;
    this.plots().forEach((plot, i) => {
      drawPlot(pen, plot, { top: this.#topOfPlot(i), left, right, end, toX });
      this.#drawName(pen, plot.name, this.#topOfPlot(i) + 16, COLOURS.plot);
    });
  }

  /**
   * @param {Pen} pen
   * @param {number} height
   */
  #drawCursor(pen, height) {
    const { now } = this.view;
    const x = this.#toX(now);
    drawLine(pen, { x, y: AXIS_PX - 2 }, { x, y: height }, COLOURS.text, 1.5);
    drawDot(pen, { x, y: AXIS_PX - 2 }, 4, COLOURS.text);
    this.plots().forEach(({ readings }, i) => {
      const passed = countWhile(readings.length, (n) => readings[n].time <= now + ROUNDING_S);
      const value = readings[passed - 1]?.value ?? null;
      if (value !== null)
        this.#drawName(pen, numberText(value), this.#topOfPlot(i) + 31, COLOURS.text);
    });
  }
}
