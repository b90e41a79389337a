// @ts-check
// The review of a game: a way from each of my mistakes to the next, the graph, and each player's play and luck.

/** @import { Decision, Opened, Review, Shape } from "./types.js" */
import { Graph } from "./chart.js";
import { $, button, enable, fill, html, isEnabled, setText } from "./dom.js";
import { moveInWords } from "./frames.js";
import { inTurn } from "./longwork.js";
import { announce, complain } from "./messages.js";
import { coloured } from "./panel.js";
import { isDeep, positions, withError } from "./thinking.js";
import { whyNot } from "./why.js";
import { capital, count, sentence } from "./words.js";

const ERRORS = ["inaccuracy", "mistake", "blunder"];

/** @param {number} share */
const points = (share, digits = 0) => (100 * share).toFixed(digits);
/** Luck adds up over a game, and so can pass 100%. @param {number} luck */
const inWins = (luck) => `${luck <= -0.05 ? "−" : "+"}${Math.abs(luck).toFixed(1)} wins`;
/** @param {number} share */
const signed = (share) => `${share < -0.005 ? "−" : "+"}${points(Math.abs(share))}%`;
/** An error is seen in the position before its move, and a card in the one after. @param {Review["turning_points"][0]} point */
const shownAt = ({ index, kind }) => index + (kind === "card" ? 1 : 0);

export class ReviewSheet {
  game = /** @type {Opened} */ ({});
  near = 1;
  /** @type {number | undefined} whom the lessons call "you" */
  reader;
  /** @type {string | undefined} of a saved game, with which the review is kept */ id;
  /** @type {Decision[] | null} those judged so far, once the review has begun */ decisions = null;
  isWhole = false;
  hasLed = false; // the player to the first mistake
  /** @type {Graph | null} */ graph = null;
  /** @type {Map<number, string> | undefined} */ grades;
  /** @type {number[]} the indexes of the people's errors */ mistakes = [];
  /** @type {object | null} stands for the review that is under way */ run = null;
  drawn = ""; // what the lesson was last made from
  index = 0;

  /**
   * @param {(index: number) => unknown} go
   * @param {(isFirst: boolean) => unknown} onNews first called so with the first mistake, or else at the end
   * @param {() => unknown} thinkLonger
   */
  constructor(go, onNews, thinkLonger) {
    this.go = go;
    this.onNews = onNews;
    this.thinkLonger = thinkLonger;
    this.lesson = html("div", { class: "lesson" });
    this.bar = html("progress", { value: 0, "aria-label": "Progress of the review" });
    this.summary = html("div", { class: "summary" });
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

  /** @param {Opened} game @param {number} near @param {number | undefined} reader @param {string} [id] */
  reset(game, near, reader, id) {
    Object.assign(this, { game, near, reader, id, decisions: null, grades: undefined, mistakes: [] });
    Object.assign(this, { run: null, graph: null, isWhole: false, hasLed: false, drawn: "" });
    $("review").hidden = !game.record || !game.log.length;
    fill(
      $("review"),
      button("Review this game", () => this.start()),
    );
  }

  /** The cards that the lesson of a position names, if it has one. @param {number} index */
  namedAt(index) {
    return this.decisions?.find((each) => each.index === index && each.lesson)?.cards;
  }

  stop() {
    this.run = null;
  }

  start() {
    this.decisions = [];
    this.bar.value = 0;
    fill(this.summary, this.bar);
    fill(
      $("review"),
      html("div", { class: "tour" }, this.earlier, this.tally, this.later),
      this.lesson,
      this.summary,
    );
    this.onNews(false);
    this.follow();
  }

  /** A verdict has changed. A review that is still under way hears of that by itself. */
  refresh() {
    if (this.isWhole) this.follow();
  }

  async follow() {
    const { game, near, reader, id } = this;
    const run = (this.run = {});
    try {
      while (game.record && this.run === run) {
        const keys = { record: game.record, game: id, seat: near, reader };
        const { progress, decisions, review, chart } = await inTurn("POST board/review", keys);
        if (this.run !== run) return;
        this.bar.value = progress;
        if (review && chart) this.finish(review, chart);
        this.take(review?.decisions ?? decisions);
      }
    } catch (error) {
      if (this.run !== run) return;
      complain(error);
      this.reset(game, near, reader, id);
    }
  }

  /** @param {Decision[]} decisions */
  take(decisions) {
    const { seats, record } = this.game;
    const isPerson =
      seats?.map(({ level }) => !level) ?? record?.players.map((player) => /^human\b/.test(player)) ?? [];
    /** @param {number} seat */
    const isMine = (seat) =>
      this.reader ? seat === this.reader : isPerson[seat - 1] || !isPerson.includes(true);
    if (!this.isWhole && decisions.length === this.decisions?.length) return;
    this.decisions = decisions;
    this.grades = new Map(decisions.map(({ index, grade }) => [index, grade]));
    this.mistakes = decisions
      .filter(({ seat, grade }) => isMine(seat) && ERRORS.includes(grade))
      .map(({ index }) => index);
    const isFirst = !this.hasLed && (this.isWhole || this.mistakes.length > 0);
    this.hasLed ||= isFirst;
    this.onNews(isFirst);
  }

  /** @param {Review} review @param {Shape} chart */
  finish(review, chart) {
    const { names, log } = this.game;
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
      this.summary,
      this.graph.element,
      playersTable(review, names),
      turningPoints.length > 0 && html("details", {}, html("summary", {}, "Turning points"), turningPoints),
    );
    if (!this.isWhole) announce("The review is ready.");
    [this.run, this.isWhole] = [null, true];
  }

