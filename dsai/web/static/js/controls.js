// @ts-check
// The buttons of a game in play. Each says whom it serves wherever that could be in doubt.

/** @import { GamePage } from "./game.js" */
/** @import { Game } from "./types.js" */
import { emblem } from "./art.js";
import { playOn } from "./banners.js";
import { $, button, enable, fill, html, isEnabled, setText } from "./dom.js";
import { legalMoves } from "./frames.js";
import { confirm, converse } from "./messages.js";
import { settings } from "./settings.js";
import { pretty, shortMove } from "./words.js";

/** What a person's buttons can do. @param {GamePage} page @param {number} seat */
function abilities({ state, movers }, seat) {
  const moves = movers.includes(seat) ? legalMoves(state.frame, seat) : [];
  const finish = moves.length > 0 && Boolean(state.finish[seat]);
  return {
    finish,
    end: finish || moves.includes("end"),
    done: moves.includes("done"),
    hint: moves.length > 0,
  };
}

/** @param {GamePage} page */
export function drawControls(page) {
  const { state, seat } = page;
  const { race, frame, mine, names, real } = state;
  const over = Boolean(state.ending);
  const can = abilities(page, seat);
  const racers = Boolean(race) && mine.length > 1 && !over;
  const turning = state.turning.includes(seat);
  const offered = can.hint && !can.finish && frame.offered;
  const next = over ? playOn(state) : null;
  const stop = mine.length > 1 ? `Stop turning for ${names[seat - 1]}` : "Stop turning";
  setText($("end"), over ? "Review the game" : can.finish ? "Finish and go out" : shortMove("end", frame));
  setText($("skip"), turning ? stop : "Skip to a new move");
  setText($("hint"), page.advice.chosen ? "Show me" : "Hint");
  setText($("take"), offered ? `Play the ${pretty(offered)}` : "");
  setText($("again"), next?.label ?? "");
  $("end").classList.toggle("primary", !offered && !next?.isMain);
  $("again").classList.toggle("primary", Boolean(next?.isMain));
  $("end").toggleAttribute("data-quick", Boolean(race) && !over);
  setText($("pause"), race?.paused ? "Resume" : "Pause");
  enable($("end"), over || can.end);
  enable($("skip"), turning || (can.hint && legalMoves(frame, seat).includes("end")));
  enable($("done"), can.done);
  enable($("hint"), can.hint);
  enable($("undo"), state.can_undo);
  const shown = {
    end: !racers,
    take: offered,
    again: next,
    skip: !(race || over || real || offered),
    done: race && !over && !racers,
    pause: race && !over && !real,
    hint: !over && !racers && state.shared?.hints !== false,
    undo: real || !(race || over),
    resign: !over && mine.length,
    choices: !over && mine.length,
    correct: real,
    racers,
  };
  for (const [id, wanted] of Object.entries(shown)) $(id).hidden = !wanted;
  if (racers) drawRacers(page);
  offerAutoTurn(page);
}

/** Asks once, at the first turn after the opening one in which there is nothing to play. @param {GamePage} page */
function offerAutoTurn({ state, seat, movers }) {
  const { race, real, ending, log, frame } = state;
  const hasEnded = log.some((entry) => entry.seat === seat && entry.move === "end");
  if (settings.autoTurn !== null || race || real || ending) $("offer").hidden = true;
  else if (hasEnded && movers.includes(seat) && String(legalMoves(frame, seat)) === "end")
    $("offer").hidden = false;
}

/** People who race at one screen have a row of buttons each. @param {GamePage} page */
function drawRacers(page) {
  const { id, mine, names } = page.state;
  const box = $("racers");
  /** @param {number} seat */
  const row = (seat) => {
    /** @type {(label: string, action: () => unknown, quick?: boolean) => HTMLElement} */
    const control = (label, action, quick = false) => {
      /** @type {HTMLElement} */
      const element = button(label, () => isEnabled(element) && action(), { "data-quick": quick });
      return element;
    };
    return html(
      "div",
      { role: "group", "aria-label": names[seat - 1] },
      html("span", {}, emblem(seat), html("b", {}, names[seat - 1])),
      control("Turn a card", () => page.mainAction(seat), true),
      control("Hint", () => page.askForHint(seat)),
      control("Done", () => page.press(seat, "done")),
    );
  };
  if (box.dataset.game !== id) fill(box, mine.map(row)).dataset.game = id;
  mine.forEach((seat, n) => {
    const [end, hint, done] = box.children[n].querySelectorAll("button");
    const can = abilities(page, seat);
    setText(end, can.finish ? "Go out" : "Turn a card");
    enable(end, can.end);
    enable(hint, can.hint);
    enable(done, can.done);
  });
}

/** Resolves to the seat that gives up, if anyone does. @param {Game} state @returns {Promise<number | undefined>} */
export async function whoResigns({ mine, names }) {
  if (mine.length === 1)
    return (await confirm("Resign?", "The game ends, and counts as a loss.", "Resign", "Play on"))
      ? mine[0]
      : undefined;
  return converse("Who resigns?", (answer) => [
    html("p", {}, "The game ends, and counts as a loss for whoever gives up."),
    html(
      "div",
      { class: "buttons" },
      mine.map((seat) => button(`${names[seat - 1]} resigns`, () => answer(seat))),
      button("Play on", () => answer(), { class: "primary", autofocus: true }),
    ),
  ]);
}
