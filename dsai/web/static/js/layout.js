// @ts-check
// Where everything lies, for a table of any size. Lengths without a unit are in card widths.

/** @import { Column, Frame, Layout } from "./types.js" */
import { range } from "./dom.js";
import { deckOf } from "./frames.js";
import { RANKS } from "./words.js";

/** @typedef {{ x: number, y: number, w: number, h: number }} Box In pixels. */
/**
 * @typedef {object} Place
 * @property {string} id
 * @property {"column" | "stock" | "waste" | "pile"} kind
 * @property {number} deck 0 for a foundation
 * @property {number} number of a column from 1, or of a foundation from 0
 * @property {Laid[]} cards
 * @property {string} [suit]
 * @property {number} [span] the width of a waste that is fanned out
 * @property {number} [reach] the height that a column may grow to
 */
/** @typedef {Box & Place} Spot */
/**
 * @typedef {object} Laid A card in its place.
 * @property {string} key stays the same wherever the card goes
 * @property {string | null} card null if face down
 * @property {number} deck
 * @property {Spot} spot
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} w
 * @property {boolean} [buried]
 * @property {number | null} [owner] on a foundation
 * @property {number} [tally] on a stock
 */
/** @typedef {Box & { seat: number, line?: boolean, boxed?: boolean }} Plate */
/** @typedef {Box & { deck: number }} Mat */

export const TALL = 1.4;
const PITCH = 1.07; // from one column to the next
const MARGIN = 0.12; // around the cards on a mat
const FAN = { loose: 0.38, tight: 0.335 }; // how much of a covered card shows
const HIDDEN_FAN = { loose: 0.17, tight: 0.06 };
const LINE_PX = 26; // a name plate that is a single line
const HEAD = TALL + 0.3; // a row of stock and waste above the columns
const LOW = 8.1; // the columns that a layout is wide with its stock and waste beside them
const FAR = 0.8; // how wide another's cards are beside mine, where room is short

/** @param {number} cards */
const across = (cards) => (cards - 1) * PITCH + 1 + 2 * MARGIN;
/** @type {(column: Column, fit: "loose" | "tight") => number} */
const length = ({ hidden, cards }, fit) =>
  hidden * HIDDEN_FAN[fit] + Math.max(0, cards.length - 1) * FAN[fit] + TALL;

/**
 * The height that a layout's columns need. The floor keeps the table still through most of a game.
 * @type {(layout: Layout, floor: number) => number}
 */
const depth = (layout, floor) =>
  Math.max(floor, ...layout.columns.map((column) => length(column, "tight"))) + 2 * MARGIN;

/**
 * The same for a layout with its stock and waste beside the columns.
 * @type {(frame: Frame, deck: number, floor?: number) => number}
 */
const lowDepth = (frame, deck, floor = 2.9) =>
  depth(frame.layouts[deck - 1], Math.max(floor, frame.draw === 3 ? 3.6 : 0));

/**
 * Share a height between my layout and the others'. Theirs shrink first, down to a ratio of my cards' width.
 * @param {number} room @param {number} ratio
 * @param {{ need: number, most: number }} near in card widths, and the widest card in pixels
 * @param {{ need: number, most: number }} far
 */
function share(room, ratio, near, far) {
  const yielded = Math.max(room / (near.need + ratio * far.need), (room - far.most * far.need) / near.need);
  const mine = Math.min(near.most, yielded);
  const theirs = Math.min(far.most, mine, (room - mine * near.need) / far.need);
  const stretch = room / (mine * near.need + theirs * far.need);
  return { mine, theirs, nearHeight: stretch * mine * near.need, farHeight: stretch * theirs * far.need };
}

class Plan {
  /** @type {Laid[]} */ cards = [];
  /** @type {Spot[]} */ spots = [];
  /** @type {Plate[]} */ plates = [];
  /** @type {Mat[]} */ mats = [];

  /** @param {Frame} frame @param {number} width @param {number} height */
  constructor(frame, width, height) {
    this.frame = frame;
    this.width = width;
    this.height = height;
    this.gap = Math.max(5, Math.min(width, height) / 55);
  }

