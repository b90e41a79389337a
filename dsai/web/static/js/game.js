// The page of a game in play.

import { api } from "./api.js";
import { hideBanner, pauseBanner, resultBanner } from "./banners.js";
import { $, enable, fill, html, isTableKey, onPress, setText } from "./dom.js";
import { legalMoves } from "./frames.js";
import { announce, complain, confirm, say } from "./messages.js";
import {
  adviceText,
  briefly,
  coloured,
  entryText,
  showAdvice,
  showChances,
  showChoices,
  showLog,
  showStanding,
} from "./panel.js";
import { Session } from "./session.js";
import { settings, slideMs } from "./settings.js";
import { AIDS, clock, count, rulesInWords, shortMove, toMove, verdict } from "./words.js";

const RESULT_MS = 1000; // someone pressing "End the turn" again and again should still see the result
const SHORTCUTS = { h: "hint", u: "undo", t: "skip", p: "pause" };

export class GamePage {
  session = null;
  advice = null;
  tabs = new BroadcastChannel("dsai");

  constructor(table) {
    this.table = table;
    onPress("end", () => this.mainAction());
    onPress("skip", () =>
      this.session.skipping ? this.session.stopSkipping() : this.session.skip(this.seat),
    );
    onPress("done", () => this.undecided.forEach((seat) => this.play(seat, "done")));
    onPress("pause", () => this.session.pause(!this.state.race.paused));
    onPress("hint", () => this.askForHint());
    onPress("undo", () => this.session.act("undo"));
    onPress("resign", () => this.resign());
    document.addEventListener("keydown", (event) => {
      const target = SHORTCUTS[event.key.toLowerCase()];
      if (target && this.session && settings.shortcuts && isTableKey(event) && !$(target).hidden)
        $(target).click();
    });
    document.addEventListener("visibilitychange", () =>
      document.hidden ? this.interrupt() : this.session?.refresh(),
    );
    this.tabs.onmessage = ({ data }) =>
      data.id === this.state?.id && data.revision > this.state.revision && this.session.refresh();
  }

  get state() {
    return this.session?.state;
  }

  get people() {
    return this.state.seats.flatMap((seat, n) => (seat.level ? [] : [n + 1]));
  }

  /** The person whom the buttons serve: the one on turn, or else the last who moved. */
  get seat() {
    const { movers, log } = this.state;
    const { people } = this;
    if (movers.length === 1) return movers[0];
    return log.findLast(({ seat }) => people.includes(seat))?.seat ?? people[0] ?? 1;
  }

  get undecided() {
    return this.state.movers.filter((seat) => legalMoves(this.state.frame, seat).includes("done"));
  }

  async open(id) {
    const state = await api(`games/${id}`);
    return () => {
      this.session = new Session(state, (before) => this.draw(before));
      this.advice = null;
      this.draw(state, false);
      this.session.begin(state.log.length || state.race ? 0 : this.table.deal(slideMs()));
      this.interrupt();
      announce($("status").textContent);
    };
  }

  leave() {
    this.interrupt();
    this.session?.close();
    this.session = null;
    hideBanner();
  }

  /** A race should not run on while the player is looking elsewhere. */
  interrupt() {
    if (this.state?.race && !this.state.race.paused && !this.state.ending) this.session.pause(true);
  }

  play(seat, move) {
    return this.session.play(seat, move);
  }

  settled() {
    return this.session.queue.then(() => true);
  }

  whyNot() {
    const { ending, movers, race, names, frame } = this.state;
    if (ending) return "The game is over";
    if (race?.paused) return "The race is paused";
    return movers.length ? "Those are another player’s cards" : `Wait for ${names[frame.turn - 1]} to move`;
  }

  async mainAction() {
    await this.settled();
    const { seat, state } = this;
    if (state.ending && performance.now() < this.endedAt + RESULT_MS) return;
    if (state.ending) location.hash = `#/review/${state.id}`;
    else if (state.finish[seat]) this.session.finish(seat);
    else if (state.movers.includes(seat)) this.play(seat, "end");
  }

  async resign() {
    const { seat, session } = this;
    this.interrupt();
    const who =
      this.people.length > 1
        ? `${this.state.names[seat - 1]} gives up, and the game ends.`
        : "The game ends, and counts as a loss.";
    if (await confirm("Resign?", who, "Resign", "Play on")) session.act("resign", { seat });
  }

  async askForHint() {
    await this.settled();
    const { seat, session } = this;
    const { revision, race, frame } = this.state;
    setText($("hint"), "…");
    try {
      const advice = await session.call("hint", { revision, seat });
      if (session !== this.session || (!race && revision !== this.state.revision)) return;
      this.advice = { ...advice, revision, chosen: advice.moves[0].move };
      say(adviceText(advice.moves[0], frame));
      await session.refresh();
    } catch (error) {
      complain(error);
    } finally {
      setText($("hint"), "Hint");
    }
  }

