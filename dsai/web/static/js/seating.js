// @ts-check
// The fields for who sits where.

/** @import { Level, Seat } from "./types.js" */
import { emblem } from "./art.js";
import { html, range } from "./dom.js";
import { select } from "./forms.js";

export const MATCH = "match"; // stands for a level until the cards are dealt

/** @param {string | null | undefined} level */
export const isMatched = (level) => Boolean(level?.startsWith("level:rating="));

export class SeatFields {
  /** @param {Level[]} levels @param {Seat[]} seats the ones to start from @param {Seat} usual for any more */
  constructor(levels, seats, usual) {
    /** @type {[string, string][]} */
    const computers = levels.map(({ name, title, rating }, rank) => [
      name,
      `Level ${rank + 1} · ${title} · ${rating}`,
    ]);
    this.fields = range(4).map((n) => {
      const { level, name: value } = seats[n] ?? usual;
      const who = select([["", "A person"], [MATCH, "Match me"], ...computers], level ?? "", {
        "aria-label": `Seat ${n + 1}`,
      });
      const hints = { placeholder: "Name", "aria-label": `Name in seat ${n + 1}` };
      const name = html("input", { value, maxlength: 40, ...hints });
      return { who, name, row: html("div", { class: "seat" }, emblem(n + 1), who, name) };
    });
    this.rows = this.fields.map(({ row }) => row);
  }

  /** @param {number} players */
  update(players) {
    this.fields.forEach(({ who, name, row }, n) => {
      row.hidden = n >= players;
      name.hidden = Boolean(who.value);
    });
  }

  /** @returns {Seat[]} */
  get seats() {
    return this.fields
      .filter(({ row }) => !row.hidden)
      .map(({ who, name }) => (who.value ? { level: who.value } : { name: name.value }));
  }
}
