// Text, colours, lists and elements, for both pages.

const COLOURS = {
  panel: "#151b23",
  grid: "#1d2530",
  edge: "#2a3441",
  text: "#e6edf3",
  quiet: "#93a1b1",
  wall: "#8296ad",
  hit: "#4ade9b",
  miss: "#ffb454",
  lost: "#ff6b6b",
  bookmark: "#ffe066",
  hostile: "#ff7a90",
  pickup: "#c9a7ff",
  floor: "#56677b",
  name: "#c3cedb",
  plot: "#5ee6e6",
};
const POINT_COLOURS = new Map([
  ["hostile", COLOURS.hostile],
  ["threat", COLOURS.miss],
  ["friend", COLOURS.hit],
  ["pickup", COLOURS.pickup],
  ["prop", "#a88f6f"],
  ["goal", COLOURS.bookmark],
]);
const PLAYER_COLOURS = ["#58b7ff", "#f08cf0", "#b6e35c", "#5ee6e6", "#ffd6a5", "#a5a5ff"];

const KIND_COLOURS = [
  ...["#7fd6c2", "#8ab8f0", "#c9a0e8", "#e8a0c8", "#d6d08a", "#a3d98f"],
  ...["#7fcbe0", "#a8a8f0", "#e0b48f", "#e39be0", "#c2d98a"],
];
const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });
const EVENT_COLOURS = new Map([
  ["bookmark", COLOURS.bookmark],
  ["fired", COLOURS.quiet],
  ["shot_hit", COLOURS.hit],
  ["shot_missed", COLOURS.miss],
  ["killed", COLOURS.hostile],
  ["picked_up", COLOURS.pickup],
  ["tracking_lost", COLOURS.lost],
  ["misfired", COLOURS.lost],
  ["link_down", COLOURS.lost],
]);

/** @param {number} player */
function playerColour(player) {
  return PLAYER_COLOURS[(player - 1) % PLAYER_COLOURS.length];
}

/**
 * The same name has the same colour in every report.
 * @param {string} name
 */
function eventColour(name) {
  let hash = 0;
  for (const letter of name) hash = (hash * 31 + letter.charCodeAt(0)) % KIND_COLOURS.length;
  return EVENT_COLOURS.get(name) ?? KIND_COLOURS[hash];
}

/** @param {string} verdict */
function verdictColour(verdict) {
  return verdict === "hit"
    ? COLOURS.hit
    : verdict === "tracking lost" || verdict === "misfired"
      ? COLOURS.lost
      : COLOURS.miss;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * How many of the first `length` indices pass a test that, once failed, stays failed.
 * @param {number} length
 * @param {(index: number) => boolean} passes
 */
function countWhile(length, passes) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @template T
 * @param {number[]} flat
 * @param {number} size
 * @param {(...numbers: number[]) => T} make
 */
function unflatten(flat, size, make) {
  return Array.from({ length: flat.length / size }, (_, i) =>
    make(...flat.slice(i * size, (i + 1) * size)),
  );
}

/**
 * How often each value occurs.
 * @template T
 * @param {T[]} values
 */
function tally(values) {
  /** @type {Map<T, number>} */
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/**
 * The first of those that are least far, if that is less than `limit`.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} howFar
 * @param {number} limit
 */
function nearest(items, howFar, limit) {
  /** @type {T | undefined} */
  let best;
  let least = limit;
  for (const item of items) {
    const far = howFar(item);
    if (far < least) [best, least] = [item, far];
  }
  return best;
}

/**
 * The least of 1, 2, 5, 10, 20 and so on that is at least `value`.
 * @param {number} value
 */
function roundStep(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}

/**
 * "12:03.25", or "1:12:03.25".
 * @param {number} seconds
 */
function clockText(seconds, decimals = 2) {
  const rounded = Number(seconds.toFixed(decimals));
  const tail = (rounded % 60).toFixed(decimals).padStart(decimals > 0 ? decimals + 3 : 2, "0");
  const minutes = Math.floor(rounded / 60);
  if (minutes < 60) return `${minutes}:${tail}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${tail}`;
}

/** @param {number} value */
function numberText(value) {
  return NUMBERS.format(Math.abs(value) < 100 ? Number(value.toPrecision(3)) : Math.round(value));
}

/** @param {number} seconds */
function durationText(seconds) {
  if (Math.abs(seconds) < 1) return `${numberText(seconds * 1000)} ms`;
  if (seconds < 120) return `${numberText(seconds)} s`;
  const whole = Math.round(seconds);
  if (whole < 7200) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor(whole / 60) % 60} min`;
}

/** @param {number} metres */
function lengthText(metres) {
  if (metres >= 1000) return `${numberText(metres / 1000)} km`;
  if (metres >= 1 || metres === 0) return `${numberText(metres)} m`;
  return metres >= 0.01 ? `${numberText(metres * 100)} cm` : `${numberText(metres * 1000)} mm`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Fields} fields */
function fieldsText(fields) {
  return Object.entries(fields)
    .map(([name, value]) => `${name} ${Array.isArray(value) ? `(${value.join(", ")})` : value}`)
    .join(" · ");
}

/** @param {number} share */
function percentText(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share >= 0.995 && share < 1 ? ">99%" : `${Math.round(share * 100)}%`;
}

/**
 * The only way in which text reaches the page: strings among the children become text nodes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} colour */
function swatch(colour) {
  const made = element("span", "swatch");
  made.style.background = colour;
  return made;
}

/**
 * @param {number} share
 * @param {string} colour
 */
function gauge(share, colour) {
  const fill = element("span", "");
  Object.assign(fill.style, { width: `${clamp(share, 0, 1) * 100}%`, background: colour });
  return element("span", "track", fill);
}

/**
 * @param {() => void} act
 * @param {(Node | string)[]} children
 */
function button(act, ...children) {
  const made = element("button", "", ...children);
  made.addEventListener("click", act);
  return made;
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page lacks #${id}.`);
  return found;
}

/** @param {string} id */
function part(id) {
  return find(id, HTMLElement);
}

/**
 * @param {string} id
 * @param {() => void} act
 */
function onPress(id, act) {
  part(id).addEventListener("click", act);
}

/**
 * @param {HTMLElement} box
 * @param {string} text
 */
function setText(box, text) {
  if (box.textContent !== text) box.textContent = text;
}

/** @param {string[][]} figures Names and values. One without a value is left out. */
function showFigures(figures) {
  for (const [name, value] of figures.filter(([, text]) => text)) {
    part("figures").append(element("div", "", element("dt", "", name), element("dd", "", value)));
  }
}
