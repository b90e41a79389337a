// The analysis board: step through a record, try other moves, and see what the computer makes of each position.

import { api } from "./api.js";
import { $, button, enable, fill, html, isTableKey, onPress, setText } from "./dom.js";
import { palette } from "./forms.js";
import { legalMoves, topOf } from "./frames.js";
import { announce, complain, converse } from "./messages.js";
import { startGame, usualLevel } from "./newgame.js";
import {
  briefly,
  coloured,
  entryText,
  showAdvice,
  showChances,
  showChoices,
  showLog,
  showStanding,
} from "./panel.js";
import { ReviewSheet } from "./review.js";
import { slideMs, store, stored } from "./settings.js";
import { openDialog } from "./setup.js";
import { rulesInWords, toMove, verdict } from "./words.js";

const KEPT = "dsai.board.1"; // the tab's last position or record, so that a reload keeps it
const THINK_AFTER_MS = 200; // no search for a position that is only stepped over
const STEPS = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last" };
const EXAMPLE = `player 1
columns 8H / ?? 5S / ??x2 QD / ??x3 9C / ??x4 4H / ??x5 7S / ??x6 KC
waste -
player 2
columns TS / ?? 3D / ??x2 JC / ??x3 6H / ??x4 9D / ??x5 2C / ??x6 QH
waste -
foundations -`;

export class BoardPage {
  active = false;
  queue = Promise.resolve();
  kept = stored("sessionStorage", KEPT);

  constructor(table) {
    this.table = table;
    this.sheet = new ReviewSheet(
      (index) => this.backToGame(index),
      () => this.active && this.draw(),
    );
    onPress("first", () => this.go(0));
    onPress("previous", () => this.go(this.index - 1));
    onPress("next", () => this.go(this.index + 1));
    onPress("last", () => this.go(this.line.frames.length - 1));
    onPress("retry", () => (this.line === this.game ? this.retry() : this.backToGame(this.line.fork)));
    onPress("open-board", () => this.openAnother());
    onPress("download", () => this.download());
    $("log").addEventListener(
      "click",
      ({ target }) =>
        this.active && target.closest("li") && this.go(Number(target.closest("li").dataset.index)),
    );
    document.addEventListener("keydown", (event) => {
      if (!this.active || !STEPS[event.key] || !isTableKey(event) || event.target.closest(".spot")) return;
      event.preventDefault();
      $(STEPS[event.key]).click();
    });
  }

  get frame() {
    return this.line.frames[this.index];
  }

  /** The position as text. A sketch stays as it was typed, since its frame is only one way that fits. */
  get text() {
    return (this.index === 0 && this.game.sketch) || this.frame.text;
  }

  /** Review a saved game, or with no `id` return to whatever the board last held. */
  async open(id) {
    const saved = id && (await api(`games/${id}`));
    const text = id ? JSON.stringify(await api(`games/${id}/record`)) : (this.kept ?? EXAMPLE);
    const game = await api("board/open", new Blob([text]));
    return () => {
      this.active = true;
      this.load(saved ? { ...game, names: saved.names, seats: saved.seats, pace: saved.race?.pace } : game);
      if (id) this.sheet.start();
      else if (!this.kept) this.openAnother();
    };
  }

  leave() {
    this.active = false;
    this.sheet.stop();
    clearTimeout(this.timer);
  }

  async openAnother() {
    const game = await openDialog(this.text, this.frame.rules);
    if (!game) return;
    this.kept = game.record ? JSON.stringify(game.record) : (game.sketch ?? game.frames[0].text);
    store("sessionStorage", KEPT, this.kept);
    if (location.hash === "#/board") this.load(game);
    else location.hash = "#/board";
  }

  load(game) {
    this.game = this.line = game;
    this.near = Math.max(0, game.seats?.findIndex((seat) => !seat.level) ?? 0) + 1;
    this.sheet.reset(game, this.near);
    this.go(0, false);
  }

  backToGame(index) {
    this.line = this.game;
    this.go(index);
  }

  go(index, animate = true) {
    const { log } = this.line;
    if (animate && index === this.index + 1)
      announce(`${this.game.names[log[index - 1].seat - 1]}: ${entryText(log[index - 1])}.`);
    else if (animate) announce(`Position ${index + 1} of ${log.length + 1}.`);
    this.index = index;
    this.draw(animate);
    clearTimeout(this.timer);
    const { frame, text: position } = this;
    const think = async () => {
      const advice = await api("board/hint", { position });
      frame.advice = { ...advice, chosen: advice.moves[0].move };
      if (this.active && frame === this.frame) this.draw();
    };
    if (!frame.ending && !frame.advice)
      this.timer = setTimeout(() => think().catch(complain), THINK_AFTER_MS);
  }

