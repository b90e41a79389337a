// @ts-check
// The other people at a shared table: the socket that brings their moves, and the way to the next game.

/** @import { Session } from "./session.js" */
/** @import { Game } from "./types.js" */
import { api, statusOf } from "./api.js";
import { $, fill, html, isDialogOpen } from "./dom.js";
import { inviteDialog, isUnnamed, nameDialog, refreshInvitation } from "./invite.js";
import { announce, complain, messageOf, say } from "./messages.js";
import { coloured } from "./panel.js";
import { missing, question } from "./questions.js";
import { sentence } from "./words.js";

const SILENCE_MS = 10_000; // the server speaks at least every 4 s, and a dead line closes nothing
const RETRY_MS = 1000;
const GONE = 4404;
const REVIEW_MS = 2000; // between two looks at the table from a review
const TITLE = document.title;

/** The players' names as the table shows them. @param {Game} state */
export const namesAtTable = ({ names, shared, mine, ending }) =>
  names.map((name, n) => {
    if (!shared || name === "You") return name;
    if (mine.includes(n + 1)) return `${name} (you)`;
    if (ending || !shared.away.includes(n + 1)) return name;
    if (shared.stand_ins.includes(n + 1)) return `${name} (computer)`;
    return `${name} (${shared.awaited.includes(n + 1) ? "invited" : "away"})`;
  });

/** Whether the host has yet to get someone to the table. @param {Game} state */
const mustInvite = ({ shared, played }) => Boolean(shared?.host && shared.awaited.length && !played);

/** Go on to the table's game, unless the page has gone elsewhere. @param {string} from @param {string | null} id */
function follow(from, id) {
  if (id && location.hash === from) location.replace(`#/game/${id}`);
}

/** Whoever reviews the table's last game is taken to its next one too. @param {string} id */
async function followFromReview(id) {
  const place = `#/review/${id}`;
  if (location.hash !== place) return;
  const current = (await api("GET games/ID", {}, id).catch(() => null))?.shared?.current ?? id;
  if (current === id) setTimeout(() => followFromReview(id), REVIEW_MS);
  else follow(place, current);
}

