// @ts-check
// Entering a position or a record: pasted text, a file, or card by card. What is typed is kept as it is typed.

/** @import { Opened } from "./types.js" */
import { api, constant, Refusal } from "./api.js";
import { emblem } from "./art.js";
import { button, html, range } from "./dom.js";
import { checkedForm, field, palette, submitButton } from "./forms.js";
import { isEcho } from "./gestures.js";
import { confirm, converse } from "./messages.js";
import { RuleFields } from "./rules.js";
import { store, stored } from "./settings.js";

const MAX_BYTES = 1e6;
const PASTED = "dsai.pasted.1"; // text that has not been analysed yet
const BOXES = "dsai.set-up.1";

/** @param {Blob} blob @returns {Promise<Opened | undefined>} */
async function read(blob) {
  if (blob.size > MAX_BYTES) throw new Error("The board takes at most 1 MB. Copy one game out of the file");
  const first = await api("POST board/open", { body: blob });
  if (first.games < 2) return first;
  const number = html("input", { type: "number", min: 1, max: first.games, value: 1, required: true });
  return converse("Which game?", (answer) =>
    checkedForm(
      async () => answer(await api("POST board/open", { body: blob, game: number.valueAsNumber })),
      field(`The file has ${first.games} games`, number),
      submitButton("Open"),
    ),
  );
}

/** @param {unknown} error */
const placeOf = (error) => (error instanceof Refusal ? error.place : {});

/** @param {string} position @param {string} rules @returns {Promise<Opened | undefined>} */
export function openDialog(position, rules) {
  const draft = stored("localStorage", PASTED);
  const oninput = () => store("localStorage", PASTED, text.value);
  /** @type {HTMLTextAreaElement} */
  const text = html("textarea", { rows: 7, spellcheck: "false", autocapitalize: "off", oninput }, draft);
  const key = html(
    "small",
    { hidden: true },
    "?? is a face-down card, ??x3 is three of them, and T is a ten.",
  );
  /** @type {HTMLInputElement} */
  const file = html("input", { type: "file", hidden: true, onchange: () => file.form?.requestSubmit() });
  /** @param {number} line */
  const selectLine = (line) => {
    const lines = text.value.split("\n").slice(0, line);
    const end = lines.join("\n").length;
    text.focus();
    text.setSelectionRange(end - lines[lines.length - 1].length, end);
  };
  const onTheBoard = () => {
    text.value = position;
    key.hidden = false;
    store("localStorage", PASTED, null);
  };
  return converse(
    "Open or set up",
    (answer) => {
      const submit = async () => {
        const chosen = file.files?.[0];
        file.value = "";
        if (!chosen && !text.value.trim()) throw new Error("Paste something first, or set up card by card");
        const game = await read(chosen ?? new Blob([text.value])).catch((error) => {
          const { line } = placeOf(error);
          if (line && !chosen) selectLine(line);
          throw error;
        });
        if (game && !chosen) store("localStorage", PASTED, null);
        if (game) answer(game);
      };
      const setUp = async () => {
        const game = await editor(rules, (typed) => read(new Blob([typed])), "Analyse");
        if (game) answer(game);
      };
      return checkedForm(
        submit,
        [
          html(
            "div",
            { class: "buttons ways" },
            button("Set up card by card", setUp, { class: "primary" }),
            button("Open a file", () => file.click()),
          ),
          field("Paste a position or a game that you copied", text),
          key,
          file,
        ],
        [html("button", {}, "Analyse"), button("Edit the board as text", onTheBoard)],
      );
    },
    "wide",
  );
}

/**
 * A form with a box for each pile. It only writes position text: the server checks it and works out the rest.
 * @template Result
 * @param {string} usualRules @param {(position: string) => Promise<Result>} use @param {string} label of its button
 * @returns {Promise<Result | undefined>}
 */
