// @ts-check
// Draws a view of the table in any element. It needs css/cards.css and css/table.css, and knows no server or page.
// Each card keeps its element from one view to the next, so a change slides into place.

/** @import { Box, Laid, Mat, Plate, Spot } from "./layout.js" */
/** @import { Frame, View } from "./types.js" */
import { back, emblem, face, suitSign } from "./art.js";
import { button, fill, html, part, setText, svg, within } from "./dom.js";
import { deckOf, destinations, layoutOf, topOf } from "./frames.js";
import { arrange, TALL } from "./layout.js";
import { namedMarks } from "./named.js";
import { count, parts, spoken, SUIT_NAMES, whose } from "./words.js";

const SMALL_PX = 56; // narrower cards get the bolder face
const TINY_PX = 36; // a layout of narrower cards can be enlarged
const IN_FLIGHT = 100; // added to the z-index of a card on the move
const IN_HAND = 200;

/**
 * Something on the table, and its element. `look` and `place` say what was last drawn, to spare drawing it again.
 * @template Item
 * @typedef {{ item: Item, element: HTMLElement, look?: string, place?: string, held?: boolean }} Piece
 */

/** @param {{ x: number, y: number, w: number }} place */
const placed = ({ x, y, w }) =>
  `translate(${x.toFixed(1)}px, ${y.toFixed(1)}px) scale(${(w / 100).toFixed(4)})`;

/** @param {Piece<unknown>} piece @param {Box & { span?: number }} box */
function setBox(piece, { x, y, w, h, span = w }) {
  const box = `left:${x}px;top:${y}px;width:${span}px;height:${h}px;--w:${w}px;--h:${h}px`;
  if (piece.place !== box) piece.element.style.cssText = piece.place = box;
}

/**
 * Bring pieces into line with a list of items. `draw` gets each piece while it still has its last item.
 * @template Item
 * @param {Map<string, Piece<Item>>} pieces
 * @param {[string, Item][]} items
 * @param {(item: Item) => HTMLElement} create
 * @param {(piece: Piece<Item>, item: Item) => void} draw
 */
function sync(pieces, items, create, draw) {
  const wanted = new Map(items);
  for (const [key, { element }] of pieces) if (!wanted.has(key)) pieces.delete(key) && element.remove();
  for (const [key, item] of wanted) {
    const piece = pieces.get(key) ?? { item, element: create(item) };
    pieces.set(key, piece);
    draw(piece, item);
    piece.item = item;
  }
}

export class Table {
  /** @type {Map<string, Piece<Laid>>} */ cards = new Map();
  /** @type {Map<string, Piece<Spot>>} */ spots = new Map();
  /** @type {Map<string, Piece<Plate>>} */ plates = new Map();
  /** @type {Map<string, Piece<Mat>>} */ mats = new Map();
  /** Set by the first `show`. */
  view = /** @type {View} */ (/** @type {unknown} */ (undefined));
  /** @type {Frame | undefined} */ before;
  /** @type {WeakMap<HTMLElement, Animation>} Asking an element for them would make the browser restyle the page. */
  animations = new WeakMap();
  size = { width: 0, height: 0 };
  ms = 0;
  enlarged = 0; // the deck that has the table to itself, if any
  onDrawn = () => {};

  /** @param {HTMLElement} root needs a size of its own, and a `position` other than static */
  constructor(root) {
    this.root = root;
    this.cardLayer = html("div", { class: "cards", "aria-hidden": "true" });
    this.arrow = svg("svg", { class: "arrow", "aria-hidden": "true" });
    this.marks = html("div", { class: "marks", "aria-hidden": "true" });
    root.classList.add("card-table");
    root.append(this.cardLayer, this.arrow, this.marks);
    new ResizeObserver(([{ contentRect }]) => {
      const { width, height } = this.size;
      this.size = contentRect;
      if (this.view && Math.abs(contentRect.width - width) + Math.abs(contentRect.height - height) >= 1)
        this.draw(0);
    }).observe(root);
  }

  /** @param {View} view @param {{ ms?: number }} options how long the cards take to slide */
  show(view, { ms = 0 } = {}) {
    this.before = this.view?.frame;
    this.view = view;
    if (this.before?.rules !== view.frame.rules) this.enlarged = 0;
    if (!this.size.width) this.size = this.root.getBoundingClientRect();
    this.draw(ms);
  }

  /** @param {number} deck or 0, to show them all again */
  enlarge(deck) {
    this.enlarged = deck;
    this.draw(0);
  }

  /** Whether a deck is small enough to be enlarged, or is so now. @param {number} deck */
  isEnlargeable(deck) {
    const stock = this.spot(`stock-${deck}`);
    return Boolean(this.enlarged || (this.mats.size > 1 && stock && stock.w < TINY_PX));
  }

