// @ts-check
// The page of a game in play, on the screen or on a real table.

/** @import { Table } from "./table.js" */
/** @import { Game } from "./types.js" */
import { AdviceSheet, overrule } from "./advice.js";
import { api } from "./api.js";
import { hideBanner, pauseBanner, playOn, resultBanner } from "./banners.js";
import { correctionsDialog, showQuestion } from "./realcards.js";
import { SharedTable, namesAtTable } from "./sharing.js";
import { drawControls, whoResigns } from "./controls.js";
import { $, fill, html, isDialogOpen, isTableKey, onPress, setText } from "./dom.js";
import { isOneChoice, legalMoves } from "./frames.js";
import { announce, complain, hush, onDialogs } from "./messages.js";
import { atTheTable } from "./newgame.js";
import { lastTurn, status, tell } from "./news.js";
import { coloured, showChances, showChoices, showLog, showStanding } from "./panel.js";
import { isMatched } from "./seating.js";
import { Session } from "./session.js";
import { remember, settings, slideMs } from "./settings.js";
import { AIDS, rulesInWords, standingInWords } from "./words.js";
import { wayBack } from "./work.js";

const RESULT_MS = 1000; // someone pressing "End the turn" again and again should still see the result
/** @type {Record<string, string>} */
const SHORTCUTS = { u: "undo", t: "skip", p: "pause" };

export class GamePage {
  /** Null while another page is shown, and then none of this page's controls is in sight. */
  session = /** @type {Session} */ (/** @type {unknown} */ (null));
  /** @type {SharedTable | null} at a shared table */
  sharedTable = null;
  endedAt = -Infinity;
  /** @type {Game | null} what the panel shows, while that is behind the table */
  inPanel = null;
  /** The position that the hint is for. */
  hinted = { revision: 0, moves: 0 };

