// What the server sends, as docs/web.md describes it, and what the page's modules pass to each other.
// Cards and moves are in their written form, "TD" and "7H-5". Seats count from 1.

export interface Column {
  hidden: number;
  cards: string[];
}

export interface Layout {
  columns: Column[];
  waste: (string | null)[];
  stock: (string | null)[];
  pass: number;
}

export interface Pile {
  suit: string;
  /** Who played each card, or null where a typed position leaves that open. */
  owners: (number | null)[];
}

/** One position. */
export interface Frame {
  text: string;
  rules: string;
  mode: string;
  draw: number;
  passes: number | null;
  turn: number;
  offered: string | null;
  scores: number[];
  done: number[];
  ending: string | null;
  winners: number[];
  layouts: Layout[];
  piles: Pile[];
  legal: string[][];
  blocking: { left: number; of: number };
  chances: number[];
}

/** A move that was made. */
export interface Entry {
  seat: number;
  move: string;
  words: string;
  onto: string | null;
  /** The cards that it turned which nobody had seen, and all that it turned. */
  turned: string[];
  shown: string[];
}

export interface Seat {
  level?: string | null;
  name?: string;
}

export interface Level {
  name: string;
  title: string;
}

/** All that a table needs to draw itself. */
export interface View {
  frame: Frame;
  names: string[];
  /** The seat in the place of honour. */
  near: number;
  /** The seats whose cards can be picked up. */
  movers: number[];
  winners: number[];
  /** A move to draw as an arrow. */
  pointer?: { seat: number; move: string } | null;
}

/** The page that has the table, as the player's hand sees it. */
export interface Player {
  play(seat: number, move: string): unknown;
  /** Resolves once the moves made so far are answered: to false if one was not made after all. */
  settled(): Promise<boolean>;
  /** Why a card that is not a mover's cannot be picked up. */
  whyNot(): string;
}
