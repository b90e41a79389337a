// Waits until the page has drawn the server's game and nothing moves. Resolves to that game, and to each pile
// whose top card on the screen, as the browser paints it, is not the position's.
async (patience, landed = true) => {
  const deadline = performance.now() + patience;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const look = async () => (await fetch(`api/games/${location.hash.split("/")[2]}`)).json();
  const isMoving = () => document.getAnimations().some(({ effect }) => effect.target.matches(".card"));
  const isWaiting = (game) =>
    game.ending || game.race?.paused || all("dialog[open]").length || !game.due;

  const shown = (id) => {
    const { x, y, width, height } = document.querySelector(`[data-spot="${id}"]`).getBoundingClientRect();
    const inset = Math.min(width, height) / 4;
    const cards = document.elementsFromPoint(x + width - inset, y + height - inset);
    const top = cards.find((element) => element.matches(".card"));
    return top?.querySelector(".face") ? top.dataset.key.slice(-2) : null;
  };
  const faultsOf = ({ frame }) => {
    const tops = frame.piles.map(({ suit, owners }, n) => [
      `pile-${n}`,
      owners.length ? "A23456789TJQK"[owners.length - 1] + suit : null,
    ]);
    frame.layouts.forEach(({ columns, waste }, n) => {
      tops.push([`waste-${n + 1}`, waste.at(-1) ?? null]);
      columns.forEach(({ cards }, c) => tops.push([`column-${n + 1}-${c + 1}`, cards.at(-1) ?? null]));
    });
    return tops
      .filter(([id]) => document.querySelector(`[data-spot="${id}"]`)) // one layout may be enlarged
      .filter(([id, card]) => shown(id) !== card)
      .map(([id, card]) => `${id} shows ${shown(id)}, not ${card}`);
  };

  for (let game, wait = 0, faults = ["the table never came to rest"]; ; ) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    wait = Math.min(2 * wait + 10, 80);
    game = await look();
    if (isWaiting(game) && all("#log li").length === game.log.length && !(landed && isMoving())) {
      scrollTo(0, 0);
      // A dialog would take the hits, and one that holds a move back shows that move.
      faults = all("dialog[open]").length || !landed ? [] : faultsOf(game);
      if (!faults.length) return [game, faults];
    }
    if (performance.now() > deadline) return [game, faults];
  }
}
