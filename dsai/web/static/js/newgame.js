// @ts-check
// Starting a game.

/** @import { Game, Routes, Seat, Summary, Wish } from "./types.js" */
import { api, constant } from "./api.js";
import { button, html, range } from "./dom.js";
import { checkedForm, field, select, submitButton } from "./forms.js";
import { converse } from "./messages.js";
import { RuleFields } from "./rules.js";
import { MATCH, SeatFields, isMatched } from "./seating.js";
import { remember, settings, store, stored } from "./settings.js";

const PACES = [8, 5, 3, 2, 1.5, 1, 0.5];
const SERIES = [2, 3, 5];
const AT_THE_TABLE = "dsai.table.1";

/** @returns {Wish} */
export const usualGame = () => settings.newGame ?? { rules: "standard", seats: [{}, { level: MATCH }] };
export const usualLevel = () => usualGame().seats.find((seat) => seat.level)?.level ?? MATCH;

/** @param {Seat[]} seats */
export const hasCompany = (seats) => seats.filter(({ level }) => !level).length > 1;

/** The id of the game that this tab had last, after setting it if one is given. @param {string} [id] @returns {string | null} */
export function atTheTable(id) {
  if (id) store("sessionStorage", AT_THE_TABLE, id);
  return stored("sessionStorage", AT_THE_TABLE);
}

/** @type {(seats: Seat[], steps: number) => Seat[]} */
const movedOn = (seats, steps) =>
  seats.map((_, n) => seats[(n + seats.length - (steps % seats.length)) % seats.length]);

/**
 * A game's cards again, with everyone one seat on from where they sat in it.
 * @param {Summary} game @param {Pick<Wish, "rules" | "seats" | "pace">} wish who plays, and by which rules, if that is to change
 */
export function otherSeat(game, { rules, seats, pace } = game) {
  /** @type {(a: Seat, b?: Seat) => number} */
  const likeness = (a, b) =>
    b && !a.level === !b.level ? 2 + Number((a.level ?? a.name ?? "") === (b.level ?? b.name ?? "")) : 0;
  const fits = range(seats.length).map((steps) =>
    movedOn(seats, steps).reduce((sum, seat, n) => sum + likeness(seat, game.seats[n]), 0),
  );
  return { rules, deal: game.deal, pace, seats: movedOn(seats, fits.indexOf(Math.max(...fits)) + 1) };
}

/** With "Match me" replaced by the level that fits the player now. @param {Seat[]} seats */
async function seated(seats) {
  if (!seats.some(({ level }) => level === MATCH)) return seats;
  let opponent = null;
  while (!opponent) opponent = (await api("POST opponent", {})).level;
  return seats.map((seat) => (seat.level === MATCH ? { level: opponent.name } : seat));
}

/** For the next game, in which a matched opponent is matched anew. @param {Seat[]} seats */
export const rematched = (seats) => seats.map((seat) => (isMatched(seat.level) ? { level: MATCH } : seat));

/** The terminal can seat any engine, and the page only a level. @param {Seat[]} seats */
export const canSeat = (seats) =>
  seats.every(({ level }) => !level || /^level([1-6]|:rating=\d+)$/.test(level));

let attempt = { request: "", id: "" };

/**
 * Ask for a game. The same request keeps its id until it is answered, so that pressing again deals only once.
 * @template {"POST games" | "POST retry" | "POST follow"} Route
 * @param {Route} route @param {Routes[Route]["request"]} wish
 */
export async function createGame(route, wish) {
  const request = JSON.stringify([route, wish]);
  const digits = [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => (byte % 16).toString(16));
  if (attempt.request !== request) attempt = { request, id: digits.join("") };
  const unplayed = route === "POST retry" ? {} : { replaces: atTheTable() };
  const game = await api(route, { ...unplayed, ...wish, seats: await seated(wish.seats), id: attempt.id });
  attempt = { request: "", id: "" };
  return game;
}

/** @param {Wish} wish */
export async function startGame(wish) {
  location.hash = `#/game/${(await createGame("POST games", wish)).id}`;
}

/** The series' next, or a rematch, which may wait for the others. @param {string} id of a finished game */
export async function nextGame(id) {
  location.hash = `#/game/${(await api("POST games/ID/next", {}, id)).id}`;
}

/** @param {string} text */
export function dealNumber(text) {
  const digits = text.normalize("NFKC").replace(/^\s*#|[\s,_'’]/g, "");
  if (!digits) return null;
  if (/^\d+$/.test(digits) && Number.isSafeInteger(Number(digits))) return Number(digits);
  throw new Error(`A deal is a whole number from 0 to ${Number.MAX_SAFE_INTEGER}`);
}

/** @param {Game | undefined} current the game on the table @param {() => unknown} follow opens a real game instead */
export async function newGameDialog(current, follow) {
  const [levels, options] = await Promise.all([constant("GET levels"), constant("GET rules")]);
  const friends = current?.shared && hasCompany(current.seats) ? current : null;
  const usual = friends
    ? { ...friends, rules: friends.series?.rules ?? friends.rules, series: friends.series?.target }
    : usualGame();
  const rules = new RuleFields(options, usual.rules);
  const seating = new SeatFields(levels, rematched(usual.seats), { level: usualLevel() });
  /** @type {(none: string, values: number[], label: (value: number) => string) => [string | number, string][]} */
  const choices = (none, values, label) =>
    ["", ...values].map((value) => [value, value ? label(Number(value)) : none]);
  const pace = select(
    choices("Each level’s own", PACES, (pace) => `A move every ${pace} s`),
    usual.pace,
  );
  const series = select(
    choices("One game", SERIES, (wins) => `First to ${wins} wins`),
    usual.series,
  );
  const deal = html("input", {
    name: "deal",
    inputmode: "numeric",
    placeholder: "Random",
    autocomplete: "off",
  });
  const paceField = field("The computer’s pace", pace);
  const sameTable = html("input", { type: "checkbox", checked: true });
  const tableField = html(
    "label",
    { class: "switch" },
    sameTable,
    html(
      "span",
      {},
      "At this table",
      html("small", {}, "Everyone keeps their link, and is taken to the game."),
    ),
  );

  await converse("New game", (close) => {
    /** @param {string | undefined} pressed */
    const submit = async (pressed) => {
      const wish = {
        rules: rules.rules,
        seats: seating.seats,
        pace: (!paceField.hidden && Number(pace.value)) || null,
        series: Number(series.value) || null,
      };
      await startGame({
        ...wish,
        ...(pressed && current ? otherSeat(current, wish) : { deal: dealNumber(deal.value) }),
        ...(sameTable.checked ? {} : { replaces: null }),
      });
      if (tableField.hidden) remember({ newGame: wish });
      close();
    };
    const realCards = () => {
      close();
      follow();
    };
    const form = checkedForm(
      submit,
      [
        rules.main,
        seating.rows,
        tableField,
        html("div", { class: "fields" }, field("Play to", series), field("Deal number", deal), paceField),
        rules.house,
      ],
      [
        submitButton("Deal the cards", { autofocus: true }),
        Number.isInteger(current?.deal) && html("button", { name: "again" }, "Same deal, other seat"),
        button("Follow a real game", realCards),
      ],
    );
    const update = () => {
      seating.update(rules.players);
      paceField.hidden = rules.mode !== "race" || !seating.seats.some(({ level }) => level);
      tableField.hidden = !friends || !hasCompany(seating.seats);
    };
    form.addEventListener("change", update);
    update();
    return form;
  });
}
