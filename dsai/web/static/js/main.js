// @ts-check
// Puts the page together, and shows the part that the address names.

/** @import { Page, Player, Summary } from "./types.js" */
import { api, statusOf } from "./api.js";
import { BoardPage } from "./board.js";
import { $, isDialogOpen, onPress, scrollToTable } from "./dom.js";
import { followDialog } from "./follow.js";
import { GamePage } from "./game.js";
import { Hand } from "./hand.js";
import { awaitsNextGame, historyPage, savedGames } from "./history.js";
import { howToPlayDialog } from "./howtoplay.js";
import { canLink, isLink, linkDialog, openLink } from "./links.js";
import { complain, hush, messageOf, notify } from "./messages.js";
import { atTheTable, createGame, hasCompany, newGameDialog, usualGame } from "./newgame.js";
import { PracticePage } from "./practice.js";
import { seenDialog } from "./seen.js";
import { bindSettings, remember, settings } from "./settings.js";
import { strategyPage } from "./strategy.js";
import { Table } from "./table.js";

const table = new Table($("table"));
const hand = new Hand(table);
const game = new GamePage(table, () => hand.typist);
const board = new BoardPage(table);
/**
 * By the first word of the address: the page, its link, and the element that it fills. A page on the stage
 * has the table, and is a Player too.
 * @type {Record<string, [Page, string, string]>}
 */
const PAGES = {
  game: [game, "to-play", "stage"],
  review: [board, "to-board", "stage"],
  board: [board, "to-board", "stage"],
  practice: [new PracticePage(table), "to-practice", "stage"],
  strategy: [strategyPage, "to-practice", "strategy"],
  history: [historyPage, "to-history", "history"],
};
/** @type {Page | undefined} */
let current;
let visits = 0;

/** The game that this tab had, the shared table's, or the last played if there is more to play. Otherwise a new one. */
async function gameToPlay() {
  const id = atTheTable();
  const [own, { games, table }] = await Promise.all([
    id ? api("GET games/ID", {}, id).catch(() => null) : null,
    savedGames({ limit: 1 }),
  ]);
  /** @param {Summary} game */
  const goesOn = (game) => !game.ending || awaitsNextGame(game);
  if (own?.shared && hasCompany(own.seats) && !own.aids.includes("retry")) return own.shared.current;
  if (own && goesOn(own)) return own.id;
  return table ?? (games.find(goesOn) ?? (await createGame("POST games", usualGame()))).id;
}

async function route() {
  const visit = ++visits;
  const [, name = "", id] = location.hash.match(/^#\/(?!game$|review$)(\w+)(?:\/(\w+))?$/) ?? [];
  try {
    if (isLink(location.hash)) {
      const place = await openLink(location.hash);
      return visit === visits && location.replace(place);
    }
    if (!Object.hasOwn(PAGES, name)) {
      const id = await gameToPlay();
      return visit === visits && location.replace(`#/game/${id}`);
    }
    const [page, link, place] = PAGES[name];
    const show = await page.open(id);
    if (visit !== visits) return;
    if (current) for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    current?.leave();
    current = page;
    hand.serve(place === "stage" ? /** @type {Page & Player} */ (page) : undefined);
    hush();
    for (const [, , each] of Object.values(PAGES)) $(each).hidden = each !== place;
    for (const each of document.querySelectorAll("nav a"))
      each.ariaCurrent = each.id === link ? "page" : null;
    scrollToTable();
    show();
    // A host has the invitations to see to first.
    const isHosting = page === game && game.state.shared?.host && hasCompany(game.state.seats);
    if (page === game && !settings.welcomed && !isHosting)
      showRules().then(() => remember({ welcomed: true }));
  } catch (error) {
    // The host of a shared table may have dealt another game in this one's place.
    const isGone = name === "game" && [403, 404].includes(statusOf(error) ?? 0);
    const table = isGone && (await savedGames({ limit: 1 }).catch(() => null))?.table;
    if (table && table !== id) return visit === visits && location.replace(`#/game/${table}`);
    notify(messageOf(error));
    if (id && statusOf(error) && visit === visits) location.replace("#/history");
  }
}

const showRules = () => howToPlayDialog($("stage").hidden ? usualGame().rules : table.view.frame.rules);

let opening = false;

/** One dialog at a time, even if its content is slow to come. @param {string} id @param {() => unknown} open */
function onDialog(id, open) {
  onPress(id, async () => {
    if (opening || isDialogOpen()) return;
    opening = true;
    await Promise.resolve(open()).catch(complain);
    opening = false;
  });
}

bindSettings(() => game.session?.accept());
const settingsDialog = /** @type {HTMLDialogElement} */ ($("settings"));
onDialog("open-new", () => newGameDialog(game.state, () => followDialog().catch(complain)));
onDialog("open-guide", showRules);
onDialog("open-settings", () => settingsDialog.showModal());
onDialog("open-board", () => board.openAnother());
onDialog("seen", () => seenDialog(table.view));
onDialog("link", () => {
  if (current === game) return linkDialog(game.state.frame.text, game.state);
  const { record, seats } = board.study.game;
  return linkDialog(board.text, { rules: board.frame.rules, deal: record?.deal ?? undefined, seats });
});
$("link").hidden = !canLink();
onPress("close-settings", () => settingsDialog.close());
addEventListener("hashchange", route);
route();
