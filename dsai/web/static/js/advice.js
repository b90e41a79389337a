// @ts-check
// A hint: its moves with their reasons, and the one that the table points at. Also the tutor's warning.

/** @import { Table } from "./table.js" */
/** @import { Frame, Hint, RatedMove, Verdict, View } from "./types.js" */
import { $, button, fill, html, part } from "./dom.js";
import { legalMoves, moveInWords } from "./frames.js";
import { converse } from "./messages.js";
import { coloured } from "./panel.js";
import { whyNot } from "./why.js";
import { figure, sentence, shortMove, spellCards } from "./words.js";

export class AdviceSheet {
  /** @type {{ hint: Hint, frame: Frame, chosen: string } | null} */
  advice = null;
  /** @type {AdviceSheet["advice"]} */
  drawn = null;
  note = ""; // stands in the hint's place, so that nothing around it moves

  /**
   * @param {Table} table @param {() => void} redraw draws the page again
   * @param {(seat: number, move: string) => unknown} play
   */
  constructor(table, redraw, play) {
    this.table = table;
    this.redraw = redraw;
    this.play = play;
  }

  get pointer() {
    return this.advice && { seat: this.advice.hint.seat, move: this.advice.chosen };
  }

  /** What the hint says of the chosen move, in a line. */
  get headline() {
    if (!this.advice) return "";
    const { hint, frame, chosen } = this.advice;
    const [best] = hint.moves;
    if (hint.close && chosen === best.move) return hint.summary;
    const { why } = hint.moves.find(({ move }) => move === chosen) ?? best;
    return `${moveInWords(frame, hint.seat, chosen)}: ${why.split(". ")[0]}`;
  }

  /** @param {Hint} hint @param {Frame} frame */
  offer(hint, frame) {
    this.advice = { hint, frame, chosen: hint.moves[0].move };
  }

  clear() {
    this.advice = this.drawn = null;
  }

  draw() {
    const { advice } = this;
    const box = $("advice");
    box.hidden = !advice && !this.note;
    if (!advice) fill(box, html("p", {}, this.note));
    if (!advice || advice === this.drawn) return;
    this.drawn = advice;
    const { hint, frame, chosen } = advice;
    const { seat, moves, close, turn } = hint;
    const hadFocus = box.contains(document.activeElement);
    /** @param {string} move */
    const named = (move) => html("span", {}, coloured(moveInWords(frame, seat, move)));
    /** @param {RatedMove} option */
    const row = (option) => {
      const { move, why, rating, outcome } = option;
      const plain = close && rating !== "avoid"; // its figure would be one of several that are equal
      const choose = () => {
        this.advice = { ...advice, chosen: move };
        this.redraw();
      };
      const label = [
        named(move),
        html("span", {}, plain && !outcome ? "fine" : close && !outcome ? "avoid" : figure(option)),
        !plain && html("small", {}, coloured(sentence(why))),
      ];
      return button(label, choose, { class: `row ${rating}`, "aria-pressed": String(move === chosen) });
    };
    const questions = legalMoves(frame, seat).map((move) =>
      button(named(move), () => whyNot({ ...this.table.view, frame }, seat, move), {
        "aria-label": spellCards(`Why not ${moveInWords(frame, seat, move)}?`),
      }),
    );
    fill(
      box,
      html("h3", {}, close ? "Hint" : "Moves and winning chances"),
      close && html("p", {}, coloured(hint.summary)),
      moves.map(row),
      hint.samples > 1 &&
        html("p", {}, "It is open whose cards are on the foundations, so this is an average."),
      !close &&
        turn.length > 1 &&
        html("p", {}, coloured(`Best line: ${turn.map((move) => shortMove(move, frame)).join(", ")}.`)),
      button(html("span", {}, "Play it: ", named(chosen)), () => this.play(seat, chosen)),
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

/** Resolves to whether the move is to be played after all. @param {Verdict} warning @param {View} view */
export const overrule = ({ move, lesson, grade }, view) =>
  converse(`That looks like a ${grade}`, (answer) => [
    html("p", {}, coloured(lesson)),
    html(
      "div",
      { class: "buttons" },
      button("Show me", () => whyNot(view, view.frame.turn, move)),
      button("Play it anyway", () => answer(true)),
      button("Take it back", () => answer(false), { class: "primary", autofocus: true }),
    ),
  ]);
