// The rules, for a first game.

import { emblem, picturedCard as card } from "./art.js";
import { button, html } from "./dom.js";
import { converse } from "./messages.js";

const fan = (...cards) =>
  html(
    "div",
    { class: "fan" },
    cards.map((name) => card(name)),
  );

const steps = () => [
  [
    "Get your cards up",
    [card("AH"), card("2H"), card("3H"), "…", card("KH")],
    "You each have a deck, and you share the foundations. Build them by suit from the ace, on anyone’s cards. Aces go up by themselves.",
  ],
  [
    "Build your columns down",
    [card("7H"), "→", fan("9D", "8S")],
    "Red on black and black on red, one rank lower. Drag or tap a card, or a whole run. Only a king goes to an empty column.",
  ],
  [
    "End your turn",
    [card(null), "→", card("QC")],
    "Make as many moves as you like, then tap your stock. That turns a card onto your waste, which you can play next turn.",
  ],
  [
    "Hold cards back",
    [card("5S"), "·", emblem(1), card("6S"), emblem(2), card("7S")],
    "You never have to play. Your 6♠ would score, but it would also let their 7♠ up. Choosing when is the heart of the game.",
  ],
];

export const guideDialog = () =>
  converse(
    "How to play Double Solitaire",
    (close) => [
      html(
        "ol",
        { class: "guide" },
        steps().map(([title, scene, text]) =>
          html(
            "li",
            {},
            html("div", { class: "scene", "aria-hidden": "true" }, scene),
            html("h3", {}, title),
            html("p", {}, text),
          ),
        ),
      ),
      html(
        "p",
        {},
        html("b", {}, "To win, "),
        "put all 52 of your cards up. More often the game blocks first, when the stocks have gone round and nobody has put a card up, played from the waste or turned a column card. Then the most cards up wins.",
      ),
      html(
        "details",
        {},
        html("summary", {}, "The other games, and the keyboard"),
        html(
          "div",
          { class: "stack" },
          html(
            "p",
            {},
            html("b", {}, "The race "),
            "has no turns. Say “I’m done” when you have nothing left to play; any progress takes that back.",
          ),
          html(
            "p",
            {},
            html("b", {}, "With one deck "),
            "you share the layout, and must make progress while you can. If the card that you turn can be played, you keep the turn. Whoever plays the last card wins.",
          ),
          html(
            "p",
            {},
            html("b", {}, "Keys. "),
            "Tab and the arrows move between piles, and Enter picks up and puts down. Or press 1 to 7 for a column, W for the waste, F for the foundations and E to end the turn.",
          ),
        ),
      ),
      html(
        "div",
        { class: "buttons" },
        button("Let’s play", () => close(), { class: "primary", autofocus: true }),
      ),
    ],
    "wide",
  );
