// The player's hand: picks cards up and puts them down, by dragging, by tapping or from the keyboard.

import { isTableKey } from "./dom.js";
import { deckOf, destinations, legalMoves } from "./frames.js";
import { TALL } from "./layout.js";
import { announce, say } from "./messages.js";
import { settings } from "./settings.js";
import { placed } from "./table.js";
import { listed, parts, pretty, shortMove } from "./words.js";

const DRAG_PX = 6; // a press that moves less than this is a tap
const DOUBLE_TAP_MS = 350; // the second half of a double click must not play the card underneath
const IN_HAND = 200;

export class Hand {
  picked = null; // { seat, spot, cards }: the cards of one pile that the next tap may move
  drags = new Map(); // by pointer, as two people can race on one touch screen

  /** `player` is set by whichever page has the table: `play(seat, move)`, `settled()` and `whyNot()`. */
  constructor(table) {
    this.table = table;
    table.onDrawn = () => this.light();
    const { root } = table;
    root.addEventListener("pointerdown", (event) => this.press(event));
    root.addEventListener("pointermove", (event) => this.pull(event));
    root.addEventListener("pointerup", (event) => this.release(event));
    root.addEventListener("pointercancel", (event) => this.release(event));
    root.addEventListener("click", (event) => {
      const spot = event.target.closest(".spot")?.item;
      if (spot) this.tap(spot.id);
    });
    document.addEventListener("keydown", (event) => this.table.plan && isTableKey(event) && this.key(event));
  }

  get frame() {
    return this.table.view.frame;
  }

  spot(id) {
    return this.table.plan.spots.find((spot) => spot.id === id);
  }

  /** The seat that may move a deck's cards now, if there is one. */
  moverOf(deck) {
    return this.table.view.movers.find((seat) => deckOf(this.frame, seat) === deck);
  }

  movesOf({ seat, cards }) {
    return legalMoves(this.frame, seat).filter((move) => cards.includes(parts(move).card));
  }

  moveTo(held, spot) {
    return this.movesOf(held).find((move) => destinations(this.frame, held.seat, move).includes(spot.id));
  }

  light() {
    const inReach = ({ seat, spot, cards }) =>
      this.table.view.movers.includes(seat) && this.spot(spot)?.cards.some(({ card }) => card === cards[0]);
    if (this.picked && !inReach(this.picked)) this.picked = null;
    const held = [this.picked, ...[...this.drags.values()].map((drag) => drag.held)].filter(
      (each) => each && inReach(each),
    );
    const places = held.flatMap((each) =>
      this.movesOf(each).flatMap((move) => destinations(this.frame, each.seat, move)),
    );
    const pile = this.picked ? this.spot(this.picked.spot).cards : [];
    const first = pile.findIndex(({ card }) => card === this.picked.cards[0]);
    this.table.light(
      pile.slice(first).map(({ key }) => key),
      places,
    );
  }

  pick(held) {
    this.picked = held;
    this.light();
  }

  play(seat, move) {
    this.pick(null);
    return this.player.play(seat, move);
  }

  /** Put cards on a place. A move that is not legal goes to the server too, which says why. */
  put(held, spot) {
    const wish = spot.kind === "pile" ? `${held.cards.at(-1)}-F` : `${held.cards[0]}-${spot.number}`;
    if (spot.kind === "pile" || (spot.kind === "column" && this.moverOf(spot.deck) === held.seat)) {
      return this.play(held.seat, this.moveTo(held, spot) ?? wish);
    }
    this.pick(null);
    say("A card goes to a foundation or to one of its owner's columns.", "refusal");
  }

  /** A tap on one card, or, from the keyboard, on a whole pile. */
  async tap(id, item) {
    if (id === this.lastTap?.id && performance.now() < this.lastTap.time + DOUBLE_TAP_MS) return;
    await this.player.settled();
    const spot = this.spot(id);
    const { picked } = this;
    if (picked?.spot === id && (!item || picked.cards.includes(item.card))) {
      const moves = this.movesOf(picked);
      return this.isOneChoice(moves) ? this.play(picked.seat, moves[0]) : this.pick(null);
    }
    const seat = this.moverOf(spot.deck);
    const open = spot.cards.filter(({ card, buried }) => card && !buried).map(({ card }) => card);
    const held = { seat, spot: id, cards: open.includes(item?.card) ? [item.card] : open };
    const moves = seat ? this.movesOf(held) : [];
    const isAnotherPick = spot.kind === "stock" || (item && moves.length > 0) || picked?.spot === id;
    if (picked && (this.moveTo(picked, spot) || !isAnotherPick)) return this.put(picked, spot);
    this.pick(null);
    if (spot.kind === "pile") return item && say("Nothing comes back from a foundation.", "refusal");
    if (!seat) return say(this.player.whyNot(), "refusal");
    if (spot.kind === "stock") return this.play(seat, "end");
    if (!open.length) return;
    if (!moves.length) return say(`The ${pretty(held.cards.at(-1))} has nowhere to go.`, "refusal");
    if (settings.oneTap && open.includes(item?.card) && this.isOneChoice(moves)) {
      this.lastTap = { id, time: performance.now() };
      return this.play(seat, moves[0]);
    }
    this.pick({
      ...held,
      cards: held.cards.filter((card) => moves.some((move) => parts(move).card === card)),
    });
    announce(`Picked up. You can play ${listed(moves.map((move) => shortMove(move, this.frame)))}.`);
  }

