// The review of a game: the graph of winning chances, each player's play and luck, and the turning points.

import { api } from "./api.js";
import { $, button, fill, html, svg } from "./dom.js";
import { announce, complain } from "./messages.js";
import { coloured } from "./panel.js";
import { capital, percent, sentence, shortMove } from "./words.js";

const [WIDTH, HEIGHT] = [260, 80];
const points = (share, digits = 0) => (100 * share).toFixed(digits);
const signed = (share) => `${share < -0.005 ? "−" : "+"}${points(Math.abs(share))}%`;
/** An error is seen in the position before its move, and a card in the one after. */
const shownAt = ({ index, kind }) => index + (kind === "card" ? 1 : 0);

/** The height of a seat's line of the graph, which runs straight from one decision to the next. */
function chanceAt(graph, index, seat) {
  const from = graph.findLast((point) => point.index <= index);
  const to = graph.find((point) => point.index >= index);
  const share = (index - from.index) / (to.index - from.index || 1);
  return from.wins[seat - 1] * (1 - share) + to.wins[seat - 1] * share;
}

export class ReviewSheet {
  constructor(go, onReady) {
    Object.assign(this, { go, onReady });
  }

  reset(game, near) {
    Object.assign(this, { game, near, review: null, grades: undefined, run: null });
    $("review").hidden = !game.record || !game.log.length;
    fill(
      $("review"),
      button("Review this game", () => this.start()),
    );
  }

  stop() {
    this.run = null;
  }

  async start() {
    const { game, near } = this;
    const bar = html("progress", { value: 0, "aria-label": "Progress of the review" });
    this.run = bar;
    fill($("review"), html("h3", {}, "Reviewing the game…"), bar);
    bar.scrollIntoView({ block: "nearest" }); // on a phone the review is below the table
    try {
      while (this.run === bar) {
        const { progress, review } = await api("board/review", { record: game.record });
        bar.value = progress;
        if (review && this.run === bar) return this.finish(review);
      }
    } catch (error) {
      complain(error);
      if (this.run === bar) this.reset(game, near);
    }
  }

  finish(review) {
    this.review = review;
    this.grades = new Map(review.decisions.map(({ index, grade }) => [index, grade]));
    this.cursor = svg("path", { class: "cursor" });
    this.verdict = html("p");
    const turningPoints = review.turning_points.map(({ index, seat, kind, swing, text }) =>
      button(
        [
          html("span", {}, `Move ${index + 1} · ${this.game.names[seat - 1]}`),
          html("span", {}, signed(swing)),
          html("small", {}, coloured(sentence(text))),
        ],
        () => {
          this.go(Math.min(shownAt({ index, kind }), this.game.log.length));
          $("felt").scrollIntoView({ block: "nearest" });
        },
        { class: "row" },
      ),
    );
    fill(
      $("review"),
      this.graph(),
      this.players(),
      this.verdict,
      turningPoints.length > 0 &&
        html("details", { open: true }, html("summary", {}, "Turning points"), turningPoints),
    );
    $("review").firstChild.scrollIntoView({ block: "nearest" });
    announce("The review is ready.");
    this.onReady();
  }

  x(index) {
    return (WIDTH * index) / Math.max(1, this.game.log.length);
  }

  graph() {
    const { review, near, game } = this;
    const y = (win) => (HEIGHT - 3 - (HEIGHT - 6) * win).toFixed(1);
    const curve = (seat) =>
      review.graph.map(({ index, wins }) => `${this.x(index).toFixed(1)} ${y(wins[seat - 1])}`).join("L");
    const seats = game.names.length === 2 ? [near] : game.names.map((_, n) => n + 1);
    const dots = review.turning_points
      .map(shownAt)
      .map((index) => svg("circle", { cx: this.x(index), cy: y(chanceAt(review.graph, index, near)), r: 3 }));
    const scrub = (event) => {
      const { left, width } = event.currentTarget.getBoundingClientRect();
      if (event.buttons)
        this.go(Math.round(Math.min(1, Math.max(0, (event.clientX - left) / width)) * game.log.length));
    };
    const label = `Winning chance of ${game.names[near - 1]} through the game`;
    return svg(
      "svg",
      {
        class: "graph",
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": label,
        onpointerdown: scrub,
        onpointermove: scrub,
      },
      svg("title", {}, label),
      svg("path", { class: `area seat-${near}`, d: `M0 ${HEIGHT}L${curve(near)}V${HEIGHT}z` }),
      svg("path", { class: "even", d: `M0 ${y(1 / game.names.length)}H${WIDTH}` }),
      seats.map((seat) => svg("path", { class: `curve seat-${seat}`, d: `M${curve(seat)}` })),
      dots,
      this.cursor,
    );
  }

  players() {
    const heads = [
      ["Player"],
      ["Loss", "Winning chance given away in an average decision"],
      ["Errors", "Mistakes and blunders"],
      ["Luck", "What the turned cards gave or took"],
    ];
    const rows = this.review.players.map(({ seat, mean_loss: loss, luck, grades }) => {
      const cells = [
        loss === null ? "–" : `${points(loss, 1)}%`,
        (grades.mistake ?? 0) + (grades.blunder ?? 0),
        signed(luck),
      ];
      return html(
        "tr",
        {},
        html("th", { scope: "row" }, this.game.names[seat - 1]),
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

  /** Mark the position on the board, or none if the board has left the game. */
  show(index) {
    if (!this.review) return;
    this.cursor.setAttribute("d", index === null ? "" : `M${this.x(index)} 0V${HEIGHT}`);
    const decision = this.review.decisions.find((each) => each.index === index);
    if (!decision)
      return fill(this.verdict, index === null ? "You are trying other moves." : "No decision here.");
    const { move, best, grade, win, cost, why } = decision;
    const frame = this.game.frames[index];
    const better =
      move === best
        ? ` ${sentence(why)}`
        : ` It cost ${points(cost, 1)}%. Best was “${shortMove(best, frame)}”: ${why}.`;
    fill(
      this.verdict,
      html("em", { class: `grade ${grade}` }, capital(grade)),
      coloured(`: “${shortMove(move, frame)}”, ${percent(win)}.${better}`),
    );
  }
}
