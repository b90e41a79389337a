// One game in step with the server: sends the player's moves, and asks for the computer's at the right pace.

import { api } from "./api.js";
import { legalMoves, preview } from "./frames.js";
import { complain, confirm, hush, say } from "./messages.js";
import { pauseMs, settings } from "./settings.js";
import { percent, sentence, shortMove } from "./words.js";

const HEARTBEAT_MS = 400; // the server stops a race's clock when the page goes silent
const RETRY_MS = 2000;

export class Session {
  pending = null; // { seat, move }: shown on the table, but not yet answered
  skipping = null; // while turning cards: how things stood on the player's last turn
  finishing = null; // the seat that is putting its last cards up
  queue = Promise.resolve();
  thoughtMs = 0;
  failed = false; // whether the last request did, in which case nothing automatic hurries to try again
  closed = false;

  /** `onChange(before)` is called whenever there is something new to draw. */
  constructor(state, onChange) {
    Object.assign(this, { state, onChange });
  }

  get frame() {
    const { state, pending } = this;
    return pending ? preview(state.frame, pending.seat, pending.move) : state.frame;
  }

  call(action, body = {}) {
    return api(`games/${this.state.id}/${action}`, body);
  }

  begin(afterMs) {
    this.timer = setTimeout(() => this.schedule(), afterMs);
  }

  close() {
    this.closed = true;
    clearTimeout(this.timer);
    clearTimeout(this.computerTimer);
  }

  /** Take the server's word for the game, unless a later answer has overtaken it. */
  accept(state = this.state) {
    const before = this.state;
    if (this.closed) return;
    if (state.revision >= before.revision) this.state = state;
    this.checkSkipping();
    this.onChange(before);
    this.schedule();
  }

  async refresh() {
    try {
      const state = await api(`games/${this.state.id}`);
      if (!this.pending) this.accept(state);
    } catch (error) {
      complain(error);
    }
  }

  /** The player's requests go one at a time, each with the revision that the last one left. */
  inOrder(request) {
    return (this.queue = this.queue.then(async () => {
      clearTimeout(this.timer);
      let state;
      try {
        state = await request();
      } catch (error) {
        this.skipping = this.finishing = null;
        complain(error);
        if (error.status === 409) state = await api(`games/${this.state.id}`).catch(() => undefined);
      }
      this.pending = null;
      this.failed = !state;
      this.accept(state);
    }));
  }

  /** A move by the player's own hand. It shows at once, and slides back if the server refuses it. */
  play(seat, move) {
    this.skipping = this.finishing = null;
    hush();
    return this.send(seat, move, settings.tutor);
  }

  send(seat, move, tutor = false) {
    return this.inOrder(async () => {
      const { revision, frame, race } = this.state;
      this.pending = { seat, move };
      const answer = this.call("move", { revision, seat, move, tutor });
      // `end` has no preview, and drawing the same table again would only hold up the answer.
      if (this.frame !== frame) this.onChange(this.state);
      const state = await answer.catch((error) => {
        const lost =
          race && error.status === 422 && move.endsWith("F") && legalMoves(frame, seat).includes(move);
        throw lost ? new Error(`Too late: ${error.message}`) : error;
      });
      if (!state.warning || !(await overrule(state.warning, frame))) return state;
      return this.call("move", { revision, seat, move });
    });
  }

  act(action, body = {}) {
    this.skipping = this.finishing = null;
    return this.inOrder(() => this.call(action, { revision: this.state.revision, ...body }));
  }

  pause(paused) {
    return this.inOrder(() => this.call("pause", { paused }));
  }

  finish(seat) {
    this.finishing = seat;
    this.accept();
  }

  /** End turn after turn for a seat, until it has something new to think about. */
  skip(seat) {
    this.skipping = { seat, ...this.standing(seat) };
    return this.send(seat, "end", settings.tutor);
  }

  stopSkipping() {
    this.skipping = null;
    this.accept();
  }

  standing(seat) {
    const { frame, revision } = this.state;
    return {
      revision,
      scores: String(frame.scores),
      moves: legalMoves(frame, seat).filter((move) => move !== "end"),
    };
  }

  checkSkipping() {
    const { skipping: last, state } = this;
    if (state.ending || state.warning) this.skipping = null;
    if (!this.skipping || !state.movers.includes(last.seat) || state.revision === last.revision) return;
    const now = this.standing(last.seat);
    const holding = now.moves.length > 0;
    const reason =
      (now.moves.some((move) => !last.moves.includes(move)) && "You have a new move") ||
      (holding && now.scores !== last.scores && "The score has changed, and you still have a move") ||
      (holding &&
        state.frame.blocking.left <= state.names.length &&
        "This is your last turn before the game blocks");
    this.skipping = reason ? null : { seat: last.seat, ...now };
    if (reason) say(reason);
  }

  /** Set the timers for what happens next without the player's hand. */
  schedule() {
    const { state, skipping, finishing } = this;
    clearTimeout(this.timer);
    clearTimeout(this.computerTimer);
    if (state.ending || state.race?.paused || document.hidden) return;
    const later = (ms, seat, move) => {
      if (!this.pending) this.timer = setTimeout(() => this.send(seat, move), this.failed ? RETRY_MS : ms);
    };
    const pause = pauseMs() * (skipping ? 0.4 : 1);
    const [forced] = state.forced;
    // A race redraws too often for a timer to run out, and there no ace should wait anyway.
    if (forced) later(state.race ? 0 : pause * 0.7, forced, legalMoves(state.frame, forced)[0]);
    else if (state.finish[finishing])
      later(state.race ? 0 : pause / 4, finishing, state.finish[finishing][0]);
    else if (skipping && state.movers.includes(skipping.seat)) later(pause, skipping.seat, "end");

    const wait = state.race ? Math.min(HEARTBEAT_MS, 1000 * (state.race.next ?? 1)) : pause - this.thoughtMs;
    if (state.race || !state.movers.length) this.computerTimer = setTimeout(() => this.advance(), wait);
  }

  async advance() {
    if (this.advancing) return;
    this.advancing = true;
    const started = performance.now();
    try {
      const state = await this.call("advance");
      this.thoughtMs = Math.min(performance.now() - started, pauseMs() / 2);
      this.advancing = false;
      this.accept(state);
    } catch (error) {
      this.advancing = false;
      if (this.closed) return;
      complain(error);
      this.computerTimer = setTimeout(() => this.advance(), RETRY_MS);
    }
  }
}

const overrule = ({ move, win, best, best_win: bestWin, why, grade }, frame) =>
  confirm(
    `That looks like a ${grade}`,
    `“${shortMove(move, frame)}” leaves you a ${percent(win)} chance. “${shortMove(best, frame)}” gives ${percent(bestWin)}. ${sentence(why)}`,
    "Play it anyway",
    "Take it back",
  );
