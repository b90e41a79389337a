// @ts-check
// Think longer: every move's figures as a search or a rollout goes on. It lies beside the table, which stays live.

/** @import { Frame, Hint, Rolling, Thinking } from "./types.js" */
import { $, button, enable, fill, html, isEnabled, scrollToTable, setText } from "./dom.js";
import { moveInWords } from "./frames.js";
import { inTurn } from "./longwork.js";
import { announce, complain } from "./messages.js";
import { coloured } from "./panel.js";
import { count, pretty } from "./words.js";

const USUAL_NODES = 30_000;
const ROLLED_MOVES = 3; // besides the one that was played
const MOST_GAMES = 100_000;

/**
 * @typedef {object} Subject
 * @property {Hint} hint the deepest so far
 * @property {Frame} frame
 * @property {(longer: boolean) => Promise<Thinking>} ask
 * @property {string} [played] in the game that is reviewed
 */
/** @typedef {{ move: string, chance: string, gap: string, line: string }} Row */

/** In points. @type {(share: number | null, error: number | null) => string} */
export const withError = (share, error) =>
  `${(100 * (share ?? 0)).toFixed(1)}${error ? ` ±${(100 * error).toFixed(1)}` : ""}`;

/** @param {number} nodes */
export const positions = (nodes) =>
  `${new Intl.NumberFormat("en-GB", { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 3 }).format(nodes)} positions`;

/** Whether it is from a longer search than the usual one. @param {{ nodes: number | null }} found */
export const isDeep = ({ nodes }) => (nodes ?? 0) > USUAL_NODES;

/** Without a table to say what a card goes onto. @param {string} move */
function briefMove(move) {
  const [card, to] = move.split("-");
  return to ? `${pretty(card)} ${to === "F" ? "up" : `to ${to}`}` : move;
}

/** @param {Hint} hint @returns {Row[]} */
const searchedRows = ({ moves }) =>
  moves.map(({ move, win, error, gap, gap_error: gapError, outcome, pv }, place) => ({
    move,
    chance: outcome ?? withError(win, error),
    gap: place ? withError(gap, gapError) : "",
    line: pv.length > 1 ? `Then ${pv.slice(1).map(briefMove).join(", ")}` : "",
  }));

/** @param {Rolling} rolling @returns {Row[]} */
const rolledRows = ({ moves }) =>
  moves.map(({ move, win, error, behind, behind_error: behindError }, place) => ({
    move,
    chance: withError(win, error),
    gap: place ? withError(behind, behindError) : "",
    line: "",
  }));

export class ThinkingSheet {
  /** @type {Subject | null} while it is open */ subject = null;
  /** @type {{ kind: "search" | "rollout" } | null} stands for the work that is under way */ run = null;
  /** @type {Thinking | null} */ search = null;
  /** @type {Rolling | null} shown in the search's place, if there is one */ rolling = null;
  /** @type {number | undefined} the rollout's length, once it has been extended */ games;
  /** @type {Map<string, HTMLElement>} kept, so that a press or the focus outlasts an update */ rows =
    new Map();
  chosen = "";

  /** @param {(move: string) => void} choose @param {(hint: Hint) => void} onChange of the hint, or of `run` */
  constructor(choose, onChange) {
    this.choose = choose;
    this.onChange = onChange;
    this.status = html("p");
    this.list = html("div");
    /** @type {(kind: "search" | "rollout") => HTMLElement} */
    const toggle = (kind) => {
      /** @type {HTMLElement} */
      const element = button(
        "",
        () => isEnabled(element) && (this.run?.kind === kind ? this.stop() : this.start(kind)),
      );
      return element;
    };
    this.searchButton = toggle("search");
    this.rolloutButton = toggle("rollout");
    const close = () => {
      const hint = this.subject?.hint;
      this.close();
      if (hint) onChange(hint);
    };
    const heads = ["Move", "Chance, %", "Behind"].map((head) => html("span", {}, head));
    this.element = html(
      "section",
      { class: "thinking", "aria-label": "Think longer", hidden: true },
      html(
        "div",
        { class: "controls" },
        this.status,
        this.searchButton,
        this.rolloutButton,
        button("×", close, { "aria-label": "Close" }),
      ),
      html("div", { class: "heads", "aria-hidden": "true" }, heads),
      this.list,
    );
    $("sheets").prepend(this.element);
  }

