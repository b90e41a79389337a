// @ts-check
// What a game with real cards adds to the page: asking which card was turned, and putting a slip right.

/** @import { Session } from "./session.js" */
/** @import { Asking, Game } from "./types.js" */
import { hideBanner, showBanner } from "./banners.js";
import { $, button, fill, html, scrollToTable } from "./dom.js";
import { palette } from "./forms.js";
import { complain, confirm, converse, say } from "./messages.js";
import { coloured } from "./panel.js";
import { briefly, capital, pretty, sentence, whose } from "./words.js";

/** @type {(state: Game, index: number) => string} */
const entryInWords = ({ entries = [], names }, index) =>
  `${names[entries[index].seat - 1]}: ${entries[index].words}`;

/** The card that has to be named, or else the entry that no longer fits. @param {Session} session */
export function showQuestion(session) {
  const { id, revision, asking, misfit, entries = [] } = session.state;
  const key = `question ${id} ${revision}`;
  if (asking && (!misfit || entries[misfit.entry].kind === "move")) {
    $("misfit").hidden = true;
    askForCard(session, asking, key);
  } else if (misfit) showMisfit(session, misfit, key);
}

/** @param {Session} session @param {Asking} asking @param {string} key */
function askForCard(session, { seat, place, choices, seen = {} }, key) {
  const { names, log, mine } = session.state;
  const which = place === "waste" && log.at(-1)?.turned.length ? "and the next card" : "which card";
  const title = `${whose(names[seat - 1])} ${place === "waste" ? "stock" : `column ${place}`}: ${which}?`;
  // The computer's cards need a hand to move them, and this sheet covers the table that shows how.
  const since = log.findLastIndex(
    (entry, n) => entry.seat !== seat || (n < log.length - 1 && entry.turned.length),
  );
  const orders = mine.includes(seat) ? [] : log.slice(since + 1).filter(({ move }) => move !== "end");
  /** @param {string} card */
  const reveal = (card) => session.last || session.act("reveal", { card });
  /** @param {string} card */
  const seenAlready = async (card) => {
    const { state } = session;
    const index = seen[card];
    if (index === undefined)
      return say(`The ${pretty(card)} was in the position that you entered`, "refusal");
    const ago = (state.entries?.length ?? 0) - index;
    const text = `${entryInWords(state, index)}, ${ago === 1 ? "in the last entry" : `${ago} entries ago`}. If that was a slip, say which card it really was.`;
    const title = `The ${pretty(card)} was seen already`;
    if (!(await confirm(title, coloured(text), "Correct that entry", "Pick another card"))) return;
    const { asking, misfit } = (await correct(session, index)) ? session.state : state;
    if (!misfit && asking?.choices.includes(card)) reveal(card);
  };
  showBanner(key, "asking", title, () => [
    orders.length > 0 && html("b", {}, coloured(`First move its cards: ${orders.map(briefly).join(", ")}.`)),
    palette(reveal, choices, seenAlready),
  ]);
}

/** Beside the table, where a missing move may have to be played. @param {Session} session @param {{ entry: number, why: string }} misfit @param {string} key */
function showMisfit(session, { entry, why }, key) {
  const { state } = session;
  const later = (state.entries?.length ?? 0) - entry - 1;
  /** @param {boolean} rest */
  const drop = (rest) => session.last || session.act("correct", { entry, value: null, rest });
  const box = $("misfit");
  hideBanner();
  if (box.dataset.key === key) return;
  box.dataset.key = key;
  scrollToTable();
  fill(
    box,
    html("b", {}, coloured(entryInWords(state, entry))),
    html("p", {}, coloured(sentence(why)), " If a move is missing before it, play that now."),
    html(
      "div",
      { class: "buttons" },
      button("Change it", () => correct(session, entry), { class: "primary" }),
      button("Drop it", () => drop(false)),
      later > 0 && button(`Drop it and the ${later} after it`, () => drop(true)),
    ),
  );
}

/** Ask what an entry should have been. Resolves to whether it was changed. @param {Session} session @param {number} entry */
async function correct(session, entry) {
  const { state } = session;
  const { kind, value: old } = state.entries?.[entry] ?? {};
  /** @type {{ choices: { value: string, words: string }[] } | void} */
  const found = await session.call("choices", { entry }).catch(complain);
  if (!found) return false;
  const choices = found.choices.filter(({ value }) => value !== old);
  const areCards = choices.some(({ value }) => value.length === 2);
  const value = await converse(
    areCards ? "Which card was it?" : "Which move was it?",
    (answer) => [
      html("p", {}, coloured(`In place of “${entryInWords(state, entry)}”`)),
      areCards
        ? palette(
            answer,
            choices.map(({ value }) => value),
          )
        : choices.map(({ value, words }) =>
            button(html("span", {}, coloured(capital(words))), () => answer(value)),
          ),
      kind === "move" && button("None: drop this entry", () => answer(null)),
    ],
    areCards ? "wide compact" : "",
  );
  const done = value !== undefined && (await session.act("correct", { entry, value }));
  if (done && !session.state.misfit) say("Corrected, and all that followed still fits");
  return done;
}

/** All that was entered, the latest first, to pick a slip from. @param {Session} session */
export async function correctionsDialog(session) {
  const { state } = session;
  const { entries = [], misfit } = state;
  const entry = await converse("Correct an entry", (answer) => {
    const rows = entries.map((_, index) =>
      button(
        [html("span", {}, coloured(entryInWords(state, index))), html("span", {}, index + 1)],
        () => answer(index),
        { class: "row", disabled: Boolean(misfit && index > misfit.entry) },
      ),
    );
    return [
      html("p", {}, entries.length ? "The latest comes first." : "Nothing is entered yet."),
      html("div", {}, rows.toReversed()),
    ];
  });
  if (entry !== undefined) await correct(session, entry);
}
