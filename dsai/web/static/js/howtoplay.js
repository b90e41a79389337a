// @ts-check
// The rules in force, for a first game.

/** @import { Child } from "./dom.js" */
import { emblem, picturedCard as card } from "./art.js";
import { button, html } from "./dom.js";
import { converse } from "./messages.js";
import { count, optionsOf } from "./words.js";

/** @typedef {Record<string, string | undefined>} Options Those that differ from the standard game. */
/** @typedef {[title: string, scene: Child, ...sentences: (string | false | undefined)[]]} Step */

/** @param {string[]} cards */
const fan = (...cards) =>
  html(
    "div",
    { class: "fan" },
    cards.map((name) => card(name)),
  );

/** @param {Options} options @returns {Step} */
const gettingUp = ({ mode, aces }) => [
  "Get your cards up",
  [card("AH"), card("2H"), card("3H"), "…", card("KH")],
  mode === "one-deck"
    ? "You share one layout and four foundations. Build them by suit from the ace."
    : "You each have a deck, and you share the foundations. Build them by suit from the ace, on anyone’s cards.",
  aces ? "You may hold an ace back." : "An ace must go up at once.",
];

/** @returns {Step} */
const building = () => [
  "Build your columns down",
  [card("7H"), "→", fan("9D", "8S")],
  "Red on black and black on red, one rank lower. Drag or tap a card, or a whole run. Only a king goes to an empty column.",
];

/** @param {Options} options @returns {Step} */
function turning({ mode, turned, draw, passes }) {
  const cards = draw ? "three cards" : "a card";
  const scene = [card(null), "→", draw && [card("4D"), card("9S")], card("QC")];
  const limits = [
    draw && "Only the top one can be played.",
    passes && `You may go through the stock ${passes === "1" ? "once" : count(Number(passes), "time")}.`,
  ];
  if (mode === "race")
    return [
      "Turn your stock",
      scene,
      `Tap your stock whenever you like, to turn ${cards} onto your waste.`,
      ...limits,
    ];
  if (mode === "one-deck") {
    const text = `When no progress is left to make, tap the stock to turn ${cards}. If it can be played, you keep the turn.`;
    return ["Turn the stock", scene, text, ...limits];
  }
  const start = `Make as many moves as you like, then tap your stock to turn ${cards} onto your waste.`;
  return turned
    ? [
        "Turn a card, and play it if it fits",
        scene,
        start,
        "If it fits, play it and go on, or leave it and pass the turn. If not, your turn is over.",
        ...limits,
      ]
    : ["End your turn", scene, start, "That ends your turn: what you turned waits for your next.", ...limits];
}

/** @param {Options} options @returns {Step} */
function tactics({ mode }) {
  const scene = [card("5S"), "·", emblem(1), card("6S"), emblem(2), card("7S")];
  if (mode === "race") {
    const text =
      "There are no turns: the first card to reach a pile takes it. Say “I’m done” when you have nothing left to play; any progress takes that back.";
    return ["Be quick", scene, text];
  }
  if (mode === "one-deck") {
    const text =
      "You must make progress while you can: put a card up, play from the waste or turn a column card.";
    return ["Play while you can", [card("5S"), "←", card("6S")], text];
  }
  const text =
    "You never have to play. Your 6♠ would score, but it would also let their 7♠ up. Choosing when is the heart of the game.";
  return ["Hold cards back", scene, text];
}

/** @param {Options} options */
function starting({ mode, start }) {
  if (mode) return mode === "one-deck" && "Player 1 starts.";
  if (start === "cut") return "Everyone turns a stock card, and the lowest starts.";
  return start ? `Player ${start} starts.` : "The lowest card on column 1 starts.";
}

/** @param {string} rules */
export function howToPlayDialog(rules) {
  const options = optionsOf(rules);
  const steps = [gettingUp, building, turning, tactics].map((step) => {
    const [title, scene, ...sentences] = step(options);
    return html(
      "li",
      {},
      html("div", { class: "scene", "aria-hidden": "true" }, scene),
      html("h3", {}, title),
      html("p", {}, sentences.filter(Boolean).join(" ")),
    );
  });
  const winning = [
    options.mode === "one-deck"
      ? "play the 52nd card, whoever put up more. Often the game blocks first,"
      : "put all 52 of your cards up. More often the game blocks first,",
    "when the stocks have gone round and nobody has put a card up, played from the waste or turned a column card.",
    "Then the most cards up wins.",
    starting(options),
  ];
  const keys =
    "Tab and the arrows move between piles, and Enter picks up and puts down. Or press 1 to 7 for a column, W for the waste, F for the foundations and E for the stock.";
  return converse(
    "How to play Double Solitaire",
    (close) => [
      html("ol", { class: "guide" }, steps),
      html("p", {}, html("b", {}, "To win, "), winning.filter(Boolean).join(" ")),
      html("details", {}, html("summary", {}, "The keyboard"), html("p", {}, keys)),
      html(
        "div",
        { class: "buttons" },
        button("Let’s play", () => close(), { class: "primary", autofocus: true }),
      ),
    ],
    "wide",
  );
}
