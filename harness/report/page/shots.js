// How shots ended, and why each miss missed.

const RANGE_BANDS_M = [0, 2, 5, 10, 20, 40, Infinity];

/**
 * @param {string} name
 * @param {number} share
 * @param {string} colour
 * @param {string} figure
 */
function meterParts(name, share, colour, figure) {
  const fill = element("span", "");
  Object.assign(fill.style, { width: `${share * 100}%`, background: colour });
  return [element("span", "", name), element("span", "track", fill), element("span", "", figure)];
}

/** @param {RunReport["shots"]} shots */
function showRanges({ rows, verdicts }) {
  // Hits and misses may have been thinned differently, so each row stands for several.
  const weightOf = (/** @type {boolean} */ hit) => {
    const total = verdicts.filter(({ name }) => (name === "hit") === hit);
    const kept = rows.filter((row) => (row[3] === "hit") === hit).length;
    return total.reduce((sum, { count }) => sum + count, 0) / Math.max(kept, 1);
  };
  const [hitWeight, missWeight] = [weightOf(true), weightOf(false)];
  RANGE_BANDS_M.slice(1).forEach((to, i) => {
    const from = RANGE_BANDS_M[i];
    const band = rows.filter(([, , , , , range]) => range !== null && range >= from && range < to);
    if (band.length === 0) return;
    const hits = band.filter((row) => row[3] === "hit").length;
    const count = hits * hitWeight + (band.length - hits) * missWeight;
    const share = (hits * hitWeight) / count;
    const name = to === Infinity ? `over ${from} m` : `${from} to ${to} m`;
    const figure = `${percentText(share)} of ${numberText(Math.round(count))}`;
    part("ranges").append(element("div", "meter", ...meterParts(name, share, COLOURS.hit, figure)));
  });
}

/**
 * A tracker that is out of calibration shows as a group that lies to one side.
 * @param {ShotRow[]} rows
 */
function showGrouping(rows) {
  const offsets = rows.flatMap(([, , , , , , , at]) => (at ? [{ x: at[0], y: at[1] }] : []));
  const middle = (/** @type {number[]} */ values, share = 0.5) =>
    values.sort((a, b) => a - b)[Math.floor(values.length * share)];
  painter(find("grouping", HTMLCanvasElement), (pen, width, height) => {
    const centre = { x: width / 2, y: height / 2 };
    if (offsets.length === 0) {
      drawLabel(pen, "No near miss to plot.", centre, COLOURS.quiet, "center");
      return;
    }
    const radius = Math.min(width, height) / 2 - 16;
    const ringM = roundStep(
      Math.max(
        middle(
          offsets.map(({ x, y }) => Math.hypot(x, y)),
          0.85,
        ),
        0.1,
      ) / 3,
    );
    const toScreen = (/** @type {Point} */ { x, y }) => {
      // One that is off the chart lies on its rim.
      const scale = radius / Math.max(3 * ringM, Math.hypot(x, y));
      return { x: centre.x + x * scale, y: centre.y - y * scale };
    };
    drawLine(pen, toScreen({ x: -1e9, y: 0 }), toScreen({ x: 1e9, y: 0 }), COLOURS.edge);
    drawLine(pen, toScreen({ x: 0, y: -1e9 }), toScreen({ x: 0, y: 1e9 }), COLOURS.edge);
    for (const ring of [1, 2, 3]) {
      pen.beginPath();
      pen.arc(centre.x, centre.y, (radius * ring) / 3, 0, 2 * Math.PI);
      pen.stroke();
    }
    for (const offset of offsets) drawDot(pen, toScreen(offset), 2.5, `${COLOURS.miss}a0`);
    drawDot(pen, centre, 4, COLOURS.hostile);
    for (const ring of [1, 2, 3]) {
      const at = toScreen({ x: ring * ringM * 0.71, y: -ring * ringM * 0.71 });
      drawLabel(pen, lengthText(ring * ringM), at, COLOURS.quiet, "center");
    }
    drawLabel(pen, "high", { x: centre.x, y: centre.y - radius - 8 }, COLOURS.quiet, "center");
    drawLabel(pen, "low", { x: centre.x, y: centre.y + radius + 9 }, COLOURS.quiet, "center");
  });
}

/**
 * @param {RunReport["shots"]} shots
 * @param {Clock} clock
 */
function showShots(shots, clock) {
  part("no-shots").hidden = shots.rows.length > 0;
  part("shot-panels").hidden = shots.rows.length === 0;
  const list = new TimedList(part("shot-list"), clock);
  const total = shots.verdicts.reduce((sum, { count }) => sum + count, 0);
  /** @type {string | null} With none chosen, every miss is listed. */
  let chosen = null;
  const filter = () => {
    const rows = shots.rows.filter(([, , , verdict]) =>
      chosen ? verdict === chosen : verdict !== "hit",
    );
    const heading = rows.length > 0 ? "Why each shot missed" : "No shot missed";
    part("shot-heading").textContent = chosen ? `Shots that ended as “${chosen}”` : heading;
    list.show(
      rows.map(([time, shooter, weapon, verdict, detail]) => {
        const who = weapon ? `${shooter}, ${weapon}` : shooter;
        return { time, colour: verdictColour(verdict), title: verdict, who, detail };
      }),
    );
    for (const { name, meter } of meters)
      meter.setAttribute("aria-pressed", String(name === chosen));
  };
  const meters = [...shots.verdicts]
    .sort((a, b) => b.count - a.count)
    .map(({ name, count }) => {
      const figure = `${numberText(count)} · ${percentText(count / total)}`;
      const choose = () => {
        chosen = chosen === name ? null : name;
        filter();
      };
      const meter = button(choose, ...meterParts(name, count / total, verdictColour(name), figure));
      meter.className = "meter";
      return { name, meter };
    });
  part("verdicts").append(...meters.map(({ meter }) => meter));
  filter();
  showRanges(shots);
  showGrouping(shots.rows);
}
