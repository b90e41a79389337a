// The cards and the seats' signs, from the shapes of dsai/game/art.py.

import { svg } from "./dom.js";
import { BACKS, EMBLEMS, FACES, SMALL_FACES, SUITS } from "./shapes.js";

function picture(viewBox, name, shapes, suit) {
  const paths = shapes.map(([paint, d, transform]) =>
    svg("path", { class: paint, d: d ?? SUITS[suit], transform: transform || null }),
  );
  return svg("svg", { viewBox, class: name, "aria-hidden": "true" }, paths);
}

/** Small cards are bolder. @param {string} card @param {boolean} small */
export const face = ([rank, suit], small) =>
  picture("0 0 100 140", `face suit-${suit}`, (small ? SMALL_FACES : FACES)[rank], suit);

export const back = (seat) => picture("0 0 100 140", `back seat-${seat}`, BACKS[seat]);

export const emblem = (seat) => picture("-15 -15 30 30", `emblem seat-${seat}`, EMBLEMS[seat]);

export const suitSign = (suit) => picture("-50 -50 100 100", "suit-sign", [[]], suit);

/** A card that lies in the flow of the page rather than on the table. */
export function picturedCard(card, seat = 1) {
  const drawing = card ? face(card, true) : back(seat);
  drawing.classList.add("pictured");
  return drawing;
}
