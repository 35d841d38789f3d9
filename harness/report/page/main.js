// The heading, the verdict and the notices, and the making of everything else.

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
  const fired = shots.verdicts.reduce(
    (sum, { name, count }) => sum + (name === "misfired" ? 0 : count),
    0,
  );
  const hits = shots.verdicts.find(({ name }) => name === "hit")?.count ?? 0;
  const walked = world.heads.reduce((sum, track) => sum + walkedMetres(track), 0);
  const gaps = streams.reduce((sum, stream) => sum + stream.gap_count, 0);
  showFigures([
    ["length", durationText(facts.duration_s)],
    ["travelled", walked > 0 ? lengthText(walked) : ""],
    ["events", numberText(facts.events)],
    [`of ${numberText(fired)} shots hit`, fired > 0 ? percentText(hits / fired) : ""],
    [gaps === 1 ? "tracking gap" : "tracking gaps", numberText(gaps)],
  ]);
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
    `${facts.rate_hz} ticks a second, ${counted(facts.samples, "sample")}.`;
  part("command").textContent = facts.command;
}

/**
 * What `replay` says of the trace.
 * @param {RunReport} report
 * @param {View} view
 */
function showVerdict({ verdict, losses }, view) {
  if (!verdict) return;
  const word = verdict.refusal ? "not judged" : verdict.ok ? "passes" : "fails";
  const checked = [
    `${verdict.check} checked`,
    verdict.expectations > 0 && counted(verdict.expectations, "expectation"),
  ];
  const heading = element(
    "p",
    "bar",
    element("b", `verdict ${verdict.ok ? "passed" : "failed"}`, word),
    element("span", "quiet", verdict.refusal || checked.filter(Boolean).join(" · ")),
  );
  part("verdict").append(heading);
  part("verdict").hidden = false;
  for (const { kind, t_s: time, message } of verdict.failures) {
    if (kind === "damage" && losses.length > 0) continue;
    const moment =
      time === null ? kind : button(() => view.seek(time), `${kind} at ${clockText(time)}`);
    part("verdict").append(element("div", "failure", moment, element("pre", "", message)));
  }
}

/**
 * The page opens at the first failure, or else on something worth seeing: a bookmark, a good shot,
 * or the busiest moment of a rare kind.
 * @param {MapWorld} world
 */
function openingTime({ report: { verdict, facts }, events, shots }) {
  const failure = verdict?.failures.find(({ t_s: time }) => time !== null)?.t_s;
  const bookmark = events.find(({ title }) => title === "bookmark");
  const later = shots.slice(shots.length >> 1);
  const shot = later.find(({ title, range }) => title === "hit" && (range ?? 0) > 7) ?? later[0];
  const played = events
    .filter(({ time, title }) => time > facts.duration_s / 10 && !title.startsWith("tracking_"))
    .slice(-2000);
  const interest = (/** @type {Happening} */ { time }) =>
    recent(played, time, 1)
      .slice(-50)
      .reduce((sum, { count }) => sum + 1 / Math.sqrt(count), 0);
  return failure ?? (bookmark ?? shot ?? nearest(played, (one) => -interest(one), 0))?.time ?? 0;
}

/** @param {RunReport} report */
function showReport(report) {
  const world = new MapWorld(report);
  const view = new View(report.facts.duration_s, openingTime(world));
  // Each part hears of a change in the order in which they are made, so the filter is first.
  const filter = new EventFilter(world.events, view);
  showHeading(report, world);
  showVerdict(report, view);
  showNotices(report);
  const maps = new Maps(world, view, filter);
  maps.showTabs();
  maps.showOverview();
  maps.showCloseUps();
  showHud(world, view);
  showCaption(world, view, filter);
  new Timeline(world, view, filter);
  showBookmarks(world.events, view);
  const events = showEvents(report.events.kinds, filter, view);
  showShots(world.shots, report.shots.verdicts, view);
  showHealth(report.streams, view);
  showTransport(view, (direction) => events.step(direction));
}

showReport(JSON.parse(part("data").textContent ?? ""));
