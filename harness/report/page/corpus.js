// The page about a folder of traces: each one's verdict, and the totals that changed.

/**
 * A link to a moment of a trace's own page.
 * @param {CorpusTrace} trace
 * @param {string} text
 * @param {string[][]} choices
 */
function traceLink({ page }, text, choices = []) {
  if (!page) return element("span", "", text);
  const file = `./${page.split("/").map(encodeURIComponent).join("/")}`;
  const href = choices.length > 0 ? `${file}#${new URLSearchParams(choices)}` : file;
  return Object.assign(element("a", "", text), { href });
}

/**
 * @param {CorpusTrace} trace
 * @param {string} kind
 * @param {string} text
 */
function differenceLink(trace, kind, text) {
  const time = trace.differences?.find(([name]) => name === kind)?.[1];
  const kinds = [
    ["kind", kind],
    ["kind", `${kind} (now)`],
  ];
  return traceLink(trace, text, time === undefined ? kinds : [["t", String(time)], ...kinds]);
}

/** @param {Totals[string]} total */
function changeText({ recorded, now }) {
  return now === recorded
    ? ""
    : `${now > recorded ? "+" : "−"}${numberText(Math.abs(now - recorded))}`;
}

/** @param {(Node | string)[]} cells */
function tableRow(...cells) {
  return element("tr", "", ...cells.map((cell) => element("td", "", cell)));
}

/**
 * @param {CorpusTrace} trace
 * @param {string} name
 */
function traceCard(trace, name) {
  const word = trace.error ? "not judged" : trace.ok ? "passed" : "failed";
  const facts = [
    trace.check && `${trace.check} checked`,
    trace.duration_s > 0 && durationText(trace.duration_s),
    trace.expectations > 0 && counted(trace.expectations, "expectation"),
  ];
  const heading = element(
    "p",
    "bar",
    element("b", `verdict ${trace.ok ? "passed" : "failed"}`, word),
    traceLink(trace, name),
    element("span", "quiet", facts.filter(Boolean).join(" · ")),
  );
  const card = element("article", "panel", heading);
  if (trace.error) card.append(element("pre", "", trace.error));
  for (const { kind, message, t_s: time = null } of trace.verdict?.failures ?? trace.failures) {
    const moment =
      time === null
        ? kind
        : traceLink(trace, `${kind} at ${clockText(time)}`, [["t", String(time)]]);
    card.append(element("div", "failure", moment, element("pre", "", message)));
  }
  const changes = Object.entries(trace.event_counts)
    .filter(([, total]) => changeText(total))
    .map(([kind, total]) => differenceLink(trace, kind, `${kind} ${changeText(total)}`));
  if (changes.length > 0) card.append(element("p", "failure links", ...changes));
  return card;
}

/** @param {Corpus} corpus */
function showCorpus({ folder, traces, event_counts: totals, never_raised: unraised, changed }) {
  const passed = traces.filter(({ ok }) => ok).length;
  document.title = `${passed} of ${traces.length} passed · ${folder}`;
  setText(part("title"), folder);
  showFigures([
    ["passed", `${numberText(passed)} of ${numberText(traces.length)}`],
    ["changed", numberText(changed.length)],
    ["played", durationText(traces.reduce((sum, trace) => sum + trace.duration_s, 0))],
  ]);
  const nameOf = (/** @type {CorpusTrace} */ { path }) =>
    (path.startsWith(folder) && path.slice(folder.length).replace(/^\/+/, "")) || path;
  const failedFirst = [...traces].sort((a, b) => Number(a.ok) - Number(b.ok));
  part("traces").append(...failedFirst.map((trace) => traceCard(trace, nameOf(trace))));

  for (const [kind, total] of Object.entries(totals)) {
    const links = traces.flatMap((trace) => {
      const change =
        Object.hasOwn(trace.event_counts, kind) && changeText(trace.event_counts[kind]);
      return change ? [differenceLink(trace, kind, `${nameOf(trace)} ${change}`)] : [];
    });
    const figures = [kind, numberText(total.recorded), numberText(total.now)];
    if (links.length === 0) part("same-totals").append(tableRow(...figures));
    else part("changed-totals").append(tableRow(...figures, element("p", "links", ...links)));
  }
  part("changes").hidden = part("changed-totals").children.length === 0;
  part("no-changes").hidden = !part("changes").hidden;
  part("unraised").hidden = unraised.length === 0;
  setText(part("unraised"), `Never raised: ${unraised.join(", ")}.`);
}

showCorpus(JSON.parse(part("data").textContent ?? ""));
