// Draws a frame. Each card keeps its element from one frame to the next, so a change slides into place.

import { back, emblem, face, suitSign } from "./art.js";
import { fill, html, setText, svg } from "./dom.js";
import { deckOf, destinations, layoutOf, topOf } from "./frames.js";
import { arrange, TALL } from "./layout.js";
import { slideMs } from "./settings.js";
import { count, parts, spoken, SUIT_NAMES } from "./words.js";

const SMALL_PX = 56; // narrower cards get the bolder face
const IN_FLIGHT = 100; // added to the z-index of a card on the move

export const placed = ({ x, y, w }) =>
  `translate(${x.toFixed(1)}px, ${y.toFixed(1)}px) scale(${(w / 100).toFixed(4)})`;

function setBox(element, { x, y, w, h, span = w }) {
  const box = `left:${x}px;top:${y}px;width:${span}px;height:${h}px;--w:${w}px;--h:${h}px`;
  if (element.box !== box) element.style.cssText = element.box = box;
}

/** Bring a map of elements into line with a list of items. */
function sync(elements, items, keyOf, create, update) {
  const wanted = new Map(items.map((item) => [keyOf(item), item]));
  for (const [key, element] of elements) if (!wanted.has(key)) elements.delete(key) && element.remove();
  for (const [key, item] of wanted) {
    if (!elements.has(key)) elements.set(key, create(item));
    update(elements.get(key), item);
    elements.get(key).item = item;
  }
}

export class Table {
  cards = new Map();
  spots = new Map();
  plates = new Map();
  mats = new Map();
  onDrawn = () => {};

  constructor(root) {
    this.root = root;
    this.cardLayer = html("div", { class: "cards", "aria-hidden": "true" });
    this.arrow = svg("svg", { class: "arrow", "aria-hidden": "true" });
    root.append(this.cardLayer, this.arrow);
    new ResizeObserver(([{ contentRect }]) => {
      const same =
        Math.abs(contentRect.width - this.size?.width) + Math.abs(contentRect.height - this.size?.height) < 1;
      this.size = contentRect;
      if (this.view && !same) this.draw(0);
    }).observe(root);
  }

  /** `view` has the `frame`, the seats' `names`, the `near` seat, `movers`, `winners` and a hint's `pointer`. */
  show(view, { animate = true } = {}) {
    this.before = this.view?.frame;
    this.view = view;
    if (!this.size?.width) this.size = this.root.getBoundingClientRect();
    this.draw(animate ? slideMs() : 0);
  }

  draw(ms) {
    if (!this.size?.width) return;
    const { frame, near } = this.view;
    const add = (element) => this.root.insertBefore(element, this.cardLayer);
    this.plan = arrange(frame, this.size.width, this.size.height, near);
    this.ms = ms;
    this.root.style.setProperty("--slide", `${ms}ms`);
    this.root.classList.toggle("still", !ms);
    const { mats, plates, spots, cards } = this.plan;
    sync(
      this.mats,
      mats,
      (mat) => mat.deck,
      () => add(html("div")),
      (...pair) => this.drawMat(...pair),
    );
    sync(
      this.plates,
      plates,
      (plate) => plate.seat,
      (plate) => add(newPlate(plate)),
      (...pair) => this.drawPlate(...pair),
    );
    sync(
      this.spots,
      spots,
      (spot) => spot.id + (spot.suit ?? ""),
      (spot) => add(newSpot(spot)),
      (...pair) => this.drawSpot(...pair),
    );
    sync(
      this.cards,
      cards,
      (card) => card.key,
      (card) => this.newCard(card),
      (...pair) => this.drawCard(...pair),
    );
    this.drawArrow();
    this.onDrawn();
  }

  /** Deal the columns out from the stocks. Returns how many milliseconds that takes. */
  deal() {
    const duration = slideMs();
    if (!duration || !this.plan) return 0;
    for (const element of this.cards.values()) {
      const { spot, deck, z } = element.item;
      if (spot.kind !== "column") continue;
      const delay = (duration * (4 * z + spot.number)) / 14;
      const from = { transform: placed(this.stock(deck)), visibility: "hidden", offset: 0 };
      element.animate([from], { duration, delay, easing: "ease-out", fill: "backwards" });
    }
    return 3.2 * duration;
  }

