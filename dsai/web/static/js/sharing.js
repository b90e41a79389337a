// @ts-check
// The other people at a shared table: the socket that brings their moves, and what they ask for.

/** @import { Session } from "./session.js" */
/** @import { Game } from "./types.js" */
import { api, statusOf } from "./api.js";
import { $, button, fill, html, isDialogOpen } from "./dom.js";
import { inviteDialog } from "./invite.js";
import { announce, complain, messageOf, say } from "./messages.js";
import { listed, sentence } from "./words.js";

const SILENCE_MS = 10_000; // the server speaks at least every 4 s, and a dead line closes nothing
const RETRY_MS = 1000;
const GONE = 4404;
const WISHES = {
  undo: ["would like to take back a move", "Allow it", "No"],
  pause: ["would like a pause", "Pause", "Race on"],
  resume: ["is ready", "Ready too", "Not yet"],
};

/** The players' names as the table shows them. @param {Game} state */
export const namesAtTable = ({ names, shared, mine, ending }) =>
  names.map((name, n) => {
    if (!shared || name === "You") return name;
    if (mine.includes(n + 1)) return `${name} (you)`;
    return !ending && shared.away.includes(n + 1) ? `${name} (away)` : name;
  });

export class SharedTable {
  /** @type {WebSocket | undefined} */
  socket;
  listening = new AbortController();
  timer = 0;
  trouble = ""; // why no news is coming
  shown = "";
  hasHeard = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const { signal } = this.listening;
    const report = () =>
      this.socket?.readyState === WebSocket.OPEN && this.socket.send(document.visibilityState);
    document.addEventListener("visibilitychange", report, { signal });
    $("invite").addEventListener("click", () => inviteDialog(session).catch(complain), { signal });
    this.report = report;
    this.connect();
  }

  close() {
    this.listening.abort();
    this.hangUp();
    $("sharing").hidden = $("invite").hidden = true;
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
    const awaited = game.shared?.host && !game.played && game.shared.away.some((s) => !game.mine.includes(s));
    if (!hasHeard && awaited && !isDialogOpen()) inviteDialog(session).catch(complain);
  }

  /** @param {number} [code] @param {string} [reason] */
  async recover(code, reason) {
    this.hangUp();
    let isFinal = code === GONE;
    this.trouble = reason || "The connection is lost. Trying again…";
    this.draw();
    // A browser does not say why a socket was refused, and an ordinary request does.
    if (!isFinal)
      await api("GET games/ID", {}, this.session.state.id).catch((error) => {
        isFinal = [403, 404].includes(statusOf(error) ?? 0);
        if (isFinal) this.trouble = messageOf(error);
      });
    if (this.listening.signal.aborted) return;
    this.draw();
    if (!isFinal) this.timer = setTimeout(() => this.connect(), RETRY_MS);
  }

  draw(before = this.session.state) {
    const { state } = this.session;
    const { shared, mine } = state;
    document.body.classList.toggle("guest", !shared?.host);
    $("felt").classList.toggle("watched", !mine.length);
    $("invite").hidden = !shared?.host;
    this.tell(before, state);
    const { words, answers } = this.question(state);
    if (words === this.shown) return;
    this.shown = words;
    fill($("sharing"), html("span", {}, words), answers).hidden = !words;
    if (words) announce(words);
  }

  /** @param {Game} state */
  question({ proposal, names, mine, seats }) {
    if (this.trouble || !proposal) return { words: this.trouble && sentence(this.trouble), answers: [] };
    const { session } = this;
    const { kind, by, agreed } = proposal;
    const [wish, yes, no] = WISHES[kind];
    const decline = () => session.inOrder(() => session.call("decline", {}));
    const agree = () => (kind === "undo" ? session.act("undo", {}) : session.pause(kind === "pause"));
    if (mine.some((seat) => agreed.includes(seat))) {
      const others = names.filter((_, n) => !seats[n].level && !agreed.includes(n + 1));
      return { words: `Waiting for ${listed(others)} to agree.`, answers: [button("Never mind", decline)] };
    }
    const answers = mine.length ? [button(yes, agree, { class: "primary" }), button(no, decline)] : [];
    return { words: `${names[by[0] - 1]} ${wish}.`, answers };
  }

  /** @param {Game} before @param {Game} state */
  tell(before, { shared, names, mine, proposal, undone, race, ending }) {
    names.forEach((name, n) => {
      const [was, is] = [before.shared, shared].map((each) => each?.away.includes(n + 1));
      if (was !== is && !mine.includes(n + 1)) announce(`${name} is ${is ? "away" : "here"}.`);
    });
    const isGranted = undone || race?.paused !== before.race?.paused;
    if (before.proposal?.by.some((seat) => mine.includes(seat)) && !proposal && !isGranted && !ending)
      say(before.proposal.kind === "undo" ? "The move stands" : "That was not agreed");
  }
}
