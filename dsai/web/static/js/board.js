// @ts-check
// The analysis board: step through a record, try other moves, and see what the computer makes of each position.

/** @import { Table } from "./table.js" */
/** @import { Frame, Hint, Line, Opened } from "./types.js" */
/** @import { Step } from "./variations.js" */
/** @import { Work } from "./work.js" */
import { AdviceSheet } from "./advice.js";
import { api, statusOf } from "./api.js";
import { $, button, download, enable, fill, html, isTableKey, onPress, setText, within } from "./dom.js";
import { palette } from "./forms.js";
import { legalMoves } from "./frames.js";
import { inTurn } from "./longwork.js";
import { announce, complain, converse, messageOf, notify, say } from "./messages.js";
import { canSeat, createGame, usualLevel } from "./newgame.js";
import { showChances, showChoices, showLog, showStanding } from "./panel.js";
import { ReviewSheet } from "./review.js";
import { slideMs } from "./settings.js";
import { openDialog } from "./setup.js";
import { after, continuing, isSameMove, keeping, playedOn, stepOf } from "./variations.js";
import { count, endingInWords, entryText, pretty, rulesInWords, sentence, toMove, verdict } from "./words.js";
import { keep, lastOpened, setLastOpened, workOn } from "./work.js";

const THINK_AFTER_MS = 200; // no search for a position that is only stepped over
const RETRY_MS = 2000;
/** @type {Record<string, string>} */
const STEPS = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last" };
const EXAMPLE = `player 1
columns 8H / ?? 5S / ??x2 QD / ??x3 9C / ??x4 4H / ??x5 7S / ??x6 KC
waste -
player 2
columns TS / ?? 3D / ??x2 JC / ??x3 6H / ??x4 9D / ??x5 2C / ??x6 QH
waste -
foundations -`;

/** @typedef {{ game: Opened, line: Line, work: Work }} Study */

/** A game as it was left on the board. @param {Opened} game @param {Work} work @returns {Promise<Study>} */
async function resumed(game, work) {
  const [{ fork = 0, steps = [] } = {}] = work.variations;
  const line = work.varied && fork <= game.log.length ? await playedOn(game, fork, steps) : game;
  return { game, line, work: { ...work, index: Math.min(work.index, line.log.length) } };
}