  /**
   * @param {Spot["kind"]} kind @param {number} deck @param {number} number
   * @param {number} x @param {number} y @param {number} w @param {Partial<Spot>} more
   */
  spot(kind, deck, number, x, y, w, more = {}) {
    const id = kind === "pile" ? `pile-${number}` : [kind, deck, number].filter(Boolean).join("-");
    /** @type {Spot} */
    const spot = { id, kind, deck, number, x, y, w, h: w * TALL, cards: [], ...more };
    this.spots.push(spot);
    return spot;
  }

  /**
   * @param {Spot} spot @param {number} deck @param {string | null} card
   * @param {number} dx @param {number} dy @param {Partial<Laid>} more
   */
  lay(spot, deck, card, dx, dy, more = {}) {
    const z = spot.cards.length;
    const key = card && deck ? `${deck}-${card}` : `${spot.id}-${card ?? z}`;
    const item = {
      key,
      card,
      deck,
      spot,
      z,
      x: spot.x + dx * spot.w,
      y: spot.y + dy * spot.w,
      w: spot.w,
      ...more,
    };
    spot.cards.push(item);
    this.cards.push(item);
  }

  /** @param {number} deck @param {number} x @param {number} y @param {number} w @param {number} room */
  columns(deck, x, y, w, room) {
    this.frame.layouts[deck - 1].columns.forEach((column, index) => {
      const spot = this.spot("column", deck, index + 1, x + index * PITCH * w, y, w, { reach: room });
      const [loose, tight] = [length(column, "loose"), length(column, "tight")];
      const slack = loose > room / w ? Math.max(0, (room / w - tight) / (loose - tight)) : 1;
      let dy = 0;
      for (const card of [...Array(column.hidden).fill(null), ...column.cards]) {
        this.lay(spot, deck, card, 0, dy);
        spot.h = (dy + TALL) * w;
        const fan = card ? FAN : HIDDEN_FAN;
        dy += fan.tight + slack * (fan.loose - fan.tight);
      }
    });
  }

  /**
   * The stock, and the waste either beside it or below it.
   * @param {number} deck @param {number} x @param {number} y @param {number} w @param {boolean} beside
   */
  talon(deck, x, y, w, beside) {
    const { stock, waste } = this.frame.layouts[deck - 1];
    const pile = this.spot("stock", deck, 0, x, y, w);
    for (const n of range(Math.min(3, stock.length))) this.lay(pile, deck, null, 0, -0.025 * n);
    if (stock.length) pile.cards[pile.cards.length - 1].tally = stock.length;
    const spot = this.spot(
      "waste",
      deck,
      0,
      beside ? x + PITCH * w : x,
      beside ? y : y + (TALL + 0.1) * w,
      w,
    );
    const shown = waste.slice(-4);
    const spread = Math.min(shown.length, this.frame.draw);
    shown.forEach((card, index) => {
      const step = Math.max(0, index - (shown.length - spread));
      this.lay(spot, deck, card, beside ? 0.38 * step : 0, beside ? 0 : FAN.tight * step, {
        buried: index < shown.length - 1,
      });
    });
    const top = spot.cards.at(-1) ?? spot;
    Object.assign(spot, { span: top.x - spot.x + w, h: top.y - spot.y + TALL * w });
  }

  /** @param {number} x @param {number} y @param {number} w @param {number} perRow */
  foundations(x, y, w, perRow) {
    this.frame.piles.forEach(({ suit, owners }, index) => {
      const [file, row] = [index % perRow, Math.floor(index / perRow)];
      const spot = this.spot("pile", 0, index, x + file * PITCH * w, y + row * (TALL + 0.1) * w, w, {
        suit,
      });
      owners.forEach((owner, rank) => {
        if (rank >= owners.length - 2)
          this.lay(spot, owner ? deckOf(this.frame, owner) : 0, RANKS[rank] + suit, 0, 0, { owner });
      });
    });
  }

  /** @param {number} y @param {number} w @param {number} perRow */
  centredFoundations(y, w, perRow) {
    this.foundations((this.width - (across(perRow) - 2 * MARGIN) * w) / 2, y, w, perRow);
  }

