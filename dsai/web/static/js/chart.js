// @ts-check
// Shows a chart that dsai has drawn.

/** @import { Shape } from "./types.js" */
import { svg } from "./dom.js";

/** @type {(shape: Shape) => SVGElement} */
export const chart = ([tag, attributes, children]) =>
  svg(
    tag,
    attributes,
    children.map((child) => (typeof child === "string" ? child : chart(child))),
  );

/** A chart over the moves of a game, with a cursor that can be dragged along them. */
export class Graph {
  /** @param {Shape} shape @param {number} moves @param {(index: number) => unknown} go */
  constructor(shape, moves, go) {
    this.moves = moves;
    this.element = chart(shape);
    this.plot = /** @type {SVGRectElement} */ (this.element.querySelector(".plot"));
    this.cursor = svg("path", { class: "cursor" });
    this.element.classList.add("graph");
    this.element.append(this.cursor);
    this.element.onpointerdown = this.element.onpointermove = ({ buttons, clientX }) => {
      const { left, width } = this.plot.getBoundingClientRect();
      if (buttons) go(Math.round(Math.min(1, Math.max(0, (clientX - left) / width)) * moves));
    };
  }

  /** @param {number | null} index */
  mark(index) {
    const { x, y, width, height } = this.plot;
    const across = x.baseVal.value + (width.baseVal.value * (index ?? 0)) / this.moves;
    this.cursor.setAttribute(
      "d",
      index === null ? "" : `M${across} ${y.baseVal.value}v${height.baseVal.value}`,
    );
  }
}