export class BoardPage {
  active = false;
  study = /** @type {Study} */ ({});
  /** @type {Promise<boolean> | null} the move that is being made */
  moving = null;
  /** @type {WeakMap<Frame, Hint>} */
  hints = new WeakMap();
  timer = 0;
  /** @type {Frame | undefined} where the player has asked to think longer before its hint was there */
  impatientAt;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.advice = new AdviceSheet(table, () => this.draw(), this.play.bind(this));
    this.sheet = new ReviewSheet(
      (index) => this.backToGame(index),
      (isFirst) => (isFirst ? this.reviewed() : this.draw()),
      () => this.thinkLonger(),
    );
    onPress("first", () => this.go(0));
    onPress("previous", () => this.go(this.index - 1));
    onPress("next", () => this.go(this.index + 1));
    onPress("last", () => this.go(this.study.line.log.length));
    onPress("retry", () =>
      this.variation ? this.backToGame(this.variation.fork) : this.retry().catch(complain),
    );
    onPress("download", () => this.download());
    $("log").addEventListener("click", (event) => {
      const line = within(event, "li");
      if (this.active && line) this.go(Number(line.dataset.index));
    });
    document.addEventListener("keydown", (event) => {
      if (!this.active || !STEPS[event.key] || !isTableKey(event) || within(event, ".spot")) return;
      event.preventDefault();
      $(STEPS[event.key]).click();
    });
  }

  get index() {
    return this.study.work.index;
  }

  get frame() {
    return this.study.line.frames[this.index];
  }

  /** The moves on the board that are not the game's, if there are any. */
  get variation() {
    const { line, game, work } = this.study;
    return line === game ? undefined : work.variations[0];
  }

  /** The people whose game this is: at a shared table, those of this device. */
  get people() {
    const { mine, record } = this.study.game;
    return mine ?? record?.players.flatMap((player, n) => (/^human\b/.test(player) ? [n + 1] : [])) ?? [];
  }

  get near() {
    return this.people[0] ?? 1;
  }

  /** Whom the coach calls "you", if that is clear. */
  get reader() {
    return this.people.length === 1 ? this.people[0] : undefined;
  }

  /** The position as text. A sketch stays as it was typed. */
  get text() {
    return (this.index === 0 && this.study.game.sketch) || this.frame.text;
  }

  /** Review a saved game, or with no `id` return to whatever the board last held. @param {string | undefined} id */
  async open(id) {
    const kept = lastOpened();
    const study = await (id ? this.ofSavedGame(id) : this.ofText(kept ?? EXAMPLE));
    return () => {
      this.active = true;
      this.load(study);
      if (!id && !kept && !study.work.variations.length) this.openAnother();
    };
  }

  /** @param {string} id */
  async ofSavedGame(id) {
    const [{ names, seats, race, mine }, record] = await Promise.all([
      api("GET games/ID", {}, id),
      api("GET games/ID/record", {}, id),
    ]);
    const game = await api("POST board/open", { body: new Blob([JSON.stringify(record)]) });
    return resumed({ ...game, names, seats, mine, pace: race?.pace }, workOn({ id }));
  }

  /** @param {string} text @returns {Promise<Study>} */
  async ofText(text) {
    try {
      return await resumed(await api("POST board/open", { body: new Blob([text]) }), workOn({ text }));
    } catch (error) {
      if (statusOf(error) !== 422 || text === EXAMPLE) throw error;
      notify(`What the board last held does not open: ${messageOf(error)}`);
      return this.ofText(EXAMPLE);
    }
  }

  leave() {
    this.active = false;
    this.sheet.stop();
    this.advice.clear();
    clearTimeout(this.timer);
  }

  async openAnother() {
    const game = await openDialog(this.text, this.frame.rules);
    if (!game) return;
    const text = game.record ? JSON.stringify(game.record) : (game.sketch ?? game.frames[0].text);
    setLastOpened(text);
    if (location.hash !== "#/board") return void (location.hash = "#/board");
    const study = await resumed(game, workOn({ text }));
    if (this.active) this.load({ ...study, work: { ...study.work, index: 0 } });
  }

  /** @param {Study} study */
  load(study) {
    this.study = study;
    this.advice.reader = this.reader;
    this.sheet.reset(study.game, this.near, this.reader, study.work.id);
    this.go(this.index, 0);
    if (study.game.log.length && (study.work.id || study.work.reviewed)) this.sheet.start();
  }

  /** A review begins at the first mistake, unless the player has gone somewhere already. */
  reviewed() {
    const { work } = this.study;
    const isUntouched = !work.reviewed && !work.index && !this.variation && !this.advice.thinking.subject;
    work.reviewed = true;
    this.go(isUntouched ? (this.sheet.mistakes[0] ?? 0) : work.index);
  }

  /** @param {number} index */
  backToGame(index) {
    this.study.line = this.study.game;
    this.go(index);
  }

  /** @param {number} index */
  go(index, ms = slideMs()) {
    const { line, game, work } = this.study;
    if (index === work.index + 1)
      announce(`${game.names[line.log[index - 1].seat - 1]}: ${entryText(line.log[index - 1])}.`);
    else announce(`Position ${index + 1} of ${line.log.length + 1}.`);
    Object.assign(work, { index, varied: line !== game });
    keep(work);
    this.advise(THINK_AFTER_MS);
    this.draw(ms);
  }

  /** How to ask about the position on the board. At a move of the game, the review learns from the answers. */
  get question() {
    const { frame, index, text: position, reader, study } = this;
    const { record, frames, log } = study.game;
    const played = record && frame === frames[index] ? log[index]?.move : undefined;
    /** @param {boolean} longer */
    const ask = async (longer) => {
      const answer = await (record && played
        ? inTurn("POST board/judge", { record, index, game: study.work.id, reader, longer })
        : inTurn("POST board/think", { position, reader, longer }));
      if (answer.hint) this.hints.set(frame, answer.hint);
      if (answer.judged && this.active && study === this.study) this.sheet.refresh();
      return answer;
    };
    return { ask, played };
  }

  thinkLonger() {
    if (this.advice.advice) this.advice.thinkLonger();
    else this.impatientAt = this.frame;
  }

  /** Show the position's hint, or ask for it until it comes. @param {number} afterMs @param {string} [trouble] */
  advise(afterMs, trouble) {
    const { frame, question } = this;
    const hint = this.hints.get(frame);
    const isCurrent = () => this.active && frame === this.frame;
    const think = async () => {
      try {
        while (isCurrent() && !(await question.ask(false)).over);
        if (isCurrent()) this.advise(0);
      } catch (error) {
        if (isCurrent()) this.advise(Math.min(2 * afterMs + RETRY_MS, 30_000), messageOf(error));
      }
      if (isCurrent()) this.draw();
    };
    clearTimeout(this.timer);
    if (frame === this.advice.advice?.frame) return; // where a long think may be going on
    this.advice.clear();
    this.advice.note = trouble ? `${sentence(trouble)} Trying again…` : "Thinking…";
    if (hint) this.advice.offer(hint, frame, question);
    else if (frame.ending) this.advice.note = endingInWords({ ...frame, names: this.study.game.names });
    else this.timer = setTimeout(think, afterMs);
    if (frame !== this.impatientAt) this.impatientAt = undefined;
    else if (hint) {
      this.impatientAt = undefined;
      this.advice.thinkLonger();
    }
  }

  draw(ms = slideMs()) {
    const { frame, index, near, variation, advice } = this;
    const { line, game } = this.study;
    const { names, record } = game;
    const onRecord = !variation && record;
    const atEnd = index === line.log.length;
    const result = frame.ending ? frame : onRecord && atEnd && record.ending !== "unfinished" ? record : null;
    const movers = names.map((_, n) => n + 1).filter((seat) => legalMoves(frame, seat).length);
    $("stage").className = "on-board";
    const named = (!variation && this.sheet.namedAt(index)) || advice.chosen?.cards;
    this.table.show(
      { frame, names, near, movers, named, pointer: advice.pointer, winners: frame.winners },
      { ms },
    );
    showStanding(
      result ? verdict(result.winners, names) : toMove(names[frame.turn - 1]),
      frame,
      names,
      result?.ending,
    );
    showChances(!record && frame.chances, names, near);
    showChoices(frame, movers, names, this.play.bind(this));
    showLog(line.log, names, index, onRecord ? this.sheet.grades : undefined);
    advice.draw();
    this.sheet.show(Math.min(index, variation?.fork ?? index), !variation);
    for (const id of ["first", "previous"]) enable($(id), index > 0);
    for (const id of ["next", "last"]) enable($(id), !atEnd);
    setText($("retry"), variation ? "Back to the game" : "Try from here");
    enable($("retry"), Boolean(variation) || !atEnd);
    $("retry").hidden = !record || (record.deal === null && !variation); // real cards cannot be dealt again
    $("choices").hidden = false;
    fill($("about"), [
      rulesInWords(frame.rules),
      Number.isInteger(record?.deal) && ` · deal ${record?.deal}`,
    ]);
  }

  async settled() {
    return this.moving ?? true;
  }

  whyNot() {
    return this.frame.ending ? "The game is over" : toMove(this.study.game.names[this.frame.turn - 1]);
  }

  /** @param {number} seat @param {string} move */
  play(seat, move) {
    this.moving ??= this.branch({ seat, move, turned: [] })
      .catch(complain)
      .then((made) => {
        this.moving = null;
        return Boolean(made) && move !== "end";
      });
  }

  /** Follow the record if this is its next move, and else vary from here. Resolves to whether it moved. @param {Step} step */
  async branch(step) {
    const { study, index, frame, variation } = this;
    const { game, line, work } = study;
    const fork = Math.min(index, variation?.fork ?? index);
    if (fork === index && isSameMove(game.log[index], step)) {
      if (variation?.fork === index) study.line = game;
      this.go(index + 1);
      return true;
    }
    const last = isSameMove(line.log[index], step) ? line.log[index] : undefined;
    let answer;
    while ("choices" in (answer = await after(frame, step))) {
      const card = await askForCard(answer.choices, last?.turned[step.turned.length]);
      if (!card) return false;
      step.turned.push(card);
    }
    const steps = [...line.log.slice(fork, index), answer.entry].map(stepOf);
    // What followed comes back: of a line that was left, or of this one if only a card was put right.
    const known = continuing(work.variations, { fork, steps })?.steps.slice(steps.length);
    const rest = known ?? (last ? line.log.slice(index + 1).map(stepOf) : []);
    const start = {
      frames: [...line.frames.slice(0, index + 1), answer.frame],
      log: [...line.log.slice(0, index), answer.entry],
    };
    const next = await playedOn(start, index + 1, rest);
    if (!this.active || study !== this.study || frame !== this.frame) return false;
    const unfit = index + 1 + rest.length - next.log.length;
    if (unfit) say(`With that card, ${count(unfit, "later move")} cannot be played`);
    work.variations = keeping(work.variations, { fork, steps: next.log.slice(fork).map(stepOf) });
    study.line = next;
    this.go(index + 1);
    return true;
  }

  /** Play on from this position, with the same hidden cards. */
  async retry() {
    const { index, study } = this;
    const { record, seats, pace } = study.game;
    if (!record) return;
    /** @param {string} player */
    const opponent = (player) => ({ level: player && canSeat([{ level: player }]) ? player : usualLevel() });
    const seating = seats?.some((seat) => !seat.level)
      ? seats.map((seat) => (seat.level ? opponent(seat.level) : seat))
      : record.players.map((player, n) => (n + 1 === this.frame.turn ? {} : opponent(player)));
    const { id } = await createGame("POST retry", { record, index, seats: seating, pace });
    study.work.retries[id] = index;
    keep(study.work);
    location.hash = `#/game/${id}`;
  }

  download() {
    const record = !this.variation && this.study.game.record;
    download(record ? "game.json" : "position.txt", record ? JSON.stringify(record) : this.text);
  }
}

/** @param {string[]} choices @param {string} [last] the card that was named the last time @returns {Promise<string | undefined>} */
const askForCard = (choices, last) =>
  converse(
    "Which card is turned?",
    (answer) => [
      palette(answer, choices),
      html(
        "div",
        { class: "buttons" },
        last && choices.includes(last) && button(`The ${pretty(last)} again`, () => answer(last)),
        button("Any, at random", () => answer(choices[Math.floor(Math.random() * choices.length)]), {
          class: "primary",
          autofocus: true,
        }),
      ),
    ],
    "wide compact",
  );
