// Steps through the report's games. Each step lists what its move changed in the frame, by path.

const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("games").textContent);
const [menu, slider] = [byId("game"), byId("frame")];

function frameAt(game, index) {
  const frame = structuredClone(game.start);
  for (const { changes } of game.steps.slice(0, index))
    for (const [path, value] of Object.entries(changes)) {
      const keys = path.split(".");
      const last = keys.pop();
      keys.reduce((part, key) => part[key], frame)[last] = structuredClone(value);
    }
  return frame;
}

function show(wanted, ms = 0) {
  const game = games[menu.selectedIndex];
  const last = game.steps.length;
  const index = Math.max(0, Math.min(wanted, last));
  const winners = index === last ? game.winners : [];
  const words = index ? game.steps[index - 1].words : game.origin;
  byId("table").show({ frame: frameAt(game, index), names: game.names, winners }, ms);
  byId("words").textContent = `${index} / ${last}. ${words}.${index === last ? ` ${game.result}.` : ""}`;
  slider.max = last;
  slider.value = index;
}

function choose() {
  document.querySelectorAll(".thoughts").forEach((charts, game) => {
    charts.hidden = game !== menu.selectedIndex;
  });
  show(0);
}

if (games.length) {
  const step = (by) => show(slider.valueAsNumber + by, 120);
  menu.onchange = choose;
  byId("first").onclick = () => show(0);
  byId("back").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("last").onclick = () => show(Infinity);
  slider.oninput = () => show(slider.valueAsNumber);
  document.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.target.matches("input, .scroll")) return;
    event.preventDefault(); // or the menu would go on to another game
    step(by);
  };
  byId("viewer").hidden = false;
  choose();
}
