// @ts-check
// The page of past games, and the results against each level.

/** @import { History, Level, Results, Summary } from "./types.js" */
import { api, constant, statusOf } from "./api.js";
import { archiveButtons } from "./archive.js";
import { $, button, fill, html } from "./dom.js";
import { complain, confirm, notify } from "./messages.js";
import { canSeat, nextGame, otherSeat, startGame } from "./newgame.js";
import { progressPanel } from "./progress.js";
import { AIDS, count, rulesInWords, seriesInWords, verdict, wonByLastCard } from "./words.js";

const PART = 50; // games at a time
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const told = new Set();

/** A part of History, the last played first. Says once what did not come over from an earlier release. @param {{ limit: number, before?: string }} part */
export async function savedGames(part) {
  const history = await api("GET games", part);
  for (const notice of history.notices) if (!told.has(notice)) told.add(notice) && notify(notice);
  return history;
}

/** A guest at a shared table sees none. */
const results = () =>
  api("GET results", {}).catch((error) => (statusOf(error) === 403 ? [] : Promise.reject(error)));

/** Whether a game has ended and its series waits for the next. @param {Summary} game */
export const awaitsNextGame = ({ ending, series }) =>
  Boolean(ending && series && !series.winners.length && !series.next);

/** @param {Results} results @param {number} rank @param {Level} level */
function levelTile({ won, helped, drawn, lost }, rank, { title, rating }) {
  const played = won + drawn + lost;
  return html(
    "li",
    {},
    html("small", {}, `Level ${rank + 1} · ${title}`),
    html("small", {}, `Rated ${rating}`),
    html("b", { class: won > 0 && "won" }, played ? `${won} won` : "–"),
    html("small", {}, played ? `${drawn} drawn, ${lost} lost` : "Not played yet"),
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
  const { id, ending, deal, seats } = game;
  return gameRow(game, [
    html("a", { href: `#/${ending ? "review" : "game"}/${id}` }, ending ? "Review" : "Continue"),
    awaitsNextGame(game) && button("Next game", () => nextGame(id).catch(complain), { class: "quiet" }),
    deal !== null &&
      canSeat(seats) &&
      button("Same deal, other seat", () => startGame(otherSeat(game)).catch(complain), { class: "quiet" }),
    button("Delete", () => remove(game).catch(complain), { class: "quiet" }),
  ]);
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

/** The games so far, and a button for the older ones. @param {History} first */
function gameList(first) {
  const list = html("ul", { class: "games" });
  let before = "";
  /** Only the latest game is worth showing if nobody has played in it. @param {History} part */
  const add = ({ games, more }) => {
    const shown = games.filter((game) => game.played || game === first.games[0]);
    list.append(...shown.map(savedRow));
    before = more ?? "";
    older.hidden = !more;
    older.disabled = false;
  };
  const older = button("Show older games", () => {
    older.disabled = true;
    savedGames({ limit: PART, before }).then(add, (error) => ((older.disabled = false), complain(error)));
  });
  add(first);
  return [list, older];
}

export const historyPage = {
  async open() {
    const [levels, tallies, history] = await Promise.all([
      constant("GET levels"),
      results(),
      savedGames({ limit: PART }),
    ]);
    return () =>
      fill(
        $("history"),
        progressPanel(),
        tallies.length > 0 && html("h2", {}, "Results against each level"),
        html(
          "ul",
          { class: "levels" },
          tallies.map((tally, rank) => levelTile(tally, rank, levels[rank])),
        ),
        html("div", { class: "heading" }, html("h2", {}, "Games"), archiveButtons(redraw)),
        history.games.length ? gameList(history) : html("p", {}, "None yet."),
      );
  },
  leave() {},
};