  /**
   * A layout as in Klondike, with the stock and waste above the columns. Returns the corner that is left.
   * @param {number} deck @param {number} x @param {number} y @param {number} w @param {number} h
   */
  roomyMat(deck, x, y, w, h) {
    const [left, top] = [x + MARGIN * w, y + MARGIN * w * 1.3];
    this.mats.push({ deck, x, y, w: across(7) * w, h });
    this.talon(deck, left, top, w, true);
    this.columns(deck, left, top + HEAD * w, w, h - (HEAD + 2.3 * MARGIN) * w);
    return { x: left + 3 * PITCH * w, y: top, w: (3 * PITCH + 1) * w, h: TALL * w };
  }

  /**
   * A layout for where height is short: the stock and waste stand beside the columns.
   * @param {number} deck @param {Box} box @param {number} most the widest that its cards may be
   */
  lowMat(deck, box, most = Infinity) {
    const w = Math.min(most, box.w / across(LOW), (box.h - LINE_PX) / lowDepth(this.frame, deck));
    const [left, top] = [box.x + (box.w - (across(LOW) - 2 * MARGIN) * w) / 2, box.y + LINE_PX + MARGIN * w];
    this.mats.push({ deck, ...box });
    this.plates.push({ seat: deck, x: box.x + 8, y: box.y + 3, w: box.w - 16, h: LINE_PX - 2, line: true });
    this.talon(deck, left, top, w, false);
    this.columns(deck, left + (LOW - 7) * PITCH * w, top, w, box.h - LINE_PX - 2 * MARGIN * w);
  }
}

/**
 * One layout for everyone. The names go beside it if there is room to spare, and else above it.
 * @param {Plan} plan
 */
function shared(plan) {
  const { frame, width, height, gap } = plan;
  const seats = range(frame.scores.length);
  const [plateWidth, plateHeight] = [165, 36];
  const need = HEAD + depth(frame.layouts[0], 4.2);
  const beside = width > 1.4 * height;
  const files = beside ? 1 : seats.length * plateWidth < width ? seats.length : 2;
  const left = beside ? plateWidth + gap : 0;
  const top = gap + (beside ? 0 : Math.ceil(seats.length / files) * (plateHeight + gap));
  const w = Math.min((width - left - 2 * gap) / across(7), (height - top - gap) / need);
  const x = (width + left - across(7) * w) / 2;
  const corner = plan.roomyMat(1, x, top, w, height - top - gap);
  plan.foundations(corner.x, corner.y, w, 4);
  const row = beside ? plateWidth : Math.min(width - 2 * gap, Math.max(across(7) * w, files * plateWidth));
  const each = (row + gap) / files;
  for (const n of seats) {
    const from = (beside ? x - left : (width - row) / 2) + (n % files) * each;
    const y = gap + Math.floor(n / files) * (plateHeight + gap);
    plan.plates.push({ seat: n + 1, x: from, y, w: each - gap, h: plateHeight, line: true, boxed: true });
  }
}

/**
 * The foundations along the top, in one row or two. Returns where the room below them begins.
 * @param {Plan} plan @param {number} tallest the most that they may take of the table's height
 */
function foundationsAbove(plan, tallest) {
  const { frame, width, height, gap } = plan;
  const rows = frame.piles.length > 8 && width < height ? 2 : 1;
  const perRow = frame.piles.length / rows;
  const w = Math.min((width - 2 * gap) / across(perRow), (tallest * height) / rows / TALL);
  plan.centredFoundations(1.5 * gap, w, perRow);
  return 2 * gap + rows * (TALL + 0.1) * w;
}

/**
 * Four players on a low table have a quarter each. The near one is at the bottom left.
 * @param {Plan} plan @param {number} near @param {number[]} others
 */
