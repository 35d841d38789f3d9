// The numbers that can be plotted on the timeline, and their drawing.

const PLOT_PX = 46;
const MOST_PLOTS = 6;

/** @typedef {{time: number, value: number | null}} Reading */
/**
 * @typedef {object} Plot
 * @property {string} name
 * @property {string} group
 * @property {boolean} held A value lasts until the next, and is no single event's.
 * @property {() => Reading[]} read
 */

/**
 * The likeliest to tell a run's story come first.
 * @param {MapWorld} world
 */
function listPlots({ report, events, tracks, simulated }) {
  /** @type {Plot[]} */
  const plots = [];
  /** @type {(group: string, name: string, read: Plot["read"]) => void} */
  const add = (group, name, read) => {
    plots.push({ group, name, read, held: group !== "Events" });
  };
  const interest = (/** @type {HudItem} */ { changes }) =>
    changes.length * (changes.some(([, shown]) => shown?.[1]) ? 1000 : 1);
  for (const { player, label, message, changes } of [...report.hud].sort(
    (a, b) => interest(b) - interest(a),
  )) {
    const readings = changes.map(([tick, shown]) => ({
      time: tick / report.facts.rate_hz,
      value: shown && /^-?\d+(\.\d+)?$/.test(shown[0]) ? Number(shown[0]) : (shown?.[1] ?? null),
    }));
    const values = new Set(readings.map(({ value }) => value).filter((value) => value !== null));
    if (!message && values.size > 1) add("HUD", `player${player} ${label}`, () => readings);
  }
  for (const { path, points } of report.state.fields) {
    add("State", path, () => unflatten(points, 2, (time, value) => ({ time, value })));
  }
  for (const { name, steps } of simulated ? tracks.filter(({ placed }) => placed) : []) {
    add("Tracking", `${name} height_m`, () =>
      steps.map(({ time, z, tracked }) => ({ time, value: tracked ? z : null })),
    );
  }
  /** @type {Map<string, Reading[]>} */
  const fields = new Map();
  const note = (
    /** @type {string} */ name,
    /** @type {number} */ time,
    /** @type {unknown} */ value,
  ) => {
    if (typeof value !== "number") return;
    if (!fields.get(name)?.push({ time, value })) fields.set(name, [{ time, value }]);
  };
  for (const event of events) {
    for (const [field, value] of Object.entries(event.fields)) {
      const name = `${event.title}.${field}`;
      if (Array.isArray(value))
        value.forEach((one, i) => note(`${name}.${"xyz"[i]}`, event.time, one));
      else note(name, event.time, value);
    }
  }
  for (const name of [...fields.keys()].sort()) add("Events", name, () => fields.get(name) ?? []);
  return plots;
}

/**
 * @param {Pen} pen
 * @param {{held: boolean, readings: Reading[]}} plot
 * @param {{top: number, left: number, right: number, end: number, toX: (time: number) => number}} frame
 */
function drawPlot(pen, { held, readings }, { top, left, right, end, toX }) {
  let [low, high] = [Infinity, -Infinity];
  readings.forEach(({ time, value }, i) => {
    const last = held ? (readings[i + 1]?.time ?? end) : time;
    if (value === null || toX(last) < left - 1 || toX(time) > right + 1) return;
    [low, high] = [Math.min(low, value), Math.max(high, value)];
  });
  const base = top + PLOT_PX - 4;
  drawLine(pen, { x: left, y: base + 0.5 }, { x: right, y: base + 0.5 }, COLOURS.grid);
  if (low > high) return;
  const toY = (/** @type {number} */ value) =>
    base - (high > low ? (value - low) / (high - low) : 0.5) * (PLOT_PX - 12);
  const line = new Path2D();
  readings.forEach(({ time, value }, i) => {
    if (value === null) return;
    const [x, y] = [toX(time), toY(value)];
    if (!held) return line.rect(x - 1, y - 1, 2, 2);
    if (readings[i - 1]?.value === null) line.moveTo(x, y);
    line.lineTo(x, y);
    line.lineTo(toX(readings[i + 1]?.time ?? end), y);
  });
  pen.save();
  pen.beginPath();
  pen.rect(left - 2, top, right - left + 4, PLOT_PX);
  pen.clip();
  pen.strokeStyle = COLOURS.plot;
  pen.lineWidth = 1.3;
  pen.stroke(line);
  pen.restore();
  for (const value of new Set([low, high]))
    drawLabel(pen, numberText(value), { x: left + 3, y: toY(value) - 1 }, COLOURS.quiet);
}

/**
 * Fills the menu of plots, and returns a function that gives the chosen ones.
 * @param {MapWorld} world
 * @param {View} view
 */
function showPlotMenu(world, view) {
  const plots = listPlots(world);
  const menu = find("plot", HTMLSelectElement);
  menu.hidden = plots.length === 0;
  for (const label of new Set(plots.map(({ group }) => group))) {
    const options = plots
      .filter(({ group }) => group === label)
      .map(({ name }) => new Option(name));
    menu.append(Object.assign(element("optgroup", "", ...options), { label }));
  }
  const { chosen: watched, fields } = world.report.state;
  // A state of few fields is likely to be the story itself.
  const ofState = watched || (fields.length <= 3 && !plots.some(({ group }) => group === "HUD"));
  const usual = plots
    .filter(({ group }) => group === (ofState ? "State" : "HUD"))
    .filter(({ name }) => watched || !/\.(size|ns)$/.test(name));
  const names = () =>
    view.all("plot").length > 0
      ? view.all("plot").filter(Boolean)
      : usual.slice(0, ofState ? 3 : 1).map(({ name }) => name);
  // The empty name keeps the usual ones away once the last is removed.
  const choose = (/** @type {string[]} */ chosen) =>
    view.set("plot", ...(chosen.length > 0 ? chosen : [""]));
  menu.addEventListener("change", () => {
    choose([...new Set([...names(), menu.value])].slice(-MOST_PLOTS));
    menu.selectedIndex = 0;
  });
  /** @type {(Plot & {readings: Reading[]})[]} */
  let chosen = [];
  view.watch(["plot"], () => {
    chosen = names()
      .flatMap((name) => plots.find((plot) => plot.name === name) ?? [])
      .map((plot) => ({ ...plot, readings: plot.read() }));
    const removers = chosen.map(({ name }) => {
      const remove = () => {
        choose(names().filter((other) => other !== name));
        menu.focus();
      };
      return Object.assign(button(remove, `× ${name}`), { ariaLabel: `Stop plotting ${name}` });
    });
    part("plotted").replaceChildren(...removers);
  });
  return () => chosen;
}