  draw(animate = true) {
    const { frame, index, line, game, near } = this;
    const { names, record } = game;
    const { advice } = frame;
    const onRecord = line === game && record;
    const atEnd = index === line.log.length;
    const result = frame.ending ? frame : onRecord && atEnd && record.ending !== "unfinished" && record;
    const movers = names.map((_, n) => n + 1).filter((seat) => legalMoves(frame, seat).length);
    const pointer = advice && { seat: advice.seat, move: advice.chosen };
    const play = (...move) => this.play(...move);
    const choose = (move) => {
      advice.chosen = move;
      this.draw();
    };
    this.table.show(
      { frame, names, near, movers, pointer, winners: frame.winners },
      { ms: animate ? slideMs() : 0 },
    );
    $("stage").className = "on-board";
    showStanding(result ? verdict(result.winners, names) : toMove(names[frame.turn - 1]), frame, names, {
      over: result?.ending,
    });
    showChances(!record && frame.chances, names, near);
    showChoices(frame, movers, names, play);
    showLog(line.log, names, { current: index, grades: onRecord ? this.sheet.grades : undefined });
    showAdvice(advice, frame, { choose, play });
    this.sheet.show(onRecord ? index : null);
    for (const id of ["first", "previous"]) enable($(id), index > 0);
    for (const id of ["next", "last"]) enable($(id), !atEnd);
    setText($("retry"), line === game ? "Try again from here" : "Back to the game");
    enable($("retry"), line !== game || (!atEnd && record?.deal !== null));
    $("retry").hidden = !record;
    $("choices").hidden = false;
    fill($("last-turn"), !atEnd && coloured(`Next: ${briefly(line.log[index])}`));
    fill($("about"), [rulesInWords(frame.rules), Number.isInteger(record?.deal) && ` · deal ${record.deal}`]);
  }

  settled() {
    return this.queue.then(() => true);
  }

  whyNot() {
    return this.frame.ending ? "The game is over" : toMove(this.game.names[this.frame.turn - 1]);
  }

  play(seat, move) {
    return (this.queue = this.queue.then(() => this.branch(seat, move)).catch(complain));
  }

  /** Follow the line if this is its next move, and else start a new one from here. */
  async branch(seat, move) {
    const { line, index, frame } = this;
    if (line.log[index]?.move === move && line.log[index].seat === seat) return this.go(index + 1);
    const turned = [];
    let answer;
    while ((answer = await api("board/move", { position: frame.text, seat, move, turned })).choices) {
      turned.push(await askForCard(answer.choices));
      if (!turned.at(-1)) return;
    }
    if (!this.active || frame !== this.frame) return;
    answer.frame.piles = carriedOver(frame.piles, answer.frame.piles, seat);
    this.line = {
      fork: Math.min(index, line.fork ?? index),
      frames: [...line.frames.slice(0, index + 1), answer.frame],
      log: [...line.log.slice(0, index), answer.entry],
    };
    this.go(index + 1);
  }

  /** Play on from this position, with the same hidden cards. */
  retry() {
    const { record, seats, pace } = this.game;
    const opponent = (player) => ({ level: /^level[1-6]$/.test(player) ? player : usualLevel() });
    const seating = seats?.some((seat) => !seat.level)
      ? seats
      : record.players.map((player, n) => (n + 1 === this.frame.turn ? {} : opponent(player)));
    startGame({ record, index: this.index, seats: seating, pace }, "retry").catch(complain);
  }

  download() {
    const record = this.line === this.game && this.game.record;
    const href = URL.createObjectURL(new Blob([record ? JSON.stringify(record) : this.text, "\n"]));
    html("a", { href, download: record ? "game.json" : "position.txt" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

/** A position does not say who played which card of twin piles, so keep what the last frame knew. */
const carriedOver = (before, after, seat) =>
  before.map((pile, n) =>
    topOf(pile) === topOf(after[n]) ? pile : { ...pile, owners: [...pile.owners, seat] },
  );

const askForCard = (choices) =>
  converse(
    "Which card is turned?",
    (answer) => [
      palette(answer, choices),
      button("Any, at random", () => answer(choices[Math.floor(Math.random() * choices.length)]), {
        class: "primary",
        autofocus: true,
      }),
    ],
    "wide",
  );
