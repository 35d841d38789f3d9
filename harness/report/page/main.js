// The heading and the notices, and the making of everything else.

/**
 * Steps shorter than a stride are summed as one, so that sway and jitter add little.
 * @param {Track} track
 */
function walkedMetres({ steps }) {
  let [total, last] = [0, steps[0]];
  for (const step of steps) {
    if (distance(last, step) < 0.5) continue;
    total += distance(last, step);
    last = step;
  }
  return total;
}

/**
 * @param {RunReport} report
 * @param {MapWorld} world
 */
function showHeading({ facts, shots, streams }, world) {
  document.title = `${facts.file} · afield report`;
  part("title").textContent = facts.file;
  const origin = facts.synthetic ? "synthetic" : "from a log or a live run";
  part("subtitle").textContent = [facts.game, facts.level, origin].filter(Boolean).join(" · ");
  const fired = shots.verdicts.reduce((sum, { count }) => sum + count, 0);
  const hits = shots.verdicts.find(({ name }) => name === "hit")?.count ?? 0;
  const walked = world.tracks.reduce((sum, track) => sum + walkedMetres(track), 0);
  const gaps = streams.reduce((sum, stream) => sum + stream.gap_count, 0);
  const figures = [
    ["length", durationText(facts.duration_s)],
    ["travelled", walked > 0 ? lengthText(walked) : ""],
    ["samples", numberText(facts.samples)],
    ["events", numberText(facts.events)],
    [`of ${numberText(fired)} shots hit`, fired > 0 ? percentText(hits / fired) : ""],
    [gaps === 1 ? "tracking gap" : "tracking gaps", numberText(gaps)],
  ];
  for (const [name, value] of figures.filter(([, text]) => text)) {
    part("figures").append(element("div", "", element("dt", "", name), element("dd", "", value)));
  }
}

/** @param {RunReport} report */
function showNotices({ facts, losses, notes, thinned }) {
  if (losses.length > 0) {
    const heading = element(
      "b",
      "",
      "This trace is damaged or incomplete. The page shows what is left, and what is lost also counts as gaps.",
    );
    const list = element("ul", "", ...losses.map(({ text }) => element("li", "", text)));
    part("notices").append(element("div", "notice loss", heading, list));
  }
  part("notices").append(...notes.map((note) => element("p", "notice", note)));
  part("thinned").hidden = thinned.length === 0;
  part("thinned-list").append(...thinned.map((line) => element("li", "", line)));
  part("provenance").textContent =
    `Written by ${facts.writer}: revision ${facts.revision}, seed ${facts.seed}, ` +
    `${facts.rate_hz} ticks a second.`;
  part("command").textContent = facts.command;
}

/**
 * The page opens on something worth seeing: the first bookmark, or else a good shot.
 * @param {RunReport} report
 */
function openingTime({ events: { kinds, rows }, shots }) {
  const bookmark = rows.find(([, kind]) => kinds[kind].name === "bookmark");
  const later = shots.rows.slice(shots.rows.length >> 1);
  const far = later.find(([, , , verdict, , range]) => verdict === "hit" && (range ?? 0) > 7);
  return (bookmark ?? far ?? later[0] ?? [0])[0];
}

/** @param {RunReport} report */
function showReport(report) {
  const world = new MapWorld(report);
  const clock = new Clock(report.facts.duration_s);
  clock.seek(openingTime(report));

  showHeading(report, world);
  showNotices(report);
  showOverview(world, clock);
  showCloseUp(world, clock);
  showLegend(world);
  const events = showEvents(report.events, clock, showTimeline(report, clock));
  showBookmarks(report.events, clock);
  showHealth(report.streams, clock);
  showShots(report.shots, clock);
  showClock(clock, (direction) => events.step(direction));
}

showReport(JSON.parse(part("data").textContent ?? ""));
