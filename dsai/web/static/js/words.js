// @ts-check
// Cards and moves in their written form, and how to say things to the player.

/** @import { LogEntry, Frame, Game, RatedMove, Series } from "./types.js" */

export const RANKS = [..."A23456789TJQK"];
export const SUITS = [..."CDHS"];
export const DECK = SUITS.flatMap((suit) => RANKS.map((rank) => rank + suit));
/** @type {Record<string, string>} */
export const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
/** @type {Record<string, string>} */
const SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

/** @param {string} card */
export const pretty = ([rank, suit]) => (rank === "T" ? "10" : rank) + SIGNS[suit];
/** @param {string | null | undefined} card */
export const spoken = (card) =>
  card ? `${RANK_NAMES[card[0]] ?? card[0]} of ${SUIT_NAMES[card[1]]}` : "unknown card";

/**
 * The same sentence with each card spelt out, as screen readers make little of suit signs.
 * @param {string} text
 */
export const spellCards = (text) =>
  text.replace(/(10|[2-9AJQK])([♣♦♥♠])/g, (_, rank, sign) =>
    spoken(rank.replace("10", "T") + SUITS.find((suit) => SIGNS[suit] === sign)),
  );

/**
 * A move's card and where it goes ("1" to "7", or "F"). `end` and `done` have neither.
 * @param {string} move
 */
export function parts(move) {
  const [card, to] = move.split("-");
  return to ? { card, to } : { card: "", to: "" };
}

/**
 * @param {string} move
 * @param {Frame} frame
 */
export function shortMove(move, frame) {
  const { card, to } = parts(move);
  if (card) return `${pretty(card)} ${to === "F" ? "up" : `to column ${to}`}`;
  if (move === "done") return "Done";
  if (frame.offered) return `Leave the ${pretty(frame.offered)}`;
  return frame.mode === "turns" && !optionsOf(frame.rules).turned ? "End the turn" : "Turn a card";
}

/** A move that was made, in full. @param {LogEntry} entry */
export const entryText = ({ words, shown }) =>
  words + (shown.length ? `, turning the ${listed(shown.map(pretty))}` : "");

/** A move that was made, in a few words. @param {LogEntry} entry */
export function briefly({ move, words, onto, shown }) {
  const { card, to } = parts(move);
  if (move === "done") return "Done";
  if (!card) return shown.length ? `Turned ${shown.map(pretty).join(" ")}` : capital(words);
  return `${pretty(card)} ${to === "F" ? "up" : onto ? `onto ${pretty(onto)}` : `to column ${to}`}`;
}

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
/**
 * Only what is certain is called 0% or 100%.
 * @param {number} share
 */
export const percent = (share) =>
  `${share > 0 && share < 1 ? Math.min(99, Math.max(1, Math.round(100 * share))) : 100 * share}%`;
/** What a move is worth: in a word if that is certain. @param {RatedMove} option */
export const figure = ({ win, exact, outcome }) =>
  outcome ?? `${exact ? "exactly " : ""}${percent(win ?? 0)}`;
/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {string} text */
export const sentence = (text) => capital(text) + (/[.!?…]$/.test(text) ? "" : ".");
/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);
/** @param {number} seconds */
export const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @param {string} name */
export const toMove = (name) => (name === "You" ? "Your turn" : `${name} to move`);

/** @param {string} name */
export const whose = (name) => (name === "You" ? "Your" : `${name}’s`);

/**
 * @param {number[]} winners
 * @param {string[]} names
 */
export function verdict(winners, names) {
  if (winners.length === names.length) return "A draw";
  const who = listed(winners.map((seat) => names[seat - 1]));
  return winners.length > 1 ? `${who} share the win` : who === "You" ? "You win" : `${who} wins`;
}

/** @type {Record<string, (value: string) => string>} */
const RULE_WORDS = {
  standard: () => "standard rules",
  players: (number) => `${number} players`,
  start: (who) => (who === "cut" ? "cut to start" : ""),
  turned: () => "Bicycle rules",
  draw: (number) => `draw ${number}`,
  passes: (number) => (number === "1" ? "1 pass" : `${number} passes`),
  aces: () => "free aces",
  mode: (mode) => mode.replace("-", " "),
};

