// Long lists that keep up with the time, and the events' list with its filters.

const MOST_BOOKMARK_BUTTONS = 50;
const LIST_KEYS = new Map([
  ["ArrowDown", 1],
  ["ArrowUp", -1],
  ["PageDown", 10],
  ["PageUp", -10],
  ["End", Infinity],
  ["Home", -Infinity],
]);

/**
 * Only the rows in view exist. The whole list is one stop for Tab, and the arrow keys move in it.
 * @template {Entry & {index: number}} Row
 */
class TimedList {
  /** @type {Row[]} */
  #entries = [];
  #current = -1;
  #shown = "";
  #sheet = element("div", "");
  // Kept here, since to ask the box while scrubbing would force a layout.
  #top = 0;
  #height = 0;

  /**
   * @param {HTMLElement} box
   * @param {View} view
   * @param {string} choice The view's choice that holds the index of the chosen entry.
   * @param {(entry: Row) => void} choose
   */
  constructor(box, view, choice, choose) {
    this.box = box;
    this.view = view;
    this.choice = choice;
    this.choose = choose;
    this.rowPx = parseFloat(getComputedStyle(box).getPropertyValue("--row"));
    box.append(this.#sheet);
    box.addEventListener("scroll", () => {
      this.#top = box.scrollTop;
      this.#render();
    });
    new ResizeObserver(() => {
      this.#height = box.clientHeight;
      this.#follow(true);
    }).observe(box);
    box.addEventListener("keydown", (event) => {
      const rows = LIST_KEYS.get(event.key);
      if (!rows) return;
      event.preventDefault();
      this.step(rows);
    });
    view.listen(() => this.#follow());
  }

  /** @param {Row[]} entries In order of time. */
  show(entries) {
    [this.#entries, this.#shown] = [entries, ""];
    this.#sheet.style.height = `${entries.length * this.rowPx}px`;
    this.#follow(true);
  }

  /** The chosen entry, or else the last at or before the view's time. */
  get current() {
    return this.#current < 0 ? null : this.#entries[this.#current];
  }

  /** @param {number} rows */
  step(rows) {
    const passed = rows < 0 && this.view.now > (this.current?.time ?? Infinity) + ROUNDING_S;
    const next = clamp(this.#current + rows + Number(passed), 0, this.#entries.length - 1);
    if (this.#entries[next]) this.choose(this.#entries[next]);
  }

  #follow(anew = false) {
    const [entries, { now }, before] = [this.#entries, this.view, this.#current];
    const last = countWhile(entries.length, (i) => entries[i].time <= now + ROUNDING_S) - 1;
    const [index] = this.view.numbers(this.choice, 1) ?? [-1];
    const chosen = countWhile(entries.length, (i) => entries[i].index < index);
    this.#current = entries[chosen]?.index === index ? chosen : last;
    const top = this.#current * this.rowPx;
    const hidden = top < this.#top || top + this.rowPx > this.#top + this.#height;
    if (anew || (hidden && this.#current !== before)) {
      const most = Math.max(entries.length * this.rowPx - this.#height, 0);
      this.box.scrollTop = this.#top = clamp(top - (this.#height - this.rowPx) / 2, 0, most);
    }
    this.#render();
  }

  #render() {
    const first = Math.max(Math.floor(this.#top / this.rowPx) - 1, 0);
    const end = first + Math.ceil(this.#height / this.rowPx) + 3;
    if (this.#shown !== `${first} ${end}`) {
      this.#shown = `${first} ${end}`;
      const rows = this.#entries.slice(first, end).map((entry, i) => this.#row(entry, first + i));
      this.#sheet.replaceChildren(...rows);
    }
    [...this.#sheet.children].forEach((row, i) => {
      row.ariaSelected = String(first + i === this.#current);
    });
    this.box.setAttribute("aria-activedescendant", `${this.box.id}-${this.#current}`);
  }

  /**
   * @param {Row} entry
   * @param {number} place
   */
  #row(entry, place) {
    const { time, colour, title, who, detail } = entry;
    const row = element(
      "div",
      "row",
      element("time", "", clockText(time)),
      element("span", "", swatch(colour), element("b", "", title), who),
      element("span", "detail", detail),
    );
    Object.assign(row, { id: `${this.box.id}-${place}`, role: "option", title: detail });
    row.style.top = `${place * this.rowPx}px`;
    row.addEventListener("click", () => this.choose(entry));
    return row;
  }
}

/** The events that pass the reader's choice of kinds and words. */
class EventFilter {
  /** @type {Happening[]} */
  passed = [];
  narrowed = false;
  /** Changes whenever `passed` does. */
  version = 0;

  /**
   * @param {Happening[]} events
   * @param {View} view
   */
  constructor(events, view) {
    this.events = events;
    this.view = view;
    // A field's name must be typed whole, or "miss" would find every hit by its miss_m.
    const textOf = (/** @type {Happening} */ { title, who, fields, shot }) =>
      [title, who, shot?.title, shot?.detail, ...Object.values(fields)].join(" ").toLowerCase();
    /** @type {string[]} */
    const texts = [];
    view.watch(["kind", "find"], () => {
      const kinds = new Set(view.all("kind"));
      const words = view.get("find").toLowerCase().split(/\s+/).filter(Boolean);
      const has = (/** @type {Happening} */ event, /** @type {string} */ word) =>
        (texts[event.index] ??= textOf(event)).includes(word) || Object.hasOwn(event.fields, word);
      this.passed = events.filter(
        (event) =>
          (kinds.size === 0 || kinds.has(event.title)) && words.every((word) => has(event, word)),
      );
      this.narrowed = kinds.size + words.length > 0;
      ++this.version;
    });
  }

  /** @returns {Happening | undefined} */
  get chosen() {
    return this.events[this.view.numbers("event", 1)?.[0] ?? -1];
  }
}

/**
 * @param {Happening[]} events
 * @param {View} view
 */
function showBookmarks(events, view) {
  const marks = events.filter(({ title }) => title === "bookmark");
  for (const { time, index, fields } of marks.slice(0, MOST_BOOKMARK_BUTTONS)) {
    const label = `${clockText(time, 0)} ${Object.values(fields).join(" ") || "bookmark"}`;
    const go = () => view.seek(time, { event: index });
    part("bookmarks").append(button(go, swatch(COLOURS.bookmark), label));
  }
}

/**
 * @param {Count[]} kinds
 * @param {EventFilter} filter
 * @param {View} view
 */
function showEvents(kinds, filter, view) {
  part("events").hidden = kinds.length === 0;
  const choose = (/** @type {Happening} */ { time, index, shot }) =>
    view.seek(time, { event: index, shot: shot?.index });
  const list = new TimedList(part("event-list"), view, "event", choose);
  const search = find("search", HTMLInputElement);
  search.addEventListener("input", () => view.set("find", ...[search.value].filter(Boolean)));
  const chips = [...kinds]
    .sort((a, b) => b.count - a.count)
    .map(({ name, count }) => {
      const toggle = () => {
        const others = view.all("kind").filter((kind) => kind !== name);
        view.set("kind", ...others, ...(view.all("kind").includes(name) ? [] : [name]));
      };
      const total = element("span", "quiet", numberText(count));
      return { name, chip: button(toggle, swatch(eventColour(name)), `${name} `, total) };
    });
  part("kinds").append(...chips.map(({ chip }) => chip));
  view.watch(["kind", "find"], () => {
    if (search.value !== view.get("find")) search.value = view.get("find");
    for (const { name, chip } of chips) chip.ariaPressed = String(view.all("kind").includes(name));
    list.show(filter.passed);
    setText(part("event-count"), `${numberText(filter.passed.length)} listed`);
  });
  view.listen(() => {
    const { title = "", who = "", fields = {} } = list.current ?? {};
    const text = ` ${[who, fieldsText(fields)].filter(Boolean).join(" · ")}`;
    refill(part("event-detail"), [element("span", "", element("b", "", title), text)]);
  });
  return list;
}
