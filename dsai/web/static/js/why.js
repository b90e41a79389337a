// @ts-check
// "Why not this move?": the answer, with its line played out on a table that is laid over the page.

/** @import { RatedMove, View } from "./types.js" */
import { api } from "./api.js";
import { button, enable, fill, html, isEnabled } from "./dom.js";
import { moveInWords } from "./frames.js";
import { complain, converse } from "./messages.js";
import { coloured } from "./panel.js";
import { slideMs } from "./settings.js";
import { Table } from "./table.js";
import { briefly, figure, pretty, whose } from "./words.js";

const STEP_MS = 1100;
let asking = false;

/** Resolves when the player is back. @param {View} view @param {number} seat @param {string} move @param {number} [reader] */
export async function whyNot({ frame, names, near }, seat, move, reader) {
  if (asking) return;
  asking = true;
  const page = location.hash;
  const answer = await api("POST coach/why", { text: frame.text, seat, move, reader }).catch(complain);
  asking = false;
  if (!answer || page !== location.hash) return;
  const { frames, log, option, best, lesson, imagined } = answer;
  const surface = html("div", { inert: true });
  const table = new Table(surface);
  const caption = html("p", { role: "status" });
  let [index, timer] = [0, 0];

  /** @param {number} to @param {boolean} playsOn */
  const go = (to, playsOn) => {
    index = to;
    const [made, coming] = [log[index - 1], log[index]];
    const { winners } = frames[index];
    table.show(
      { frame: frames[index], names, near, movers: [], winners, pointer: coming, named: option.cards },
      { ms: slideMs() },
    );
    const turned =
      made?.shown.length && made.move !== "end" ? `, turning ${made.shown.map(pretty).join(" ")}` : "";
    fill(
      caption,
      made
        ? coloured(`${index} of ${log.length}. ${names[made.seat - 1]}: ${briefly(made)}${turned}`)
        : "Now",
    );
    enable(back, index > 0);
    enable(on, index < log.length);
    clearTimeout(timer);
    if (playsOn && coming) timer = setTimeout(() => go(index + 1, true), STEP_MS);
  };
  /** @type {(label: string, by: number) => HTMLElement} */
  const stepper = (label, by) => {
    /** @type {HTMLElement} */
    const element = button(label, () => isEnabled(element) && go(index + by, false), {
      "data-repeats": true,
    });
    return element;
  };
  const [back, on] = [stepper("Back", -1), stepper("Next", 1)];
  /** @param {RatedMove} each */
  const rated = (each) => `${moveInWords(frame, seat, each.move)}: ${figure(each)}`;
  const rates = option.move === best.move ? rated(best) : `${rated(option)} · ${rated(best)}`;
  const figures = `${whose(names[seat - 1])} winning chance. ${rates}`;
  const shown = converse(
    `${option.rating !== "avoid" ? "Why" : "Why not"} “${moveInWords(frame, seat, move)}”?`,
    (close) => [
      html("div", { class: "felt" }, surface),
      html(
        "div",
        { class: "stack" },
        caption,
        html("p", {}, coloured(lesson)),
        imagined && html("small", {}, "The cards that this line turns are examples."),
        html(
          "details",
          {},
          html("summary", {}, "More"),
          html("p", {}, coloured(option.more)),
          html("small", {}, coloured(figures)),
        ),
        html(
          "div",
          { class: "buttons" },
          back,
          on,
          button("Done", () => close(), { class: "primary", autofocus: true }),
        ),
      ),
    ],
    "why",
  );
  go(0, true);
  await shown;
  clearTimeout(timer);
}
