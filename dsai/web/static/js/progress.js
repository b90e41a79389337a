// @ts-check
// The top of History: the player's rating from game to game, and what to practise.

/** @import { ChartedProgress, NamedLevel, Seat } from "./types.js" */
import { chart } from "./chart.js";
import { button, fill, html } from "./dom.js";
import { inTurn } from "./longwork.js";
import { complain, messageOf } from "./messages.js";
import { startGame, usualGame } from "./newgame.js";
import { count } from "./words.js";

/** @param {NamedLevel} level */
function playAgainst({ name }) {
  const { rules, seats } = usualGame();
  /** @type {Seat[]} */
  const seating = seats.some((seat) => seat.level)
    ? seats
    : [{}, ...seats.slice(1).map(() => ({ level: name }))];
  return startGame({ rules, seats: seating.map((seat) => (seat.level ? { level: name } : seat)) });
}

/** @param {ChartedProgress} progress */
function content({ recent, next_level: level, mistakes, waiting, chart: shape }) {
  const note = waiting > 0 && html("small", {}, `Looking through ${count(waiting, "game")}…`);
  const { rating, themes } = recent;
  if (!rating && !recent.games) return note;
  const lessons = themes.filter(({ advice }) => advice).slice(0, 2);
  return [
    html("h2", {}, "Your progress"),
    html(
      "div",
      {},
      rating && shape
        ? [
            html("b", {}, `Your rating: ${rating.value}`),
            html(
              "small",
              {},
              `Likely between ${rating.low} and ${rating.high}, from ${count(rating.games, "game")}.`,
            ),
            chart(shape),
          ]
        : html("small", {}, "For a rating, finish a game for two, in turns, without undo or the tutor."),
    ),
    html(
      "div",
      {},
      lessons.length > 0 && html("b", {}, "What to practise"),
      lessons.map(({ theme, title, advice }) =>
        html("p", {}, html("a", { href: `#/practice/${theme}` }, title), html("small", {}, advice)),
      ),
      mistakes > 0 && html("a", { href: "#/practice/mine" }, `Put ${count(mistakes, "mistake")} right`),
      html("a", { href: "#/strategy" }, "Strategy guide"),
      level &&
        button(`Try ${level.title}, rated ${level.rating}`, () => playAgainst(level).catch(complain), {
          class: "primary",
        }),
    ),
    note,
  ];
}

/** Goes on through the games that are still to be judged, for as long as it is in sight. */
export function progressPanel() {
  const panel = html("section", { id: "progress", "aria-label": "Your progress" });
  const look = async () => {
    let waiting = -1;
    do {
      const progress = await inTurn("POST progress", { study: waiting > 0 });
      if (progress.waiting !== waiting) fill(panel, content(progress));
      waiting = progress.waiting;
    } while (waiting && panel.offsetParent);
  };
  look().catch((error) =>
    fill(panel, html("small", {}, `Your progress cannot be shown: ${messageOf(error)}.`)),
  );
  return panel;
}