function quarters(plan, near, [second, third, fourth]) {
  const { frame, width, height, gap } = plan;
  const top = foundationsAbove(plan, 0.12);
  const room = height - top - 2 * (gap + LINE_PX);
  const [left, right] = [0.53, 0.47].map((part) => part * (width - 3 * gap));
  /** @param {number} deck @param {number} w */
  const sized = (deck, w) => ({ need: lowDepth(frame, deck), most: w / across(LOW) });
  const { mine, theirs, farHeight } = share(room, 0.85, sized(near, left), sized(second, left));
  const upper = (room * lowDepth(frame, third)) / (lowDepth(frame, third) + lowDepth(frame, fourth));
  /** @type {(x: number, w: number, h: number) => Box[]} */
  const halves = (x, w, h) => [
    { x, y: top, w, h: LINE_PX + h },
    { x, y: top + LINE_PX + h + gap, w, h: LINE_PX + room - h },
  ];
  const [above, below] = halves(gap, left, farHeight);
  plan.lowMat(second, above, theirs);
  plan.lowMat(near, below);
  halves(left + 2 * gap, right, upper).forEach((box, n) => plan.lowMat([third, fourth][n], box, mine));
}

/**
 * One layout as large as it can be, with the foundations.
 * @param {Plan} plan @param {number} deck
 */
function closeUp(plan, deck) {
  const { frame, width, height, gap } = plan;
  const top = foundationsAbove(plan, 0.2);
  const box = { x: gap, y: top, w: width - 2 * gap, h: height - top - gap };
  if (width > height) return plan.lowMat(deck, box);
  const w = Math.min(box.w / across(7), box.h / (HEAD + depth(frame.layouts[deck - 1], 3.6)));
  plan.plates.push({ seat: deck, ...plan.roomyMat(deck, (width - across(7) * w) / 2, top, w, box.h) });
}

/**
 * A wide table: the foundations along the top, the near player on the left, the others on the right.
 * @param {Plan} plan @param {number} near @param {number[]} others
 */
function sideBySide(plan, near, others) {
  const { frame, width, height, gap } = plan;
  const [inner, isDuel] = [width - 3 * gap, others.length === 1];
  /** The widest cards that leave room for the foundations above. @param {number} deck */
  const tallest = (deck) => (height - 4 * gap) / (FAR * TALL + HEAD + depth(frame.layouts[deck - 1], 3.3));
  const w = Math.min(inner / (across(7) + FAR * across(isDuel ? 7 : LOW - 0.5)), tallest(near));
  const pileWidth = Math.min(FAR * w, (width - 2 * gap) / across(frame.piles.length));
  const top = 3 * gap + TALL * pileWidth;
  const matHeight = height - top - gap;
  const rest = inner - across(7) * w;
  const theirs = Math.min(
    w,
    rest / across(7),
    (matHeight - 2) / (HEAD + 0.05 + depth(frame.layouts[others[0] - 1], 3)),
  );
  const farWidth = isDuel ? across(7) * theirs : Math.min(rest, across(LOW) * w);
  const left = gap + (rest - farWidth) / 2;
  const x = left + across(7) * w + gap;
  plan.centredFoundations(1.5 * gap, pileWidth, frame.piles.length);
  plan.plates.push({ seat: near, ...plan.roomyMat(near, left, top, w, matHeight) });
  if (isDuel)
    return void plan.plates.push({ seat: others[0], ...plan.roomyMat(others[0], x, top, theirs, matHeight) });
  const needs = others.map((deck) => lowDepth(frame, deck, 3.3));
  const unit = (matHeight + gap - others.length * (gap + LINE_PX)) / needs.reduce((a, b) => a + b);
  let y = top;
  others.forEach((deck, n) => {
    const h = LINE_PX + needs[n] * unit;
    plan.lowMat(deck, { x, y, w: farWidth, h }, w);
    y += h + gap;
  });
}

/**
 * Two players on a table that is a little wide: one above the other, with the foundations beside them.
 * @param {Plan} plan @param {number} near @param {number[]} others
 */