  stock(deck) {
    return this.spots.get(`stock-${deck}`).item;
  }

  isOnTurn(seat) {
    const { frame, winners } = this.view;
    return !winners.length && frame.mode !== "race" && frame.turn === seat;
  }

  drawMat(element, mat) {
    setBox(element, mat);
    element.className = `mat${this.mats.size > 1 && this.isOnTurn(mat.deck) ? " on-turn" : ""}`;
  }

  drawPlate(element, plate) {
    const { frame, names } = this.view;
    const { seat } = plate;
    setBox(element, plate);
    element.className = `plate seat-${seat}`;
    element.classList.toggle("line", Boolean(plate.line) || plate.h < 64);
    element.classList.toggle("boxed", Boolean(plate.boxed));
    element.classList.toggle("on-turn", this.isOnTurn(seat));
    element.style.setProperty("--filled", frame.scores[seat - 1] / 52);
    setText(element.querySelector(".name"), names[seat - 1]);
    setText(element.querySelector(".note"), note(seat, this.view, plate.w < (plate.line ? 240 : 200)));
    setText(element.querySelector(".score b"), String(frame.scores[seat - 1]));
  }

  drawSpot(element, spot) {
    const { frame, near, movers } = this.view;
    setBox(element, spot);
    element.setAttribute("aria-label", describe(spot, this.view));
    element.classList.toggle("empty", !spot.cards.length);
    element.tabIndex =
      [near, ...movers].some((seat) => deckOf(frame, seat) === spot.deck) || spot.id === "pile-0" ? 0 : -1;
    if (spot.kind !== "stock") return;
    const { stock, waste, pass } = frame.layouts[spot.deck - 1];
    element.classList.toggle("spent", !stock.length && (!waste.length || pass === frame.passes));
  }

  newCard(item) {
    const element = html("div", { class: "card", "data-key": item.key });
    element.addEventListener("transitionend", () => element.held || (element.style.zIndex = element.item.z));
    const start = this.ms && item.card && this.turnedFrom(item);
    if (start) {
      const edgeOn = `${placed(start)} translateX(50px) scaleX(0)`;
      const flat = `${placed(item)} translateX(0) scaleX(1)`;
      element.animate({ transform: [edgeOn, flat] }, { duration: this.ms * 1.1, easing: "ease-out" });
    }
    return this.cardLayer.appendChild(element);
  }

  /** Where a card that is new to the table lay face down, if it did. */
  turnedFrom(item) {
    if (item.spot.kind === "column") return item;
    const waste = this.before?.layouts[item.deck - 1]?.waste;
    const uncovered = item.buried && waste?.includes(item.card);
    return item.spot.kind === "waste" && !uncovered && this.stock(item.deck);
  }

  drawCard(element, item) {
    const small = item.w < SMALL_PX;
    const look = item.card ? `${small} ${item.owner}` : `back ${item.tally}`;
    if (element.look !== look) {
      const tally = item.tally && html("span", { class: "tally" }, item.tally);
      fill(
        element,
        item.card ? face(item.card, small) : back(item.deck),
        item.owner && emblem(item.owner),
        tally,
      );
      element.look = look;
    }
    const mine = this.view.movers.some((seat) => deckOf(this.view.frame, seat) === item.deck);
    element.classList.toggle(
      "mine",
      mine && !item.owner && !item.buried && Boolean(item.card || item.spot.kind === "stock"),
    );
    if (!element.held) this.settle(element, item);
  }

  /** Send a card to its place, above the others for as long as it is on its way. */
  settle(element, item = element.item) {
    const place = placed(item);
    if (element.place === place && this.ms && element.item.z === item.z) return;
    const travels =
      this.ms &&
      element.item &&
      element.place !== place &&
      (element.item.spot.id !== item.spot.id || !element.place);
    element.style.zIndex = item.z + (travels ? IN_FLIGHT : 0);
    element.style.transform = element.place = place;
  }

