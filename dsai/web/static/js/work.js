// @ts-check
// What was done on the analysis board, kept in the browser so that leaving the page loses nothing.

/** @import { Variation } from "./variations.js" */
import { notify } from "./messages.js";
import { store, stored } from "./settings.js";

const SOURCE = "dsai.board.1"; // the last position or record that was opened
const WORKS = "dsai.board-work.1";
const MAX_WORKS = 20;

/**
 * @typedef {object} Work
 * @property {string} [id] of a saved game
 * @property {string} [text] or else, the position or record that was opened
 * @property {number} index of the position on the board
 * @property {Variation[]} variations the latest first
 * @property {boolean} varied whether the first of them is on the board
 * @property {boolean} reviewed
 * @property {Record<string, number>} retries for each game that was played on from here, the index it began at
 */

/** @returns {Work[]} */
const works = () => stored("localStorage", WORKS) ?? [];

/** @type {(a: Partial<Work>, b: Partial<Work>) => boolean} */
const isSame = (a, b) => a.id === b.id && a.text === b.text;

/** @param {{ id?: string, text?: string }} subject @returns {Work} */
export const workOn = (subject) =>
  works().find((work) => isSame(work, subject)) ?? {
    ...subject,
    index: 0,
    variations: [],
    varied: false,
    reviewed: false,
    retries: {},
  };

let warned = false;

/** @param {Work} work */
export function keep(work) {
  const others = works().filter((other) => !isSame(other, work));
  const isKept = store("localStorage", WORKS, [work, ...others].slice(0, MAX_WORKS));
  if (isKept || warned || !work.varied) return;
  warned = true;
  notify(
    "This browser’s storage is full or switched off, so the moves on the board will not outlast a reload",
  );
}

/** What this tab's board last held, or else any tab's. @returns {string | null} */
export const lastOpened = () => stored("sessionStorage", SOURCE) ?? stored("localStorage", SOURCE);

/** @param {string} text */
export function setLastOpened(text) {
  store("sessionStorage", SOURCE, text);
  store("localStorage", SOURCE, text);
}

/** For a second try, the function that goes back to its move in the review. @param {string} id */
export function wayBack(id) {
  const work = works().find(({ retries }) => id in retries);
  if (!work) return undefined;
  return () => {
    keep({ ...workOn(work), index: work.retries[id], varied: false });
    if (work.text) setLastOpened(work.text);
    location.hash = work.id ? `#/review/${work.id}` : "#/board";
  };
}