  /** One empty column is as good as another to a king. */
  isOneChoice(moves) {
    return moves.length === 1 || (moves.length > 1 && moves.every((move) => /^K.-\d$/.test(move)));
  }

  press(event) {
    const element = event.target.closest(".card");
    if (!element || element.held || event.button) return;
    this.table.root.setPointerCapture(event.pointerId);
    this.drags.set(event.pointerId, { element, x: event.clientX, y: event.clientY });
  }

  pull(event) {
    const drag = this.drags.get(event.pointerId);
    if (!drag) return;
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    if (!drag.run) {
      const { card, deck, spot, z } = drag.element.item;
      if (Math.hypot(dx, dy) < DRAG_PX || !card || !drag.element.classList.contains("mine")) return;
      drag.held = { seat: this.moverOf(deck), spot: spot.id, cards: [card] };
      drag.run = spot.cards.slice(z).map((item) => ({ item, element: this.table.cards.get(item.key) }));
      this.pick(null);
    }
    for (const { item, element } of drag.run) {
      Object.assign(element, { held: true, place: null });
      element.classList.add("held");
      element.style.zIndex = IN_HAND + item.z;
      element.style.transform = placed({ x: item.x + dx, y: item.y + dy, w: item.w });
    }
    const [{ item }] = drag.run;
    drag.at = { x: item.x + dx, y: item.y + dy, w: item.w };
  }

  async release(event) {
    const drag = this.drags.get(event.pointerId);
    if (!drag) return;
    this.drags.delete(event.pointerId);
    const { item } = drag.element;
    const dropped = event.type === "pointerup";
    if (!drag.run) return dropped && this.tap(item.spot.id, item);
    await this.player.settled();
    for (const { element } of drag.run) {
      element.held = false;
      element.classList.remove("held");
    }
    const spot = dropped && this.landing(drag);
    if (spot && spot.id !== drag.held.spot) this.put(drag.held, spot);
    for (const { element } of drag.run) this.table.settle(element);
    this.light();
  }

  /** Where dragged cards come down. Aim can be loose: a legal place wins, and any foundation stands for the right one. */
  landing({ at, held }) {
    const shared = (a, aLength, b, bLength) =>
      Math.max(0, Math.min(a + aLength, b + bLength) - Math.max(a, b));
    const overlap = (spot) =>
      shared(at.x, at.w, spot.x, spot.span ?? spot.w) *
      shared(at.y, at.w * TALL, spot.y, spot.reach ?? spot.h);
    const touched = this.table.plan.spots.filter(overlap).sort((a, b) => overlap(b) - overlap(a));
    if (touched[0]?.id === held.spot) return null;
    return touched.find((spot) => this.moveTo(held, spot)) ?? touched[0];
  }

  key(event) {
    const key = event.key.toLowerCase();
    const focused = event.target.closest(".spot")?.item;
    const seat = this.moverOf(focused?.deck) ?? this.table.view.movers[0] ?? this.table.view.near;
    const deck = deckOf(this.frame, seat);
    const named =
      { w: `waste-${deck}`, e: `stock-${deck}` }[key] ?? (/^[1-7]$/.test(key) && `column-${deck}-${key}`);
    if (key === "escape") this.pick(null);
    else if (key.startsWith("arrow") && focused) this.step(focused, key.slice(5));
    else if (!settings.shortcuts) return;
    else if (named) this.tap(named);
    else if (key === "f")
      this.player.settled().then(() => this.picked && this.put(this.picked, this.spot("pile-0")));
    else return;
    event.preventDefault();
  }

  /** Move the focus to the nearest place in a direction. */
  step(from, direction) {
    const [ux, uy] = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] }[direction];
    const ahead = ({ item }) => (item.x - from.x) * ux + (item.y - from.y) * uy;
    const cost = (element) =>
      ahead(element) + 3 * Math.abs((element.item.x - from.x) * uy + (element.item.y - from.y) * ux);
    const onward = [...this.table.spots.values()].filter((element) => ahead(element) > 1);
    onward.sort((a, b) => cost(a) - cost(b))[0]?.focus();
  }
}