export async function editor(usualRules, use, label) {
  const draft = stored("localStorage", BOXES) ?? {};
  const rules = new RuleFields(
    await constant("GET rules"),
    label === "Analyse" ? (draft.rules ?? usualRules) : usualRules,
  );
  /** @type {Record<string, HTMLInputElement>} */
  const boxes = {};
  /** @type {HTMLInputElement} */
  let target;
  /** @param {HTMLInputElement} input */
  const aim = (input) => {
    target?.classList.remove("target");
    target = input;
    target.classList.add("target");
  };
  /** @type {(name: string, title: string, attributes: object) => HTMLElement} */
  const box = (name, title, attributes) => {
    boxes[name] = html("input", { name, autocomplete: "off", ...attributes });
    boxes[name].value = draft[name] ?? boxes[name].value;
    return field(title, boxes[name]);
  };
  /** @type {(name: string, title: string) => HTMLElement} */
  const cards = (name, title) => box(name, title, { onfocus: () => aim(boxes[name]) });
  /** @type {(name: string, title: string, value: number | null, max: number) => HTMLElement} */
  const number = (name, title, value, max) => box(name, title, { type: "number", min: 0, max, value });
  const table = [cards("foundations", "Foundations’ top cards"), number("turn", "Player to move", 1, 4)];
  const seats = [1, 2, 3, 4].map((seat) => {
    const columns = range(7).map((n) =>
      html(
        "div",
        {},
        cards(`column${seat}${n}`, `Column ${n + 1}`),
        number(`hidden${seat}${n}`, "face down", n, 6),
      ),
    );
    const layout = html("div", { class: "columns" }, columns);
    const waste = cards(`waste${seat}`, "Waste, top card last");
    const score = html(
      "div",
      { class: "fields" },
      waste,
      number(`score${seat}`, "Cards on the foundations", null, 52),
    );
    const legend = html("legend", { class: "seat" }, emblem(seat), `Player ${seat}`);
    return { layout, waste, all: html("fieldset", {}, legend, layout, score) };
  });
  const update = () => {
    const values = Object.entries(boxes).map(([name, { value }]) => [name, value]);
    store("localStorage", BOXES, { ...Object.fromEntries(values), rules: rules.rules });
    seats.forEach(({ all, layout, waste }, n) => {
      all.hidden = n >= rules.players;
      layout.hidden = waste.hidden = n > 0 && rules.mode === "one-deck";
    });
  };
  /** @param {string} card */
  const add = (card) => {
    if (isEcho() && target.value.endsWith(card)) return; // a quick tap on another card is meant
    target.value = `${target.value} ${card}`.trim();
    target.scrollIntoView({ block: "nearest" });
    update();
  };
  const picker = palette(add);
  for (const each of picker.children) each.toggleAttribute("data-quick");
  const unmark = () => {
    for (const input of Object.values(boxes)) input.removeAttribute("aria-invalid");
  };
  const empty = async () => {
    if (
      !(await confirm(
        "Empty every box?",
        "The cards that you entered here will be gone.",
        "Empty them",
        "Keep them",
      ))
    )
      return;
    for (const input of Object.values(boxes)) input.value = input.defaultValue;
    unmark();
    update();
  };
  /** Mark the boxes that a refusal is about. @param {unknown} error @param {TextLine[]} lines */
  const mark = (error, lines) => {
    const { line = 0, column } = placeOf(error);
    const cause = inFormWords(placeOf(error).cause ?? "");
    const from = lines[line - 1]?.from ?? [];
    const guilty = from.length === 7 && column ? [from[column - 1]] : from;
    for (const input of guilty) input.setAttribute("aria-invalid", "true");
    guilty[0]?.focus({ preventScroll: true });
    guilty[0]?.scrollIntoView({ block: "center" });
    return cause ? new Error(cause) : error;
  };

  return converse(
    "Set up a position",
    (answer) => {
      const submit = async () => {
        const lines = linesOf(boxes, rules);
        unmark();
        const position = lines.map(({ text }) => text).join("\n");
        answer(await use(position).catch((error) => Promise.reject(mark(error, lines))));
      };
      const form = checkedForm(
        submit,
        [
          html(
            "div",
            { class: "stack boxes" },
            html(
              "small",
              {},
              "Tap a box, then its face-up cards, the free one last. If any cards are on the foundations, say how many are each player’s.",
            ),
            html(
              "details",
              {},
              html("summary", {}, "Rules"),
              html("div", { class: "stack" }, rules.main, rules.house),
            ),
            html("div", { class: "fields" }, table),
            seats.map(({ all }) => all),
          ),
          picker,
        ],
        [submitButton(label), button("Empty the boxes", empty)],
      );
      for (const type of ["input", "change"]) form.addEventListener(type, update);
      update();
      aim(boxes.column10);
      return form;
    },
    "wide editor",
  );
}

/** The server speaks of a position as text, with lines and `??x3`, and the form has boxes. @param {string} cause */
const inFormWords = (cause) =>
  cause
    .replace(/add a line 'score N'.*/, "say how many of their cards are on the foundations")
    .replace(
      /the last card of (column \d) must be face up/,
      "$1 has face-down cards, so it needs a face-up one",
    )
    .replace("the players' lines leave", "the other boxes leave")
    .replace(/ \(\?\?x3\)|, or '\?\?x3'.*/, "");

/** @typedef {{ text: string, from: HTMLInputElement[] }} TextLine A line of a position, and the boxes that made it. */

/** @param {Record<string, HTMLInputElement>} boxes @param {RuleFields} rules @returns {TextLine[]} */
function linesOf(boxes, rules) {
  /** @param {string} name */
  const value = (name) => boxes[name].value.trim();
  /** @type {(keyword: string, name: string, otherwise: string) => TextLine} */
  const line = (keyword, name, otherwise) => ({
    text: `${keyword} ${value(name) || otherwise}`,
    from: [boxes[name]],
  });
  /** @param {number} seat */
  const layout = (seat) => {
    const columns = range(7).map(
      (n) => `${"?? ".repeat(Number(value(`hidden${seat}${n}`)))}${value(`column${seat}${n}`)}`.trim() || "-",
    );
    const from = range(7).map((n) => boxes[`column${seat}${n}`]);
    return [{ text: `columns ${columns.join(" / ")}`, from }, line("waste", `waste${seat}`, "-")];
  };
  const shared = rules.mode === "one-deck";
  const players = range(rules.players).flatMap((n) => [
    { text: `player ${n + 1}`, from: [boxes[`score${n + 1}`]] },
    ...(shared ? [] : layout(n + 1)),
    ...(value(`score${n + 1}`) ? [line("score", `score${n + 1}`, "")] : []),
  ]);
  const head = [
    { text: `rules ${rules.rules}`, from: [] },
    line("turn", "turn", "1"),
    line("foundations", "foundations", "-"),
  ];
  return [...head, ...(shared ? layout(1) : []), ...players];
}
