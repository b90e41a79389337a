// What the page's modules pass to each other. What the server sends is in routes.d.ts.
// Cards and moves are in their written form, "TD" and "7H-5". Seats count from 1.

import type { Frame, Opened as FromServer, Seat } from "./routes.js";

export * from "./routes.js";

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
  /** The cards that a reason names, to light up in this order. */
  named?: { seat: number; card: string }[];
}

/** The page that has the table, as the player's hand sees it. */
export interface Player {
  play(seat: number, move: string): unknown;
  /** Resolves once the moves made so far are answered: to false if a gesture made meanwhile cannot be meant. */
  settled(): Promise<boolean>;
  /** Why a card that is not a mover's cannot be picked up. */
  whyNot(): string;
}

/** What New game asks for. */
export interface Wish {
  rules: string;
  seats: Seat[];
  deal?: number | null;
  pace?: number | null;
  series?: number | null;
  /** Null keeps the game that is on the table, and its guests, apart from this one. */
  replaces?: null;
}

/** What an address can show. `open` fetches, and resolves to the function that shows it. */
export interface Page {
  open(id: string | undefined): Promise<() => unknown>;
  leave(): void;
}

/** Moves, with the position before each and after the last. */
export type Line = Pick<Opened, "frames" | "log">;

/** A position or a record on the analysis board. */
export interface Opened extends FromServer {
  /** Of a saved game. */
  seats?: Seat[];
  mine?: number[];
  pace?: number | null;
}
