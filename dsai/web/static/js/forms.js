// Fields that several dialogs share.

import { picturedCard } from "./art.js";
import { button, html, option, range } from "./dom.js";
import { DECK, sentence, spoken } from "./words.js";

export const field = (label, control) => html("label", { class: "field" }, label, control);

export function select(choices, value, attributes = {}) {
  const element = html(
    "select",
    attributes,
    choices.map((choice) => option(...choice)),
  );
  if (choices.some(([name]) => String(name) === String(value))) element.value = value;
  return element;
}

function segments(legend, name, choices, value) {
  const radio = (choice) => html("input", { type: "radio", name, value: choice, checked: choice === value });
  const labels = choices.map(([choice, label]) => html("label", {}, radio(choice), label));
  return html("fieldset", {}, html("legend", {}, legend), html("div", { class: "segments" }, labels));
}

// The first value of each option is its default.
const OPTIONS = {
  players: [
    "Players",
    [
      ["2", "Two"],
      ["3", "Three"],
      ["4", "Four"],
    ],
  ],
  start: [
    "Who starts",
    [
      ["column", "Lowest column card"],
      ["cut", "Lowest cut"],
    ],
  ],
  draw: [
    "Cards turned at a time",
    [
      ["1", "One"],
      ["3", "Three"],
    ],
  ],
  passes: [
    "Passes through the stock",
    [["unlimited", "Unlimited"], ...range(9).map((n) => [`${n + 1}`, `${n + 1}`])],
  ],
  aces: [
    "Aces",
    [
      ["forced", "Must go up"],
      ["free", "May be held"],
    ],
  ],
  mode: [
    "Game",
    [
      ["turns", "Turns"],
      ["race", "Race"],
      ["one-deck", "One deck"],
    ],
  ],
};

/** The controls for a line of rules: those for the game and players, and those for the house rules. */
export function ruleFields(rules) {
  const given = Object.fromEntries(rules.split(",").map((item) => item.split("=")));
  const value = (name) => given[name] ?? OPTIONS[name][1][0][0];
  return {
    main: ["mode", "players"].map((name) => segments(OPTIONS[name][0], name, OPTIONS[name][1], value(name))),
    house: ["draw", "passes", "aces", "start"].map((name) =>
      field(OPTIONS[name][0], select(OPTIONS[name][1], value(name), { name })),
    ),
  };
}

export function rulesOf(form) {
  const changed = Object.keys(OPTIONS).filter(
    (name) => !form[name].disabled && form[name].value !== OPTIONS[name][1][0][0],
  );
  return changed.map((name) => `${name}=${form[name].value}`).join(",") || "standard";
}

/** A form that stays open, with the reason shown, if `submit` throws. */
export function checkedForm(submit, content, buttons) {
  const error = html("p", { class: "error", role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      await submit(event.target);
    } catch ({ message }) {
      error.textContent = sentence(message);
      error.scrollIntoView({ block: "nearest" });
    }
  };
  return html("form", { onsubmit }, content, error, html("div", { class: "buttons" }, buttons));
}

export const submitButton = (label, attributes) => html("button", { class: "primary", ...attributes }, label);

/** All 52 cards as buttons, of which only the `allowed` can be pressed. */
export function palette(onPick, allowed) {
  const cardButton = (card) =>
    button(picturedCard(card), () => onPick(card), {
      "aria-label": spoken(card),
      disabled: allowed && !allowed.includes(card),
    });
  return html("div", { class: "palette" }, DECK.map(cardButton));
}