  /** Mark the cards in hand and the places where they can go. */
  light(keys, places) {
    for (const [key, element] of this.cards) {
      const { spot } = element.item;
      element.classList.toggle("picked", keys.includes(key));
      element.classList.toggle("lit", places.includes(spot.id) && spot.cards.at(-1) === element.item);
    }
    for (const element of this.spots.values())
      element.classList.toggle("lit", places.includes(element.item.id));
  }

  drawArrow() {
    const { frame, pointer } = this.view;
    if (!pointer || pointer.move === "done") return fill(this.arrow);
    const deck = deckOf(frame, pointer.seat);
    const spot = (id) => this.plan.spots.find((each) => each.id === id);
    const end = (place) => place.cards.at(-1) ?? place;
    const { card } = parts(pointer.move);
    const from = card ? this.cards.get(`${deck}-${card}`)?.item : spot(`stock-${deck}`);
    const to = spot(card ? destinations(frame, pointer.seat, pointer.move)[0] : `waste-${deck}`);
    fill(this.arrow, from && to && arrowBetween(from, end(to), card && end(from.spot) !== from));
  }
}

function arrowBetween(from, to, covered) {
  const [x1, y1] = [from.x + from.w / 2, from.y + from.w * (covered ? 0.18 : TALL / 2)];
  const [x2, y2] = [to.x + to.w / 2, to.y + (to.w * TALL) / 2];
  const bend = x2 > x1 ? 0.18 : -0.18;
  const [cx, cy] = [(x1 + x2) / 2 + (y2 - y1) * bend, (y1 + y2) / 2 - (x2 - x1) * bend];
  const angle = Math.atan2(y2 - cy, x2 - cx);
  const barb = (turn) =>
    `${x2 - 0.3 * from.w * Math.cos(angle + turn)} ${y2 - 0.3 * from.w * Math.sin(angle + turn)}`;
  const d = `M${x1} ${y1}Q${cx} ${cy} ${x2} ${y2}M${barb(0.55)}L${x2} ${y2}L${barb(-0.55)}`;
  return [0.15, 0.09].map((width) => svg("path", { d, "stroke-width": width * from.w }));
}

function note(seat, { frame, winners }, narrow) {
  const { columns, pass } = layoutOf(frame, seat);
  if (winners.includes(seat)) return winners.length > 1 ? "tied" : "winner";
  if (frame.done.includes(seat)) return "done";
  if (narrow) return "";
  if (frame.passes) return `pass ${pass} of ${frame.passes}`;
  return frame.mode === "one-deck" ? "" : `${columns.reduce((sum, { hidden }) => sum + hidden, 0)} face down`;
}

const newPlate = ({ seat }) =>
  html(
    "div",
    {},
    emblem(seat),
    html("span", { class: "name" }),
    html("span", { class: "note" }),
    html("span", { class: "score" }, html("b"), html("small", {}, " up")),
    html("span", { class: "gauge" }),
  );

const newSpot = ({ id, kind, suit }) =>
  html("button", { type: "button", class: `spot ${kind}`, "data-spot": id }, suit && suitSign(suit));

/** What a screen reader says of a place. */
function describe({ kind, deck, number }, { frame, names }) {
  if (kind === "pile") {
    const pile = frame.piles[number];
    const top = topOf(pile);
    return `Foundation, ${top ? `${spoken(top)}, played by ${names[pile.owners.at(-1) - 1]}` : `${SUIT_NAMES[pile.suit]}, empty`}`;
  }
  const { columns, waste, stock } = frame.layouts[deck - 1];
  const whose =
    frame.layouts.length === 1 ? "The" : names[deck - 1] === "You" ? "Your" : `${names[deck - 1]}'s`;
  if (kind === "stock") return `${whose} stock, ${count(stock.length, "card")}`;
  if (kind === "waste")
    return `${whose} waste, ${waste.length ? `${spoken(waste.at(-1))} on top of ${waste.length - 1}` : "empty"}`;
  const { hidden, cards } = columns[number - 1];
  return `${whose} column ${number}, ${[hidden && `${hidden} face down`, ...cards.map(spoken)].filter(Boolean).join(", ") || "empty"}`;
}
