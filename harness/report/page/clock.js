/** The moment that every part of the page shows. */
class Clock {
  now = 0;
  speed = 1;
  playing = false;
  /** @type {(() => void)[]} */
  #listeners = [];
  #frame = 0;

  /** @param {number} length */
  constructor(length) {
    this.length = Math.max(length, 0.001);
  }

  /** @param {() => void} listener It is also called at once. */
  listen(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /** @param {number} time */
  seek(time) {
    // Events' times are rounded to the millisecond, so the last may lie just past the end.
    this.now = clamp(time, 0, this.length + 0.0005);
    for (const listener of this.#listeners) listener();
  }

  toggle() {
    this.playing = !this.playing;
    cancelAnimationFrame(this.#frame);
    this.seek(this.playing && this.now >= this.length ? 0 : this.now);
    let last = performance.now();
    const advance = () => {
      const elapsed = (performance.now() - last) / 1000;
      last = performance.now();
      this.playing = this.now + elapsed * this.speed < this.length;
      this.seek(this.now + elapsed * this.speed);
      if (this.playing) this.#frame = requestAnimationFrame(advance);
    };
    if (this.playing) this.#frame = requestAnimationFrame(advance);
  }
}

/**
 * Joins the clock to its controls, to the keyboard, and to "#t=12.5" in the address.
 * @param {Clock} clock
 * @param {(direction: number) => void} stepToEvent
 */
function showClock(clock, stepToEvent) {
  const scrubber = find("scrubber", HTMLInputElement);
  const speed = find("speed", HTMLSelectElement);
  scrubber.max = String(clock.length);
  scrubber.addEventListener("input", () => clock.seek(scrubber.valueAsNumber));
  speed.addEventListener("change", () => (clock.speed = Number(speed.value)));
  part("play").addEventListener("click", () => clock.toggle());

  let addressTimer = 0;
  clock.listen(() => {
    scrubber.valueAsNumber = clock.now;
    part("now").textContent = `${clockText(clock.now)} / ${clockText(clock.length, 0)}`;
    part("play").textContent = clock.playing ? "Pause" : "Play";
  });
  const followAddress = () => {
    const time = /^#t=(\d+(?:\.\d+)?)$/.exec(location.hash);
    if (time) clock.seek(Number(time[1]));
  };
  addEventListener("hashchange", followAddress);
  followAddress();
  let addressed = clock.now;
  clock.listen(() => {
    clearTimeout(addressTimer);
    if (clock.now === addressed) return;
    addressTimer = setTimeout(() => {
      addressed = clock.now;
      history.replaceState(null, "", `#t=${clock.now.toFixed(3)}`);
    }, 400);
  });

  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const typing = target === part("search") || target instanceof HTMLSelectElement;
    if (typing || event.ctrlKey || event.altKey || event.metaKey) return;
    const direction = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0;
    if (direction !== 0 && event.shiftKey) stepToEvent(direction);
    else if (direction !== 0) clock.seek(clock.now + direction * (clock.length > 120 ? 1 : 0.1));
    else if (key === " " && !(target instanceof HTMLButtonElement)) clock.toggle();
    else return;
    event.preventDefault();
  });
}
