// @ts-check
// One game in step with the server. It decides nothing about the game: it passes on what people do, and asks for
// whatever the server says is due, at a pace that the eye can follow.

/** @import { Frame, Game, Routes, Verdict } from "./types.js" */
import { api, statusOf, watch } from "./api.js";
import { isDialogOpen } from "./dom.js";
import { preview } from "./frames.js";
import { complain, hush, say } from "./messages.js";
import { pauseMs, settings } from "./settings.js";

const HEARTBEAT_MS = 400; // the server stops a race's clock when the page goes silent
const RETRY_MS = 1500;
const BLOCKING_MS = 1600; // to read that a dead game plays itself out
const PAUSE_BEFORE = { computer: 1, ace: 0.7, turning: 0.2, finishing: 0.25 }; // as shares of the player's setting

/** @typedef {{ [Route in keyof Routes as Route extends `POST games/ID/${infer Name}` ? Name : never]: Routes[Route] }} Actions */
/** @typedef {"finish" | "undo" | "resign" | "reveal" | "correct"} Change */

export class Session {
  /** @type {{ seat: number, move: string } | null} shown on the table, but not yet answered */
  pending = null;
  /** @type {Promise<boolean> | null} the last of the requests that are under way */
  last = null;
  lost = false; // an answer went missing, so the game may not be as it is shown
  closed = false;
  advancing = false;
  thoughtMs = 0;
  timer = 0;

  /**
   * @param {Game} state
   * @param {(before: Game) => void} onChange is called whenever there is something new to draw
   * @param {(warning: Verdict, frame: Frame) => Promise<unknown>} overrule asks whether to play against the tutor
   */
  constructor(state, onChange, overrule) {
    this.state = state;
    this.onChange = onChange;
    this.overrule = overrule;
    this.unwatch = watch(state.id, (revision) => revision > this.state.revision && this.refresh());
  }

  get frame() {
    const { state, pending } = this;
    return pending ? preview(state.frame, pending.seat, pending.move) : state.frame;
  }

  /**
   * @template {keyof Actions} Action
   * @param {Action} action @param {Actions[Action]["request"]} body @returns {Promise<Actions[Action]["answer"]>}
   */
  call(action, body) {
    const route = /** @type {keyof Routes} */ (`POST games/ID/${action}`);
    return /** @type {Promise<Actions[Action]["answer"]>} */ (api(route, body, this.state.id));
  }

  /** @param {number} afterMs */
  begin(afterMs) {
    this.later(afterMs, () => this.schedule());
  }

  close() {
    this.closed = true;
    this.unwatch();
    clearTimeout(this.timer);
  }

  /** Take the server's word for the game, asked for or not, unless a later answer has overtaken it. */
  accept(state = this.state) {
    const before = this.state;
    if (this.closed) return;
    if (state.revision >= before.revision) this.state = state;
    this.onChange(before);
    this.schedule();
  }

  /** The game as it stands, or undefined. @returns {Promise<Game | undefined>} */
  async look() {
    try {
      const state = await api("GET games/ID", {}, this.state.id);
      if (this.lost) hush();
      this.lost = false;
      return state;
    } catch (error) {
      if (!this.closed) complain(error);
      this.lost = statusOf(error) === 0;
    }
  }

  async refresh() {
    this.accept(await this.look());
  }

  /** Resolves once every request is answered: to false if the table is not then what a hasty hand expected. */
  async settled() {
    let expected = true;
    while (this.last) expected = (await this.last) && expected;
    return expected;
  }

  /**
   * Requests go one at a time, each with the revision that the last one left. Resolves to whether it was carried out.
   * @param {() => Promise<Game>} request
   * @param {boolean} foreseeable whether a gesture made before its answer can still be meant after it
   */
  inOrder(request, foreseeable = false) {
    const send = async () => {
      const before = this.state;
      let state, done;
      try {
        state = await request();
        done = !state.warning;
      } catch (error) {
        const status = statusOf(error);
        if (status === 0 || status === 409) state = await this.look();
        done = status === 0 && state !== undefined && this.hasArrived(before, state);
        if (status !== 0) this.closed || complain(error);
        else if (state && !done) say("That did not get through. Please try again", "refusal");
      }
      this.pending = null;
      if (this.last === last) this.last = null;
      this.accept(state);
      return done;
    };
    if (!this.state.race) clearTimeout(this.timer);
    const sent = (this.last ?? Promise.resolve()).then(send);
    /** @type {Promise<boolean>} */
    const last = (this.last = sent.then((done) => Boolean(this.state.race) || (done && foreseeable)));
    return sent;
  }

