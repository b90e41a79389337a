// A small engine with an option to tune. It is sent the legal moves, so it knows no rules.
//
//     dsai tune "exec:node tunable_engine.js" --pairs 320

const RANKS = "A23456789TJQK";
const options = { holdFrom: 4 }; // from this rank up, a card that can go up waits while we are ahead
let own, ahead, legal;

function read(text) {
  const shared = {}, players = {};
  let lines = shared;
  for (const line of text.split("; ")) {
    const [key, ...words] = line.split(" ");
    if (key === "player") lines = players[words[0]] = {};
    else lines[key] = words;
  }
  const score = (player) => player.played.filter((card) => card !== "-").length;
  const mine = players[shared.turn];
  own = { ...shared, ...mine };
  ahead = Object.values(players).every((other) => other === mine || score(mine) > score(other));
}

function worth(move) {
  const [card, to] = move.split("-");
  if (!to) return move === "end" ? 0 : -1;
  if (own.columns[own.columns.indexOf(card) - 1]?.startsWith("??")) return 3; // it turns a card
  if (to === "F") return ahead && RANKS.indexOf(card[0]) + 1 >= options.holdFrom ? -1 : 2;
  return own.waste.at(-1) === card ? 1 : -2;
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [command, ...words] = line.trim().split(" ");
  if (command === "dsi") {
    console.log("id name Tunable\nwants legal");
    console.log(`option name holdFrom type spin default ${options.holdFrom} min 2 max 14\ndsiok`);
  }
  if (command === "setoption") options[words[1]] = Number(words[3]);
  if (command === "isready") console.log("readyok");
  if (command === "position") read(words.join(" "));
  if (command === "legal") legal = words;
  if (command === "go") console.log("bestmove", legal.reduce((best, move) => (worth(move) > worth(best) ? move : best)));
  if (command === "quit") process.exit();
});
