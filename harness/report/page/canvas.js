// Geometry, canvases that stay sharp and are painted at most once a frame, and gestures on them.

/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * @param {Place} a
 * @param {Place} b
 * @param {number} share
 * @returns {Place}
 */
function between(a, b, share) {
  return {
    x: a.x + (b.x - a.x) * share,
    y: a.y + (b.y - a.y) * share,
    z: a.z + (b.z - a.z) * share,
  };
}

/**
 * As seen from above.
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** @param {Box} box */
function diagonal({ low, high }) {
  return Math.hypot(distance(low, high), high.z - low.z);
}

/**
 * With no places, it is around the origin.
 * @param {Place[]} places
 * @returns {Box}
 */
function boxAround(places, margin = 0) {
  const low = { x: Infinity, y: Infinity, z: Infinity };
  const high = { x: -Infinity, y: -Infinity, z: -Infinity };
  for (const { x, y, z } of places.length > 0 ? places : [{ x: 0, y: 0, z: 0 }]) {
    low.x = Math.min(low.x, x - margin);
    low.y = Math.min(low.y, y - margin);
    low.z = Math.min(low.z, z - margin);
    high.x = Math.max(high.x, x + margin);
    high.y = Math.max(high.y, y + margin);
    high.z = Math.max(high.z, z + margin);
  }
  return { low, high };
}

/**
 * Sizes and clears a canvas, and returns its pen, which then works in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width In the device's pixels.
 * @param {number} height
 */
function freshPen(canvas, width, height) {
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  if (canvas.width !== width || canvas.height !== height || pen.textBaseline !== "middle") {
    Object.assign(canvas, { width, height });
    pen.font = '11px system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif';
    pen.textBaseline = "middle";
    pen.lineJoin = pen.lineCap = "round";
  }
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/**
 * Returns a function that copies a picture to a pen. It is drawn again only when its key changes.
 * @param {(pen: Pen) => void} draw
 */
function stillLayer(draw) {
  const layer = element("canvas", "");
  let drawn = "";
  return (/** @type {Pen} */ pen, /** @type {string} */ key) => {
    const { width, height } = pen.canvas;
    if (drawn !== `${width} ${height} ${key}`) draw(freshPen(layer, width, height));
    drawn = `${width} ${height} ${key}`;
    pen.drawImage(layer, 0, 0, width / devicePixelRatio, height / devicePixelRatio);
  };
}

/**
 * Returns a function that asks for the canvas to be painted again.
 * @param {HTMLCanvasElement} canvas
 * @param {(pen: Pen, width: number, height: number) => void} paint In CSS pixels.
 */
function painter(canvas, paint) {
  let asked = false;
  let inView = true;
  let size = { width: 0, height: 0 };
  const repaint = () => {
    if (asked || !inView) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      const { width, height } = size;
      const [across, down] = [width, height].map((pixels) => Math.round(pixels * devicePixelRatio));
      if (across > 0 && down > 0) paint(freshPen(canvas, across, down), width, height);
    });
  };
  new ResizeObserver(([{ contentRect }]) => {
    size = contentRect;
    repaint();
  }).observe(canvas);
  new IntersectionObserver((entries) => {
    inView = entries[entries.length - 1].isIntersecting;
    repaint();
  }).observe(canvas);
  repaint();
  return repaint;
}

/**
 * @param {Pen} pen
 * @param {Point} from
 * @param {Point} to
 * @param {string} colour
 */
function drawLine(pen, from, to, colour, width = 1) {
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {number} radius
 * @param {string} colour
 */
function drawDot(pen, at, radius, colour) {
  pen.beginPath();
  pen.arc(at.x, at.y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {number} radius
 * @param {string} colour
 */
function drawRing(pen, at, radius, colour, width = 1) {
  pen.beginPath();
  pen.arc(at.x, at.y, radius, 0, 2 * Math.PI);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/**
 * With a dark rim, so that it can be read over anything.
 * @param {Pen} pen
 * @param {string} text
 * @param {Point} at
 * @param {string} colour
 * @param {CanvasTextAlign} align
 */
function drawLabel(pen, text, at, colour, align = "left") {
  pen.textAlign = align;
  pen.strokeStyle = COLOURS.panel;
  pen.lineWidth = 4;
  pen.strokeText(text, at.x, at.y);
  pen.fillStyle = colour;
  pen.fillText(text, at.x, at.y);
}

/**
 * A plain wheel, and a finger that moves up or down, are left to scroll the page. So a press does
 * nothing until it proves to be a tap, a drag or half of a pinch.
 * @param {HTMLCanvasElement} canvas
 * @param {{tap?: (at: Point) => void, drag?: (at: Point, shift: Point) => void,
 *   zoom?: (factor: number, at: Point, shift: Point) => void}} acts
 */
function onGestures(canvas, { tap, drag, zoom }) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let gesture = "tap";
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    gesture = pointers.size > 1 ? "pinch" : "tap";
  });
  canvas.addEventListener("pointermove", ({ pointerId, pointerType, offsetX: x, offsetY: y }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    const shift = { x: x - last.x, y: y - last.y };
    const sideways = Math.abs(shift.x) > Math.max(10, Math.abs(shift.y));
    const moved = pointerType === "touch" ? sideways : distance(last, { x, y }) > 3;
    if (gesture === "tap" && !moved) return;
    pointers.set(pointerId, { x, y });
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) {
      const factor = Math.max(distance(other, { x, y }), 1) / Math.max(distance(other, last), 1);
      zoom?.(
        factor,
        { x: (x + other.x) / 2, y: (y + other.y) / 2 },
        { x: shift.x / 2, y: shift.y / 2 },
      );
    } else if (gesture !== "pinch") {
      gesture = "drag";
      drag?.({ x, y }, shift);
    }
  });
  canvas.addEventListener("pointerup", ({ pointerId, offsetX: x, offsetY: y }) => {
    if (pointers.delete(pointerId) && gesture === "tap") tap?.({ x, y });
  });
  canvas.addEventListener("pointercancel", ({ pointerId }) => pointers.delete(pointerId));
  // A pinch on a touchpad arrives as a wheel with Ctrl.
  const turn = (/** @type {WheelEvent} */ event) => {
    if (!zoom || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    const factor = Math.exp(-clamp(event.deltaY, -40, 40) / 100);
    zoom(factor, { x: event.offsetX, y: event.offsetY }, { x: 0, y: 0 });
  };
  canvas.addEventListener("wheel", turn, { passive: false });
}
