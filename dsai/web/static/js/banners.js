// What is laid over the table: the result, and the veil of a paused race.

import { picturedCard } from "./art.js";
import { $, button, fill, html, range } from "./dom.js";
import { otherSeat, startGame } from "./newgame.js";
import { complain } from "./messages.js";
import { scoreLine } from "./panel.js";
import { ENDINGS, RANKS, SUITS, verdict } from "./words.js";

let showing = null;

function show(key, kind, build) {
  if (showing === key) return;
  showing = key;
  const overlay = Object.assign(fill($("overlay"), build()), { className: kind, hidden: false });
  if (!document.querySelector("dialog[open]"))
    overlay.querySelector(".primary").focus({ preventScroll: true });
}

export function hideBanner() {
  showing = null;
  $("overlay").hidden = true;
}

export function pauseBanner(race, resume) {
  const fresh = race.time === 0;
  const words = fresh
    ? "There are no turns. Play as fast as you like: the first card to reach a pile takes it."
    : "The clock is stopped.";
  show(`pause ${fresh}`, "veil", () =>
    html(
      "div",
      { class: "banner" },
      html("h2", {}, fresh ? "Ready to race?" : "Paused"),
      html("p", {}, words),
      button(fresh ? "Start the race" : "Resume the race", resume, { class: "primary" }),
    ),
  );
}

export function resultBanner(state, people, justEnded) {
  const { id, winners, names, scores, ending, rules, seats, race } = state;
  const won = winners.length === 1 && people.includes(winners[0]);
  const start = (game) => () => startGame(game).catch(complain);
  show(`result ${id}`, "", () => [
    won && justEnded && range(36).map(confetti),
    html(
      "div",
      { class: "banner" },
      html("h2", { class: won && "won" }, verdict(winners, names)),
      scoreLine(scores, names),
      html("p", {}, ENDINGS[ending]),
      html(
        "div",
        { class: "buttons" },
        button("Review", () => (location.hash = `#/review/${id}`), { class: "primary" }),
        button("New deal", start({ rules, seats, pace: race?.pace })),
        button("Same deal, other seat", start(otherSeat(state))),
      ),
      button("×", () => ($("overlay").hidden = true), { class: "close", "aria-label": "Look at the table" }),
    ),
  ]);
}

function confetti(n) {
  const style = {
    left: `${(n * 37) % 97}%`,
    "animation-delay": `${Math.random() * 1.2}s`,
    "--spin": `${Math.random() * 720 - 360}deg`,
  };
  return html("span", { class: "confetti", style }, picturedCard(RANKS[n % 13] + SUITS[n % 4]));
}
