// Getting something onto the analysis board: pasted text, a file, or a position set up card by card.

import { api } from "./api.js";
import { emblem } from "./art.js";
import { button, html, range } from "./dom.js";
import { checkedForm, field, palette, ruleFields, rulesOf, submitButton } from "./forms.js";
import { converse } from "./messages.js";

const MAX_BYTES = 1e6;

async function read(blob) {
  if (blob.size > MAX_BYTES) throw new Error("The board takes at most 1 MB. Copy one game out of the file");
  const first = await api("board/open", blob);
  if (first.games < 2) return first;
  const number = html("input", { type: "number", min: 1, max: first.games, value: 1, required: true });
  return converse("Which game?", (answer) =>
    checkedForm(
      async () => answer(await api(`board/open?game=${number.valueAsNumber}`, blob)),
      field(`The file has ${first.games} games`, number),
      submitButton("Open"),
    ),
  );
}

/** Resolves to what the server made of it, or to undefined. */
export function openDialog(position, rules) {
  const text = html("textarea", { rows: 11, spellcheck: "false", autocapitalize: "off" }, position);
  const file = html("input", { type: "file", hidden: true, onchange: () => file.form.requestSubmit() });
  return converse(
    "Open or set up",
    (answer) => {
      const submit = async () => {
        const chosen = file.files[0] ?? new Blob([text.value]);
        file.value = "";
        const game = await read(chosen);
        if (game) answer(game);
      };
      const setUp = async () => {
        const game = await editor(rules);
        if (game) answer(game);
      };
      return checkedForm(
        submit,
        [field("Paste a position or a game record, or edit this one", text), file],
        [
          button("Set up card by card", setUp),
          button("Open a file", () => file.click()),
          submitButton("Analyse"),
        ],
      );
    },
    "wide",
  );
}

/** A form with a box for each pile. It only writes position text: the server checks it and works out the rest. */
function editor(rules) {
  let target;
  const aim = (input) => {
    target?.classList.remove("target");
    target = input;
    target.classList.add("target");
  };
  const cards = (name, label) =>
    field(label, html("input", { name, autocomplete: "off", onfocus: (event) => aim(event.target) }));
  const number = (name, label, value, max) =>
    field(label, html("input", { name, type: "number", min: 0, max, value }));
  const column = (seat, n) =>
    html(
      "div",
      {},
      cards(`column${seat}${n}`, `Column ${n + 1}`),
      number(`hidden${seat}${n}`, "face down", n, 6),
    );
  const seats = range(4).map((n) => {
    const layout = html(
      "div",
      { class: "columns" },
      range(7).map((index) => column(n + 1, index)),
    );
    const waste = cards(`waste${n + 1}`, "Waste, top card last");
    const score = html(
      "div",
      { class: "fields" },
      waste,
      number(`score${n + 1}`, "Cards up, if known", null, 52),
    );
    return {
      layout,
      waste,
      box: html(
        "fieldset",
        {},
        html("legend", { class: "seat" }, emblem(n + 1), `Player ${n + 1}`),
        layout,
        score,
      ),
    };
  });
  const { main, house } = ruleFields(rules);
  const table = [cards("foundations", "Foundations’ top cards"), number("turn", "Player to move", 1, 4)];
  const add = (card) => (target.value = `${target.value} ${card}`.trim());

  return converse(
    "Set up a position",
    (answer) => {
      const form = checkedForm(
        async () => answer(await read(new Blob([positionText(form)]))),
        [
          html(
            "small",
            {},
            "Choose a box, then type its face-up cards or pick them below, bottom card first. The stock is worked out.",
          ),
          html(
            "details",
            {},
            html("summary", {}, "Rules"),
            html("div", { class: "stack" }, main, html("div", { class: "fields" }, house)),
          ),
          html("div", { class: "fields" }, table),
          seats.map(({ box }) => box),
          palette(add),
        ],
        submitButton("Analyse"),
      );
      const update = () =>
        seats.forEach(({ box, layout, waste }, n) => {
          box.hidden = n >= form.players.value;
          layout.hidden = waste.hidden = n > 0 && form.mode.value === "one-deck";
        });
      form.addEventListener("change", update);
      update();
      aim(form.column10);
      return form;
    },
    "wide editor",
  );
}

function positionText(form) {
  const value = (name) => form[name].value.trim();
  const column = (seat, n) =>
    `${"?? ".repeat(value(`hidden${seat}${n}`))}${value(`column${seat}${n}`)}`.trim() || "-";
  const layout = (seat) => [
    `columns ${range(7)
      .map((n) => column(seat, n))
      .join(" / ")}`,
    `waste ${value(`waste${seat}`) || "-"}`,
  ];
  const shared = form.mode.value === "one-deck";
  const player = (seat) => [
    `player ${seat}`,
    shared ? [] : layout(seat),
    value(`score${seat}`) ? `score ${value(`score${seat}`)}` : [],
  ];
  const head = [
    `rules ${rulesOf(form)}`,
    `turn ${value("turn") || 1}`,
    `foundations ${value("foundations") || "-"}`,
  ];
  return [head, shared ? layout(1) : [], range(form.players.value).map((n) => player(n + 1))]
    .flat(Infinity)
    .join("\n");
}
