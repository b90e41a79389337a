// <dsai-table> draws a view with the game's own table, whose styles stay apart from the page's.

import { Table } from "table.js";

customElements.define(
  "dsai-table",
  class extends HTMLElement {
    connectedCallback() {
      const root = this.attachShadow({ mode: "open" });
      root.append(document.getElementById("table-parts").content.cloneNode(true));
      this.table = new Table(root.getElementById("table"));
      if (this.dataset.view) this.show(JSON.parse(this.dataset.view));
    }

    show(view, ms = 0) {
      this.table.show({ near: 1, movers: [], winners: [], ...view }, { ms });
    }
  },
);
