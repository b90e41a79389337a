// The cards, drawn on a 100 by 140 grid. Even the ranks are paths, so no font can spoil them.

import { court } from "./courts.js";
import { range, svg } from "./dom.js";

const ring = (x, y, rx, ry = rx) =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0`;

const RANK_STROKES = {
  A: "M0 22 8 0l8 22M3 15h10",
  2: "M1 5.5C1-1.8 14-1.8 14 6c0 5-7 8-13 16h13.5",
  3: "M1.5 0h12l-7 8.5C17 7.5 16.5 22.3 7 22.3c-3 0-5.2-1.3-6.2-3.8",
  4: "M11.5 22V0L0 15.5h16",
  5: "M13 0H3L1.8 10C7 6 14.2 8.5 14.2 15 14.2 23.5 3.5 24 .8 18.5",
  6: `M11 0C5 2 .8 8 .8 15.4${ring(7.5, 15.4, 6.7)}`,
  7: "M.8 0H14C9.5 6.5 6.5 13 5.5 22",
  8: ring(7.5, 4.8, 5.5, 5) + ring(7.5, 16.1, 6.7, 6.1),
  9: `M4 22c6-2 10.2-8 10.2-15.4${ring(7.5, 6.6, 6.7)}`,
  T: `M-.5 3 3.5 0v22${ring(16.5, 11, 6.2, 11)}`,
  J: "M6 0h6.5v15.5C12.5 24 1 24 1 16.5",
  Q: `${ring(8.5, 11, 8.2, 11)}M10 15.5l7.5 7.5`,
  K: "M1.5 0v22M14.5 0l-13 13.5M6.5 8.5 15 22",
};

const SUIT_SHAPES = {
  C: `${ring(0, -26, 22)}${ring(-25, 11, 22)}${ring(25, 11, 22)}${ring(0, 2, 12)}M-4 10c0 20-5 32-13 39h34C9 42 4 30 4 10z`,
  D: "M0-50Q18-22 40 0 18 22 0 50-18 22-40 0-18-22 0-50z",
  H: "M0 47C-14 27-48 7-48-18-48-49-9-53 0-22 9-53 48-49 48-18 48 7 14 27 0 47z",
  S: "M0-50C-14-29-45-12-45 11-45 35-15 40-4 21-5 34-9 42-17 49h34C9 42 5 34 4 21 15 40 45 35 45 11 45-12 14-29 0-50z",
};

// The heights of the pips in the two outer files, and of those in the middle one.
const PIPS = {
  2: [[], [58, 110]],
  3: [[], [52, 84, 116]],
  4: [[56, 112], []],
  5: [[54, 114], [84]],
  6: [[52, 84, 116], []],
  7: [[52, 84, 116], [68]],
  8: [
    [52, 84, 116],
    [68, 100],
  ],
  9: [[49, 73, 97, 121], [85]],
  T: [
    [49, 73, 97, 121],
    [61, 109],
  ],
};

// Each seat has a shape and a pattern as well as a colour, for those who cannot tell the colours apart.
const EMBLEMS = [
  "M0-10 2.9-3.6 9.9-2.8 4.7 1.9 6.1 8.8 0 5.3-6.1 8.8-4.7 1.9-9.9-2.8-2.9-3.6z",
  "M3.5-8.8A9.5 9.5 0 1 0 8.8 3.5 7.5 7.5 0 0 1 3.5-8.8z",
  "M0-9.5 9 6.5H-9z",
  "M-6.8-6.8H6.8V6.8H-6.8z",
];
const TILES = [
  (x, y) => `M${x} ${y - 6}l6 6-6 6-6-6z`,
  (x, y) => `M${x - 6} ${y - 3}a6 6 0 0 0 12 0`,
  (x, y) => `M${x - 6} ${y + 3}l6-6 6 6`,
  (x, y) => ring(x, y, 3.6),
];

const path = (d, attributes) => svg("path", { d, ...attributes });
const picture = (viewBox, name, ...parts) =>
  svg("svg", { viewBox, class: name, "aria-hidden": "true" }, parts);
const pip = (suit, x, y, size) =>
  path(SUIT_SHAPES[suit], { class: "ink", transform: `translate(${x} ${y}) scale(${size / 100})` });

function middle(rank, suit, small) {
  if ("JQK".includes(rank)) return court(rank, pip(suit, 50, 123, 12));
  if (small) return pip(suit, 50, 88, 66);
  if (rank === "A")
    return [path(ring(50, 84, 37) + ring(50, 84, 40), { class: "halo" }), pip(suit, 50, 84, 50)];
  const [outer, inner] = PIPS[rank];
  const size = rank <= "5" ? 27 : outer.length < 4 ? 23 : 21;
  return [
    outer.map((y) => [pip(suit, 27, y, size), pip(suit, 73, y, size)]),
    inner.map((y) => pip(suit, 50, y, size)),
  ];
}

/**
 * Rank and suit share the top edge, which is all that shows of a covered card. Small cards are bolder.
 * @param {string} card @param {boolean} small
 */
export function face([rank, suit], small) {
  const index = path(RANK_STROKES[rank], {
    class: "rank",
    transform: `translate(9.5 6.5) scale(${small ? 1.1 : 0.95})`,
  });
  const sign = small ? pip(suit, 79, 18.5, 29) : pip(suit, 81, 17, 23);
  return picture("0 0 100 140", `face suit-${suit}`, index, sign, middle(rank, suit, small));
}

export function back(seat) {
  const tiles = range(70).map((n) => TILES[seat - 1](14 + (n % 7) * 12, 16 + Math.floor(n / 7) * 12));
  return picture(
    "0 0 100 140",
    `back seat-${seat}`,
    svg("rect", { x: 4, y: 4, width: 92, height: 132, rx: 6, class: "ground" }),
    path(tiles.join(""), { class: "tiles" }),
    path(ring(50, 70, 21), { class: "medal" }),
    path(EMBLEMS[seat - 1], { class: "sign", transform: "translate(50 70) scale(1.35)" }),
  );
}

export const emblem = (seat) =>
  picture(
    "-15 -15 30 30",
    `emblem seat-${seat}`,
    path(ring(0, 0, 14), { class: "medal" }),
    path(EMBLEMS[seat - 1], { class: "sign" }),
  );

export const suitSign = (suit) => picture("-50 -50 100 100", "suit-sign", path(SUIT_SHAPES[suit]));

/** A card that lies in the flow of the page rather than on the table. */
export function picturedCard(card, seat = 1) {
  const drawing = card ? face(card, true) : back(seat);
  drawing.classList.add("pictured");
  return drawing;
}
