// The page of past games, and the results against each level.

import { api } from "./api.js";
import { $, fill, html } from "./dom.js";
import { notify } from "./messages.js";
import { AIDS, count, rulesInWords, verdict } from "./words.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const told = new Set();

/** The saved games, the last played first. Says once what could not be opened. */
export async function savedGames() {
  const { games, notices } = await api("games");
  for (const notice of notices) if (!told.has(notice)) told.add(notice) && notify(notice);
  return games;
}

/** Finished games of one person against computers of this level alone. */
function levelTile({ name, title }, rank, games) {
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

function gameRow({ id, names, scores, ending, winners, aids, rules, deal, started }) {
  const facts = [
    WHEN.format(new Date(started)),
    rules !== "standard" && rulesInWords(rules),
    deal !== null && `deal ${deal}`,
  ];
  const result = ending
    ? `${verdict(winners, names)}${ending === "resigned" ? " by resignation" : ""}`
    : "In play";
  return html(
    "li",
    {},
    html(
      "div",
      {},
      names.join(" – "),
      aids.map((aid) => html("span", { class: "tag" }, AIDS[aid])),
      html("small", {}, [result, ...facts].filter(Boolean).join(" · ")),
    ),
    html("b", {}, scores.join(" – ")),
    html("a", { href: `#/${ending ? "review" : "game"}/${id}` }, ending ? "Review" : "Continue"),
  );
}

export const historyPage = {
  async open() {
    const [levels, games] = await Promise.all([api("levels"), savedGames()]);
    return () =>
      fill(
        $("history"),
        html("h2", {}, "Results against each level"),
        html(
          "ul",
          { class: "levels" },
          levels.map((level, rank) => levelTile(level, rank, games)),
        ),
        html("h2", {}, "Games"),
        games.length ? html("ul", { class: "games" }, games.map(gameRow)) : html("p", {}, "None yet."),
      );
  },
  leave() {},
};
