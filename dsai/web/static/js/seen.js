// @ts-check
// Every card that has been face up is known to everyone, so nobody has to remember them.

/** @import { Frame, View } from "./types.js" */
import { emblem, picturedCard } from "./art.js";
import { html } from "./dom.js";
import { deckOf } from "./frames.js";
import { converse } from "./messages.js";
import { count, DECK, RANKS, spoken } from "./words.js";

/** @param {string} title @param {(string | null)[]} cards @param {number} deck */
const row = (title, cards, deck) =>
  cards.length > 0 &&
  html(
    "div",
    {},
    html("small", {}, title),
    html(
      "div",
      { class: "card-row", role: "img", "aria-label": cards.map(spoken).join(", ") },
      cards.map((card) => picturedCard(card, deck)),
    ),
  );

/** @param {Frame} frame @param {number} deck */
function unseen(frame, deck) {
  const { columns, waste, stock } = frame.layouts[deck - 1];
  const up = frame.piles.flatMap(({ suit, owners }) =>
    owners.map((seat, rank) => seat && deckOf(frame, seat) === deck && RANKS[rank] + suit),
  );
  const seen = new Set([...columns.flatMap(({ cards }) => cards), ...waste, ...stock, ...up]);
  return DECK.filter((card) => !seen.has(card));
}

/** @param {View} view */
export function seenDialog({ frame, names, near }) {
  const sections = frame.layouts.map(({ waste, stock }, n) => {
    const missing = unseen(frame, n + 1);
    const open = frame.piles.some(({ owners }) => owners.includes(null));
    return html(
      "section",
      {},
      frame.layouts.length > 1 && html("h3", { class: "seat" }, emblem(n + 1), names[n]),
      row("Waste, top card first", waste.toReversed(), n + 1),
      stock.some(Boolean)
        ? row("Stock, next card first", stock, n + 1)
        : html("p", {}, html("small", {}, `Stock: ${count(stock.length, "unknown card")}`)),
      row(
        `${open ? "Not seen yet, or on a foundation" : "Not seen yet"}: ${count(missing.length, "card")}, in no known order`,
        missing,
        n + 1,
      ),
    );
  });
  return converse("Seen cards", () => [...sections.slice(near - 1), ...sections.slice(0, near - 1)], "wide");
}
