// @ts-check
// A deal or a position as a link. All of it is after the #, which no web host is sent.

/** @import { Seat } from "./types.js" */
import { api, hasServer } from "./api.js";
import { html } from "./dom.js";
import { copyButton, field } from "./forms.js";
import { converse, messageOf, notify } from "./messages.js";
import { createGame, dealNumber, usualLevel } from "./newgame.js";
import { setLastOpened } from "./work.js";

const PERSON = "you";

/** At a shared table the address holds a key, which must not be passed on. */
export const canLink = () => !hasServer() || location.pathname === "/";

/** @type {(kind: string, facts: Record<string, string>) => string} */
const link = (kind, facts) => `${location.origin}${location.pathname}#/${kind}?${new URLSearchParams(facts)}`;

/** @param {string} label @param {string} value */
function linkField(label, value) {
  const text = html("input", { readonly: true, value });
  return html("div", { class: "link" }, field(label, text), copyButton(text));
}

/**
 * @param {string} position its text
 * @param {{ rules: string, deal?: number | null, seats?: Seat[], real?: boolean }} game a secret deal is null
 */
export function linkDialog(position, { rules, deal, seats, real }) {
  const seating = seats && { seats: seats.map(({ level }) => level ?? PERSON).join(".") };
  return converse("Share as a link", () => [
    Number.isInteger(deal) &&
      linkField("The same deal, to play", link("deal", { rules, ...seating, number: `${deal}` })),
    linkField("This position, to analyse", link("position", { text: position.trim() })),
    deal === null && !real && html("small", {}, "A random deal can be shared once its game is over."),
    hasServer() && html("small", {}, "These open on a computer where “dsai play” runs at this address."),
  ]);
}

/** @type {Record<string, (facts: URLSearchParams) => Promise<string>>} */
const OPENERS = {
  async deal(facts) {
    const [deal, rules] = [dealNumber(facts.get("number") ?? ""), facts.get("rules") ?? "standard"];
    if (deal === null) throw new Error("it has no deal number");
    const others = Number(rules.match(/players=([34])/)?.[1] ?? 2) - 1;
    const players = facts.get("seats")?.split(".") ?? [PERSON, ...Array(others).fill(usualLevel())];
    const seats = players.map((player) => (player === PERSON ? {} : { level: player }));
    return `#/game/${(await createGame("POST games", { deal, rules, seats })).id}`;
  },
  async position(facts) {
    const text = facts.get("text") ?? "";
    await api("POST board/open", { body: new Blob([text]) });
    setLastOpened(text);
    return "#/board";
  },
};

/** Whether an address is such a link. @param {string} hash */
export const isLink = (hash) => /^#\/(deal|position)\?/.test(hash);

/** Resolves to the address of what a link has opened, or of the table if it is faulty. @param {string} hash */
export async function openLink(hash) {
  const [, kind, query] = hash.match(/^#\/(\w+)\?(.*)/) ?? [];
  return OPENERS[kind](new URLSearchParams(query)).catch((error) => {
    notify(`That link does not open: ${messageOf(error)}`);
    return "#/";
  });
}
