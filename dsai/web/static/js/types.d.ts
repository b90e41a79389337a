// What the server sends, as docs/routes.md describes it, and what the page's modules pass to each other.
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
  chances: number[] | null;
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
  /** Resolves once the moves made so far are answered: to false if a gesture made meanwhile cannot be meant. */
  settled(): Promise<boolean>;
  /** Why a card that is not a mover's cannot be picked up. */
  whyNot(): string;
}

export interface Series {
  id: string;
  /** The wins that take it. */
  target: number;
  game: number;
  wins: number[];
  winners: number[];
  next: string | null;
}

/** A game as History lists it. */
export interface Summary {
  id: string;
  started: string;
  rules: string;
  deal: number | null;
  seats: Seat[];
  names: string[];
  aids: string[];
  scores: number[];
  ending: string | null;
  winners: number[];
  real: boolean;
  played: boolean;
  series: Series | null;
}

/** An SVG element: its tag, attributes and children. */
export type Shape = [string, Record<string, string | number | null>, (Shape | string)[]];

/** A card of a real table that has to be named. */
export interface Asking {
  seat: number;
  place: number | "waste" | "cut";
  choices: string[];
  /** For each card that is known already, the index of the entry that showed it. */
  seen?: Record<string, number>;
}

export interface Game extends Summary {
  revision: number;
  frame: Frame;
  log: Entry[];
  mine: number[];
  movers: number[];
  finish: Record<number, string[]>;
  due: "computer" | "ace" | "turning" | "finishing" | null;
  turning: number[];
  stopped: { seat: number; reason: string } | null;
  can_undo: boolean;
  undone: { seat: number; move: string; words: string } | null;
  race: { time: number; paused: boolean; pace: number | null; next: number | null; patience: number } | null;
  shared: { host: boolean; hints: boolean; away: number[]; watchers: number } | null;
  proposal: { kind: "undo" | "pause" | "resume"; by: number[]; agreed: number[] } | null;
  warning?: Verdict | null;
  entries?: { seat: number; kind: "card" | "move"; value: string; words: string }[];
  asking?: Asking | null;
  misfit?: { entry: number; why: string } | null;
}

/** What New game asks for. */
export interface Wish {
  rules: string;
  seats: Seat[];
  deal?: number | null;
  pace?: number | null;
  series?: number | null;
}

export interface RuleOptions {
  options: {
    name: string;
    label: string;
    default: string;
    values: { value: string; label: string; words: string; modes: string[]; players: number }[];
  }[];
  sets: { name: string; rules: string; words: string }[];
}

/** One move held against the best. */
export interface Verdict {
  move: string;
  best: string;
  why: string;
  /** What was wrong with it and what was better; empty unless it is an error. */
  lesson: string;
  grade: string;
}

/** A move as a hint rates it. */
export interface Option {
  move: string;
  win: number;
  why: string;
  rating: "best" | "fine" | "avoid";
  exact: boolean;
  outcome: "wins" | "draws" | "loses" | null;
}

export interface Review {
  players: { seat: number; mean_loss: number | null; luck: number; grades: Record<string, number> }[];
  decisions: (Verdict & { index: number; seat: number })[];
  graph: { index: number; wins: number[] }[];
  turning_points: { index: number; seat: number; kind: "move" | "card"; swing: number; text: string }[];
}

export interface Hint {
  seat: number;
  summary: string;
  moves: Option[];
  turn: string[];
  close: boolean;
  samples: number;
}

export interface GameRecord {
  deal: number | null;
  players: string[];
  ending: string;
  winners: number[];
}

/** Moves, with the position before each and after the last. */
export interface Line {
  frames: Frame[];
  log: Entry[];
}

/** A position or a record on the analysis board. */
export interface Opened extends Line {
  names: string[];
  record: GameRecord | null;
  /** The text as it was typed, if several positions fit it. */
  sketch: string | null;
  games: number;
  /** Of a saved game. */
  seats?: Seat[];
  pace?: number | null;
}

/** What an address can show. `open` fetches, and resolves to the function that shows it. */
export interface Page {
  open(id: string | undefined): Promise<() => unknown>;
  leave(): void;
}
