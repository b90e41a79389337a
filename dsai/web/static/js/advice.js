// @ts-check
// A hint: its moves with their reasons, and the one that the table points at. Also the tutor's warning.

/** @import { Table } from "./table.js" */
/** @import { Subject } from "./thinking.js" */
/** @import { Frame, Hint, RatedMove, Verdict } from "./types.js" */
import { $, button, fill, html, part, scrollToTable } from "./dom.js";
import { legalMoves, moveInWords } from "./frames.js";
import { inTurn } from "./longwork.js";
import { converse } from "./messages.js";
import { coloured } from "./panel.js";
import { ThinkingSheet, isDeep, positions, withError } from "./thinking.js";
import { whyNot } from "./why.js";
import { figure, spellCards, whose } from "./words.js";

export class AdviceSheet {
  /** @type {Subject & { chosen: string, isPicked?: boolean } | null} */
  advice = null;
  /** @type {AdviceSheet["advice"]} */
  drawn = null;
  /** @type {number | undefined} whom its words call "you", if not the mover */
  reader;
  note = ""; // stands in the hint's place, so that nothing around it moves

  /**
   * @param {Table} table @param {() => void} redraw draws the page again
   * @param {(seat: number, move: string) => unknown} play
   */
  constructor(table, redraw, play) {
    this.table = table;
    this.redraw = redraw;
    this.play = play;
    this.thinking = new ThinkingSheet(
      (move) => this.choose(move),
      (hint) => this.deepen(hint),
    );
  }

  /** @param {string} move */
  choose(move) {
    if (this.advice) this.advice = { ...this.advice, chosen: move, isPicked: true };
    this.redraw();
  }

  /** The arrow follows the best move, unless the player has picked one. @param {Hint} hint */
  deepen(hint) {
    if (!this.advice) return;
    const { chosen, isPicked, hint: before } = this.advice;
    const isSame = hint.nodes === before.nodes && this.thinking.run && $("advice").hidden;
    this.advice = { ...this.advice, hint, chosen: isPicked ? chosen : hint.moves[0].move };
    if (!isSame) this.redraw();
  }

  thinkLonger() {
    if (this.advice) this.thinking.open({ ...this.advice });
  }

  get pointer() {
    return this.advice && { seat: this.advice.hint.seat, move: this.advice.chosen };
  }

  /** The move that the table points at. */
  get chosen() {
    return this.advice?.hint.moves.find(({ move }) => move === this.advice?.chosen);
  }

  /** That move and its reason. */
  get headline() {
    if (!this.advice || !this.chosen) return "";
    const { hint, frame, chosen } = this.advice;
    return `${moveInWords(frame, hint.seat, chosen)}. ${this.chosen.why}`;
  }

  /** Play out the line of a move, by default the chosen one. @param {string} [move] */
  showLine(move) {
    if (!this.advice) return;
    const { hint, frame, chosen } = this.advice;
    whyNot({ ...this.table.view, frame }, hint.seat, move ?? chosen, this.reader);
  }

  /** @param {Hint} hint @param {Frame} frame @param {Partial<Subject>} more for a move of a recorded game */
  offer(hint, frame, more = {}) {
    /** @param {boolean} longer */
    const ask = (longer) =>
      inTurn("POST board/think", { position: frame.text, seat: hint.seat, reader: this.reader, longer });
    if (frame !== this.thinking.subject?.frame) this.thinking.close();
    this.advice = { hint, frame, ask, chosen: hint.moves[0].move, ...more };
  }

  clear() {
    fill($("tip"));
    this.thinking.close();
    this.advice = this.drawn = null;
  }

  draw() {
    const { advice } = this;
    const box = $("advice");
    box.hidden = (!advice && !this.note) || Boolean(this.thinking.run); // or it would change under a finger
    this.thinking.chosen = advice?.chosen ?? "";
    this.thinking.draw();
    fill($("tip"), coloured(this.headline));
    if (!advice) fill(box, html("p", {}, this.note));
    if (!advice || advice === this.drawn || box.hidden) return;
    this.drawn = advice;
    const { hint, frame, chosen } = advice;
    const { seat, moves, close } = hint;
    const hadFocus = box.contains(document.activeElement);
    /** @param {string} move */
    const named = (move) => html("span", {}, coloured(moveInWords(frame, seat, move)));
    /** @param {RatedMove} option */
    const row = (option) => {
      const { move, why, rating, outcome, gap, gap_error: gapError } = option;
      const plain = close && rating !== "avoid"; // its figure would be one of several that are equal
      const label = [
        named(move),
        html("span", {}, plain && !outcome ? "fine" : close && !outcome ? "avoid" : figure(option)),
        html("small", {}, coloured(why)),
        move === chosen &&
          rating !== "best" &&
          html("small", { class: "gap" }, `Points behind the best: ${withError(gap, gapError)}`),
      ];
      return button(label, () => this.choose(move), {
        class: `row ${rating}`,
        "aria-pressed": String(move === chosen),
      });
    };
    const questions = legalMoves(frame, seat).map((move) =>
      button(named(move), () => this.showLine(move), {
        "aria-label": spellCards(`Why not ${moveInWords(frame, seat, move)}?`),
      }),
    );
    fill(
      box,
      html(
        "h3",
        {},
        `${whose(this.table.view.names[seat - 1])} ${close ? "choices" : "choices and chances"}`,
      ),
      moves.map(row),
      isDeep(hint) &&
        !this.thinking.subject &&
        html("p", {}, `From a search of ${positions(hint.nodes ?? 0)}.`),
      hint.samples > 1 &&
        html("p", {}, "It is open whose cards are on the foundations, so this is an average."),
      html(
        "div",
        { class: "buttons" },
        button("Show me", () => this.showLine()),
        button("Play it", () => (scrollToTable(), this.play(seat, chosen))),
      ),
      !this.thinking.subject &&
        moves.length > 1 &&
        button("Think longer", () => this.thinkLonger(), { class: "quiet longer" }),
      questions.length > 1 &&
        html(
          "details",
          { class: "moves" },
          html("summary", {}, "Why not this move?"),
          html("div", {}, questions),
        ),
    );
    if (hadFocus) part(box, "[aria-pressed=true]").focus();
  }
}

/**
 * Ask over the dock, so that the table stays in sight. Resolves to whether the move is to be played after all.
 * @param {Verdict} warning @param {Table} table @param {Frame} frame
 */
export function overrule({ move, lesson, grade, cards }, table, frame) {
  const view = { ...table.view, frame };
  table.show({ ...view, named: cards, pointer: { seat: frame.turn, move } });
  return converse(
    `That looks like a ${grade}`,
    (answer) => [
      html("p", {}, coloured(lesson)),
      html(
        "div",
        { class: "buttons" },
        button("Show me", () => whyNot(view, frame.turn, move)),
        button("Play it anyway", () => answer(true)),
        button("Take it back", () => answer(false), { class: "primary", autofocus: true }),
      ),
    ],
    "docked",
  );
}
