// @ts-check
// The review of a game: a way from each of my mistakes to the next, the graph, and each player's play and luck.

/** @import { Opened, Review, Shape } from "./types.js" */
import { api } from "./api.js";
import { Graph } from "./chart.js";
import { $, button, enable, fill, html, isEnabled, setText } from "./dom.js";
import { moveInWords } from "./frames.js";
import { announce, complain } from "./messages.js";
import { coloured } from "./panel.js";
import { whyNot } from "./why.js";
import { capital, count, sentence } from "./words.js";

const ERRORS = ["inaccuracy", "mistake", "blunder"];

/** @param {number} share */
const points = (share, digits = 0) => (100 * share).toFixed(digits);
/** @param {number} share */
const signed = (share) => `${share < -0.005 ? "−" : "+"}${points(Math.abs(share))}%`;
/** An error is seen in the position before its move, and a card in the one after. @param {Review["turning_points"][0]} point */
const shownAt = ({ index, kind }) => index + (kind === "card" ? 1 : 0);

export class ReviewSheet {
  game = /** @type {Opened} */ ({});
  near = 1;
  /** @type {number | undefined} whom the lessons call "you" */
  reader;
  /** @type {Review | null} */ review = null;
  /** @type {Graph | null} */ graph = null;
  /** @type {Map<number, string> | undefined} */ grades;
  /** @type {number[]} the indexes of the people's errors */ mistakes = [];
  /** @type {object | null} stands for the review that is under way */ run = null;
  /** @type {{ review: Review, key: string } | undefined} what the lesson was last made from */ drawn;
  index = 0;

  /** @param {(index: number) => unknown} go @param {() => unknown} onReady */
  constructor(go, onReady) {
    this.go = go;
    this.onReady = onReady;
    this.lesson = html("div", { class: "lesson" });
    this.tally = html("b");
    /** @type {(sign: string, label: string, target: () => number) => HTMLElement} */
    const stepper = (sign, label, target) => {
      /** @type {HTMLElement} */
      const element = button(sign, () => isEnabled(element) && go(target()), {
        "aria-label": label,
        "data-repeats": true,
      });
      return element;
    };
    this.earlier = stepper(
      "‹",
      "Previous mistake",
      () => this.mistakes.findLast((each) => each < this.index) ?? 0,
    );
    this.later = stepper("›", "Next mistake", () => this.mistakes.find((each) => each > this.index) ?? 0);
  }

  /** @param {Opened} game @param {number} near @param {number | undefined} reader */
  reset(game, near, reader) {
    Object.assign(this, { game, near, reader, review: null, grades: undefined, mistakes: [], run: null });
    $("review").hidden = !game.record || !game.log.length;
    fill(
      $("review"),
      button("Review this game", () => this.start()),
    );
  }

  /** The cards that the lesson of a position names, if it has one. @param {number} index */
  namedAt(index) {
    return this.review?.decisions.find((each) => each.index === index && each.lesson)?.cards;
  }

  stop() {
    this.run = null;
  }

  async start() {
    const { game, near, reader } = this;
    const bar = html("progress", { value: 0, "aria-label": "Progress of the review" });
    this.run = bar;
    fill($("review"), html("h3", {}, "Reviewing the game…"), bar);
    try {
      while (game.record && this.run === bar) {
        const { progress, review, chart } = await api("POST board/review", {
          record: game.record,
          seat: near,
          reader,
        });
        bar.value = progress;
        if (review && chart && this.run === bar) return this.finish(review, chart);
      }
    } catch (error) {
      if (this.run !== bar) return;
      complain(error);
      this.reset(game, near, reader);
    }
  }