  /** Mark the position on the board. @param {number} index @param {boolean} onRecord false if the board has left the game there */
  show(index, onRecord) {
    const { decisions, mistakes, near, isWhole } = this;
    if (!decisions) return;
    const place = mistakes.indexOf(index);
    this.index = index;
    this.graph?.mark(onRecord ? index : null);
    const tally =
      place >= 0 ? `Mistake ${place + 1} of ${mistakes.length}` : count(mistakes.length, "mistake");
    const none = isWhole ? "No mistakes" : "Reviewing the game…";
    setText(this.tally, mistakes.length ? `${tally}${isWhole ? "" : " so far"}` : none);
    enable(
      this.earlier,
      mistakes.some((each) => each < index),
    );
    enable(
      this.later,
      mistakes.some((each) => each > index),
    );
    const decision = onRecord && decisions.find((each) => each.index === index);
    const key = JSON.stringify([onRecord, index, decision || isWhole]);
    if (this.drawn === key) return;
    this.drawn = key;
    if (!onRecord) return void fill(this.lesson, "You are trying other moves.");
    if (!decision) return void fill(this.lesson, isWhole ? "There was nothing to decide here." : "");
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
      html("small", {}, effortOf(decision)),
      !decision.exact && button("Think longer", this.thinkLonger, { class: "quiet" }),
    );
    if (place >= 0) announce(`${heading}. ${lesson}`);
  }
}

/** What a move cost, and how sure that is. @param {Decision} decision */
function effortOf(decision) {
  const { cost, cost_error: error, exact, nodes } = decision;
  const effort = exact ? "proved" : isDeep(decision) && `after ${positions(nodes ?? 0)}`;
  const lost = isDeep(decision) ? withError(cost, error) : points(cost, cost < 0.01 ? 1 : 0);
  return capital([cost > 0 && `chance lost: ${lost}%`, effort].filter(Boolean).join(", "));
}

/** @param {Review} review @param {string[]} names */
function playersTable({ players }, names) {
  const heads = [
    ["Player"],
    ["Loss", "Winning chance given away in an average decision"],
    ["Errors", "Inaccuracies, mistakes and blunders"],
    ["Luck", "What the turned cards gave or took, added up over the game"],
  ];
  const rows = players.map(({ seat, mean_loss: loss, luck, grades }) => {
    const errors = ERRORS.reduce((sum, grade) => sum + (grades[grade] ?? 0), 0);
    const cells = [loss === null ? "–" : `${points(loss, 1)}%`, errors, inWins(luck)];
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