  /** @param {string} id */
  spot(id) {
    return this.spots.get(id)?.item;
  }

  /** @param {Event} event */
  spotAt(event) {
    return this.spot(within(event, ".spot")?.dataset.spot ?? "");
  }

  /** @param {Event} event */
  cardAt(event) {
    return this.cards.get(within(event, ".card")?.dataset.key ?? "");
  }

  /** @param {number} ms */
  draw(ms) {
    if (!this.size.width) return;
    const { frame, near } = this.view;
    const { mats, plates, spots, cards } = arrange(
      frame,
      this.size.width,
      this.size.height,
      near,
      this.enlarged,
    );
    /** @param {HTMLElement} element */
    const add = (element) => this.root.insertBefore(element, this.cardLayer);
    if (ms !== this.ms) this.cardLayer.style.setProperty("--slide", `${ms}ms`);
    this.ms = ms;
    this.root.classList.toggle("still", !ms);
    sync(
      this.mats,
      mats.map((mat) => [`${mat.deck}`, mat]),
      (mat) => add(html("div", { class: "mat", onclick: () => this.toggleSize(mat.deck) })),
      (piece, mat) => this.drawMat(piece, mat),
    );
    sync(
      this.spots,
      spots.map((spot) => [spot.id, spot]),
      ({ id, kind }) => add(html("button", { type: "button", class: `spot ${kind}`, "data-spot": id })),
      (piece, spot) => this.drawSpot(piece, spot),
    );
    sync(
      this.plates,
      plates.map((plate) => [`${plate.seat}`, plate]),
      ({ seat }) => add(newPlate(seat, () => this.toggleSize(seat))),
      (piece, plate) => this.drawPlate(piece, plate),
    );
    sync(
      this.cards,
      cards.map((card) => [card.key, card]),
      (card) => this.newCard(card),
      (piece, card) => this.drawCard(piece, card),
    );
    this.drawArrow();
    this.drawMarks(cards, spots);
    this.onDrawn();
  }

  /** @param {number} deck */
  toggleSize(deck) {
    if (this.isEnlargeable(deck)) this.enlarge(this.enlarged ? 0 : deck);
  }

  /**
   * Deal the columns out from the stocks. Returns how many milliseconds that takes.
   * @param {number} duration of one card's flight
   */
  deal(duration) {
    for (const { element, item } of duration ? this.cards.values() : []) {
      const stock = this.spot(`stock-${item.deck}`);
      if (item.spot.kind !== "column" || !stock) continue;
      const delay = (duration * (4 * item.z + item.spot.number)) / 14;
      const from = { transform: placed(stock), visibility: "hidden", offset: 0 };
      this.animate(element, [from], { duration, delay, easing: "ease-out", fill: "backwards" });
    }
    return 3.2 * duration;
  }

  /** @param {number} seat */
  isOnTurn(seat) {
    const { frame, winners } = this.view;
    return !winners.length && frame.mode !== "race" && frame.turn === seat;
  }

  /** @param {number} deck */
  isInPlay(deck) {
    return this.view.movers.some((seat) => deckOf(this.view.frame, seat) === deck);
  }

  /** @param {Piece<Mat>} piece @param {Mat} mat */
  drawMat(piece, mat) {
    setBox(piece, mat);
    const onTurn = this.view.frame.layouts.length > 1 && this.isOnTurn(mat.deck);
    piece.element.classList.toggle("on-turn", onTurn);
  }

  /** @param {Piece<Plate>} piece @param {Plate} plate */
  drawPlate(piece, plate) {
    const { frame, names } = this.view;
    const { seat } = plate;
    const { element } = piece;
    setBox(piece, plate);
    element.classList.toggle("line", Boolean(plate.line) || plate.h < 64);
    element.classList.toggle("boxed", Boolean(plate.boxed));
    element.classList.toggle("on-turn", this.isOnTurn(seat));
    element.style.setProperty("--filled", `${frame.scores[seat - 1] / 52}`);
    setText(part(element, ".name"), names[seat - 1]);
    setText(part(element, ".note"), note(seat, this.view, plate.w < (plate.line ? 310 : 200)));
    element.classList.toggle("narrow", plate.w < 190);
    setText(part(element, ".score b"), String(frame.scores[seat - 1]));
    const zoom = part(element, ".zoom");
    zoom.hidden = !this.isEnlargeable(seat);
    zoom.classList.toggle("out", Boolean(this.enlarged));
    zoom.setAttribute("aria-label", this.enlarged ? "Show everyone" : `Enlarge: ${names[seat - 1]}`);
  }

