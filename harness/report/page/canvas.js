// Canvases that stay sharp at any size, and are painted at most once a frame.

/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * Returns a function that asks for the canvas to be painted again.
 * @param {HTMLCanvasElement} canvas
 * @param {(pen: Pen, width: number, height: number) => void} paint In CSS pixels.
 */
function painter(canvas, paint) {
  let asked = false;
  let inView = true;
  const repaint = () => {
    if (asked || !inView) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      const { clientWidth: width, clientHeight: height } = canvas;
      const pen = canvas.getContext("2d");
      if (!pen || width === 0 || height === 0) return;
      // Setting the size also clears the canvas and resets the pen.
      canvas.width = Math.round(width * devicePixelRatio);
      canvas.height = Math.round(height * devicePixelRatio);
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
      pen.textBaseline = "middle";
      pen.lineJoin = "round";
      paint(pen, width, height);
    });
  };
  new ResizeObserver(repaint).observe(canvas);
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
  pen.lineWidth = 3;
  pen.strokeText(text, at.x, at.y);
  pen.fillStyle = colour;
  pen.fillText(text, at.x, at.y);
}

/**
 * Calls back when the pointer is pressed on the canvas, and whenever it then moves.
 * @param {HTMLCanvasElement} canvas
 * @param {(event: PointerEvent) => void} drag
 */
function onDrag(canvas, drag) {
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    drag(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) drag(event);
  });
}

/**
 * A plain wheel is left to scroll the page. A pinch arrives as a wheel with Ctrl.
 * @param {HTMLCanvasElement} canvas
 * @param {(factor: number, at: Point) => void} zoom
 */
function onZoom(canvas, zoom) {
  const turn = (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 100), { x: event.offsetX, y: event.offsetY });
  };
  canvas.addEventListener("wheel", turn, { passive: false });
}
