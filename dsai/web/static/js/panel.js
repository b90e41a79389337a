// The parts of the panel that a game and the analysis board share.

import { emblem } from "./art.js";
import { $, button, fill, html, setText } from "./dom.js";
import { legalMoves } from "./frames.js";
import { capital, count, listed, parts, percent, pretty, sentence, shortMove, spellCards } from "./words.js";

const GRADE_MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** Text with its red cards in red. */
export const coloured = (text) =>
  text
    .split(/((?:10|[2-9AJQK])[♦♥])/)
    .map((piece, n) => (n % 2 ? html("span", { class: "red" }, piece) : piece));

export const scoreLine = (scores, names) =>
  html(
    "span",
    {
      class: "scores",
      role: "img",
      "aria-label": `Score: ${names.map((name, n) => `${name} ${scores[n]}`).join(", ")}`,
    },
    scores.map((score, n) => html("span", {}, emblem(n + 1), score)),
  );

export const entryText = ({ words, turned }) =>
  words + (turned.length ? `, turning the ${listed(turned.map(pretty))}` : "");

/** A move in a few words, for the list. */
export function briefly({ move, words, onto }) {
  const { card, to } = parts(move);
  if (move === "done") return "Done";
  if (!card) return capital(words.replace("end the turn", "end of turn"));
  return `${pretty(card)} ${to === "F" ? "up" : onto ? `onto ${pretty(onto)}` : `to column ${to}`}`;
}

export function showStanding(status, frame, names, { over, patience } = {}) {
  setText($("status"), status);
  fill($("score"), scoreLine(frame.scores, names));
  const { left, of } = frame.blocking;
  const byClock = patience < 30;
  const wait = byClock
    ? `${Math.ceil(patience)} s`
    : count(left, frame.mode === "turns" ? "idle turn" : "idle draw");
  const meter = $("blocking");
  setText(meter.firstChild, over ? (over === "blocked" ? "Blocked" : "Game over") : `Blocks in ${wait}`);
  meter.style.setProperty("--filled", over ? 1 : Math.max(1 - left / of, byClock ? 1 - patience / 120 : 0));
  meter.classList.toggle("near", !over && (byClock || left <= 3 * names.length));
}

export function showChances(chances, names, near) {
  const meter = $("chance");
  meter.hidden = !chances;
  if (!chances) return;
  const whose = names[near - 1] === "You" ? "Your" : `${names[near - 1]}’s`;
  setText(meter.firstChild, `${whose} chance: ${percent(chances[near - 1])}`);
  const bar = meter.lastChild;
  if (bar.children.length !== chances.length)
    fill(
      bar,
      chances.map((_, n) => html("i", { class: `seat-${n + 1}` })),
    );
  chances.forEach((chance, n) => (bar.children[n].style.flexGrow = 100 * chance));
}

/** Every legal move as a button: the shortest way to play for someone who cannot see the table. */
export function showChoices(frame, movers, names, play) {
  const box = $("choices").lastChild;
  const moves = movers.flatMap((seat) => legalMoves(frame, seat).map((move) => [seat, move]));
  const listing = JSON.stringify([moves, names, frame.mode]);
  box.play = play;
  if (box.listing === listing) return;
  box.listing = listing;
  if (box.contains(document.activeElement)) $("choices").firstChild.focus();
  const buttons = moves.map(([seat, move]) => {
    const label = (movers.length > 1 ? `${names[seat - 1]}: ` : "") + shortMove(move, frame);
    return button(coloured(label), () => box.play(seat, move), { "aria-label": spellCards(label) });
  });
  fill(box, buttons.length ? buttons : "None just now.");
}

/** List the moves, keeping the lines that are there already. `grades` are the review's, by index. */
export function showLog(log, names, { current, grades } = {}) {
  const list = $("log");
  const keyOf = (n) =>
    log[n] && [log[n].seat, names[log[n].seat - 1], log[n].words, log[n].turned, grades?.get(n)].join();
  let kept = [...list.children].findIndex((line, n) => line.key !== keyOf(n));
  if (kept < 0) kept = list.children.length;
  const changed = kept < Math.max(log.length, list.children.length);
  while (list.children.length > kept) list.lastChild.remove();
  for (let n = kept; n < log.length; n++) {
    const { seat, move, turned } = log[n];
    const grade = grades?.get(n);
    const name = html("b", {}, log[n - 1]?.seat !== seat && names[seat - 1]);
    const text = html(
      "span",
      {},
      coloured(briefly(log[n])),
      turned.length > 0 && html("small", {}, coloured(` · turns ${turned.map(pretty).join(" ")}`)),
    );
    const mark =
      GRADE_MARKS[grade] &&
      html("em", { class: `grade ${grade}`, title: capital(grade) }, GRADE_MARKS[grade]);
    list.appendChild(
      html(
        "li",
        { class: `seat-${seat}${move === "end" ? " quiet" : ""}`, "data-index": n },
        name,
        text,
        mark,
      ),
    ).key = keyOf(n);
  }
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const line = list.children[current];
  line?.setAttribute("aria-current", "step");
  if (changed || current !== undefined) requestAnimationFrame(scrollLog);
}

/** Keep the current move in view, or else the last. */
function scrollLog() {
  const list = $("log");
  const line = list.querySelector("[aria-current]");
  list.scrollTop = line ? line.offsetTop - list.offsetTop - list.clientHeight / 2 : list.scrollHeight;
}

new ResizeObserver(scrollLog).observe($("log"));

export const adviceText = ({ move, why }, frame) => `${shortMove(move, frame)}: ${why}`;

/** A hint's moves with their reasons. `chosen` is the one that the table points at. */
export function showAdvice(advice, frame, { choose, play } = {}) {
  const box = $("advice");
  box.hidden = !advice;
  if (!advice || (box.advice === advice && box.chosen === advice.chosen)) return;
  Object.assign(box, { advice, chosen: advice.chosen });
  const hadFocus = box.contains(document.activeElement);
  const rows = advice.moves.map(({ move, win, why }) =>
    button(
      [
        html("span", {}, coloured(shortMove(move, frame))),
        html("span", {}, percent(win)),
        html("small", {}, coloured(sentence(why))),
      ],
      () => choose(move),
      { class: "row", "aria-pressed": String(move === advice.chosen) },
    ),
  );
  fill(
    box,
    html("h3", {}, "Moves and winning chances"),
    rows,
    advice.close && html("p", {}, "The first two are too close to call."),
    advice.samples > 1 &&
      html("p", {}, "It is open whose cards are on the foundations, so this is an average."),
    advice.turn.length > 1 &&
      html("p", {}, coloured(`Best line: ${advice.turn.map((move) => shortMove(move, frame)).join(", ")}.`)),
    button(coloured(`Play it: ${shortMove(advice.chosen, frame)}`), () => play(advice.seat, advice.chosen)),
  );
  if (hadFocus) box.querySelector("[aria-pressed=true]").focus();
}
