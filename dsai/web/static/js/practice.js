// @ts-check
// Practice: one position at a time, from the player's own mistakes, the puzzles or the strategy guide.

/** @import { Table } from "./table.js" */
/** @import { Mark, Posed, Practice } from "./types.js" */
import { api } from "./api.js";
import { $, button, fill, html } from "./dom.js";
import { field, select } from "./forms.js";
import { legalMoves, preview } from "./frames.js";
import { inTurn } from "./longwork.js";
import { announce, complain } from "./messages.js";
import { coloured, showChoices, showStanding } from "./panel.js";
import { slideMs } from "./settings.js";
import { whyNot } from "./why.js";
import { capital, count, rulesInWords, shortMove } from "./words.js";

export class PracticePage {
  /** @type {{ theme?: string, tip?: string }} */
  wish = {};
  posed = /** @type {Practice & { puzzle: Posed }} */ ({});
  /** @type {(Mark & { move: string }) | null} */
  answer = null;
  /** @type {Promise<unknown> | null} */
  waiting = null;
  active = false;
  sheet = html("section", { id: "puzzle", "aria-label": "Practice", hidden: true });
  actions = html("div", { id: "puzzle-actions", class: "actions", hidden: true });

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    $("sheets").prepend(this.sheet);
    $("dock").append(this.actions);
  }

  /** @param {string | undefined} id a theme, `mine`, or `tip_` and the name of one of the guide's tips */
  async open(id) {
    const wish = id?.startsWith("tip_") ? { tip: id.slice(4) } : { theme: id };
    const posed = await api("POST practice/next", wish);
    // With nothing left in one theme, the table still needs a position.
    const shown = posed.puzzle ? posed : await api("POST practice/next", {});
    const { puzzle } = shown;
    if (!puzzle) throw new Error("You have solved every puzzle. Play on, and new mistakes will come here");
    return () => {
      [this.active, this.wish] = [true, posed.puzzle ? wish : {}];
      this.pose({ ...shown, puzzle }, posed.puzzle ? "" : "Nothing is left there, so here is another.");
      this.lookForMistakes().catch(complain);
    };
  }

  /** In the games that have not been judged yet. They come up from the next position on. */
  async lookForMistakes() {
    const { wish } = this;
    while (this.active && wish === this.wish && (await inTurn("POST progress", {})).waiting);
  }

  leave() {
    this.active = false;
    this.sheet.hidden = this.actions.hidden = true;
  }

  async settled() {
    return !this.waiting;
  }

  whyNot() {
    return this.answer?.solution ? "This one is answered: go on to the next" : "Those are not your cards";
  }

  /** @param {number} _seat @param {string} move */
  play(_seat, move) {
    const { puzzle } = this.posed;
    if (this.answer?.solution) return;
    this.once(async () => {
      const answer = await api("POST practice/answer", { puzzle: puzzle.id, move, tip: this.wish.tip });
      if (!this.active || puzzle !== this.posed.puzzle) return;
      this.answer = { ...answer, move };
      announce(`${this.status}. ${answer.lesson}`);
      this.draw(slideMs());
    });
  }

  /** @param {string} [skip] the puzzle to put off */
  next(skip) {
    this.once(async () => {
      const { wish } = this;
      const posed = await api("POST practice/next", { ...wish, skip });
      if (!this.active || wish !== this.wish) return;
      if (posed.puzzle) this.pose({ ...posed, puzzle: posed.puzzle });
      else (await this.open(wish.theme))();
    });
  }

  /** A second press, while the first is on its way, does nothing. @param {() => Promise<unknown>} action */
  once(action) {
    this.waiting ??= action()
      .catch(complain)
      .finally(() => (this.waiting = null));
  }

  /** @param {PracticePage["posed"]} posed */
  pose(posed, note = "") {
    [this.posed, this.answer] = [posed, null];
    this.draw(0, note);
    announce("Find the best move.");
  }

  get status() {
    const { answer } = this;
    return !answer
      ? "Find the best move"
      : answer.right
        ? "Right"
        : answer.solution
          ? "Not that"
          : "Try again";
  }

  /** @param {number} ms */
  draw(ms, note = "") {
    const { answer, posed, wish } = this;
    const { frame, id, own, difficulty } = posed.puzzle;
    const [seat, solution] = [frame.turn, answer?.solution];
    const names = frame.scores.map((_, n) =>
      n + 1 === seat ? "You" : frame.scores[2] >= 0 ? `Player ${n + 1}` : "Opponent",
    );
    const view = { frame, names, near: seat, movers: solution ? [] : [seat], winners: [] };
    const named = answer?.cards;
    const hadFocus = this.actions.contains(document.activeElement);
    $("stage").className = "practising";
    this.sheet.hidden = this.actions.hidden = $("choices").hidden = false;
    this.table.show(
      answer?.right
        ? { ...view, named, frame: preview(frame, seat, answer.move) }
        : { ...view, named, pointer: solution && { seat, move: solution.answers[0] } },
      { ms },
    );
    showStanding(this.status, frame, names);
    showChoices(frame, view.movers, names, this.play.bind(this));
    fill($("about"), rulesInWords(frame.rules));
    const onward = wish.tip
      ? () => (location.hash = "#/strategy")
      : () => this.next(solution ? undefined : id);
    fill(
      this.actions,
      answer && solution
        ? button("Show me", () => whyNot(view, seat, answer.move))
        : legalMoves(frame, seat).includes("end") &&
            button(shortMove("end", frame), () => this.play(seat, "end")),
      button(wish.tip ? "Back to the guide" : solution ? "Next" : "Skip", onward, {
        class: solution && "primary",
      }),
    );
    if (hadFocus) this.actions.querySelector("button")?.focus();
    const title = posed.themes.find(({ theme }) => theme === solution?.theme)?.title;
    const source = own
      ? "From one of your games"
      : wish.tip
        ? "From the guide"
        : `${capital(difficulty ?? "")} puzzle`;
    fill(
      this.sheet,
      html("h3", {}, title ?? source),
      note && html("p", {}, note),
      solution &&
        !answer?.right &&
        html("p", {}, html("b", {}, coloured(`The answer: ${solution.words.join(" or ")}.`))),
      html(
        "p",
        {},
        answer ? coloured(answer.lesson) : "Make one move. Ending the turn may be the right one.",
      ),
      solution && !answer?.right && !wish.tip && html("small", {}, "This position will come back."),
      !wish.tip && [field("Practise", this.themeMenu()), html("a", { href: "#/strategy" }, "Strategy guide")],
    );
  }

  themeMenu() {
    const { themes, mistakes } = this.posed;
    /** @type {[string, string][]} */
    const choices = [
      ["", "Everything"],
      ["mine", mistakes ? `My ${count(mistakes, "mistake")}` : "My mistakes (none waiting)"],
      ...themes.map(
        ({ theme, title, solved, of }) =>
          /** @type {[string, string]} */ ([theme, `${title} (${solved} of ${of})`]),
      ),
    ];
    /** @param {{ target: HTMLSelectElement }} event */
    const onchange = ({ target }) => (location.hash = `#/practice${target.value && "/"}${target.value}`);
    return select(choices, this.wish.theme ?? "", { onchange });
  }
}
