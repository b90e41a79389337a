// Puts the page together, and shows the part that the address names.

import { api } from "./api.js";
import { BoardPage } from "./board.js";
import { $, onPress } from "./dom.js";
import { GamePage } from "./game.js";
import { guideDialog } from "./guide.js";
import { Hand } from "./hand.js";
import { historyPage, savedGames } from "./history.js";
import { complain, hush, notify } from "./messages.js";
import { newGameDialog, usualGame } from "./newgame.js";
import { seenDialog } from "./seen.js";
import { bindSettings, remember, settings } from "./settings.js";
import { Table } from "./table.js";

const table = new Table($("table"));
const hand = new Hand(table);
const game = new GamePage(table);
const board = new BoardPage(table);
const PAGES = {
  game: [game, "to-play"],
  review: [board, "to-board"],
  board: [board, "to-board"],
  history: [historyPage, "to-history"],
};
let current = null;
let visits = 0;

/** The game that was last played, if it is unfinished, and else a new one like the last. */
async function gameToPlay() {
  const [last] = await savedGames();
  return last && !last.ending ? last : api("games", usualGame());
}

async function route() {
  const visit = ++visits;
  const [, name, id] = location.hash.match(/^#\/(game(?=\/)|review(?=\/)|board|history)(?:\/(\w+))?$/) ?? [];
  try {
    if (!name) {
      const { id } = await gameToPlay();
      return visit === visits && location.replace(`#/game/${id}`);
    }
    const [page, link] = PAGES[name];
    const show = await page.open(id);
    if (visit !== visits) return;
    if (current) for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
    current?.leave();
    current = page;
    hand.serve(page === historyPage ? undefined : page);
    hush();
    $("history").hidden = page !== historyPage;
    $("stage").hidden = page === historyPage;
    for (const each of document.querySelectorAll("nav a"))
      each.ariaCurrent = each.id === link ? "page" : null;
    scrollTo(0, 0); // on a phone the last page may have been scrolled past the table
    show();
  } catch (error) {
    notify(error.message);
    if (id && error.status && visit === visits) location.replace("#/history");
  }
}

function onDialog(id, open) {
  onPress(id, async () => {
    game.interrupt();
    await Promise.resolve(open()).catch(complain);
  });
}

bindSettings(() => game.session?.accept());
onDialog("open-new", () => newGameDialog(game.state));
onDialog("open-guide", guideDialog);
onDialog("open-settings", () => $("settings").showModal());
onDialog("seen", () => seenDialog(table.view));
onPress("close-settings", () => $("settings").close());
addEventListener("hashchange", route);
route();
if (!settings.welcomed) guideDialog().then(() => remember({ welcomed: true }));
