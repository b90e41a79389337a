// @ts-check
// The parts of the panel that a game and the analysis board share.

/** @import { LogEntry, Frame } from "./types.js" */
import { emblem } from "./art.js";
import { $, button, fill, html, part, setText } from "./dom.js";
import { legalMoves, moveInWords } from "./frames.js";
import { briefly, capital, count, percent, pretty, scoreInWords, spellCards, whose } from "./words.js";

/** @type {Record<string, string>} */
const GRADE_MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** Text with its red cards in red. @param {string} text */
export const coloured = (text) =>
  text
    .split(/((?:10|[2-9AJQK])[♦♥])/)
    .map((piece, n) => (n % 2 ? html("span", { class: "red" }, piece) : piece));

/** @type {(scores: number[], names: string[]) => HTMLElement} */
export const scoreLine = (scores, names) =>
  html(
    "span",
    { class: "scores", role: "img", "aria-label": scoreInWords(scores, names) },
    scores.map((score, n) => html("span", {}, emblem(n + 1), score)),
  );

/**
 * @param {string} status @param {Frame} frame @param {string[]} names
 * @param {string | null} [ending] @param {number} patience the seconds before a race blocks by the clock
 */
export function showStanding(status, frame, names, ending, patience = Infinity) {
  setText($("status"), status);
  const { left, of } = frame.blocking;
  const byClock = patience < 30;
  const wait = byClock ? `${Math.ceil(patience)} s` : count(left, frame.mode === "turns" ? "turn" : "draw");
  const meter = $("blocking");
  // Early in the count it would only be noise.
  meter.hidden = Boolean(ending) || !(byClock || left <= Math.max(of / 2, 3 * names.length));
  setText(part(meter, "span"), `No progress: ends in ${wait}`);
  meter.style.setProperty("--filled", `${Math.max(1 - left / of, byClock ? 1 - patience / 120 : 0)}`);
  meter.classList.toggle("near", !ending && (byClock || left <= 3 * names.length));
}

/** @param {number[] | false | null} chances @param {string[]} names @param {number} near */
export function showChances(chances, names, near) {
  const meter = $("chance");
  meter.hidden = !chances;
  if (!chances) return;
  setText(part(meter, "span"), `${whose(names[near - 1])} chance: ${percent(chances[near - 1])}`);
  const bar = part(meter, "div");
  if (bar.children.length !== chances.length)
    fill(
      bar,
      chances.map((_, n) => html("i", { class: `seat-${n + 1}` })),
    );
  bar.querySelectorAll("i").forEach((share, n) => (share.style.flexGrow = `${100 * chances[n]}`));
}

/** @type {(seat: number, move: string) => unknown} */
let playChoice;

/**
 * Every legal move as a button: the shortest way to play for someone who cannot see the table.
 * @param {Frame} frame @param {number[]} movers @param {string[]} names @param {typeof playChoice} play
 */
export function showChoices(frame, movers, names, play) {
  const box = part($("choices"), "div");
  const choices = movers.flatMap((seat) =>
    legalMoves(frame, seat).map((move) => {
      const label = (movers.length > 1 ? `${names[seat - 1]}: ` : "") + moveInWords(frame, seat, move);
      return { seat, move, label };
    }),
  );
  playChoice = play;
  if (box.dataset.key === JSON.stringify(choices)) return;
  box.dataset.key = JSON.stringify(choices);
  if (box.contains(document.activeElement)) part($("choices"), "summary").focus();
  const buttons = choices.map(({ seat, move, label }) =>
    button(html("span", {}, coloured(label)), () => playChoice(seat, move), {
      "aria-label": spellCards(label),
    }),
  );
  fill(box, buttons.length ? buttons : "None just now.");
}

/** @type {string[]} what each line of the list was made from */
let listed = [];

/**
 * List the moves, keeping the lines that are there already.
 * @param {LogEntry[]} log @param {string[]} names
 * @param {number} [current] @param {Map<number, string>} [grades] the review's, by index
 */
export function showLog(log, names, current, grades) {
  const list = $("log");
  const keys = log.map(
    ({ seat, words, shown }, n) => `${seat} ${names[seat - 1]} ${words} ${shown} ${grades?.get(n)}`,
  );
  const kept = [...listed, null].findIndex((key, n) => key !== keys[n]);
  const changed = kept < Math.max(log.length, listed.length);
  listed = keys;
  while (list.children.length > kept) list.lastChild?.remove();
  for (let n = kept; n < log.length; n++) {
    const { seat, move, shown } = log[n];
    const grade = grades?.get(n) ?? "";
    const turned =
      move !== "end" &&
      shown.length > 0 &&
      html("small", {}, coloured(`, uncovering ${shown.map(pretty).join(" ")}`));
    list.append(
      html(
        "li",
        { class: `seat-${seat}${move === "end" ? " quiet" : ""}`, "data-index": n },
        html("b", {}, log[n - 1]?.seat !== seat && names[seat - 1]),
        html("span", {}, coloured(briefly(log[n])), turned),
        GRADE_MARKS[grade] &&
          html("em", { class: `grade ${grade}`, title: capital(grade) }, GRADE_MARKS[grade]),
      ),
    );
  }
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.children[current ?? -1]?.setAttribute("aria-current", "step");
  if (changed || current !== undefined) requestAnimationFrame(scrollLog);
}

/** Keep the current move in view, or else the last. */
function scrollLog() {
  const list = $("log");
  const line = part(list, "[aria-current]");
  list.scrollTop = line ? line.offsetTop - (list.clientHeight - line.offsetHeight) / 2 : list.scrollHeight;
}

// On an upright screen the table takes the height that the dock leaves.
new ResizeObserver(() => $("stage").style.setProperty("--dock", `${$("dock").offsetHeight}px`)).observe(
  $("dock"),
);
new ResizeObserver(scrollLog).observe($("log"));
