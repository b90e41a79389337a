// @ts-check
// The strategy guide: each tip with its measured figures, and a position to try.

import { constant } from "./api.js";
import { $, fill, html } from "./dom.js";
import { coloured } from "./panel.js";

/** @import { Tip } from "./types.js" */

/** @param {Tip} tip */
const section = ({ name, title, figures, advice, invitation }) =>
  html(
    "article",
    {},
    html("h3", {}, title),
    html("p", {}, coloured(advice)),
    html("small", {}, figures),
    html("a", { href: `#/practice/tip_${name}` }, invitation),
  );

export const strategyPage = {
  async open() {
    /** @type {{ tips: Tip[], method: string }} */
    const { tips, method } = await constant("GET guide");
    return () =>
      fill(
        $("strategy"),
        html("h2", {}, "The usual advice, measured"),
        tips.filter((tip) => tip.usual).map(section),
        html("h2", {}, "What the engine adds"),
        tips.filter((tip) => !tip.usual).map(section),
        html("small", {}, method),
      );
  },
  leave() {},
};
