// @ts-check
// The player's hand: picks cards up and puts them down, by dragging, by tapping or from the keyboard.

/** @import { Laid, Spot } from "./layout.js" */
/** @import { Table } from "./table.js" */
/** @import { Player } from "./types.js" */
import { isTableKey, within } from "./dom.js";
import { deckOf, destinations, isOneChoice, legalMoves } from "./frames.js";
import { claim, isEcho } from "./gestures.js";
import { TALL } from "./layout.js";
import { announce, say } from "./messages.js";
import { settings } from "./settings.js";
import { listed, parts, pretty, shortMove } from "./words.js";

const DRAG_PX = 6; // a press that moves less than this is a tap
/** @type {Record<string, [number, number]>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/** @typedef {{ seat: number, spot: string, cards: string[] }} Held Cards of one pile, of which one is to move. */
/** @typedef {{ item: Laid, x: number, y: number, dx: number, dy: number, held?: Held, run: Laid[] }} Drag */

export class Hand {
  /** @type {Held[]} One for each person at most, the latest first: two can race on one touch screen. */
  picks = [];
  /** @type {Map<number, Drag>} by pointer */
  drags = new Map();
  /** @type {Player | undefined} */
  player;
  /** @type {Promise<unknown>} the last gesture that was taken up */
  queue = Promise.resolve();
  dropped = 0; // how often the gestures in the queue were given up

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    table.onDrawn = () => this.light();
    const { root } = table;
    root.addEventListener("pointerdown", (event) => this.press(event));
    root.addEventListener("pointermove", (event) => this.pull(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"]))
      root.addEventListener(type, (event) => this.release(event));
    root.addEventListener("click", (event) => {
      const spot = table.spotAt(event);
      if (spot) this.tap(spot.id);
    });
    // Before a mat hears of it, since the tap that puts a card down should not also enlarge the table.
    root.addEventListener("click", (event) => this.tapFelt(event), { capture: true });
    document.addEventListener("keydown", (event) => this.player && isTableKey(event) && this.key(event));
  }

  /** @param {MouseEvent} event */
  tapFelt(event) {
    if (!this.picks.length || within(event, "button, .card")) return;
    event.stopPropagation();
    this.putBack();
  }

  /** Play for another page, or for none. @param {Player | undefined} player */
  serve(player) {
    this.player = player;
    this.picks = [];
    for (const { run } of this.drags.values()) for (const { key } of run) this.table.letGo(key);
    this.drags.clear();
    this.table.enlarged = 0;
  }

  get frame() {
    return this.table.view.frame;
  }

  /** The seat that may move a deck's cards now, if there is one. @param {number | undefined} deck */
  moverOf(deck) {
    return this.table.view.movers.find((seat) => deckOf(this.frame, seat) === deck);
  }

  /** @param {Held} held */
  movesOf({ seat, cards }) {
    return legalMoves(this.frame, seat).filter((move) => cards.includes(parts(move).card));
  }

  /** @param {Held} held @param {Spot} spot */
  moveTo(held, spot) {
    return this.movesOf(held).find((move) => destinations(this.frame, held.seat, move).includes(spot.id));
  }

  /** The cards that would go along, or none if they are no longer this person's to move. @param {Held} held */
  runOf({ seat, spot, cards }) {
    const pile = this.table.spot(spot)?.cards ?? [];
    const first = pile.findIndex(({ card, buried }) => card === cards[0] && !buried);
    return first >= 0 && this.table.view.movers.includes(seat) ? pile.slice(first) : [];
  }

  light() {
    this.picks = this.picks.filter((held) => this.runOf(held).length);
    const dragged = [...this.drags.values()].flatMap(({ held }) =>
      held && this.runOf(held).length ? [held] : [],
    );
    this.table.light(
      this.picks.flatMap((held) => this.runOf(held).map(({ key }) => key)),
      [...this.picks, ...dragged].flatMap((held) =>
        this.movesOf(held).flatMap((move) => destinations(this.frame, held.seat, move)),
      ),
    );
  }

  /** Empty a person's hand, and take these cards if any. @param {number} seat @param {Held[]} held */
  pick(seat, ...held) {
    this.picks = [...held, ...this.picks.filter((other) => other.seat !== seat)];
    this.light();
  }

  /** @param {number} seat @param {string} move */
  play(seat, move) {
    this.pick(seat);
    this.player?.play(seat, move);
  }

  /**
   * Gestures wait for the answers to earlier moves. If those bring something unforeseen, such as a refusal or the
   * next person's turn, all that were made meanwhile are dropped.
   * @param {() => unknown} action
   */
  inOrder(action) {
    const { player, dropped } = this;
    const take = async () => {
      if (!player || player !== this.player || dropped !== this.dropped) return;
      if (await player.settled()) return player === this.player && action();
      this.dropped++;
    };
    // A move that `action` makes must be under way before the next gesture looks.
    return (this.queue = this.queue.then(take).catch(reportError));
  }

  /**
   * Put cards on a place. A move that is not legal goes to the server too, which says why.
   * @param {Held} held @param {Spot} spot
   */
  put(held, spot) {
    const wish = spot.kind === "pile" ? `${held.cards.at(-1)}-F` : `${held.cards[0]}-${spot.number}`;
    if (spot.kind === "pile" || (spot.kind === "column" && this.moverOf(spot.deck) === held.seat))
      return this.play(held.seat, this.moveTo(held, spot) ?? wish);
    this.pick(held.seat);
    say("A card goes to a foundation or to one of its owner's columns.", "refusal");
  }

  /**
   * A tap on one card, or, from the keyboard, on a whole pile.
   * @param {string} id @param {string | null} [card] null for one that is face down
   */
  tap(id, card) {
    // A racer turns cards as fast as they can tap.
    const echo = isEcho() && !(this.frame.mode === "race" && id.startsWith("stock"));
    this.inOrder(() => this.touch(id, card, echo));
  }

  /** @param {string} id @param {string | null | undefined} card @param {boolean} echo */
  touch(id, card, echo) {
    const spot = this.table.spot(id);
    if (!spot || (card && !spot.cards.some((laid) => laid.card === card))) return;
    const seat = this.moverOf(spot.deck);
    const picked = seat
      ? this.picks.find((held) => held.seat === seat)
      : (this.picks.find((held) => this.moveTo(held, spot)) ?? this.picks[0]);
    if (picked?.spot === id && (!card || picked.cards.includes(card))) {
      const moves = this.movesOf(picked);
      if (isOneChoice(moves) && card !== null) return this.play(picked.seat, moves[0]);
      return echo || this.pick(picked.seat);
    }
    if (echo) return;
    // With cards in hand, a tap elsewhere is where they should go, just as a drag to there would be.
    // But someone who picks every card up before playing it has changed their mind, if it cannot go there.
    const isNoTarget = !settings.oneTap && card && picked && !this.moveTo(picked, spot);
    const isAnotherPick = picked?.spot === id || (seat && (spot.kind === "waste" || isNoTarget));
    if (picked && !isAnotherPick) return this.put(picked, spot);
    if (spot.kind === "pile") return card && say("Nothing comes back from a foundation.", "refusal");
    if (!seat && card !== undefined && this.table.isEnlargeable(spot.deck))
      return this.table.toggleSize(spot.deck);
    if (!seat) return say(this.player?.whyNot() ?? "", "refusal");
    if (spot.kind === "stock") return this.play(seat, "end");
    this.take(seat, spot, card, settings.oneTap && !picked);
  }

  /**
   * Pick up a card, or all of a pile that can move.
   * @param {number} seat @param {Spot} spot @param {string | null | undefined} card
   * @param {boolean} atOnce whether a card with one place to go goes there
   */
  take(seat, spot, card, atOnce) {
    const open = spot.cards.flatMap(({ card, buried }) => (card && !buried ? [card] : []));
    const aimed = open.filter((each) => each === card);
    const cards = aimed.length ? aimed : open;
    const moves = this.movesOf({ seat, spot: spot.id, cards });
    this.pick(seat);
    if (!cards.length) return;
    if (!moves.length) return say(`The ${pretty(cards[cards.length - 1])} has nowhere to go.`, "refusal");
    if (atOnce && aimed.length && isOneChoice(moves)) return this.play(seat, moves[0]);
    const movable = cards.filter((each) => moves.some((move) => parts(move).card === each));
    this.pick(seat, { seat, spot: spot.id, cards: movable });
    announce(`Picked up. You can play ${listed(moves.map((move) => shortMove(move, this.frame)))}.`);
  }

  /** @param {PointerEvent} event */
  press(event) {
    const piece = this.table.cardAt(event);
    if (!piece || piece.held || event.button) return;
    claim();
    this.table.root.setPointerCapture(event.pointerId);
    this.drags.set(event.pointerId, {
      item: piece.item,
      x: event.clientX,
      y: event.clientY,
      dx: 0,
      dy: 0,
      run: [],
    });
  }

  /** @param {PointerEvent} event */
  pull(event) {
    const drag = this.drags.get(event.pointerId);
    if (!drag) return;
    Object.assign(drag, { dx: event.clientX - drag.x, dy: event.clientY - drag.y });
    if (!drag.held) {
      const { card, deck, spot } = drag.item;
      const seat = this.moverOf(deck);
      if (Math.hypot(drag.dx, drag.dy) < DRAG_PX || !card || !seat || spot.kind === "pile") return;
      const held = { seat, spot: spot.id, cards: [card] };
      drag.run = this.runOf(held);
      if (!drag.run.length) return;
      drag.held = held;
      this.pick(seat);
    }
    for (const { key, x, y, w } of drag.run) this.table.hold(key, { x: x + drag.dx, y: y + drag.dy, w });
  }

  /** @param {PointerEvent} event */
  async release(event) {
    const drag = this.drags.get(event.pointerId);
    const handedOver = event.type === "lostpointercapture" && event.target !== this.table.root;
    if (!drag || handedOver) return;
    this.drags.delete(event.pointerId);
    const { item, held, run, dx, dy } = drag;
    const dropped = event.type === "pointerup";
    // Pulling at a card that cannot be dragged is no tap: from the stock it would end the turn.
    if (!held) return dropped && Math.hypot(dx, dy) < item.w / 2 && this.tap(item.spot.id, item.card);
    await this.inOrder(() => {
      const spot = this.landing(held, run[0].x + dx, run[0].y + dy, run[0].w);
      if (dropped && spot && this.runOf(held).length) this.put(held, spot);
    });
    for (const { key } of run) this.table.letGo(key);
    this.light();
  }

  /**
   * Where a dragged card comes down. Aim can be loose: a legal place wins unless it is only brushed, and any
   * foundation stands for the right one.
   * @param {Held} held @param {number} x @param {number} y @param {number} w
   */
  landing(held, x, y, w) {
    /** @type {(a: number, aLength: number, b: number, bLength: number) => number} */
    const shared = (a, aLength, b, bLength) =>
      Math.max(0, Math.min(a + aLength, b + bLength) - Math.max(a, b));
    /** @param {Spot} spot */
    const overlap = (spot) =>
      shared(x, w, spot.x, spot.span ?? spot.w) * shared(y, w * TALL, spot.y, spot.reach ?? spot.h);
    const spots = [...this.table.spots.values()].map(({ item }) => item);
    const touched = spots.filter(overlap).sort((a, b) => overlap(b) - overlap(a));
    const [most] = touched;
    if (!most || most.id === held.spot) return null;
    return touched.find((spot) => this.moveTo(held, spot) && 4 * overlap(spot) > overlap(most)) ?? most;
  }

  /** The person whom the keys serve: the owner of the pile in focus, or else the first who may move. */
  get typist() {
    const focused = [...this.table.spots.values()].find(({ element }) => element === document.activeElement);
    const { movers, near } = this.table.view;
    return this.moverOf(focused?.item.deck) ?? movers[0] ?? near;
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const key = event.key.toLowerCase();
    const focused = this.table.spotAt(event);
    if (key === "escape") this.putBack();
    else if (ARROWS[key] && focused) this.step(focused, ARROWS[key]);
    else if (settings.shortcuts && /^[1-7wef]$/.test(key)) this.shortcut(key, this.typist);
    else return;
    event.preventDefault();
  }

  putBack() {
    if (!this.picks.length && this.table.enlarged) this.table.enlarge(0);
    this.picks = [];
    this.light();
  }

  /** @param {string} key @param {number} seat */
  shortcut(key, seat) {
    const deck = deckOf(this.frame, seat);
    if (![0, deck].includes(this.table.enlarged)) this.table.enlarge(0);
    if (key === "e") this.inOrder(() => this.pick(seat));
    if (key !== "f")
      return this.tap(
        key === "e" ? `stock-${deck}` : key === "w" ? `waste-${deck}` : `column-${deck}-${key}`,
      );
    this.inOrder(() => {
      const [held, pile] = [this.picks.find((each) => each.seat === seat), this.table.spot("pile-0")];
      if (held && pile) this.put(held, pile);
    });
  }

  /** Move the focus to the nearest place in a direction. @param {Spot} from @param {[number, number]} direction */
  step(from, [ux, uy]) {
    /** @param {Spot} to */
    const ahead = (to) => (to.x - from.x) * ux + (to.y - from.y) * uy;
    /** @param {Spot} to */
    const cost = (to) => ahead(to) + 3 * Math.abs((to.x - from.x) * uy + (to.y - from.y) * ux);
    const onward = [...this.table.spots.values()].filter(({ item }) => ahead(item) > 1);
    onward.sort((a, b) => cost(a.item) - cost(b.item))[0]?.element.focus();
  }
}