  /** @param {Table} table @param {() => number} typist the seat that the keys serve */
  constructor(table, typist) {
    this.table = table;
    this.advice = new AdviceSheet(table, () => this.draw(), this.press.bind(this));
    onPress("end", () => this.mainAction(this.seat));
    onPress("skip", () => this.toggleTurning(this.seat));
    onPress("done", () => this.press(this.seat, "done"));
    onPress("pause", () => this.session.pause(!this.state.race?.paused));
    onPress("hint", () => (this.advice.chosen ? this.advice.showLine() : this.askForHint(this.seat)));
    onPress("take", () => this.takeOffered());
    onPress("again", () => playOn(this.state)?.action());
    onPress("auto-yes", () => this.chooseAutoTurn(true));
    onPress("auto-no", () => this.chooseAutoTurn(false));
    onPress("undo", () => this.undo());
    onPress("resign", () => this.resign());
    onPress("back-to-review", () => wayBack(this.state.id)?.());
    onPress("correct", () => correctionsDialog(this.session));
    document.addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      if (!this.session || !settings.shortcuts || !isTableKey(event)) return;
      if (key === "h" && this.movers.includes(typist())) this.askForHint(typist());
      else if (SHORTCUTS[key] && !$(SHORTCUTS[key]).hidden) $(SHORTCUTS[key]).click();
    });
    document.addEventListener("visibilitychange", () =>
      document.hidden ? this.lookAway() : this.session?.refresh(),
    );
    onDialogs(() => (isDialogOpen() ? this.lookAway() : this.session?.schedule()));
  }

  get state() {
    return this.session?.state;
  }

  /** The people who can move just now. */
  get movers() {
    const { race, movers, asking, due } = this.state;
    return race?.paused || asking || due === "blocking" || this.session.lost ? [] : movers;
  }

  /** The person whom the buttons serve: the one on turn, or else the last who moved. Racers each have their own. */
  get seat() {
    const { movers, log, mine, race } = this.state;
    if (movers.length === 1 && !race) return movers[0];
    return (!race && log.findLast(({ seat }) => mine.includes(seat))?.seat) || mine[0] || 1;
  }

  /** @param {string | undefined} id */
  async open(id) {
    /** @type {Game} */
    const state = await api("GET games/ID", {}, id);
    return () => {
      this.session = new Session(
        state,
        (before) => this.draw(before),
        (warning, frame) => overrule(warning, this.table, frame),
      );
      this.sharedTable = state.shared && new SharedTable(this.session);
      this.endedAt = -Infinity;
      this.inPanel = null;
      atTheTable(state.id);
      $("back-to-review").hidden = !wayBack(state.id);
      this.draw(state, 0);
      this.session.begin(state.log.length || state.race || state.real ? 0 : this.table.deal(slideMs()));
      if (state.race) this.lookAway();
      announce(status(state));
    };
  }

  leave() {
    this.lookAway();
    this.session.close();
    this.sharedTable?.close();
    this.advice.clear();
    this.session = /** @type {any} */ (null);
    $("back-to-review").hidden = $("offer").hidden = $("misfit").hidden = true;
    setText($("series"), "");
    hideBanner();
  }

  /** The game waits while the player is looking elsewhere. */
  lookAway() {
    const { race, ending, shared, real } = this.state ?? {};
    this.session?.schedule();
    if (race && !race.paused && !ending && !shared && !real) this.session.pause(true);
  }

  /** @param {number} seat @param {string} move */
  play(seat, move) {
    return this.session.play(seat, move);
  }

  settled() {
    return this.session.settled();
  }

  whyNot() {
    const { ending, movers, race, names, frame, asking, mine } = this.state;
    if (!mine.length) return "You are watching";
    if (this.session.lost) return "Wait until dsai answers again";
    if (ending) return "The game is over";
    if (race?.paused) return "The race is paused";
    if (asking) return "First say which card was turned";
    return movers.length ? "Those are another player’s cards" : `Wait for ${names[frame.turn - 1]} to move`;
  }

  /**
   * Do what a seat's button asked for, once earlier moves are answered, unless the table has moved on under it.
   * @param {number} seat @param {() => unknown} action
   */
  async ifStillMeant(seat, action) {
    const { session } = this;
    const expected = await session.settled();
    const isOvertaken = session.last && !session.state.race;
    if (expected && !isOvertaken && session === this.session && this.movers.includes(seat)) action();
  }

  /** A move from a button. @param {number} seat @param {string} move */
  press(seat, move) {
    this.ifStillMeant(seat, () => this.play(seat, move));
  }

  /** @param {number} seat */
  mainAction(seat) {
    const { ending, finish, id } = this.state;
    if (ending) {
      if (performance.now() > this.endedAt + RESULT_MS) location.hash = `#/review/${id}`;
    } else if (finish[seat]) this.ifStillMeant(seat, () => this.session.act("finish", { seat }));
    else this.press(seat, "end");
  }

  /** @param {number} seat */
  toggleTurning(seat) {
    if (this.state.turning.includes(seat)) this.session.keepTurning(seat, false);
    else this.ifStillMeant(seat, () => this.session.keepTurning(seat, true));
  }

  /** @param {boolean} autoTurn */
  chooseAutoTurn(autoTurn) {
    remember({ autoTurn });
    $("offer").hidden = true;
    if (autoTurn && String(legalMoves(this.state.frame, this.seat)) === "end") this.press(this.seat, "end");
    this.draw();
  }

  /** Play the card that was just turned or, if it has a choice of places, pick it up. */
  takeOffered() {
    const { frame } = this.state;
    const moves = legalMoves(frame, frame.turn).filter((move) => move.startsWith(`${frame.offered}-`));
    if (isOneChoice(moves)) this.press(frame.turn, moves[0]);
    else this.table.spots.get(`waste-${frame.turn}`)?.element.click();
  }

  async undo() {
    const { session } = this;
    await session.settled();
    if (session.state.can_undo && !session.closed) session.act("undo", {});
  }

  async resign() {
    const { session } = this;
    const seat = await whoResigns(session.state);
    if (seat) session.act("resign", { seat });
  }

  /** @param {number} seat */
  askForHint(seat) {
    this.ifStillMeant(seat, () => $("stage").ariaBusy || this.fetchHint(seat));
  }

  /** @param {number} seat */
  async fetchHint(seat) {
    const { session } = this;
    const { revision, race, frame, log } = this.state;
    $("stage").ariaBusy = "true";
    try {
      const hint = await session.call("hint", { revision, seat });
      if (session !== this.session || (!race && revision !== this.state.revision)) return;
      this.hinted = { revision, moves: log.length };
      this.advice.offer(hint, frame);
      hush();
      announce(`Hint: ${this.advice.headline}`);
      await session.refresh();
    } catch (error) {
      complain(error);
    } finally {
      $("stage").ariaBusy = null;
    }
  }

  /** In a race a hint stands through the others' moves, for as long as it can be played. */
  isHintStale() {
    const { pending, frame } = this.session;
    const { ending, race, revision, log } = this.state;
    const { pointer } = this.advice;
    if (!pointer || ending || pending?.seat === pointer.seat) return true;
    if (!race) return revision !== this.hinted.revision;
    const hasMoved = log.slice(this.hinted.moves).some(({ seat }) => seat === pointer.seat);
    return hasMoved || !legalMoves(frame, pointer.seat).includes(pointer.move);
  }

  draw(before = this.state, ms = slideMs()) {
    const { state, seat, movers, session, advice } = this;
    const { names, mine, winners } = state;
    if (this.isHintStale()) advice.clear();
    // Two people have half the table each. With more, the large place goes to whoever is on turn.
    const near = names.length > 2 ? seat : (mine[0] ?? 1);
    const view = { frame: session.frame, names: namesAtTable(state), near, movers, winners };
    this.table.show({ ...view, pointer: advice.pointer, named: advice.chosen?.cards }, { ms });
    if (session.pending && state === before) return; // a preview: the rest waits for the answer
    if (state.ending && !before.ending) this.endedAt = performance.now();
    this.inPanel ??= before;
    // The cards of a person's own move reach the screen first, and the panel a frame later.
    const isOwnMove =
      state.log.length === before.log.length + 1 && mine.includes(state.log[before.log.length].seat);
    if (isOwnMove && !document.hidden) requestAnimationFrame(() => setTimeout(() => this.drawPanel()));
    else this.drawPanel();
  }

  drawPanel() {
    const before = this.inPanel;
    this.inPanel = null;
    if (!before || !this.session) return;
    const { state, seat, movers, session, advice } = this;
    const { names, ending, race } = state;
    $("stage").className = race ? "racing" : "";
    const standing = session.lost ? "No answer from dsai…" : status(state);
    showStanding(standing, state.frame, names, ending, state.real ? undefined : race?.patience);
    showChances(settings.chanceBar && !ending && state.frame.chances, names, seat);
    showChoices(state.frame, movers, names, this.press.bind(this));
    showLog(state.log, names);
    advice.draw();
    drawControls(this);
    this.sharedTable?.draw(before);
    this.drawFooter();
    $("misfit").hidden = !state.misfit;
    if (state.misfit || state.asking) showQuestion(session);
    else if (ending) resultBanner(state, !before.ending);
    else if (race?.paused) pauseBanner(race.time === 0, () => session.pause(false));
    else hideBanner();
    if (state.revision !== before.revision) tell(before, state);
  }

  drawFooter() {
    const { rules, deal, aids, real, seats } = this.state;
    fill($("last-turn"), coloured(lastTurn(this.state, this.seat)));
    setText($("series"), standingInWords(this.state));
    const cards = real ? "real cards" : deal === null ? "random deal" : `deal ${deal}`;
    const rating = seats.find(({ level }) => isMatched(level))?.level?.split("=")[1];
    fill(
      $("about"),
      `${rulesInWords(rules)} · ${cards}${rating ? ` · Rival is rated ${rating}` : ""}`,
      aids.map((aid) => html("span", { class: "tag" }, AIDS[aid])),
    );
  }
}
