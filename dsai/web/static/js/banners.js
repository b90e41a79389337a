// @ts-check
// What is laid over the table: the result, the veil of a paused race, and the questions of a real game.

/** @import { Child } from "./dom.js" */
/** @import { Game } from "./types.js" */
import { picturedCard } from "./art.js";
import { $, button, fill, html, isDialogOpen, part, range, scrollToTable } from "./dom.js";
import { complain } from "./messages.js";
import { canSeat, hasCompany, nextGame, otherSeat, rematched, startGame } from "./newgame.js";
import { scoreLine } from "./panel.js";
import { slideMs } from "./settings.js";
import { RANKS, resultInWords, standingInWords, SUITS, verdict } from "./words.js";

const COUNT_MS = 900;

let showing = "";
/** @type {Element | null} */
let hadFocus = null;

/**
 * The focus goes to the heading unless a button asks for it, so that one more Enter presses nothing.
 * @param {string} key a banner with the key of the last one is not built again
 * @param {string} kind @param {string} title @param {() => Child} content @param {() => Child} [behind]
 */
export function showBanner(key, kind, title, content, behind) {
  if (showing === key) return;
  if (!showing) hadFocus = document.activeElement;
  showing = key;
  scrollToTable();
  const banner = html("div", { class: "banner" }, html("h2", { tabindex: -1 }, title), content());
  Object.assign(fill($("overlay"), behind?.(), banner), { className: kind, hidden: false });
  if (!isDialogOpen()) (part(banner, "[data-focus]") ?? part(banner, "h2")).focus({ preventScroll: true });
}

export function hideBanner() {
  showing = "";
  putAside();
}

function putAside() {
  if ($("overlay").contains(document.activeElement) && hadFocus instanceof HTMLElement)
    hadFocus.focus({ preventScroll: true });
  $("overlay").hidden = true;
}

const closeButton = () => button("×", putAside, { class: "close", "aria-label": "Look at the table" });

/** @param {boolean} fresh whether the race has yet to start @param {() => unknown} resume */
export function pauseBanner(fresh, resume) {
  const words = fresh
    ? "There are no turns. Play as fast as you like: the first card to reach a pile takes it."
    : "The clock is stopped.";
  showBanner(`pause ${fresh}`, "veil", fresh ? "Ready to race?" : "Paused", () => [
    html("p", {}, words),
    button(fresh ? "Start the race" : "Resume the race", resume, { class: "primary", "data-focus": true }),
  ]);
}

/** The way on from a finished game, if this device has one. @param {Game} state */
export function playOn({ id, rules, seats, pace, series, real, shared, mine }) {
  if (shared && !shared.host && !mine.length) return null;
  if (series && !series.winners.length)
    return { label: "Next game", isMain: true, action: () => nextGame(id).catch(complain) };
  if (shared && (!shared.host || hasCompany(seats)))
    return { label: "Rematch", isMain: true, action: () => nextGame(id).catch(complain) };
  if (real || !canSeat(seats)) return null;
  const wish = { rules: series?.rules ?? rules, seats: rematched(seats), pace, series: series?.target };
  return {
    label: series ? "New series" : "New deal",
    isMain: false,
    action: () => startGame(wish).catch(complain),
  };
}

/** @param {Game} state @param {boolean} justEnded */
export function resultBanner(state, justEnded) {
  const { id, winners, names, scores, mine, shared } = state;
  const won = winners.length === 1 && mine.includes(winners[0]);
  const next = playOn(state);
  const again = () => startGame(otherSeat(state)).catch(complain);
  const content = () => [
    counted(scores, names, justEnded),
    html("p", {}, resultInWords(state)),
    standingInWords(state) && html("b", {}, standingInWords(state)),
    html(
      "div",
      { class: "buttons" },
      next?.isMain && button(next.label, next.action, { class: "primary" }),
      button("Review", () => (location.hash = `#/review/${id}`), { class: !next?.isMain && "primary" }),
      next && !next.isMain && [button(next.label, next.action), button("Same deal, other seat", again)],
      shared?.host &&
        next?.label === "Rematch" && [
          button("Same deal, other seat", again),
          button("Other rules", () => $("open-new").click()),
        ],
    ),
    closeButton(),
  ];
  const cheer = () => won && justEnded && range(36).map(confetti);
  showBanner(
    `result ${id} ${scores} ${names}`,
    won ? "victory" : "",
    verdict(winners, names),
    content,
    cheer,
  );
}

/** The scores, with the cards counted up side by side if the game has just ended. @param {number[]} scores @param {string[]} names @param {boolean} justEnded */
function counted(scores, names, justEnded) {
  const line = scoreLine(scores, names);
  const [most, started] = [Math.max(...scores), performance.now()];
  const step = () => {
    const reached = Math.floor((most * (performance.now() - started)) / COUNT_MS);
    [...line.children].forEach(
      ({ lastChild }, n) => lastChild && (lastChild.textContent = `${Math.min(reached, scores[n])}`),
    );
    if (reached < most) requestAnimationFrame(step);
  };
  if (justEnded && slideMs()) step();
  return line;
}

/** @param {number} n */
function confetti(n) {
  const style = {
    left: `${(n * 37) % 97}%`,
    "animation-delay": `${Math.random() * 1.2}s`,
    "--spin": `${Math.random() * 720 - 360}deg`,
  };
  return html("span", { class: "confetti", style }, picturedCard(RANKS[n % 13] + SUITS[n % 4]));
}
