// @ts-check
// Reading a frame: one position as the server describes it. No rule of the game is known here.

/** @import { Frame, Layout, Pile } from "./types.js" */
import { parts, pretty, RANKS, shortMove } from "./words.js";

/** @type {(frame: Frame, seat: number) => number} */
export const deckOf = (frame, seat) => (frame.mode === "one-deck" ? 1 : seat);

/** @type {(frame: Frame, seat: number) => Layout} */
export const layoutOf = (frame, seat) => frame.layouts[deckOf(frame, seat) - 1];

/** @type {(frame: Frame, seat: number) => string[]} */
export const legalMoves = (frame, seat) => frame.legal[seat - 1];

/** @param {Pile} pile */
export const topOf = (pile) => (pile.owners.length ? RANKS[pile.owners.length - 1] + pile.suit : null);

/**
 * The foundations that a card would continue. Twins are one destination, and the card lands on the first.
 * @type {(frame: Frame, card: string) => number[]}
 */
const pilesFor = (frame, [rank, suit]) =>
  frame.piles.flatMap((pile, index) =>
    pile.suit === suit && pile.owners.length === RANKS.indexOf(rank) ? [index] : [],
  );

/**
 * The names of the places on the table where a move ends.
 * @param {Frame} frame
 * @param {number} seat
 * @param {string} move
 */
export function destinations(frame, seat, move) {
  const { card, to } = parts(move);
  const deck = deckOf(frame, seat);
  if (!card) return move === "end" ? [`stock-${deck}`] : [];
  return to === "F" ? pilesFor(frame, card).map((index) => `pile-${index}`) : [`column-${deck}-${to}`];
}

/**
 * A legal move as a player would say it: "8♠ onto the 9♥".
 * @param {Frame} frame
 * @param {number} seat
 * @param {string} move
 */
export function moveInWords(frame, seat, move) {
  const { card, to } = parts(move);
  const onto = layoutOf(frame, seat).columns[Number(to) - 1]?.cards.at(-1);
  return onto ? `${pretty(card)} onto the ${pretty(onto)}` : shortMove(move, frame);
}

/**
 * The frame with a move's cards carried over, to show until the server has answered.
 * @param {Frame} frame
 * @param {number} seat
 * @param {string} move
 */
export function preview(frame, seat, move) {
  const { card, to } = parts(move);
  if (!card || !legalMoves(frame, seat).includes(move)) return frame;
  const next = structuredClone(frame);
  const layout = layoutOf(next, seat);
  const source = layout.columns.find(({ cards }) => cards.includes(card))?.cards ?? layout.waste;
  const run = /** @type {string[]} */ (source.splice(source.indexOf(card)));
  if (to === "F") next.piles[pilesFor(frame, card)[0]].owners.push(seat);
  else layout.columns[Number(to) - 1].cards.push(...run);
  if (next.offered === card) next.offered = null;
  next.legal[seat - 1] = [];
  return next;
}

/** One empty column is as good as another to a king. @param {string[]} moves */
export const isOneChoice = (moves) =>
  moves.length === 1 || (moves.length > 1 && moves.every((move) => /^K.-\d$/.test(move)));
