// @ts-check
// The graph of winning chances through a game.

/** @import { Review } from "./types.js" */
import { svg } from "./dom.js";

const [WIDTH, HEIGHT] = [260, 80];

/** @param {number} win */
const y = (win) => (HEIGHT - 3 - (HEIGHT - 6) * win).toFixed(1);

export class Graph {
  /**
   * @param {Review["graph"]} points @param {number[]} dots the indexes to mark on the near seat's line
   * @param {{ names: string[], near: number, moves: number }} game @param {(index: number) => unknown} go
   */
  constructor(points, dots, { names, near, moves }, go) {
    /** @param {number} index */
    this.x = (index) => ((WIDTH * index) / Math.max(1, moves)).toFixed(1);
    this.cursor = svg("path", { class: "cursor" });
    /** @param {number} seat */
    const curve = (seat) =>
      points.map(({ index, wins }) => `${this.x(index)} ${y(wins[seat - 1])}`).join("L");
    /** The line runs straight from one decision to the next. @param {number} index */
    const heightAt = (index) => {
      const from = points.findLast((point) => point.index <= index) ?? points[0];
      const to = points.find((point) => point.index >= index) ?? from;
      const share = (index - from.index) / (to.index - from.index || 1);
      return y(from.wins[near - 1] * (1 - share) + to.wins[near - 1] * share);
    };
    /** @param {PointerEvent} event */
    const scrub = ({ buttons, clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      if (buttons) go(Math.round(Math.min(1, Math.max(0, (clientX - left) / width)) * moves));
    };
    const seats = names.length === 2 ? [near] : names.map((_, n) => n + 1);
    const label = `Winning chance of ${names[near - 1]} through the game`;
    /** @type {SVGElement} */
    this.element = svg(
      "svg",
      {
        class: "graph",
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": label,
        onpointerdown: scrub,
        onpointermove: scrub,
      },
      svg("title", {}, label),
      svg("path", { class: `area seat-${near}`, d: `M0 ${HEIGHT}L${curve(near)}V${HEIGHT}z` }),
      svg("path", { class: "even", d: `M0 ${y(1 / names.length)}H${WIDTH}` }),
      seats.map((seat) => svg("path", { class: `curve seat-${seat}`, d: `M${curve(seat)}` })),
      dots.map((index) => svg("circle", { cx: this.x(index), cy: heightAt(index), r: 3 })),
      this.cursor,
    );
  }

  /** @param {number | null} index */
  mark(index) {
    this.cursor.setAttribute("d", index === null ? "" : `M${this.x(index)} 0V${HEIGHT}`);
  }
}