  /** @param {Piece<Spot>} piece @param {Spot} spot */
  drawSpot(piece, spot) {
    const { frame, near } = this.view;
    const { element } = piece;
    setBox(piece, spot);
    if (piece.look !== spot.suit) fill(element, suitSign((piece.look = spot.suit)));
    const label = describe(spot, this.view);
    if (element.ariaLabel !== label) element.ariaLabel = label;
    element.classList.toggle("empty", !spot.cards.length);
    const inReach = this.isInPlay(spot.deck) || deckOf(frame, near) === spot.deck || spot.id === "pile-0";
    element.tabIndex = inReach ? 0 : -1;
    if (spot.kind !== "stock") return;
    const { stock, waste, pass } = frame.layouts[spot.deck - 1];
    element.toggleAttribute("data-quick", frame.mode === "race");
    element.classList.toggle("spent", !stock.length && (!waste.length || pass === frame.passes));
  }

  /** @param {Laid} item */
  newCard(item) {
    const element = html("div", { class: "card", "data-key": item.key });
    const start = this.ms && item.card && this.turnedFrom(item);
    if (start) {
      const edgeOn = `${placed(start)} translateX(50px) scaleX(0)`;
      const flat = `${placed(item)} translateX(0) scaleX(1)`;
      this.animate(element, { transform: [edgeOn, flat] }, { duration: this.ms * 1.1, easing: "ease-out" });
    }
    return this.cardLayer.appendChild(element);
  }

  /** Where a card that is new to the table lay face down, if it did. @param {Laid} item */
  turnedFrom(item) {
    if (item.spot.kind === "column") return item;
    const uncovered = item.buried && this.before?.layouts[item.deck - 1]?.waste.includes(item.card);
    return item.spot.kind === "waste" && !uncovered && this.spot(`stock-${item.deck}`);
  }

  /** @param {Piece<Laid>} piece @param {Laid} item */
  drawCard(piece, item) {
    const { frame } = this.view;
    const { card, deck, spot, owner, tally } = item;
    const small = item.w < SMALL_PX;
    const look = card ? `${small} ${owner}` : `back ${tally}`;
    if (piece.look !== look) {
      const marks = [owner ? emblem(owner) : null, tally && html("span", { class: "tally" }, tally)];
      fill(piece.element, card ? face(card, small) : back(deck), marks);
      piece.look = look;
    }
    const free = spot.kind !== "pile" && !item.buried && Boolean(card || spot.kind === "stock");
    piece.element.classList.toggle("mine", free && this.isInPlay(deck));
    piece.element.classList.toggle("offered", Boolean(card) && card === frame.offered && deck === frame.turn);
    if (!piece.held) this.settle(piece, item);
  }

  /**
   * Send a card to its place. Its own z-index is always the true one: only an animation, which ends by itself,
   * lifts it above the others on its way.
   * @param {Piece<Laid>} piece
   */
  settle(piece, item = piece.item) {
    const { element, place: from } = piece;
    const place = placed(item);
    const travels = from === "hand" || piece.item.spot.id !== item.spot.id;
    if (from === place && piece.item.z === item.z && !travels) return;
    element.style.zIndex = `${item.z}`;
    element.style.transform = piece.place = place;
    if (travels || !this.ms) this.stop(element);
    if (travels && this.ms)
      this.animate(element, { zIndex: Array(2).fill(IN_FLIGHT + item.z) }, { duration: this.ms });
  }

  /**
   * A card has one animation at a time, besides its slide.
   * @param {HTMLElement} element @param {Keyframe[] | PropertyIndexedKeyframes} frames @param {KeyframeAnimationOptions} timing
   */
  animate(element, frames, timing) {
    this.stop(element);
    this.animations.set(element, element.animate(frames, timing));
  }

  /** @param {HTMLElement} element */
  stop(element) {
    this.animations.get(element)?.cancel();
  }

  /**
   * Hold a card away from its place, until it is let go.
   * @param {string} key @param {{ x: number, y: number, w: number }} place
   */
  hold(key, place) {
    const piece = this.cards.get(key);
    if (!piece) return;
    this.stop(piece.element);
    Object.assign(piece, { held: true, place: "hand" });
    piece.element.classList.add("held");
    piece.element.style.zIndex = `${IN_HAND + piece.item.z}`;
    piece.element.style.transform = placed(place);
  }

  /** @param {string} key */
  letGo(key) {
    const piece = this.cards.get(key);
    if (!piece?.held) return;
    piece.held = false;
    piece.element.classList.remove("held");
    this.settle(piece);
  }

  /**
   * Mark the cards in hand and the places where they can go.
   * @param {string[]} keys @param {string[]} places
   */
  light(keys, places) {
    for (const [key, { element, item }] of this.cards) {
      element.classList.toggle("picked", keys.includes(key));
      element.classList.toggle("lit", places.includes(item.spot.id) && item.spot.cards.at(-1) === item);
    }
    for (const [id, { element }] of this.spots) element.classList.toggle("lit", places.includes(id));
  }