  /** Whether a request whose answer was lost was carried out. @param {Game} before @param {Game} now */
  hasArrived(before, now) {
    const { pending } = this;
    if (!pending) return now.revision > before.revision;
    return now.log
      .slice(before.log.length)
      .some(({ seat, move }) => seat === pending.seat && move === pending.move);
  }

  /** A request that the tutor may hold back. @param {"move" | "turning"} action @param {{ seat: number, move?: string, on?: boolean }} body */
  async tutored(action, body) {
    const { revision, frame, real } = this.state;
    const state = await this.call(action, { revision, ...body, tutor: settings.tutor && !real });
    if (!state.warning || this.closed || !(await this.overrule(state.warning, frame))) return state;
    return this.call(action, { revision, ...body });
  }

  /** A move shows at once, and slides back if the server refuses it. @param {number} seat @param {string} move */
  play(seat, move) {
    const { race, real } = this.state;
    if (move === "end" && settings.autoTurn && !race && !real) return this.keepTurning(seat, true);
    hush();
    return this.inOrder(() => {
      this.pending = { seat, move };
      const answer = this.tutored("move", { seat, move });
      // `end` has no preview, and drawing the same table again would only hold up the answer.
      if (move.includes("-")) this.onChange(this.state);
      return answer;
    }, move.includes("-"));
  }

  /** @param {number} seat @param {boolean} on */
  keepTurning(seat, on) {
    hush();
    return this.inOrder(() => this.tutored("turning", { seat, on }));
  }

  /** @template {Change} Action @param {Action} action @param {Omit<Actions[Action]["request"], "revision">} body */
  act(action, body) {
    hush();
    const change = /** @type {Change} */ (action);
    return this.inOrder(() => this.call(change, { revision: this.state.revision, ...body }));
  }

  /** @param {boolean} paused */
  pause(paused) {
    return this.inOrder(() => this.call("pause", { paused }));
  }

  /** @param {number} ms @param {() => unknown} action */
  later(ms, action) {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, ms);
  }

  /** Set the timer for what happens next without a person's hand. Nothing does while the table is out of sight. */
  schedule() {
    const { due, race, ending, shared, turning, log } = this.state;
    clearTimeout(this.timer);
    if (this.closed) return;
    if (this.lost) return this.later(RETRY_MS, () => this.refresh());
    if (shared || ending || race?.paused || document.hidden || isDialogOpen()) return;
    if (race) {
      const wait = due && due !== "computer" ? 0 : Math.min(HEARTBEAT_MS, 1000 * (race.next ?? 1));
      this.later(wait, () => this.advance());
    } else if (due === "blocking") {
      this.later(Math.min(BLOCKING_MS, 3 * pauseMs()), () => this.advance());
    } else if (due && !this.last) {
      // Empty turns go quickly, but a card that was played gets its time to be seen.
      const isIdle = turning.length > 0 && log.at(-1)?.move === "end";
      const share = isIdle ? PAUSE_BEFORE.turning : PAUSE_BEFORE[due];
      this.later(share * pauseMs() - (due === "computer" ? this.thoughtMs : 0), () => this.advance());
    }
  }

  async advance() {
    if (this.advancing) return;
    const { due, revision } = this.state;
    const request = () => this.call("advance", { automatic: true, revision });
    const started = performance.now();
    let state;
    this.advancing = true;
    try {
      // A person's own cards move in order with their hand. The computer's thinking holds nobody up.
      state = await (due && due !== "computer" ? this.aheadOfTheHand(request) : request());
      if (due === "computer") this.thoughtMs = Math.min(performance.now() - started, pauseMs() / 2);
    } catch (error) {
      if (statusOf(error) === 0) state = await this.look();
      else if (!this.closed) complain(error);
      if (statusOf(error) === 404) return;
      if (!state && !this.lost) return this.later(RETRY_MS, () => this.schedule());
    } finally {
      this.advancing = false;
    }
    this.accept(state);
  }

  /** Make the player's next request wait for this one. @param {() => Promise<Game>} request */
  aheadOfTheHand(request) {
    const answer = (this.last ?? Promise.resolve()).then(request);
    /** @param {Game} [state] */
    const free = (state) => {
      if (this.last === last) this.last = null;
      if (state) this.accept(state);
      return Boolean(this.state.race) || this.state.log.at(-1)?.move !== "end";
    };
    /** @type {Promise<boolean>} */
    const last = (this.last = answer.then(free, () => free()));
    return answer;
  }
}
