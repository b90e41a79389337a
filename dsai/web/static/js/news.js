// @ts-check
// What has happened in a game, in words: for the dock, for the table and for a screen reader.

/** @import { Game } from "./types.js" */
import { $ } from "./dom.js";
import { legalMoves } from "./frames.js";
import { announce, say } from "./messages.js";
import {
  briefly,
  clock,
  count,
  resultInWords,
  entryText,
  pretty,
  scoreInWords,
  toMove,
  verdict,
} from "./words.js";

/** @param {Game} state */
export function status({
  ending,
  winners,
  names,
  race,
  frame,
  movers,
  asking,
  misfit,
  real,
  mine,
  due,
  shared,
}) {
  const name = names[frame.turn - 1];
  if (misfit) return "An entry does not fit";
  if (asking) return "Which card?";
  if (ending) return verdict(winners, names);
  if (due === "blocking") return "No moves left";
  if (race) return real ? "Race" : `${race.paused ? "Paused" : "Race"} · ${clock(race.time)}`;
  if (!movers.length) {
    const isMissing = shared?.away.includes(frame.turn) && !shared.stand_ins.includes(frame.turn);
    return isMissing ? `Waiting for ${name}` : `${name} plays…`;
  }
  return frame.offered
    ? `${mine.length > 1 ? `${name}: the` : "The"} ${pretty(frame.offered)} fits`
    : toMove(shared ? "You" : name);
}

/** The last turn of anyone but this seat, on one line. @param {Game} state @param {number} seat */
export function lastTurn({ log, names }, seat) {
  const last = log.findLastIndex((entry) => entry.seat !== seat);
  if (last < 0) return "";
  const start = log.findLastIndex((entry, n) => n < last && entry.seat !== log[last].seat) + 1;
  const played = log.slice(start, last + 1).filter(({ move }) => move.includes("-"));
  const { move, shown } = log[last];
  const turned = move === "end" && shown.length ? [`turned ${shown.map(pretty).join(" ")}`] : [];
  const news = [...played.map(briefly), ...turned].join(", ") || briefly(log[last]).toLowerCase();
  return `${names[log[last].seat - 1]}: ${news}`;
}

/** Say what has changed. @param {Game} before @param {Game} state */
export function tell(before, state) {
  const { log, names, movers, ending, finish, frame, race, undone, stopped, mine, turning } = state;
  /** @type {(seat: number, text: string) => string} */
  const addressed = (seat, text) => (mine.length > 1 ? `${names[seat - 1]}: ${text}` : text);
  if (undone) say(`Taken back: ${addressed(undone.seat, undone.words)}`);
  for (const entry of log.slice(before.log.length))
    announce(`${names[entry.seat - 1]}: ${entryText(entry)}.`);
  if (String(frame.scores) !== String(before.frame.scores)) announce(scoreInWords(frame.scores, names));
  if (ending) return announce(`${status(state)}. ${resultInWords(state)}`);
  if (state.due === "blocking") return say("Nobody can make progress any more, so the game plays itself out");
  if (stopped) say(addressed(stopped.seat, stopped.reason));
  for (const seat of mine)
    if (finish[seat] && !before.finish[seat])
      say(addressed(seat, "All your cards can go up. Finish whenever you like"));
  const isNewTurn = String(movers) !== String(before.movers) || (frame.offered && !before.frame.offered);
  if (race || !movers.length || !isNewTurn || turning.includes(movers[0])) return;
  const warning = $("blocking").classList.contains("near") ? ` ${$("blocking").textContent}.` : "";
  announce(`${status(state)}, ${count(legalMoves(frame, movers[0]).length, "choice")}.${warning}`);
}
