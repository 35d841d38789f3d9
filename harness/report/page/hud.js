// The lines under the maps: each player's HUD and tracking, and what has just happened.

const MOST_CAPTIONS = 3;

/**
 * @param {HudItem} item
 * @param {number} tick
 */
function shownAt({ changes }, tick) {
  return changes[countWhile(changes.length, (i) => changes[i][0] <= tick) - 1]?.[1] ?? null;
}

/**
 * Replaces a box's children only when they would differ, since that costs a layout.
 * @param {HTMLElement} box
 * @param {HTMLElement[]} children
 */
function refill(box, children) {
  const same = (/** @type {HTMLElement} */ child, /** @type {number} */ i) =>
    child.isEqualNode(box.children[i]);
  if (children.length !== box.children.length || !children.every(same))
    box.replaceChildren(...children);
}

/**
 * @param {MapWorld} world
 * @param {View} view
 */
function showHud({ report: { hud, facts, simulated_s: endS }, tracks }, view) {
  const players = [...new Set([...hud, ...tracks].map(({ player }) => player))].sort(
    (a, b) => a - b,
  );
  part("hud").hidden = hud.length === 0 && lossLanes(tracks, view.length).length === 0;
  part("hud").style.setProperty("--lines", String(clamp(players.length, 1, 4)));
  part("hud").classList.toggle(
    "talks",
    hud.some(({ message }) => message),
  );
  view.listen(() => {
    const tick = Math.max((view.now + ROUNDING_S) * facts.rate_hz, 1);
    const rowOf = (/** @type {number} */ player) => {
      const row = element(
        "p",
        "",
        element("b", "", swatch(playerColour(player)), `player${player}`),
      );
      for (const track of tracks.filter((one) => one.player === player)) {
        const step = stepAt(track, view.now);
        const trouble = step ? "lost" : track.placed ? "has no position yet" : "is not tracked yet";
        if (!step?.tracked) row.append(element("span", "lost", `${track.part} ${trouble}`));
      }
      const own = view.now < (endS ?? 0) + 0.1 ? hud.filter((item) => item.player === player) : [];
      for (const item of own) {
        const [text, fill] = shownAt(item, tick) ?? [null, null];
        if (text === null) continue;
        const label = element("i", "", item.label ? `${item.label} ` : "");
        const shown = element("span", item.message ? "message" : "", label, text);
        if (fill !== null) shown.append(gauge(fill, playerColour(player)));
        row.append(shown);
      }
      return row;
    };
    // The followed player comes first, for a screen with room for only one.
    const followed = Number(/^player(\d+)/.exec(view.get("follow"))?.[1]);
    const order = [...players].sort((a, b) => Number(b === followed) - Number(a === followed));
    refill(part("hud"), order.map(rowOf));
  });
}

/**
 * Tells of the chosen shot or event, or else of the latest shots, or the rarest recent event.
 * @param {MapWorld} world
 * @param {View} view
 * @param {EventFilter} filter
 */
function showCaption(world, view, filter) {
  part("caption").hidden = world.events.length === 0;
  view.listen(() => {
    const { chosen, passed } = filter;
    const shot = chosen?.shot ?? world.shots[view.numbers("shot", 1)?.[0] ?? -1];
    const shots = recent(world.shots, view.now, SHOT_FADE_S);
    const lastShots = shots.filter(({ time }) => time === shots.at(-1)?.time);
    const rarest = recent(passed, view.now, EVENT_FADE_S).sort((a, b) => b.count - a.count);
    /** @type {(Shot | Happening)[]} */
    const told = shot
      ? [shot]
      : chosen
        ? [chosen]
        : lastShots.length > 0
          ? lastShots
          : rarest.slice(-1);
    const lineOf = (/** @type {Shot | Happening} */ one) => {
      const text =
        "shooter" in one
          ? `${one.shooter}: ${one.detail}`
          : `${one.title} ${one.who} · ${one.detail}`;
      return element("span", "", swatch(one.colour), text.replace(/ · $/, ""));
    };
    refill(part("caption"), told.slice(0, MOST_CAPTIONS).map(lineOf));
  });
}
