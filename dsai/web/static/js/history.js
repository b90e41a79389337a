// @ts-check
// The page of past games, and the results against each level.

/** @import { Level, Summary } from "./types.js" */
import { api, constant, statusOf } from "./api.js";
import { archiveButtons } from "./archive.js";
import { $, button, fill, html } from "./dom.js";
import { complain, confirm, notify } from "./messages.js";
import { nextInSeries, otherSeat, startGame } from "./newgame.js";
import { progressPanel } from "./progress.js";
import { AIDS, count, rulesInWords, seriesInWords, verdict, wonByLastCard } from "./words.js";
import { setLastOpened } from "./work.js";

/** @typedef {Summary & { record: object }} TerminalGame */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const told = new Set();

/** The last played first. Says once what could not be opened. @param {"GET games" | "GET terminal"} route */
async function gamesAt(route) {
  const { games, notices } = await api(route, {});
  for (const notice of notices) if (!told.has(notice)) told.add(notice) && notify(notice);
  return games;
}

/** @returns {Promise<Summary[]>} */
export const savedGames = () => gamesAt("GET games");

/** A guest at a shared table sees none. @returns {Promise<TerminalGame[]>} */
const terminalGames = () =>
  /** @type {Promise<TerminalGame[]>} */ (gamesAt("GET terminal")).catch((error) =>
    statusOf(error) === 403 ? [] : Promise.reject(error),
  );

/** Whether a game has ended and its series waits for the next. @param {Summary} game */
export const awaitsNextGame = ({ ending, series }) =>
  Boolean(ending && series && !series.winners.length && !series.next);

/** Finished games of one person against computers of this level alone. @param {Level} level @param {number} rank @param {Summary[]} games */
function levelTile({ name, title }, rank, games) {
  /** @param {Summary} game */
  const person = (game) => game.seats.findIndex((seat) => !seat.level) + 1;
  const played = games.filter(
    (game) => game.ending && person(game) && game.seats.filter((seat) => seat.level !== name).length === 1,
  );
  const shared = played.filter((game) => game.winners.includes(person(game)));
  const won = shared.filter((game) => game.winners.length === 1);
  const helped = won.filter((game) => game.aids.length).length;
  return html(
    "li",
    {},
    html("small", {}, `Level ${rank + 1} · ${title}`),
    html("b", { class: won.length > 0 && "won" }, played.length ? `${won.length} won` : "–"),
    html(
      "small",
      {},
      played.length
        ? `${shared.length - won.length} drawn, ${played.length - shared.length} lost`
        : "Not played yet",
    ),
    helped > 0 && html("small", {}, `${count(helped, "win")} with help`),
  );
}

/** @param {Summary} game */
async function remove({ id, names, ending }) {
  const text = `${names.join(" – ")}${ending ? "" : ", which is still in play,"} will be gone for good.`;
  if (!(await confirm("Delete this game?", text, "Delete", "Keep it"))) return;
  await api("POST games/ID/delete", {}, id);
  await redraw();
}

/** @returns {Promise<unknown>} */
const redraw = async () => (await historyPage.open())();

/** @param {Summary} game */
function savedRow(game) {
  const { id, ending, deal } = game;
  return gameRow(game, [
    html("a", { href: `#/${ending ? "review" : "game"}/${id}` }, ending ? "Review" : "Continue"),
    awaitsNextGame(game) && button("Next game", () => nextInSeries(id).catch(complain), { class: "quiet" }),
    deal !== null &&
      button("Same deal, other seat", () => startGame(otherSeat(game)).catch(complain), { class: "quiet" }),
    button("Delete", () => remove(game).catch(complain), { class: "quiet" }),
  ]);
}

/** @param {TerminalGame} game */
function terminalRow(game) {
  const onclick = () => setLastOpened(JSON.stringify(game.record));
  return gameRow(game, [game.ending ? html("a", { href: "#/board", onclick }, "Analyse") : false]);
}

/** @param {Summary} game @param {(HTMLElement | false)[]} actions */
function gameRow(game, actions) {
  const { names, scores, ending, winners, aids, rules, deal, started, real, series } = game;
  const how = ending === "resigned" ? " by resignation" : wonByLastCard(game) ? " with the 52nd card" : "";
  const facts = [
    ending ? verdict(winners, names) + how : "In play",
    WHEN.format(new Date(started)),
    rules !== "standard" && rulesInWords(rules),
    real && "real cards",
    deal !== null && `deal ${deal}`,
  ];
  return html(
    "li",
    {},
    html(
      "div",
      {},
      names.join(" – "),
      aids.map((aid) => html("span", { class: "tag" }, AIDS[aid])),
      html("small", {}, facts.filter(Boolean).join(" · ")),
      series && html("small", {}, seriesInWords(series, names)),
    ),
    html("b", {}, scores.join(" – ")),
    html("span", {}, actions),
  );
}

export const historyPage = {
  async open() {
    /** @type {[Level[], Summary[], TerminalGame[]]} */
    const [levels, saved, terminal] = await Promise.all([
      constant("GET levels"),
      savedGames(),
      terminalGames(),
    ]);
    const games = saved.filter((game, n) => game.played || n === 0);
    return () =>
      fill(
        $("history"),
        progressPanel(),
        html("h2", {}, "Results against each level"),
        html(
          "ul",
          { class: "levels" },
          levels.map((level, rank) => levelTile(level, rank, games)),
        ),
        html("div", { class: "heading" }, html("h2", {}, "Games"), archiveButtons(redraw)),
        games.length ? html("ul", { class: "games" }, games.map(savedRow)) : html("p", {}, "None yet."),
        terminal.length > 0 && [
          html("h2", {}, "In the terminal"),
          html("p", {}, "To go on with the last game or series, run “dsai play --resume”."),
          html("ul", { class: "games" }, terminal.map(terminalRow)),
        ],
      );
  },
  leave() {},
};