  /** They light up one by one only when they are news. @param {Laid[]} cards @param {Spot[]} spots */
  drawMarks(cards, spots) {
    const named = JSON.stringify(this.view.named ?? []);
    const marks = html("div", {}, namedMarks(this.view, cards, spots));
    if (marks.isEqualNode(html("div", {}, [...this.marks.cloneNode(true).childNodes]))) return;
    this.marks.classList.toggle("fresh", this.marks.dataset.named !== named);
    fill(this.marks, [...marks.children]).dataset.named = named;
  }

  drawArrow() {
    const { frame, pointer } = this.view;
    if (!pointer || pointer.move === "done") return fill(this.arrow);
    const deck = deckOf(frame, pointer.seat);
    const { card } = parts(pointer.move);
    const laid = this.cards.get(`${deck}-${card}`)?.item;
    const from = card ? laid : this.spot(`stock-${deck}`);
    const to = this.spot(card ? destinations(frame, pointer.seat, pointer.move)[0] : `waste-${deck}`);
    const covered = laid?.spot.cards.at(-1) !== laid;
    fill(this.arrow, from && to && arrowBetween(from, to.cards.at(-1) ?? to, covered));
  }
}

/** @param {Laid | Spot} from @param {Laid | Spot} to @param {boolean} covered */
function arrowBetween(from, to, covered) {
  const [x1, y1] = [from.x + from.w / 2, from.y + from.w * (covered ? 0.18 : TALL / 2)];
  const [x2, y2] = [to.x + to.w / 2, to.y + (to.w * TALL) / 2];
  const bend = x2 > x1 ? 0.18 : -0.18;
  const [cx, cy] = [(x1 + x2) / 2 + (y2 - y1) * bend, (y1 + y2) / 2 - (x2 - x1) * bend];
  const angle = Math.atan2(y2 - cy, x2 - cx);
  /** @param {number} turn */
  const barb = (turn) =>
    `${x2 - 0.3 * from.w * Math.cos(angle + turn)} ${y2 - 0.3 * from.w * Math.sin(angle + turn)}`;
  const d = `M${x1} ${y1}Q${cx} ${cy} ${x2} ${y2}M${barb(0.55)}L${x2} ${y2}L${barb(-0.55)}`;
  return [0.15, 0.09].map((width) => svg("path", { d, "stroke-width": width * from.w }));
}

/** @param {number} seat @param {View} view @param {boolean} narrow */
function note(seat, { frame, winners }, narrow) {
  const { columns, pass } = layoutOf(frame, seat);
  if (frame.done.includes(seat)) return "done";
  if (narrow) return "";
  if (winners.includes(seat)) return winners.length > 1 ? "tied" : "winner";
  if (frame.passes) return `pass ${pass} of ${frame.passes}`;
  return frame.mode === "one-deck" ? "" : `${columns.reduce((sum, { hidden }) => sum + hidden, 0)} face down`;
}

/** @param {number} seat @param {() => void} toggleSize */
function newPlate(seat, toggleSize) {
  const glass = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("circle", { cx: 10, cy: 10, r: 7.5 }),
    svg("path", { d: "M15.5 15.5 22 22M6.5 10h7" }),
    svg("path", { class: "plus", d: "M10 6.5v7" }),
  );
  return html(
    "div",
    { class: `plate seat-${seat}` },
    emblem(seat),
    html("span", { class: "name" }),
    html("span", { class: "note" }),
    html("span", { class: "score" }, html("b"), html("small", {}, " up")),
    button(glass, toggleSize, { class: "zoom" }),
    html("span", { class: "gauge" }),
  );
}

/** What a screen reader says of a place. @param {Spot} spot @param {View} view */
function describe({ kind, deck, number }, { frame, names }) {
  if (kind === "pile") {
    const pile = frame.piles[number];
    const [top, owner] = [topOf(pile), pile.owners.at(-1)];
    if (!top) return `Foundation, ${SUIT_NAMES[pile.suit]}, empty`;
    return `Foundation, ${spoken(top)}${owner ? `, played by ${names[owner - 1]}` : ""}`;
  }
  const { columns, waste, stock } = frame.layouts[deck - 1];
  const its = frame.layouts.length === 1 ? "The" : whose(names[deck - 1]);
  if (kind === "stock") return `${its} stock, ${count(stock.length, "card")}`;
  if (kind === "waste")
    return `${its} waste, ${waste.length ? `${spoken(waste.at(-1))}, ${count(waste.length, "card")} in all` : "empty"}`;
  const { hidden, cards } = columns[number - 1];
  return `${its} column ${number}, ${[hidden && `${hidden} face down`, ...cards.map(spoken)].filter(Boolean).join(", ") || "empty"}`;
}
