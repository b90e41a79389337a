// Reading a frame: one position as the server describes it. No rule of the game is known here.

import { parts, RANKS } from "./words.js";

export const deckOf = (frame, seat) => (frame.mode === "one-deck" ? 1 : seat);
export const layoutOf = (frame, seat) => frame.layouts[deckOf(frame, seat) - 1];
export const legalMoves = (frame, seat) => frame.legal[seat - 1];
export const topOf = (pile) => (pile.owners.length ? RANKS[pile.owners.length - 1] + pile.suit : null);

/** The foundations that a card would continue. Twins are one destination, and the card lands on the first. */
const pilesFor = (frame, [rank, suit]) =>
  frame.piles.flatMap((pile, index) =>
    pile.suit === suit && pile.owners.length === RANKS.indexOf(rank) ? [index] : [],
  );

/** The names of the places on the table where a move ends. */
export function destinations(frame, seat, move) {
  const { card, to } = parts(move);
  const deck = deckOf(frame, seat);
  if (!card) return move === "end" ? [`stock-${deck}`] : [];
  return to === "F" ? pilesFor(frame, card).map((index) => `pile-${index}`) : [`column-${deck}-${to}`];
}

/** The frame with a move's cards carried over, to show until the server has answered. */
export function preview(frame, seat, move) {
  const { card, to } = parts(move);
  if (!card || !legalMoves(frame, seat).includes(move)) return frame;
  const next = structuredClone(frame);
  const layout = layoutOf(next, seat);
  const source = layout.columns.find(({ cards }) => cards.includes(card))?.cards ?? layout.waste;
  const run = source.splice(source.indexOf(card));
  if (to === "F") next.piles[pilesFor(frame, card)[0]].owners.push(seat);
  else layout.columns[to - 1].cards.push(...run);
  next.legal[seat - 1] = [];
  return next;
}
