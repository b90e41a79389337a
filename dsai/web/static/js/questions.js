// @ts-check
// What a shared table puts to its people: what the others ask for, and who is missing.

/** @import { Session } from "./session.js" */
/** @import { Game, Proposal } from "./types.js" */
import { $, button } from "./dom.js";
import { complain } from "./messages.js";
import { nextGame } from "./newgame.js";
import { briefly, count, listed, whose } from "./words.js";

/** @typedef {{ words: string, answers: HTMLElement[], canWait?: boolean }} Question */

/** @type {(state: Game, seats: number[]) => string} */
const named = ({ names }, seats) => listed(seats.map((seat) => names[seat - 1]));

/** Those who are away, and for whom nobody plays. @param {Game} state */
export const missing = ({ shared, mine }) =>
  shared?.away.filter((seat) => !mine.includes(seat) && !shared.stand_ins.includes(seat)) ?? [];

/** All that an undo would take back, and whose each move is. @param {Game} state @param {number} moves */
function takenBack({ log, names, mine }, moves) {
  const words = log.slice(-moves).map((entry, n, all) => {
    const owner = mine.includes(entry.seat) ? "Yours" : whose(names[entry.seat - 1]);
    const lead = all[n - 1]?.seat === entry.seat ? ", " : `. ${owner}: `;
    return lead + briefly(entry).replace(/^Turned/, "turned");
  });
  return count(moves, "move") + words.join("");
}

/** @param {Session} session @param {Proposal} proposal @returns {Question} */
function proposed(session, { kind, by, agreed, moves = 0 }) {
  const { state } = session;
  const { id, seats, mine, shared, race } = state;
  const call = (/** @type {"decline" | "stand-in"} */ action) =>
    session.inOrder(() => session.call(action, {}));
  const { wish, yes, no, agree } = {
    undo: {
      wish: `would like to take back ${takenBack(state, moves)}`,
      yes: "Yes",
      no: "No",
      agree: () => session.act("undo", {}),
    },
    pause: { wish: "would like a pause", yes: "Pause", no: "Race on", agree: () => session.pause(true) },
    resume: { wish: "is ready", yes: "Ready too", no: "Not yet", agree: () => session.pause(false) },
    "stand-in": {
      wish: `would like the computer to play for ${named(state, missing(state))}`,
      yes: "Yes",
      no: "No",
      agree: () => call("stand-in"),
    },
    rematch: {
      wish: "would like a rematch",
      yes: "Play again",
      no: "Not now",
      agree: () => nextGame(id).catch(complain),
    },
  }[kind];
  if (!mine.some((seat) => agreed.includes(seat))) {
    const answers = [button(yes, agree, { class: "primary" }), button(no, () => call("decline"))];
    return { words: `${named(state, [by[0]])} ${wish}.`, answers: mine.length ? answers : [] };
  }
  const absent = kind === "resume" && !race?.time ? shared?.stand_ins : shared?.away;
  const excused = kind === "undo" ? agreed : [...agreed, ...(absent ?? [])];
  const others = seats.flatMap(({ level }, n) => (level || excused.includes(n + 1) ? [] : [n + 1]));
  const what =
    kind === "undo" ? ` to take back ${takenBack(state, moves)}` : kind === "rematch" ? " to a rematch" : "";
  return {
    words: `Waiting for ${named(state, others) || "the others"} to agree${what}.`,
    answers: [button("Never mind", () => call("decline"))],
  };
}

/** An empty seat, or someone whose absence holds the game up. @param {Session} session @returns {Question | null} */
function absence(session) {
  const { state } = session;
  const { shared, mine, race, frame, ending } = state;
  if (!shared || ending) return null;
  const absent = missing(state);
  const awaited = absent.filter((seat) => shared.awaited.includes(seat));
  const isHeldUp = race ? race.paused && absent.length > 0 : absent.includes(frame.turn);
  if (!isHeldUp && !awaited.length) return null;
  const seats = awaited.length ? awaited : absent;
  const [who, isOne] = [named(state, seats), seats.length === 1];
  const words = awaited.length
    ? `${who} ${isOne ? "has" : "have"} not come yet.`
    : `${who} ${isOne ? "is" : "are"} away${race?.time ? ", so the race is paused" : ""}.`;
  const answers = [];
  if (shared.host && awaited.length)
    answers.push(button("Show the links", () => $("invite").click(), { class: "primary" }));
  if (isHeldUp && mine.length) {
    const standIn = () => session.inOrder(() => session.call("stand-in", {}));
    answers.push(button("Let the computer stand in", standIn));
    if (race?.time) answers.push(button("Race on", () => session.pause(false)));
  }
  return { words, answers, canWait: true };
}

/** @param {Session} session @returns {Question | null} */
export function question(session) {
  const { proposal, shared, id, ending } = session.state;
  if (shared?.host && shared.current !== id && !ending) {
    const recall = () => session.call("invite", { recall: true }).catch(complain);
    const answers = [
      button("Go there", () => (location.hash = `#/game/${shared.current}`)),
      button("Bring everyone here", recall),
    ];
    return { words: "The table is at a later game.", answers, canWait: true };
  }
  return proposal ? proposed(session, proposal) : absence(session);
}