  /** @param {Review} review @param {Shape} chart */
  finish(review, chart) {
    const { names, log, seats, record } = this.game;
    const isPerson =
      seats?.map(({ level }) => !level) ?? record?.players.map((player) => /^human\b/.test(player)) ?? [];
    /** @param {number} seat */
    const isMine = (seat) =>
      this.reader ? seat === this.reader : isPerson[seat - 1] || !isPerson.includes(true);
    this.review = review;
    this.grades = new Map(review.decisions.map(({ index, grade }) => [index, grade]));
    this.mistakes = review.decisions
      .filter(({ seat, grade }) => isMine(seat) && ERRORS.includes(grade))
      .map(({ index }) => index);
    this.graph = new Graph(chart, log.length, this.go);
    const turningPoints = review.turning_points.map((point) =>
      button(
        [
          html("span", {}, `Move ${point.index + 1} · ${names[point.seat - 1]}`),
          html("span", {}, signed(point.swing)),
          html("small", {}, coloured(sentence(point.text))),
        ],
        () => {
          this.go(Math.min(shownAt(point), log.length));
          $("felt").scrollIntoView({ block: "nearest" });
        },
        { class: "row" },
      ),
    );
    fill(
      $("review"),
      html("div", { class: "tour" }, this.earlier, this.tally, this.later),
      this.lesson,
      this.graph.element,
      playersTable(review, names),
      turningPoints.length > 0 && html("details", {}, html("summary", {}, "Turning points"), turningPoints),
    );
    announce("The review is ready.");
    this.onReady();
  }

  /** Mark the position on the board. @param {number} index @param {boolean} onRecord false if the board has left the game there */
  show(index, onRecord) {
    const { review, mistakes, near } = this;
    if (!review) return;
    const place = mistakes.indexOf(index);
    this.index = index;
    this.graph?.mark(onRecord ? index : null);
    setText(
      this.tally,
      place >= 0
        ? `Mistake ${place + 1} of ${mistakes.length}`
        : mistakes.length
          ? count(mistakes.length, "mistake")
          : "No mistakes",
    );
    enable(
      this.earlier,
      mistakes.some((each) => each < index),
    );
    enable(
      this.later,
      mistakes.some((each) => each > index),
    );
    const decision = onRecord && review.decisions.find((each) => each.index === index);
    const key = `${onRecord} ${index}`;
    if (this.drawn?.review === review && this.drawn.key === key) return;
    this.drawn = { review, key };
    if (!decision)
      return void fill(
        this.lesson,
        onRecord ? "There was nothing to decide here." : "You are trying other moves.",
      );
    const { seat, move, best, grade } = decision;
    const { names, frames } = this.game;
    const view = { frame: frames[index], names, near, movers: [], winners: [] };
    const asGood = `It is about as good as the best, ${moveInWords(view.frame, seat, best)}.`;
    const lesson = decision.lesson || (move === best ? decision.why : asGood);
    const heading = `${capital(grade)} · ${names[seat - 1]}: ${moveInWords(view.frame, seat, move)}`;
    fill(
      this.lesson,
      html("em", { class: `grade ${grade}` }, heading),
      button("Show me", () => whyNot(view, seat, move, this.reader)),
      html("p", {}, coloured(lesson)),
    );
    if (place >= 0) announce(`${heading}. ${lesson}`);
  }
}

/** @param {Review} review @param {string[]} names */
function playersTable({ players }, names) {
  const heads = [
    ["Player"],
    ["Loss", "Winning chance given away in an average decision"],
    ["Errors", "Inaccuracies, mistakes and blunders"],
    ["Luck", "What the turned cards gave or took"],
  ];
  const rows = players.map(({ seat, mean_loss: loss, luck, grades }) => {
    const errors = ERRORS.reduce((sum, grade) => sum + (grades[grade] ?? 0), 0);
    const cells = [loss === null ? "–" : `${points(loss, 1)}%`, errors, signed(luck)];
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, names[seat - 1]),
      cells.map((cell) => html("td", {}, cell)),
    );
  });
  return html(
    "table",
    {},
    html(
      "tr",
      {},
      heads.map(([head, title]) => html("th", { scope: "col", title }, head)),
    ),
    rows,
  );
}
