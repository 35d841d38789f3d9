// Names on a map. Each goes beside its object, and none covers another.

const LABEL_PX = 13;
// The height of a map's title and buttons.
const TOOLS_PX = matchMedia("(max-width: 900px), (pointer: coarse)").matches ? 42 : 32;
const MOST_LABELS = 36;
// Where a label may go, in order of choice: across, down, and how many lines further off.
const LABEL_SPOTS = [0, 1, 2].flatMap((off) => [
  [0, -1, off],
  [0, 1, off],
  [1, 0, off],
  [-1, 0, off],
]);

/** @typedef {{text: string, at: Point, radius: number, colour: string, rank: number}} Label */

/**
 * Those of the lowest rank are placed first, and one that finds no room is left out.
 * @param {Pen} pen
 * @param {Label[]} labels
 * @param {{width: number, height: number}} canvas
 */
function drawLabels(pen, labels, { width, height }) {
  // The title and the buttons, and the scale.
  const taken = [
    { x: width / 2, y: 0, half: width / 2, tall: TOOLS_PX },
    { x: 60, y: height - 12, half: 60, tall: 8 },
  ];
  const inView = labels.filter(({ at }) => at.x > 0 && at.x < width && at.y > 0 && at.y < height);
  inView.sort((a, b) => a.rank - b.rank);
  const most = Math.min(MOST_LABELS, (width * height) / 6000);
  for (const { text, at, radius, colour } of inView.slice(0, most)) {
    const short = text.length > 40 ? `${text.slice(0, 39)}…` : text;
    const [half, tall] = [pen.measureText(short).width / 2 + 2, LABEL_PX / 2];
    for (const [across, down, off] of LABEL_SPOTS) {
      const gap = radius + 1 + off * LABEL_PX;
      const x = clamp(at.x + across * (gap + half), half, width - half);
      const y = at.y + down * (gap + tall);
      const covers = (/** @type {typeof taken[0]} */ other) =>
        Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < other.tall + tall;
      if (y < tall || y > height - tall || taken.some(covers)) continue;
      taken.push({ x, y, half, tall });
      if (off > 0) drawLine(pen, at, { x: x - across * half, y: y - down * tall }, `${colour}70`);
      drawLabel(pen, short, { x, y }, colour, "center");
      break;
    }
  }
}
