// What the reader has chosen to see. It lives in the address, so a link opens the same view.

// Times in the data are rounded to the millisecond.
const ROUNDING_S = 0.0006;

/**
 * From "754.2", "12:34.2" or "1:12:34", or else null.
 * @param {string} text
 */
function parseTime(text) {
  if (!/^(\d+:){0,2}\d+(\.\d*)?s?$/.test(text)) return null;
  return text.split(":").reduce((sum, figure) => sum * 60 + parseFloat(figure), 0);
}

class View {
  now = 0;
  playing = false;
  /** @type {(() => void)[]} */
  #listeners = [];
  #choices = new URLSearchParams();
  #frame = 0;
  #timer = 0;

  /**
   * @param {number} length
   * @param {number} opening The time to show if the address gives none.
   */
  constructor(length, opening) {
    this.length = Math.max(length, 0.001);
    const read = () => {
      clearTimeout(this.#timer);
      this.#choices = new URLSearchParams(location.hash.slice(1));
      this.now = clamp(parseTime(this.get("t")) ?? opening, 0, this.length + ROUNDING_S);
      for (const listener of this.#listeners) listener();
    };
    addEventListener("hashchange", read);
    read();
  }

  /** @param {() => void} listener It is called at once, and after every change. */
  listen(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /**
   * @param {string[]} names
   * @param {() => void} listener It is called at once, and whenever one of those choices changes.
   */
  watch(names, listener) {
    let known = "";
    this.listen(() => {
      const chosen = JSON.stringify(names.map((name) => this.all(name)));
      if (chosen === known) return;
      known = chosen;
      listener();
    });
  }

  /** @param {string} name */
  get(name) {
    return this.#choices.get(name) ?? "";
  }

  /** @param {string} name */
  all(name) {
    return this.#choices.getAll(name);
  }

  /**
   * Null unless the choice is that many numbers.
   * @param {string} name
   * @param {number} count
   */
  numbers(name, count) {
    const numbers = this.get(name).split("_").map(parseFloat);
    return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
  }

  /**
   * With no values, the choice goes back to its default.
   * @param {string} name
   * @param {string[]} values
   */
  set(name, ...values) {
    this.#choices.delete(name);
    for (const value of values) this.#choices.append(name, value);
    this.#changed();
  }

  /**
   * @param {string} name
   * @param {number[]} numbers
   */
  setNumbers(name, ...numbers) {
    this.set(name, numbers.map((number) => Number(number.toPrecision(7))).join("_"));
  }

  /**
   * @param {number} time
   * @param {{event?: number, shot?: number}} [chosen] Which of those at that time is meant.
   */
  seek(time, chosen = {}) {
    this.now = clamp(time, 0, this.length + ROUNDING_S);
    for (const name of /** @type {const} */ (["event", "shot"])) {
      if (chosen[name] === undefined) this.#choices.delete(name);
      else this.#choices.set(name, String(chosen[name]));
    }
    this.#changed();
  }

  toggle() {
    this.playing = !this.playing;
    cancelAnimationFrame(this.#frame);
    this.seek(this.playing && this.now >= this.length ? 0 : this.now);
    let last = performance.now();
    const advance = () => {
      const [speed] = this.numbers("speed", 1) ?? [1];
      const next = this.now + ((performance.now() - last) / 1000) * speed;
      last = performance.now();
      this.playing = next < this.length;
      this.seek(next);
      if (this.playing) this.#frame = requestAnimationFrame(advance);
    };
    if (this.playing) this.#frame = requestAnimationFrame(advance);
  }

  #changed() {
    for (const listener of this.#listeners) listener();
    // Browsers limit how often the address may be rewritten.
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const rest = [...this.#choices].filter(([name]) => name !== "t");
      const choices = new URLSearchParams([["t", this.now.toFixed(3)], ...rest]);
      history.replaceState(null, "", `#${choices}`);
    }, 150);
  }
}

/**
 * Joins a menu to one of the view's choices.
 * @param {View} view
 * @param {string} name The choice, and the menu's id.
 * @param {string} usual
 */
function bindMenu(view, name, usual) {
  const menu = find(name, HTMLSelectElement);
  menu.addEventListener("change", () => view.set(name, menu.value));
  view.watch([name], () => {
    menu.value = view.get(name);
    if (menu.selectedIndex < 0) menu.value = usual;
  });
  return menu;
}

/**
 * Joins the time to its controls and to the keyboard.
 * @param {View} view
 * @param {(direction: number) => void} stepToEvent
 */
function showTransport(view, stepToEvent) {
  const scrubber = find("scrubber", HTMLInputElement);
  scrubber.max = String(view.length);
  scrubber.addEventListener("input", () => view.seek(scrubber.valueAsNumber));
  bindMenu(view, "speed", "1");
  onPress("play", () => view.toggle());
  onPress("previous", () => stepToEvent(-1));
  onPress("next", () => stepToEvent(1));
  view.listen(() => {
    scrubber.valueAsNumber = view.now;
    scrubber.ariaValueText = clockText(view.now);
    setText(part("now"), clockText(view.now));
    setText(part("play"), view.playing ? "Pause" : "Play");
  });

  // Space presses a control that the keyboard reached, and plays after one was merely clicked.
  let pointed = false;
  addEventListener("pointerdown", () => (pointed = true));
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (key === "Tab") pointed = false;
    if (event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
    if (target === part("search")) return;
    const menu = target instanceof HTMLSelectElement;
    const control = target instanceof HTMLElement && target.matches("button, select, summary");
    const direction = menu ? 0 : key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0;
    if (direction !== 0 && event.shiftKey) {
      stepToEvent(direction);
    } else if (direction !== 0) {
      view.seek(view.now + direction * (view.length > 120 ? 1 : 0.1));
    } else if (key === " " && (pointed || !control)) {
      if (control) target.blur();
      view.toggle();
    } else {
      return;
    }
    event.preventDefault();
  });
}