  draw(before = this.state, animate = true) {
    const { state, seat, people } = this;
    const { frame, pending } = this.session;
    const { names, ending, race } = state;
    const movers = race?.paused ? [] : state.movers;
    const fresh = state.log.slice(before.log.length);
    // In a race a hint stands through the others' moves, for as long as it can be played.
    const holds = ({ revision, seat, chosen }) =>
      race
        ? !fresh.some((entry) => entry.seat === seat) && legalMoves(frame, seat).includes(chosen)
        : revision === state.revision;
    if (this.advice && (pending || ending || !holds(this.advice))) this.advice = null;
    const { advice } = this;
    // Two people have half the table each. With more, the large place goes to whoever is on turn.
    const near = names.length > 2 && !race ? seat : (people[0] ?? 1);
    const pointer = advice && { seat: advice.seat, move: advice.chosen };
    this.table.show(
      { frame, names, near, movers, pointer, winners: state.winners },
      { ms: animate ? slideMs() : 0 },
    );

    $("stage").className = race ? "racing" : "";
    showStanding(this.status(), state.frame, names, { over: ending, patience: race?.patience });
    showChances(settings.chanceBar && !ending && frame.chances, names, seat);
    showChoices(state.frame, movers, names, (...move) => this.play(...move));
    showLog(state.log, names);
    const choose = (move) => {
      advice.chosen = move;
      this.draw();
    };
    showAdvice(advice, frame, { choose, play: (...move) => this.play(...move) });
    this.drawButtons(movers.includes(seat));
    this.drawFooter();
    if (ending) resultBanner(state, people, !before.ending);
    else if (race?.paused) pauseBanner(race, () => this.session.pause(false));
    else hideBanner();
    if (state.revision !== before.revision) this.tell(before, fresh);
  }

  status() {
    const { ending, winners, names, race, frame, movers } = this.state;
    const name = names[frame.turn - 1];
    if (ending) return verdict(winners, names);
    if (race) return `${race.paused ? "Paused" : "Race"} · ${clock(race.time)}`;
    return movers.length ? toMove(name) : `${name} plays…`;
  }

  drawButtons(myMove) {
    const { state, seat } = this;
    const { ending, race, frame } = state;
    const mayEnd = myMove && legalMoves(frame, seat).includes("end");
    const finish = myMove && state.finish[seat];
    setText($("end"), ending ? "Review the game" : finish ? "Finish and go out" : shortMove("end", frame));
    enable($("end"), Boolean(ending || finish || mayEnd));
    setText($("skip"), this.session.skipping ? "Stop turning" : "Turn cards until I have a move");
    enable($("skip"), mayEnd || Boolean(this.session.skipping));
    setText($("done"), this.people.length > 1 ? "We’re done" : "I’m done");
    enable($("done"), myMove && this.undecided.length > 0);
    setText($("pause"), race?.paused ? "Resume" : "Pause");
    enable($("hint"), myMove);
    enable($("undo"), state.can_undo);
    $("skip").hidden = $("undo").hidden = Boolean(race || ending);
    $("done").hidden = $("pause").hidden = !race || Boolean(ending);
    $("hint").hidden = Boolean(ending);
    $("resign").hidden = $("choices").hidden = Boolean(ending) || !this.people.length;
  }

  drawFooter() {
    const { log, names, rules, deal, aids } = this.state;
    const last = log.findLastIndex(({ seat }) => seat !== this.seat);
    const start = log.findLastIndex(({ seat }, n) => n < last && seat !== log[last].seat) + 1;
    const turn = log.slice(start, last + 1);
    const played = turn.filter(({ move }) => move.includes("-")).map(briefly);
    const news =
      last >= 0
        ? `${names[log[last].seat - 1]}: ${played.join(", ") || briefly(log[last]).toLowerCase()}`
        : "";
    const hinted = this.advice?.moves.find(({ move }) => move === this.advice.chosen);
    fill($("last-turn"), coloured(hinted ? `Hint: ${hinted.why}` : news));
    const facts = [rulesInWords(rules), deal === null ? "random deal" : `deal ${deal}`];
    fill(
      $("about"),
      facts.join(" · "),
      aids.map((aid) => html("span", { class: "tag" }, AIDS[aid])),
    );
  }

  /** Tell a screen reader, and other tabs, what has changed. */
  tell(before, fresh) {
    const { id, revision, log, names, movers, ending, finish, frame, race } = this.state;
    this.tabs.postMessage({ id, revision });
    if (log.length < before.log.length) announce("Move taken back.");
    for (const entry of fresh) announce(`${names[entry.seat - 1]}: ${entryText(entry)}.`);
    if (String(frame.scores) !== String(before.frame.scores))
      announce($("score").firstChild.getAttribute("aria-label"));
    if (ending) {
      this.endedAt = performance.now();
      return announce(this.status());
    }
    if (finish[this.seat] && !before.finish[this.seat])
      say("All your cards can go up. Finish whenever you like");
    if (race || !movers.length || String(movers) === String(before.movers) || this.session.skipping) return;
    const warning = $("blocking").classList.contains("near") ? ` ${$("blocking").textContent}.` : "";
    announce(`${this.status()}, ${count(legalMoves(frame, movers[0]).length, "choice")}.${warning}`);
  }
}
