// Each stream's rate, gaps, latency and accuracy.

const MOST_GAP_BUTTONS = 2;

/**
 * @param {Measure} measure
 * @param {Stream["gaps"]} gaps
 * @param {(value: number) => string} text
 * @param {View} view
 */
function sparkline({ series }, gaps, text, view) {
  const canvas = element("canvas", "");
  const known = series.filter((value) => value !== null);
  const [low, high] = [Math.min(0, ...known), Math.max(1e-9, ...known)];
  const repaint = painter(canvas, (pen, width, height) => {
    const toY = (/** @type {number} */ value) =>
      height - ((value - low) / (high - low)) * (height - 14);
    const slice = width / series.length;
    const [line, area] = [new Path2D(), new Path2D()];
    series.forEach((value, i) => {
      if (value === null) return;
      if (series[i - 1] === null) line.moveTo(i * slice, toY(value));
      line.lineTo(i * slice, toY(value));
      line.lineTo((i + 1) * slice, toY(value));
      area.rect(i * slice, toY(value), slice, toY(0) - toY(value));
    });
    pen.fillStyle = `${PLAYER_COLOURS[0]}26`;
    pen.fill(area);
    pen.strokeStyle = PLAYER_COLOURS[0];
    pen.stroke(line);
    pen.fillStyle = `${COLOURS.lost}80`;
    for (const [from, length] of gaps) {
      pen.fillRect(
        (from / view.length) * width,
        14,
        Math.max((length / view.length) * width, 1),
        height,
      );
    }
    const x = (view.now / view.length) * width;
    drawLine(pen, { x, y: 12 }, { x, y: height }, COLOURS.text);
    const value = series[Math.min(Math.floor(x / slice), series.length - 1)];
    const at = { x: clamp(x, 26, width - 26), y: 6 };
    if (value !== null) drawLabel(pen, text(value), at, COLOURS.text, "center");
  });
  view.listen(repaint);
  const seek = (/** @type {Point} */ { x }) => view.seek((x / canvas.clientWidth) * view.length);
  onGestures(canvas, { tap: seek, drag: seek });
  return canvas;
}

/**
 * @param {{title: string, measure: Measure | null, text: (value: number) => string,
 *   gaps?: Stream["gaps"]}} chart With gaps it is a rate, whose tail means little.
 * @param {View} view
 */
function healthChart({ title, measure, text, gaps }, view) {
  const heading = element("h3", "", title);
  if (!measure) return [];
  const spread = measure.median < 0 ? "its clock runs ahead" : `95% within ${text(measure.p95)}`;
  const tail = element("small", "", gaps ? "median" : `median; ${spread}`);
  const value = element("p", "value", text(measure.median), tail);
  return [element("div", "", heading, value, sparkline(measure, gaps ?? [], text, view))];
}

/**
 * @param {Stream} stream
 * @param {View} view
 */
function streamSummary(
  { role, name, kinds, gaps, gap_count: count, silent_s: silent, rate_hz: rate },
  view,
) {
  const samples = kinds.map((kind) => `${kind.name} × ${numberText(kind.count)}`).join(", ");
  const share = percentText(silent / view.length);
  const trouble = `${counted(count, "gap")}: ${durationText(silent)}, ${share} of the run`;
  const gapText = (/** @type {number[]} */ [from, length]) =>
    `${durationText(length)} at ${clockText(from, 0)}`;
  /** @type {HTMLElement[]} */
  const longest = gaps
    .slice(0, MOST_GAP_BUTTONS)
    .map((gap) => button(() => view.seek(gap[0]), gapText(gap)));
  if (gaps.length > MOST_GAP_BUTTONS) {
    const title = gaps.length < count ? `The longest ${gaps.length}…` : `All ${count} gaps…`;
    const inOrder = [...gaps].sort((a, b) => a[0] - b[0]);
    const options = inOrder.map((gap) => new Option(gapText(gap), String(gap[0])));
    const menu = element("select", "", new Option(title, ""), ...options);
    menu.ariaLabel = `Gaps of ${name}`;
    menu.addEventListener("change", () => menu.value && view.seek(Number(menu.value)));
    longest.push(menu);
  }
  return element(
    "div",
    "",
    element("p", "value", role, element("small", "", name)),
    element("p", "quiet", samples || "No samples"),
    count > 0 ? element("p", "trouble", trouble) : element("p", "quiet", rate ? "No gaps" : ""),
    element("div", "chips", ...longest),
  );
}

/**
 * @param {Stream[]} streams
 * @param {View} view
 */
function showHealth(streams, view) {
  part("health").hidden = streams.length === 0;
  for (const stream of streams) {
    const byHdop = !stream.sigma_m && stream.hdop;
    const charts = [
      {
        title: "Rate",
        measure: stream.rate_hz,
        text: (/** @type {number} */ hz) => `${numberText(hz)} Hz`,
        gaps: stream.gaps,
      },
      {
        title: stream.free_clock ? "Latency beyond the least" : "Latency",
        measure: stream.latency_s,
        text: durationText,
      },
      {
        title: byHdop ? "Accuracy, as HDOP (lower is better)" : "Claimed accuracy (1σ)",
        measure: stream.sigma_m ?? stream.hdop,
        text: byHdop ? numberText : lengthText,
      },
    ];
    const parts = charts.flatMap((chart) => healthChart(chart, view));
    part("streams").append(
      element("div", "panel padded stream", streamSummary(stream, view), ...parts),
    );
  }
}