function stacked(plan, near, [other]) {
  const { frame, width, height, gap } = plan;
  const room = height - 3 * gap - 2 * LINE_PX;
  const pileWidth = Math.min((width - 3 * gap) / (across(LOW) + across(2)), (height - 2 * gap) / 6);
  const w = width - 3 * gap - across(2) * pileWidth;
  /** @param {number} deck @param {number} floor */
  const sized = (deck, floor) => ({ need: lowDepth(frame, deck, floor), most: w / across(LOW) });
  const { mine, theirs, nearHeight, farHeight } = share(room, FAR, sized(near, 3.8), sized(other, 3.2));
  plan.lowMat(other, { x: gap, y: gap, w, h: LINE_PX + farHeight }, theirs);
  plan.foundations(w + 2 * gap + MARGIN * pileWidth, (height - 5.9 * pileWidth) / 2, pileWidth, 2);
  plan.lowMat(near, { x: gap, y: 2 * gap + LINE_PX + farHeight, w, h: LINE_PX + nearHeight }, mine);
}

/**
 * An upright table: the others at the top, the foundations in the middle, the near player at the bottom.
 * @param {Plan} plan @param {number} near @param {number[]} others
 * @param {number} files how many of the others lie side by side
 */
function faceToFace(plan, near, others, files = Math.min(2, others.length)) {
  const { width, height, gap } = plan;
  const { piles } = plan.frame;
  const inner = width - 2 * gap;
  const rows = Math.ceil(others.length / files);
  const perRow = piles.length === 16 ? 8 : piles.length;
  const pileRows = piles.length / perRow;
  const pileWidth = Math.min(inner / across(perRow), height / (pileRows === 1 ? 12 : 19));
  const band = pileRows * (TALL + 0.1) * pileWidth + 2 * gap;
  const farWidth = (inner + gap) / files - gap;
  const farNeed = rows * Math.max(...others.map((deck) => lowDepth(plan.frame, deck, 3.2)));
  const {
    mine,
    theirs,
    farHeight: allFar,
  } = share(
    height - band - (rows + 1) * (gap + LINE_PX),
    FAR / files,
    { need: lowDepth(plan.frame, near, 3.6), most: inner / across(LOW) },
    { need: farNeed, most: farWidth / across(LOW) },
  );
  const farHeight = LINE_PX + allFar / rows;
  others.forEach((deck, n) => {
    const alone = n === others.length - 1 && n % files === 0;
    const x = alone ? (width - farWidth) / 2 : gap + (n % files) * (farWidth + gap);
    plan.lowMat(
      deck,
      { x, y: gap + Math.floor(n / files) * (farHeight + gap), w: farWidth, h: farHeight },
      theirs,
    );
  });
  const middle = rows * (farHeight + gap);
  plan.centredFoundations(middle + gap + 0.05 * pileWidth, pileWidth, perRow);
  plan.lowMat(near, { x: gap, y: middle + band, w: inner, h: height - middle - band - gap }, mine);
}

/**
 * Lay a frame out in pixels, with the seat `near` in the place of honour, or with the `enlarged` deck alone.
 * @param {Frame} frame @param {number} width @param {number} height @param {number} near
 */
export function arrange(frame, width, height, near, enlarged = 0) {
  const plan = new Plan(frame, width, height);
  const decks = frame.layouts.length;
  const others = range(decks - 1).map((n) => ((near + n) % decks) + 1);
  if (decks === 1) shared(plan);
  else if (enlarged) closeUp(plan, enlarged);
  else roomiest(plan, near, others)(plan, near, others);
  return plan;
}

/**
 * The arrangement with the largest cards. It goes by a table with no cards in its columns, so that the
 * players keep their places all through a game.
 * @param {Plan} plan @param {number} near @param {number[]} others
 */
function roomiest({ frame, width, height }, near, others) {
  const bare = { ...frame, layouts: frame.layouts.map((layout) => ({ ...layout, columns: [] })) };
  /** @param {typeof faceToFace} arrangement */
  const size = (arrangement) => {
    const trial = new Plan(bare, width, height);
    arrangement(trial, near, others);
    const widths = trial.spots.filter(({ kind }) => kind === "stock");
    return Math.min(...widths.map(({ w }) => w)) * Math.max(0, ...widths.map(({ w }) => w));
  };
  const choices = [faceToFace, sideBySide];
  if (others.length === 1) choices.push(stacked);
  if (others.length === 2) choices.push((plan, near, others) => faceToFace(plan, near, others, 1));
  if (others.length === 3 && width > height) choices.push(quarters);
  return choices.reduce((best, each) => (size(each) > size(best) ? each : best));
}
