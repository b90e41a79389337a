"use strict";
// Steps through games. Each frame lists the piles that a move changed; "" is a face-down card.

const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("games").textContent);
const slider = byId("frame");

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function pile(cards, moved) {
  const kind = (card) => (!card ? "down" : /[♥♦]/.test(card) ? "red" : "") + (card === moved ? " moved" : "");
  return element("div", "pile", ...cards.map((card) => element("div", `card ${kind(card)}`, card)));
}

function layout(piles, deck, moved, headings) {
  const [stock, waste] = [piles[`${deck} stock`], piles[`${deck} waste`]];
  const counts = `stock ${stock.length}, waste ${waste.length}`;
  const columns = [1, 2, 3, 4, 5, 6, 7].map((number) => pile(piles[`${deck} ${number}`], moved));
  return element(
    "div",
    "seat",
    ...headings.map((heading) => element("h3", "", heading)),
    element("div", "row talon", pile(stock.slice(-1)), pile(waste.slice(-1)), counts),
    element("div", "row columns", ...columns),
  );
}

function foundations(piles, decks, frame) {
  const places = [..."CDHS"].flatMap((suit) => {
    const tops = piles[`up ${suit}`];
    const newest = frame.piles[`up ${suit}`] ? tops.lastIndexOf(frame.card) : -1;
    return Array.from({ length: decks }, (_, place) =>
      pile(tops.slice(place, place + 1), place === newest ? frame.card : null),
    );
  });
  return element("div", "shared", element("div", "row", ...places));
}

function show(wanted) {
  const game = games[byId("game").selectedIndex];
  const last = game.frames.length - 1;
  const index = Math.max(0, Math.min(wanted, last));
  const frame = game.frames[index];
  const piles = Object.assign({}, ...game.frames.slice(0, index + 1).map((each) => each.piles));
  const headings = game.players.map((name, seat) => `Seat ${seat + 1}, ${frame.scores[seat]} up: ${name}`);
  const layouts = Array.from({ length: game.decks }, (_, deck) =>
    game.decks === 1
      ? layout(piles, 1, frame.card, headings)
      : layout(piles, deck + 1, frame.seat === deck + 1 ? frame.card : null, [headings[deck]]),
  );
  byId("table").replaceChildren(foundations(piles, game.decks, frame), ...layouts);
  byId("words").textContent = `${index} / ${last}. ${frame.words}.${index === last ? ` ${game.result}.` : ""}`;
  slider.max = last;
  slider.value = index;
}

if (games.length) {
  for (const game of games) {
    byId("game").add(new Option(`${game.players.join(" v ")}. ${game.result}. Deal ${game.deal}`));
  }
  const step = (by) => show(slider.valueAsNumber + by);
  byId("game").onchange = byId("first").onclick = () => show(0);
  byId("back").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("last").onclick = () => show(Infinity);
  slider.oninput = () => step(0);
  document.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && !event.altKey && !event.target.matches("input, select, .scroll")) step(by);
  };
  byId("viewer").hidden = false;
  show(0);
}
