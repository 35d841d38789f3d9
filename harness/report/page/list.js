// Long lists that keep up with the clock, and the events' list with its filters.

// As .row has it in the style sheet.
const ROW_PX = 42;
const MOST_BOOKMARK_BUTTONS = 50;

/** @typedef {{time: number, colour: string, title: string, who: string, detail: string}} Entry */

/** Only the rows in view exist. A click on one goes to its time. */
class TimedList {
  /** @type {Entry[]} */
  #entries = [];
  #current = -1;
  #shown = "";
  #sheet = element("div", "");

  /**
   * @param {HTMLElement} box
   * @param {Clock} clock
   */
  constructor(box, clock) {
    this.box = box;
    this.clock = clock;
    box.append(this.#sheet);
    box.addEventListener("scroll", () => this.#render());
    new ResizeObserver(() => this.#render()).observe(box);
    clock.listen(() => this.#follow());
  }

  /** @param {Entry[]} entries In order of time. */
  show(entries) {
    this.#entries = entries;
    [this.#current, this.#shown] = [-1, ""];
    this.#sheet.style.height = `${entries.length * ROW_PX}px`;
    this.box.scrollTop = 0;
    this.#follow();
  }

  /** The last entry at or before the clock's time, if there is one. */
  get current() {
    return this.#current < 0 ? null : this.#entries[this.#current];
  }

  /** @param {number} direction */
  step(direction) {
    const entries = this.#entries;
    const { now } = this.clock;
    const next =
      direction > 0
        ? countWhile(entries.length, (i) => entries[i].time <= now)
        : countWhile(entries.length, (i) => entries[i].time < now) - 1;
    if (entries[next]) this.clock.seek(entries[next].time);
  }

  #follow() {
    const { box, clock } = this;
    const entries = this.#entries;
    // Of several at one time, the one that was clicked stays the current one.
    if (entries[this.#current]?.time !== clock.now) {
      this.#current = countWhile(entries.length, (i) => entries[i].time <= clock.now) - 1;
    }
    const top = this.#current * ROW_PX;
    if (top + ROW_PX < box.scrollTop || top > box.scrollTop + box.clientHeight - ROW_PX / 2) {
      box.scrollTop = top - box.clientHeight / 2;
    }
    this.#render();
  }

  #render() {
    const first = Math.max(Math.floor(this.box.scrollTop / ROW_PX) - 2, 0);
    const end = first + Math.ceil(this.box.clientHeight / ROW_PX) + 5;
    if (this.#shown !== `${first} ${end}`) {
      this.#shown = `${first} ${end}`;
      const rows = this.#entries.slice(first, end).map((entry, i) => this.#row(entry, first + i));
      this.#sheet.replaceChildren(...rows);
    }
    [...this.#sheet.children].forEach((row, i) =>
      row.setAttribute("aria-current", String(first + i === this.#current)),
    );
  }

  /**
   * @param {Entry} entry
   * @param {number} index
   */
  #row({ time, colour, title, who, detail }, index) {
    const row = button(
      () => {
        this.#current = index;
        this.clock.seek(time);
      },
      element("time", "", clockText(time)),
      element("span", "", swatch(colour), element("b", "", title), who),
      element("span", "detail", detail),
    );
    row.className = "row";
    row.title = detail;
    row.style.top = `${index * ROW_PX}px`;
    return row;
  }
}

/** @param {Fields} fields */
function fieldsText(fields) {
  return Object.entries(fields)
    .map(([name, value]) => `${name} ${Array.isArray(value) ? `(${value.join(", ")})` : value}`)
    .join(" · ");
}

/**
 * @param {RunReport["events"]} events
 * @param {Clock} clock
 */
function showBookmarks({ kinds, rows }, clock) {
  const marks = rows.filter(([, kind]) => kinds[kind].name === "bookmark");
  for (const [time, , , , fields] of marks.slice(0, MOST_BOOKMARK_BUTTONS)) {
    const note = Object.values(fields).join(" ") || "bookmark";
    const label = `${clockText(time, 0)} ${note}`;
    part("bookmarks").append(button(() => clock.seek(time), swatch(COLOURS.bookmark), label));
  }
}

/**
 * @param {RunReport["events"]} events
 * @param {Clock} clock
 * @param {(rows: EventRow[]) => void} onFilter Gets the events that pass.
 */
function showEvents({ kinds, rows }, clock, onFilter) {
  const list = new TimedList(part("event-list"), clock);
  const search = find("search", HTMLInputElement);
  const all = rows.map((row) => {
    const [time, kind, subject, object, fields] = row;
    const title = kinds[kind].name;
    const who = object ? `${subject} → ${object}` : subject;
    const detail = fieldsText(fields);
    const text = `${title} ${who} ${detail}`.toLowerCase();
    return { time, colour: eventColour(title), title, who, detail, text, row };
  });
  const showDetail = () => {
    const { title = "", who = "", detail = "" } = list.current ?? {};
    part("event-detail").replaceChildren(
      element("b", "", title),
      ` ${[who, detail].filter(Boolean).join(" · ")}`,
    );
  };
  clock.listen(showDetail);
  /** @type {Set<string>} With none chosen, all are shown. */
  const chosen = new Set();
  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const passed = all.filter(
      ({ title, text }) =>
        (chosen.size === 0 || chosen.has(title)) && words.every((word) => text.includes(word)),
    );
    list.show(passed);
    showDetail();
    part("event-count").textContent = `${numberText(passed.length)} listed`;
    onFilter(passed.map(({ row }) => row));
  };
  for (const { name, count } of [...kinds].sort((a, b) => b.count - a.count)) {
    const toggle = () => {
      if (!chosen.delete(name)) chosen.add(name);
      chip.setAttribute("aria-pressed", String(chosen.has(name)));
      filter();
    };
    const total = element("span", "quiet", numberText(count));
    const chip = button(toggle, swatch(eventColour(name)), `${name} `, total);
    chip.setAttribute("aria-pressed", "false");
    part("kinds").append(chip);
  }
  search.addEventListener("input", filter);
  filter();
  return list;
}
