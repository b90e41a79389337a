// @ts-check
// The fields for choosing rules, made from the server's one description of the options.

/** @import { RuleOptions } from "./types.js" */
import { html } from "./dom.js";
import { field, select } from "./forms.js";
import { optionsOf } from "./words.js";

const OWN = ""; // no named set

export class RuleFields {
  /** @param {RuleOptions} description @param {string} rules the ones to start from */
  constructor({ options, sets }, rules) {
    this.options = options;
    this.sets = sets;
    this.inputs = Object.fromEntries(
      options.map(({ name, values }) => [
        name,
        select(
          values.map(({ value, label }) => [value, label]),
          "",
          { name },
        ),
      ]),
    );
    this.set = select(
      [...sets.map(({ rules, name }) => /** @type {[string, string]} */ ([rules, name])), [OWN, "Your own"]],
      OWN,
    );
    this.words = html("small");
    /** @param {string[]} names */
    const fields = (names) =>
      options
        .filter(({ name }) => names.includes(name))
        .map(({ name, label }) => field(label, this.inputs[name]));
    const others = options.map(({ name }) => name).filter((name) => name !== "players");
    this.house = html(
      "details",
      {},
      html("summary", {}, "House rules"),
      html("div", { class: "fields" }, fields(others)),
    );
    this.main = [html("div", { class: "fields" }, field("Rules", this.set), fields(["players"])), this.words];
    this.set.addEventListener("change", () => {
      if (this.set.value === OWN) this.house.open = true;
      else this.choose(`${this.set.value},players=${this.players}`);
    });
    for (const input of Object.values(this.inputs)) input.addEventListener("change", () => this.update());
    this.choose(rules);
    this.house.open = this.set.value === OWN;
  }

  get players() {
    return Number(this.inputs.players.value);
  }

  get mode() {
    return this.inputs.mode.value;
  }

  /** Each option that differs from the standard game, with the description of its value. */
  get changes() {
    return this.options.flatMap(({ name, values, default: usual }) =>
      values
        .filter(({ value }) => value !== usual && value === this.inputs[name].value)
        .map((each) => ({ name, ...each })),
    );
  }

  get rules() {
    return written(this.changes);
  }

  /** @param {string} rules */
  choose(rules) {
    const given = optionsOf(rules);
    for (const { name, default: usual } of this.options) this.inputs[name].value = given[name] ?? usual;
    this.update();
  }

  /** Offer only the values that go with the game and the players, and name the rules that result. */
  update() {
    for (const { name, values, default: usual } of this.options) {
      const input = this.inputs[name];
      values.forEach(({ modes, players }, n) => {
        input.options[n].disabled = !modes.includes(this.mode) || players > this.players;
      });
      if (input.selectedOptions[0]?.disabled ?? true) input.value = usual;
    }
    const house = this.changes.filter(({ name }) => name !== "players");
    const named = this.sets.find(({ rules }) => rules === written(house));
    this.set.value = named?.rules ?? OWN;
    this.words.textContent = named?.words ?? house.map(({ words }) => words).join(" ");
  }
}

/** @param {{ name: string, value: string }[]} changes */
const written = (changes) => changes.map(({ name, value }) => `${name}=${value}`).join(",") || "standard";
