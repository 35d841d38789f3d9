// How shots ended, and why each miss missed.

const RANGE_BANDS_M = [0, 2, 5, 10, 20, 40, Infinity];

/**
 * @param {string} name
 * @param {number} share
 * @param {string} colour
 * @param {string} figure
 */
function meterParts(name, share, colour, figure) {
  return [element("span", "", name), gauge(share, colour), element("span", "", figure)];
}

/**
 * @param {Shot[]} shots
 * @param {Count[]} verdicts
 */
function showRanges(shots, verdicts) {
  // Hits and misses may have been thinned differently, so each row stands for several.
  const weightOf = (/** @type {boolean} */ hit) => {
    const counts = (/** @type {string} */ name) => name !== "misfired" && (name === "hit") === hit;
    const total = verdicts.filter(({ name }) => counts(name));
    const kept = shots.filter(({ title }) => counts(title)).length;
    return total.reduce((sum, { count }) => sum + count, 0) / Math.max(kept, 1);
  };
  const [hitWeight, missWeight] = [weightOf(true), weightOf(false)];
  RANGE_BANDS_M.slice(1).forEach((to, i) => {
    const from = RANGE_BANDS_M[i];
    const band = shots.filter(({ range }) => range !== null && range >= from && range < to);
    if (band.length === 0) return;
    const hits = band.filter(({ title }) => title === "hit").length;
    const count = hits * hitWeight + (band.length - hits) * missWeight;
    const share = (hits * hitWeight) / count;
    const name = to === Infinity ? `over ${from} m` : `${from} to ${to} m`;
    const figure = `${percentText(share)} of ${numberText(Math.round(count))}`;
    part("ranges").append(element("div", "meter", ...meterParts(name, share, COLOURS.hit, figure)));
  });
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function figureElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Each miss lies as far from the middle as the list says that it passed. A tracker that is out of
 * calibration shows as a group to one side.
 * @param {Shot[]} shots
 * @param {(shot: Shot) => void} choose
 */
function showGrouping(shots, choose) {
  const misses = shots.filter(({ title }) => title !== "hit" && title !== "misfired");
  const near = misses.flatMap((shot) => (shot.miss === null ? [] : [{ shot, gap: shot.miss }]));
  part("grouping-panel").hidden = near.length === 0;
  if (near.length === 0) return;
  const gaps = near.map(({ gap }) => gap).sort((a, b) => a - b);
  const ringM = roundStep(Math.max(gaps[Math.floor((gaps.length - 1) * 0.9)], 0.03) / 3);
  const [ringPx, stripY] = [32, 128];
  const words = (/** @type {number} */ x, /** @type {number} */ y, /** @type {string} */ text) =>
    figureElement("text", { x, y }, text);
  const parts = [1, 2, 3].flatMap((ring) => [
    figureElement("circle", { class: "ring", r: ring * ringPx }),
    words(ring * ringPx * 0.71, ring * ringPx * 0.71 + 4, lengthText(ring * ringM)),
  ]);
  parts.push(figureElement("path", { class: "ring", d: "M-96 0H96M0-96V96" }));
  parts.push(
    words(0, -102, "high"),
    words(0, 110, "low"),
    words(-112, 4, "left"),
    words(114, 4, "right"),
  );
  const sideless = near.filter(({ shot }) => shot.side === null).length;
  if (sideless > 0) {
    const d = `M0 ${stripY}H96${[0, 1, 2, 3].map((ring) => `M${ring * ringPx} ${stripY - 4}v8`).join("")}`;
    parts.push(figureElement("path", { class: "ring", d }), words(-48, stripY + 4, "side unknown"));
  }
  for (const { shot, gap } of near) {
    const [far, side] = [Math.min(gap / ringM, 3) * ringPx, shot.side ?? 0];
    const cy = shot.side === null ? stripY : -far * Math.sin(side);
    const dot = figureElement(
      "circle",
      { class: gap > 3 * ringM ? "miss beyond" : "miss", cx: far * Math.cos(side), cy, r: 3 },
      figureElement("title", {}, `${clockText(shot.time)} ${shot.detail}`),
    );
    dot.addEventListener("click", () => choose(shot));
    parts.push(dot);
  }
  part("grouping").append(figureElement("svg", { viewBox: "-140 -116 280 254" }, ...parts));
  const notes = [
    gaps[gaps.length - 1] > 3 * ringM && "A hollow dot lies beyond the last ring.",
    misses.length > near.length &&
      `Not plotted: ${misses.length - near.length} that had no target, no tracking or no clear line.`,
  ];
  setText(part("grouping-note"), notes.filter(Boolean).join(" "));
}

/**
 * @param {Shot[]} shots
 * @param {Count[]} verdicts
 * @param {View} view
 */
function showShots(shots, verdicts, view) {
  part("shots").hidden = shots.length === 0;
  const choose = (/** @type {Shot} */ { time, index, event }) =>
    view.seek(time, { shot: index, event });
  const list = new TimedList(part("shot-list"), view, "shot", choose);
  const total = verdicts.reduce((sum, { count }) => sum + count, 0);
  const meters = [...verdicts]
    .sort((a, b) => b.count - a.count)
    .map(({ name, count }) => {
      const figure = `${numberText(count)} · ${percentText(count / total)}`;
      const toggle = () => view.set("ended", ...(view.get("ended") === name ? [] : [name]));
      const meter = button(toggle, ...meterParts(name, count / total, verdictColour(name), figure));
      meter.className = "meter";
      return { name, meter };
    });
  part("verdicts").append(...meters.map(({ meter }) => meter));
  view.watch(["ended"], () => {
    const chosen = view.get("ended");
    const rows = shots.filter(({ title }) => (chosen ? title === chosen : title !== "hit"));
    part("reasons").hidden = rows.length === 0;
    setText(
      part("shot-heading"),
      chosen ? `Shots that ended as “${chosen}”` : "Why each shot missed",
    );
    part("shot-list").style.setProperty("--rows", String(clamp(rows.length, 1, 5)));
    list.show(rows);
    for (const { name, meter } of meters) meter.ariaPressed = String(name === chosen);
  });
  showRanges(shots, verdicts);
  showGrouping(shots, choose);
}
