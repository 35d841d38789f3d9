// Each stream's rate, gaps, latency and accuracy.

const MOST_GAP_BUTTONS = 4;

/**
 * @param {Measure} measure
 * @param {Stream["gaps"]} gaps
 * @param {(value: number) => string} text
 * @param {Clock} clock
 */
function sparkline({ series }, gaps, text, clock) {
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
        (from / clock.length) * width,
        14,
        Math.max((length / clock.length) * width, 1),
        height,
      );
    }
    const x = (clock.now / clock.length) * width;
    drawLine(pen, { x, y: 12 }, { x, y: height }, COLOURS.text);
    const value = series[Math.min(Math.floor(x / slice), series.length - 1)];
    const at = { x: clamp(x, 26, width - 26), y: 6 };
    if (value !== null) drawLabel(pen, text(value), at, COLOURS.text, "center");
  });
  clock.listen(repaint);
  onDrag(canvas, ({ offsetX }) => clock.seek((offsetX / canvas.clientWidth) * clock.length));
  return canvas;
}

/**
 * @param {{title: string, measure: Measure | null, text: (value: number) => string,
 *   absent: string, gaps?: Stream["gaps"]}} chart With gaps it is a rate, whose tail means little.
 * @param {Clock} clock
 */
function healthChart({ title, measure, text, absent, gaps }, clock) {
  const heading = element("h3", "", title);
  if (!measure) return element("div", "", heading, element("p", "quiet", absent));
  const spread = measure.median < 0 ? "its clock runs ahead" : `95% within ${text(measure.p95)}`;
  const tail = element("small", "", gaps ? "median" : `median; ${spread}`);
  const value = element("p", "value", text(measure.median), tail);
  return element("div", "", heading, value, sparkline(measure, gaps ?? [], text, clock));
}

/**
 * @param {Stream} stream
 * @param {Clock} clock
 */
function streamSummary(
  { role, name, kinds, gaps, gap_count: count, silent_s: silent, rate_hz: rate },
  clock,
) {
  const samples = kinds.map((kind) => `${kind.name} × ${numberText(kind.count)}`).join(", ");
  const share = percentText(silent / clock.length);
  const trouble = `${numberText(count)} ${count === 1 ? "gap" : "gaps"}: ${durationText(silent)}, ${share} of the run`;
  const longest = gaps
    .slice(0, MOST_GAP_BUTTONS)
    .map(([from, length]) =>
      button(() => clock.seek(from), `${durationText(length)} at ${clockText(from, 0)}`),
    );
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
 * @param {Clock} clock
 */
function showHealth(streams, clock) {
  if (streams.length === 0)
    part("streams").append(element("p", "panel empty", "No stream is in this trace."));
  for (const stream of streams) {
    const byHdop = !stream.sigma_m && stream.hdop;
    const charts = [
      {
        title: "Rate",
        measure: stream.rate_hz,
        text: (/** @type {number} */ hz) => `${numberText(hz)} Hz`,
        absent: "Not a steady stream.",
        gaps: stream.gaps,
      },
      {
        title: stream.free_clock ? "Latency beyond the least, as its clock is free" : "Latency",
        measure: stream.latency_s,
        text: durationText,
        absent: "Not in the recording.",
      },
      {
        title: byHdop ? "Accuracy, as HDOP (lower is better)" : "Accuracy that it claims (1σ)",
        measure: stream.sigma_m ?? stream.hdop,
        text: byHdop ? numberText : lengthText,
        absent: "The sensor does not say.",
      },
    ];
    const parts = charts.map((chart) => healthChart(chart, clock));
    part("streams").append(
      element("div", "panel padded stream", streamSummary(stream, clock), ...parts),
    );
  }
}