/** The options that a line of rules names. @param {string} rules @returns {Record<string, string | undefined>} */
export const optionsOf = (rules) => Object.fromEntries(rules.split(",").map((item) => item.split("=")));

/** A short label. An option without words of its own stands as it is written. @param {string} rules */
export const rulesInWords = (rules) =>
  capital(
    Object.entries(optionsOf(rules))
      .map(([name, value = ""]) => RULE_WORDS[name]?.(value) ?? `${name}=${value}`)
      .filter(Boolean)
      .join(", ") || "standard rules",
  );

/** @typedef {{ rules: string, ending: string | null, winners: number[], names: string[] }} Result */

/** @param {Result} result */
export const wonByLastCard = ({ rules, ending }) => ending === "out" && optionsOf(rules).mode === "one-deck";

/** Why the game ended as it did. @param {Result} result */
export function endingInWords(result) {
  const { ending, winners, names } = result;
  if (wonByLastCard(result))
    return `${names[winners[0] - 1]} played the 52nd card. With one deck that decides, whoever put up more.`;
  if (ending === "out") return "The last card went up.";
  if (ending === "blocked") return "The game is blocked, and the most cards up wins.";
  const how = ending === "resigned" ? "resigned" : "forfeited";
  return names.length === 2
    ? `${names[2 - winners[0]]} ${how}.`
    : `The game was ${how}. Of the other players, the most cards up wins.`;
}

/** How a game ended and by how much, in a sentence. @param {Result & { scores: number[] }} result */
export function resultInWords(result) {
  const { ending, winners, names, scores } = result;
  const [most, next] = scores.toSorted((a, b) => b - a);
  const who = names[winners[0] - 1];
  if (ending === "out" && !wonByLastCard(result))
    return `The last card went up: ${who === "You" ? "you were" : `${who} was`} ${count(most - next, "card")} ahead.`;
  if (ending !== "blocked") return endingInWords(result);
  const margin =
    winners.length > 1
      ? `it ends level at ${count(most, "card")} up`
      : `${who === "You" ? "you win" : `${who} wins`} by ${count(most - next, "card")}, ${most} to ${next}`;
  return `The game is blocked, and ${margin}.`;
}

/** @type {(scores: number[], names: string[]) => string} */
export const scoreInWords = (scores, names) =>
  `Score: ${names.map((name, n) => `${name} ${scores[n]}`).join(", ")}`;

/** Games won. A name may end in a number, so none stands next to its wins. @param {number[]} wins @param {string[]} names */
export function winsInWords(wins, names) {
  if (names.length > 2)
    return names.map((name, n) => `${name} (${wins[n]})`.replaceAll(" ", "\u00a0")).join(", ");
  const leader = names[wins.indexOf(Math.max(...wins))];
  const lead = wins[0] === wins[1] ? "level at" : leader === "You" ? "you lead" : `${leader} leads`;
  return `${lead} ${highestFirst(wins)}`;
}

/** @param {number[]} wins */
const highestFirst = (wins) => wins.toSorted((a, b) => b - a).join("–");

/** @param {Series} series @param {string[]} names */
export function seriesInWords({ target, game, wins, winners }, names) {
  if (!winners.length) return `First to ${target}, game ${game}: ${winsInWords(wins, names)}`;
  return `${verdict(winners, names)} the series ${highestFirst(wins)}`;
}

/** How a series stands, or else the evening at a shared table. @param {Game} state */
export function standingInWords({ series, shared, names }) {
  if (series) return seriesInWords(series, names);
  return shared?.wins.some(Boolean) ? `At this table: ${winsInWords(shared.wins, names)}` : "";
}

/** @type {Record<string, string>} */
export const AIDS = { hints: "hints", undo: "undo", tutor: "tutor", retry: "second try" };