  /** @param {Subject} subject */
  open(subject) {
    if (subject.frame !== this.subject?.frame) this.close();
    this.subject = subject;
    this.element.hidden = false;
    this.start("search");
    this.searchButton.focus({ preventScroll: true });
    scrollToTable();
  }

  close() {
    this.subject = this.run = this.search = this.rolling = null;
    this.games = undefined;
    this.element.hidden = true;
    this.rows.clear();
    fill(this.list);
  }

  stop() {
    this.run = null;
    this.draw();
    if (this.subject) this.onChange(this.subject.hint);
    announce(this.status.textContent ?? "");
  }

  /** @param {"search" | "rollout"} kind */
  async start(kind) {
    const { subject } = this;
    if (!subject) return;
    const run = (this.run = { kind });
    const goesOn = () => this.run === run;
    try {
      await (kind === "search" ? this.searchOn(subject, goesOn) : this.rollOut(subject, goesOn));
    } catch (error) {
      if (goesOn()) complain(error);
    }
    if (goesOn()) this.stop();
  }

  /** @param {Subject} subject @param {() => boolean} goesOn */
  async searchOn(subject, goesOn) {
    /** @param {Thinking} answer */
    const take = (answer) => {
      if (subject !== this.subject) return;
      this.search = answer;
      if (answer.hint && (answer.hint.nodes ?? 0) >= (subject.hint.nodes ?? 0)) subject.hint = answer.hint;
      this.onChange(subject.hint);
      this.draw();
    };
    this.rolling = null;
    this.onChange(subject.hint);
    this.draw();
    for (let isOver = false; !isOver && goesOn();) {
      const answer = await subject.ask(true);
      take(answer);
      isOver = answer.over;
    }
    take(await subject.ask(false)); // which keeps the last verdict, also if the player has moved on
  }

  /** @param {Subject} subject @param {() => boolean} goesOn */
  async rollOut({ hint, frame, played }, goesOn) {
    const likeliest = hint.moves.filter(({ move }, place) => place < ROLLED_MOVES || move === played);
    const moves = (this.rolling?.games ? this.rolling.moves : likeliest).map(({ move }) => move);
    if (this.rolling?.over) this.games = Math.min(2 * this.rolling.games, MOST_GAMES);
    this.draw();
    for (let isOver = false; !isOver && goesOn();) {
      const keys = { position: frame.text, seat: hint.seat, moves, games: this.games };
      const answer = await inTurn("POST board/rollout", keys);
      if (goesOn()) this.rolling = answer;
      isOver = answer.over;
      this.draw();
    }
  }

  /** @param {Hint} hint */
  standing(hint) {
    const { run, rolling, search } = this;
    if (rolling) {
      const state = run ? "Rolling out" : rolling.decided ? "Decided" : "Too close to call";
      return `${state}: ${count(rolling.games, "game")} each, played by Expert`;
    }
    if (run) return run.kind === "search" ? `Thinking… ${positions(search?.nodes ?? 0)}` : "Rolling out…";
    return hint.moves.every(({ exact }) => exact) ? "Proved" : `Searched ${positions(hint.nodes ?? 0)}`;
  }

  draw() {
    const { subject, run, rolling, list } = this;
    if (!subject) return;
    const { hint, frame, played } = subject;
    this.element.classList.toggle("running", Boolean(run));
    setText(this.status, this.standing(hint));
    setText(this.searchButton, run?.kind === "search" ? "Stop" : "Think on");
    setText(this.rolloutButton, run?.kind === "rollout" ? "Stop" : rolling ? "Roll on" : "Roll out");
    enable(this.searchButton, Boolean(run || rolling) || this.search?.can_go_on !== false);
    enable(this.rolloutButton, hint.moves.length > 1);
    const rows = (rolling?.games ? rolledRows(rolling) : searchedRows(hint)).map(
      ({ move, chance, gap, line }) => {
        const row = this.rows.get(move) ?? button("", () => this.choose(move), { class: "row" });
        this.rows.set(move, row);
        row.ariaPressed = String(move === this.chosen);
        return fill(
          row,
          html(
            "span",
            {},
            coloured(moveInWords(frame, hint.seat, move)),
            move === played && html("i", {}, " played"),
          ),
          html("span", {}, chance),
          html("span", {}, gap),
          line && html("small", {}, coloured(line)),
        );
      },
    );
    if (rows.length === list.children.length && rows.every((row, place) => row === list.children[place]))
      return;
    const focused = rows.find((row) => row === document.activeElement);
    fill(list, rows);
    focused?.focus({ preventScroll: true });
  }
}
