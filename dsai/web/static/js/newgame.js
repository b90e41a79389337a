// Starting a game.

import { api } from "./api.js";
import { emblem } from "./art.js";
import { button, html, range } from "./dom.js";
import { checkedForm, field, ruleFields, rulesOf, select, submitButton } from "./forms.js";
import { converse } from "./messages.js";
import { remember, settings } from "./settings.js";

const USUAL_LEVEL = "level3";
const PACES = [8, 5, 3, 2, 1.5, 1, 0.5];
const BLURBS = {
  turns: "The classic game. Take turns, share the foundations, and hold back what would help the others.",
  race: "No turns. Everyone plays at once, and the first card to reach a pile takes it.",
  "one-deck": "One layout for everyone. Whoever plays the last card wins. Mostly luck.",
};

export const usualGame = () => settings.newGame ?? { rules: "standard", seats: [{}, { level: USUAL_LEVEL }] };
export const usualLevel = () => usualGame().seats.find((seat) => seat.level)?.level ?? USUAL_LEVEL;

/** The same cards again, with everyone moved one seat on. */
export const otherSeat = ({ rules, deal, seats, race }) => ({
  rules,
  deal,
  seats: [seats.at(-1), ...seats.slice(0, -1)],
  pace: race?.pace,
});

export async function startGame(game, route = "games") {
  location.hash = `#/game/${(await api(route, game)).id}`;
}

function dealNumber(text) {
  const digits = text.normalize("NFKC").replace(/^\s*#|[\s,_'’]/g, "");
  if (!digits) return null;
  if (/^\d+$/.test(digits) && Number.isSafeInteger(Number(digits))) return Number(digits);
  throw new Error(`A deal is a whole number from 0 to ${Number.MAX_SAFE_INTEGER}`);
}

function seatRow(n, levels, seat = { level: usualLevel() }) {
  const choices = [
    ["", "A person"],
    ...levels.map(({ name, title }, rank) => [name, `Level ${rank + 1} · ${title}`]),
  ];
  const who = select(choices, seat.level ?? "", { "aria-label": `Seat ${n + 1}` });
  const name = html("input", {
    value: seat.name,
    maxlength: 40,
    placeholder: "Name, if you like",
    "aria-label": `Name in seat ${n + 1}`,
  });
  return { who, name, row: html("div", { class: "seat" }, emblem(n + 1), who, name) };
}

/** `current` is the game on the table, if there is one. */
export async function newGameDialog(current) {
  const levels = await api("levels");
  const usual = usualGame();
  const seats = range(4).map((n) => seatRow(n, levels, usual.seats[n]));
  const { main, house } = ruleFields(usual.rules);
  const blurb = html("small");
  const paces = [["", "Each level’s own"], ...PACES.map((pace) => [pace, `A move every ${pace} s`])];
  const pace = field("The computer’s pace", select(paces, usual.pace, { name: "pace" }));
  const deal = field(
    "Deal number",
    html("input", { name: "deal", inputmode: "numeric", placeholder: "Random", autocomplete: "off" }),
  );

  await converse("New game", (close) => {
    let again = false;
    const submit = async (form) => {
      if (again) return startGame(otherSeat(current)).then(close);
      const game = {
        rules: rulesOf(form),
        seats: seats
          .slice(0, form.players.value)
          .map(({ who, name }) => (who.value ? { level: who.value } : { name: name.value })),
        pace: (!pace.hidden && Number(form.pace.value)) || null,
      };
      await startGame({ ...game, deal: dealNumber(form.deal.value) });
      remember({ newGame: game });
      close();
    };
    const swap = () => {
      again = true;
      form.requestSubmit();
      again = false;
    };
    const form = checkedForm(
      submit,
      [
        [main[0], blurb, main[1]],
        seats.map(({ row }) => row),
        html("div", { class: "fields" }, deal, pace),
        html(
          "details",
          { open: /draw|passes|aces|start/.test(usual.rules) },
          html("summary", {}, "House rules"),
          html("div", { class: "fields" }, house),
        ),
      ],
      [
        Number.isInteger(current?.deal) && button("Same deal, other seat", swap),
        submitButton("Deal the cards", { autofocus: true }),
      ],
    );
    const update = () => {
      blurb.textContent = BLURBS[form.mode.value];
      pace.hidden = form.mode.value !== "race";
      form.start.disabled = form.mode.value !== "turns";
      seats.forEach(({ who, name, row }, n) => {
        row.hidden = n >= form.players.value;
        name.hidden = Boolean(who.value);
      });
    };
    form.addEventListener("change", update);
    update();
    return form;
  });
}
