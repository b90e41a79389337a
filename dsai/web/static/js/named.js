// @ts-check
// Lights up the cards that a reason names, one after another. One that is buried peeps out of its pile.

/** @import { Laid, Spot } from "./layout.js" */
/** @import { View } from "./types.js" */
import { face } from "./art.js";
import { html } from "./dom.js";
import { deckOf } from "./frames.js";
import { TALL } from "./layout.js";

const PEEP = 0.74; // the width of a buried card, beside that of its pile

/** @param {View} view @param {Laid[]} cards @param {Spot[]} spots */
export function namedMarks({ frame, named = [] }, cards, spots) {
  /** @type {Spot[]} one for each card that peeps out so far */
  const piles = [];

  /** As much of a card as shows. @param {Laid} laid */
  const visible = ({ x, y, w, z, spot }) => ({ x, y, w, h: (spot.cards[z + 1]?.y ?? y + TALL * w) - y });

  /** Over the lower part of its pile, whose top card can still be read. @param {number} deck @param {string} card */
  const peeping = (deck, card) => {
    const { waste, stock } = frame.layouts[deck - 1];
    const kind = waste.includes(card) ? "waste" : stock.includes(card) ? "stock" : null;
    const pile = spots.find((spot) => spot.kind === kind && spot.deck === deck);
    if (!pile) return null;
    const step = piles.filter((each) => each === pile).length;
    piles.push(pile);
    return {
      x: pile.x + 0.26 * pile.w,
      y: pile.y + (0.42 + 0.34 * step) * pile.w,
      w: PEEP * pile.w,
      h: PEEP * TALL * pile.w,
    };
  };

  return named.map(({ seat, card }, n) => {
    const deck = deckOf(frame, seat);
    const laid = cards.find(({ key, buried }) => key === `${deck}-${card}` && !buried);
    const box = laid ? visible(laid) : peeping(deck, card);
    if (!box) return null;
    const style = {
      left: `${box.x}px`,
      top: `${box.y}px`,
      width: `${box.w}px`,
      height: `${box.h}px`,
      "--order": `${n}`,
    };
    return html(
      "div",
      { class: laid ? "named" : "named buried", "data-named": `${deck}-${card}`, style },
      !laid && face(card, true),
      named.length > 1 && html("b", {}, n + 1),
    );
  });
}
