// @ts-check
// The moves that a person has tried on the analysis board. None is forgotten: a line that was left comes back,
// with all that followed, when its moves are made again.

/** @import { LogEntry, Frame, Line, Pile } from "./types.js" */
import { api, statusOf } from "./api.js";

/** @typedef {{ seat: number, move: string, turned: string[] }} Step */
/** @typedef {{ fork: number, steps: Step[] }} Variation The moves made after the first `fork` of the game. */

const MAX_KEPT = 50;

/** @type {(entry: LogEntry | Step) => Step} */
export const stepOf = ({ seat, move, turned }) => ({ seat, move, turned });

/** @type {(a: Step | undefined, b: Step) => boolean} */
export const isSameMove = (a, b) => a?.seat === b.seat && a.move === b.move;

/** @type {(whole: Variation, start: Variation) => boolean} */
const startsWith = (whole, start) =>
  whole.fork === start.fork &&
  start.steps.every(
    (step, n) => isSameMove(whole.steps[n], step) && `${whole.steps[n].turned}` === `${step.turned}`,
  );

/** The kept variation that goes on from this one, if there is one. @type {(kept: Variation[], start: Variation) => Variation | undefined} */
export const continuing = (kept, start) => kept.find((each) => startsWith(each, start));

/** The list with this one first, and without any that it contains. @type {(kept: Variation[], latest: Variation) => Variation[]} */
export const keeping = (kept, latest) =>
  [latest, ...kept.filter((each) => !startsWith(latest, each))].slice(0, MAX_KEPT);

/**
 * The frame after a step and its entry, or the `choices` for a card that the step does not name.
 * @param {Frame} frame @param {Step} step
 */
export async function after(frame, { seat, move, turned }) {
  const answer = await api("POST board/move", { position: frame.text, seat, move, turned });
  if ("frame" in answer) answer.frame.piles = carriedOver(frame.piles, answer.frame.piles, seat);
  return answer;
}

/**
 * The first `length` moves of a line, and then these steps for as long as they fit.
 * @param {Line} line @param {number} length @param {Step[]} steps @returns {Promise<Line>}
 */
export async function playedOn(line, length, steps) {
  const [frames, log] = [line.frames.slice(0, length + 1), line.log.slice(0, length)];
  for (const step of steps) {
    const answer = await after(frames[log.length], step).catch((error) => {
      if (statusOf(error) !== 422) throw error;
    });
    if (!answer || "choices" in answer) break;
    frames.push(answer.frame);
    log.push(answer.entry);
  }
  return { frames, log };
}

/**
 * A position does not say who played which card of twin piles, so keep what the last frame knew. Of an owner that
 * it left open, the new frame may know more.
 * @type {(before: Pile[], now: Pile[], seat: number) => Pile[]}
 */
const carriedOver = (before, now, seat) =>
  now.map(({ suit, owners }, n) => {
    const known = before.map((pile, twin) =>
      pile.suit !== suit
        ? []
        : now[twin].owners.length > pile.owners.length
          ? [...pile.owners, seat]
          : pile.owners,
    );
    /** @type {(owner: number | null, rank: number) => number | null} */
    const settled = (_, rank) => {
      if (known[n][rank]) return known[n][rank];
      const sure = now.flatMap((pile) => (pile.suit === suit && pile.owners[rank]) || []);
      const unplaced = sure.filter((owner) => !known.some((pile) => pile[rank] === owner));
      const open = known.flatMap((pile, twin) => (pile[rank] === null ? [twin] : []));
      return unplaced[open.indexOf(n)] ?? null;
    };
    return { suit, owners: owners.map(settled) };
  });
