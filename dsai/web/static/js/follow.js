// @ts-check
// Starting to follow a game with real cards: who plays, and then the first cards or a position under way.

/** @import { Asking, FirstCards, Game, Wish } from "./types.js" */
import { constant } from "./api.js";
import { emblem, picturedCard } from "./art.js";
import { button, enable, fill, html, isEnabled, part, range } from "./dom.js";
import { checkedForm, palette, submitButton } from "./forms.js";
import { converse, messageOf } from "./messages.js";
import { createGame } from "./newgame.js";
import { RuleFields } from "./rules.js";
import { SeatFields } from "./seating.js";
import { remember, settings, store, stored } from "./settings.js";
import { editor } from "./setup.js";
import { DECK, optionsOf, sentence, spoken, whose } from "./words.js";

const DRAFT = "dsai.first-cards.1";

/** @typedef {{ seat: number, place: Asking["place"], card: string }} Dealt */

/** Go to the game, unless more of its first cards are wanted. @param {Game | FirstCards} answer */
function begun(answer) {
  if ("id" in answer) location.hash = `#/game/${answer.id}`;
  return "id" in answer;
}

export async function followDialog() {
  const [levels, options] = await Promise.all([constant("GET levels"), constant("GET rules")]);
  const usual = settings.realGame ?? { rules: "standard", seats: [] };
  const rules = new RuleFields(options, usual.rules);
  const seating = new SeatFields(levels, usual.seats, {});
  await converse("Follow a real game", (close) => {
    /** @param {string | undefined} joining */
    const submit = async (joining) => {
      const wish = { rules: rules.rules, seats: seating.seats };
      remember({ realGame: wish });
      /** @param {string} position */
      const join = async (position) =>
        begun(await createGame("POST follow", { seats: wish.seats, position }));
      if (await (joining ? editor(wish.rules, join, "Follow") : firstCards(wish))) close();
    };
    const form = checkedForm(
      submit,
      [
        html(
          "p",
          {},
          "Tap what happens on your table, for hints and a review. If the computer plays, you move its cards for it.",
        ),
        rules.main,
        seating.rows,
        rules.house,
      ],
      [
        submitButton("Enter the first cards", { autofocus: true }),
        html("button", { name: "join" }, "Join a game under way"),
      ],
    );
    form.addEventListener("change", () => seating.update(rules.players));
    seating.update(rules.players);
    return form;
  });
}

/** Ask for the face-up cards of the deal, one tap each. Resolves to true once the game has begun. @param {Wish} wish */
async function firstCards(wish) {
  const { players = "2", mode, start } = optionsOf(wish.rules);
  const decks = mode === "one-deck" ? 1 : Number(players);
  const shape = `${decks} ${start === "cut"}`;
  const draft = stored("localStorage", DRAFT);
  /** @type {Dealt[]} */
  let dealt = draft?.shape === shape ? draft.dealt : [];
  const first = await createGame("POST follow", { ...wish, cards: dealt.map(({ card }) => card) });
  if ("id" in first) return begun(first);
  let { asking } = first;
  /** @type {Dealt | undefined} */
  let changing;
  let queue = Promise.resolve();
  const [question, rows] = [html("b", { role: "status" }), html("div", { class: "dealt" })];
  const error = html("p", { class: "error", role: "alert" });
  /** @param {number} seat */
  const nameOf = (seat) => (decks === 1 ? "The" : whose(wish.seats[seat - 1].name || `Player ${seat}`));
  /** @param {{ seat: number, place: Asking["place"] }} slot */
  const titleOf = ({ seat, place }) => `${nameOf(seat)} ${place === "cut" ? "cut" : `column ${place}`}`;

  return converse(
    "The first cards",
    (answer) => {
      /** Taps are taken in order, however fast they come. @param {() => Dealt[]} changed */
      const change = (changed) => {
        const send = async () => {
          const next = changed();
          const game = await createGame("POST follow", { ...wish, cards: next.map(({ card }) => card) });
          store("localStorage", DRAFT, "id" in game ? null : { shape, dealt: next });
          if ("id" in game) {
            begun(game);
            queue = new Promise(() => {}); // later taps must not begin a second game
            return answer(true);
          }
          [dealt, asking, changing] = [next, game.asking, undefined];
          draw();
        };
        error.textContent = "";
        queue = queue.then(send).catch((fault) => void (error.textContent = sentence(messageOf(fault))));
      };
      /** @param {string} card */
      const pick = (card) =>
        change(() =>
          changing
            ? dealt.map((each) => (each === changing ? { ...each, card } : each))
            : [...dealt, { seat: asking.seat, place: asking.place, card }],
        );
      /** @type {HTMLElement} */
      const cards = palette((card) => isEnabled(part(cards, `[data-card="${card}"]`)) && pick(card));
      /** @param {number} seat */
      const row = (seat) => {
        const own = dealt.filter((each) => each.seat === seat);
        const slots = own.map((each) =>
          button(picturedCard(each.card), () => ((changing = changing === each ? undefined : each), draw()), {
            "aria-label": `${titleOf(each)}: ${spoken(each.card)}. Change`,
            class: each === changing && "target",
          }),
        );
        const next = !changing && asking.seat === seat;
        const blanks = range(Math.max(7 - own.length, Number(next))).map((n) =>
          html("span", { class: next && !n && "target" }),
        );
        return html("div", {}, emblem(seat), slots, blanks);
      };
      const draw = () => {
        const taken = dealt.filter((each) => each.seat === changing?.seat && each !== changing);
        const allowed = changing
          ? DECK.filter((card) => !taken.some((each) => each.card === card))
          : asking.choices;
        question.textContent = `${titleOf(changing ?? asking)}?`;
        fill(
          rows,
          range(decks).map((n) => row(n + 1)),
        );
        // The same buttons stay, or a quick tap could be lost between one set and the next.
        cards.querySelectorAll("button").forEach((each, n) => {
          each.classList.toggle("other", !allowed.includes(DECK[n]));
          enable(each, allowed.includes(DECK[n]));
        });
      };
      draw();
      const buttons = [
        button("Undo", () => change(() => dealt.slice(0, -1))),
        button("Start again", () => change(() => [])),
      ];
      return [rows, question, error, cards, html("div", { class: "buttons" }, buttons)];
    },
    "wide compact",
  );
}