export class SharedTable {
  /** @type {WebSocket | undefined} */
  socket;
  listening = new AbortController();
  timer = 0;
  trouble = ""; // why no news is coming
  shown = "";
  hasHeard = false;
  wasCurrent = false; // whether the table has been at this game while the page was

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const { signal } = this.listening;
    const report = () =>
      this.socket?.readyState === WebSocket.OPEN && this.socket.send(document.visibilityState);
    document.addEventListener("visibilitychange", report, { signal });
    document.addEventListener("visibilitychange", () => this.showTurn(), { signal });
    $("rename").addEventListener("click", () => nameDialog(session), { signal });
    $("invite").addEventListener("click", () => inviteDialog(session).catch(complain), { signal });
    this.report = report;
    this.place = `#/game/${session.state.id}`;
    this.connect();
  }

  close() {
    this.listening.abort();
    this.hangUp();
    $("sharing").hidden = $("invite").hidden = $("rename").hidden = $("watching").hidden = true;
    document.body.classList.remove("watching", "your-turn");
    document.title = TITLE;
    if (this.wasCurrent) followFromReview(this.session.state.id);
  }

  hangUp() {
    clearTimeout(this.timer);
    if (this.socket) Object.assign(this.socket, { onmessage: null, onclose: null }).close();
  }

  connect() {
    const address = new URL(`api/games/${this.session.state.id}/live`, location.href);
    this.socket = Object.assign(new WebSocket(address.href.replace("http", "ws")), {
      onopen: this.report,
      onmessage: (/** @type {MessageEvent} */ { data }) => this.hear(JSON.parse(data)),
      onclose: (/** @type {CloseEvent} */ { code, reason }) => this.recover(code, reason),
    });
    this.expectNews();
  }

  expectNews() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.recover(), SILENCE_MS);
  }

  /** @param {{ game?: Game, race?: Game["race"] }} news */
  hear({ game, race }) {
    const { session, hasHeard } = this;
    const before = session.state;
    this.expectNews();
    this.trouble = "";
    this.hasHeard = true;
    if (race && !before.race?.paused && !before.ending) session.accept({ ...before, race });
    if (!game) return;
    session.accept(game);
    const { host, current = game.id } = game.shared ?? {};
    // Only the host can go back to a game that was left unfinished.
    if (current !== game.id && (!host || game.ending || this.wasCurrent)) follow(this.place, current);
    else if (!hasHeard && mustInvite(game) && !isDialogOpen()) inviteDialog(session).catch(complain);
  }

  /** @param {number} [code] @param {string} [reason] */
  async recover(code, reason) {
    this.hangUp();
    let isFinal = code === GONE;
    this.trouble = reason || "The connection is lost. Trying again…";
    if (!isFinal) this.draw();
    // A browser does not say why a socket was refused, and an ordinary request does.
    if (!isFinal)
      await api("GET games/ID", {}, this.session.state.id).catch((error) => {
        isFinal = [403, 404].includes(statusOf(error) ?? 0);
        if (isFinal) this.trouble = messageOf(error);
      });
    if (isFinal)
      await api("GET games", { limit: 1 }).then(
        ({ table }) => follow(this.place, table), // the host has dealt another in its place
        (error) =>
          statusOf(error) === 403 && (this.trouble = "The host has replaced this link. Ask for a new one"),
      );
    if (this.listening.signal.aborted) return;
    this.draw();
    if (!isFinal) this.timer = setTimeout(() => this.connect(), RETRY_MS);
  }

  draw(before = this.session.state) {
    const { state } = this.session;
    const { shared, mine, id, seats } = state;
    this.wasCurrent ||= shared?.current === id;
    document.body.classList.toggle("guest", !shared?.host);
    document.body.classList.toggle(
      "watching",
      !mine.length && (!shared?.host || seats.some(({ level }) => !level)),
    );
    $("invite").hidden = !shared?.host;
    $("watching").hidden = mine.length > 0;
    $("rename").hidden = !mine.length;
    const row = $(!shared?.host && isUnnamed(state) ? "standing" : "more");
    if ($("rename").parentNode !== row) row.children[0].after($("rename"));
    this.showTurn();
    refreshInvitation();
    this.tell(before, state);
    const asked = this.trouble ? { words: sentence(this.trouble), answers: [] } : question(this.session);
    const { words = "", answers = [], canWait = false } = { canWait: false, ...asked };
    const shown = words + answers.map((answer) => answer.textContent);
    if (shown === this.shown) return;
    this.shown = shown;
    fill($("sharing"), html("span", {}, coloured(words)), html("div", {}, answers)).hidden = !words;
    $("sharing").classList.toggle("can-wait", canWait);
    if (words) announce(words);
  }

  showTurn() {
    const { movers, race, turning, due } = this.session.state;
    const isMine = !race && movers.length > 0 && !turning.length && due !== "blocking";
    document.body.classList.toggle("your-turn", isMine);
    document.title = isMine && document.hidden ? `Your turn · ${TITLE}` : TITLE;
  }

  /** @param {Game} before @param {Game} state */
  tell(before, state) {
    const { shared, names, mine, proposal, undone, race, ending } = state;
    names.forEach((name, n) => {
      const [was, is] = [before.shared, shared].map((each) => each?.away.includes(n + 1));
      if (was === is || mine.includes(n + 1)) return;
      if (before.shared?.awaited.includes(n + 1)) say(`${name} has come`);
      else announce(`${name} is ${is ? "away" : "here"}.`);
    });
    const asked = before.proposal;
    if (!asked?.by.some((seat) => mine.includes(seat)) || proposal) return;
    const isSettled = {
      undo: undone || ending,
      pause: race?.paused || ending,
      resume: !race?.paused || missing(state).length || ending,
      "stand-in": !missing(state).length || ending,
      rematch: shared?.current !== state.id,
    }[asked.kind];
    if (!isSettled) say(asked.kind === "undo" ? "The move stands" : "That was not agreed");
  }
}
