// Events over time, a lane for each kind.

const MOST_LANES = 9;
const LANE_PX = 18;
const AXIS_PX = 20;
const LANE_NAMES_PX = 128;
const TIME_STEPS_S = [0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 21600, 86400];

/** @typedef {{name: string, colour: string, times: number[]}} Lane */

/**
 * The kinds that matter most have lanes of their own, and the rest share the last.
 * @param {Count[]} kinds
 * @param {EventRow[]} rows
 * @returns {Lane[]}
 */
function makeLanes(kinds, rows) {
  const all = kinds.map(({ name }) => ({
    name,
    colour: eventColour(name),
    times: /** @type {number[]} */ ([]),
  }));
  for (const [time, kind] of rows) all[kind].times.push(time);
  const favourites = [...EVENT_COLOURS.keys()].filter((name) => name !== "fired");
  const rank = (/** @type {Lane} */ { name }) =>
    favourites.includes(name) ? favourites.indexOf(name) : favourites.length;
  const lanes = all
    .filter(({ times }) => times.length > 0)
    .sort((a, b) => rank(a) - rank(b) || b.times.length - a.times.length);
  if (lanes.length <= MOST_LANES) return lanes;
  const rest = lanes.splice(MOST_LANES - 1);
  const times = rest.flatMap((lane) => lane.times);
  return [...lanes, { name: `${rest.length} other kinds`, colour: COLOURS.wall, times }];
}

/**
 * Each pixel's bar is as tall as its share of the lane's busiest.
 * @param {Pen} pen
 * @param {Lane} lane
 * @param {number} top
 * @param {(time: number) => number} toX
 * @param {number} right
 */
function drawLane(pen, { name, colour, times }, top, toX, right) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const time of times) {
    const x = Math.round(toX(time) / 3) * 3;
    if (x >= LANE_NAMES_PX - 2 && x <= right + 2) counts.set(x, (counts.get(x) ?? 0) + 1);
  }
  const base = top + LANE_PX - 2;
  drawLine(pen, { x: LANE_NAMES_PX, y: base + 0.5 }, { x: right, y: base + 0.5 }, COLOURS.grid);
  const busiest = Math.max(...counts.values());
  pen.fillStyle = colour;
  for (const [x, count] of counts) {
    const height = 2 + ((LANE_PX - 7) * count) / busiest;
    pen.fillRect(x - 1, base - height, 2, height);
  }
  const short = name.length > 19 ? `${name.slice(0, 18)}…` : name;
  drawLabel(pen, short, { x: LANE_NAMES_PX - 10, y: top + LANE_PX / 2 + 1 }, colour, "right");
}

/**
 * Returns a function that takes the events to show.
 * @param {RunReport} report
 * @param {Clock} clock
 */
function showTimeline(report, clock) {
  const canvas = find("timeline", HTMLCanvasElement);
  let lanes = makeLanes(report.events.kinds, report.events.rows);
  canvas.style.height = `${AXIS_PX + Math.max(lanes.length, 2) * LANE_PX + 2}px`;
  let [start, span] = [0, clock.length];
  const right = () => canvas.clientWidth - 14;
  const toX = (/** @type {number} */ time) =>
    LANE_NAMES_PX + ((time - start) / span) * (right() - LANE_NAMES_PX);
  const toTime = (/** @type {number} */ x) =>
    start + clamp((x - LANE_NAMES_PX) / (right() - LANE_NAMES_PX), 0, 1) * span;

  const repaint = painter(canvas, (pen, width, height) => {
    const step = TIME_STEPS_S.find((s) => (s / span) * width > 80) ?? roundStep(span / 10);
    for (let i = Math.ceil(start / step); i * step <= start + span; ++i) {
      const x = Math.round(toX(i * step)) + 0.5;
      drawLine(pen, { x, y: AXIS_PX - 4 }, { x, y: height }, COLOURS.edge);
      drawLabel(pen, clockText(i * step, step < 1 ? 2 : 0), { x, y: 8 }, COLOURS.quiet, "center");
    }
    pen.fillStyle = `${COLOURS.lost}38`;
    for (const { span_s: lost } of report.losses) {
      if (!lost || lost[1] < start || lost[0] > start + span) continue;
      const [from, to] = lost.map((time) => toX(clamp(time, start, start + span)));
      pen.fillRect(from, AXIS_PX, Math.max(to - from, 3), height);
    }
    lanes.forEach((lane, i) => drawLane(pen, lane, AXIS_PX + i * LANE_PX, toX, right()));
    const x = toX(clock.now);
    if (x < LANE_NAMES_PX - 1) return;
    drawLine(pen, { x, y: AXIS_PX - 2 }, { x, y: height }, COLOURS.text, 1.5);
    drawDot(pen, { x, y: AXIS_PX - 2 }, 4, COLOURS.text);
  });
  const show = (/** @type {number} */ from, /** @type {number} */ length) => {
    [start, span] = [clamp(from, 0, clock.length - length), length];
    repaint();
  };
  clock.listen(() => {
    const outside = clock.now < start || clock.now > start + span;
    show(outside ? clock.now - span / 2 : start, span);
  });

  onDrag(canvas, (event) => clock.seek(toTime(event.offsetX)));
  onZoom(canvas, (factor, { x }) => {
    const length = clamp(span / factor, Math.min(0.5, clock.length), clock.length);
    show(toTime(x) - ((toTime(x) - start) * length) / span, length);
  });
  canvas.addEventListener("dblclick", () => show(0, clock.length));
  return (/** @type {EventRow[]} */ rows) => {
    lanes = makeLanes(report.events.kinds, rows);
    repaint();
  };
}
