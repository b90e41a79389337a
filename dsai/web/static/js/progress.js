// @ts-check
// The top of History: the player's loss a decision from game to game, and what costs them most.

/** @import { ChartedProgress, NamedLevel, Seat } from "./types.js" */
import { chart } from "./chart.js";
import { button, fill, html } from "./dom.js";
import { inTurn } from "./longwork.js";
import { complain, messageOf } from "./messages.js";
import { startGame, usualGame } from "./newgame.js";
import { count } from "./words.js";

/** @type {(share: number, digits?: number) => string} */
const points = (share, digits = 1) => `${(100 * share).toFixed(digits)} points`;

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
  if (!shape || recent.mean_loss === null) return note;
  const costs = recent.themes.filter(({ theme }) => theme !== "other").slice(0, 3);
  return [
    html("h2", {}, "Your progress"),
    html(
      "div",
      {},
      html("b", {}, `${points(recent.mean_loss, 2)} lost a decision`),
      html(
        "small",
        {},
        `In your last ${recent.games > 1 ? `${recent.games} games` : "game"}: ${recent.likeness}.`,
      ),
      chart(shape),
      html("small", {}, "Each dot is a game, the latest on the right. Lower is better."),
    ),
    html(
      "div",
      {},
      costs.length > 0 && html("b", {}, "What costs you most"),
      costs.map(({ theme, title, loss }) =>
        html(
          "p",
          {},
          html("a", { href: `#/practice/${theme}` }, title),
          html("small", {}, `${points(loss)} a game`),
        ),
      ),
      mistakes > 0 && html("a", { href: "#/practice/mine" }, `Put ${count(mistakes, "mistake")} right`),
      html("a", { href: "#/strategy" }, "Strategy guide"),
      level &&
        button(`You are ready for ${level.title}`, () => playAgainst(level).catch(complain), {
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
