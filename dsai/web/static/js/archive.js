// @ts-check
// Exporting all the games to one file, and importing one.

import { api } from "./api.js";
import { button, download, html } from "./dom.js";
import { complain, converse, notify } from "./messages.js";
import { count, sentence } from "./words.js";

const MOST_NOTICES = 5;

/** @param {string[]} notices */
const abridged = (notices) => [
  ...notices.slice(0, MOST_NOTICES),
  ...(notices.length > MOST_NOTICES ? [`and ${notices.length - MOST_NOTICES} more`] : []),
];

async function exportGames() {
  const { archive, notices } = await api("GET export", {});
  download(`dsai-games-${new Date().toISOString().slice(0, 10)}.json`, JSON.stringify(archive));
  abridged(notices).forEach(notify);
}

/** @param {File} file @param {() => Promise<unknown>} redraw */
async function importGames(file, redraw) {
  const { added, continued, known, notices } = await api("POST import", { body: file });
  await redraw();
  const lines = [
    `${count(added, "game")} added`,
    ...(continued ? [`${count(continued, "game")} brought up to date`] : []),
    ...(known ? [`${count(known, "game")} here already`] : []),
    ...abridged(notices),
  ];
  await converse("Imported", (close) => [
    lines.map((line) => html("p", {}, sentence(line))),
    html("div", { class: "buttons" }, button("OK", close, { class: "primary", autofocus: true })),
  ]);
}

/** @param {() => Promise<unknown>} redraw shows the games afresh */
export function archiveButtons(redraw) {
  const chooser = html("input", { type: "file", hidden: true });
  const importer = button("Import", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files ?? [];
    importer.disabled = true;
    if (file) await importGames(file, redraw).catch(complain);
    importer.disabled = false;
    chooser.value = ""; // so that the same file can be chosen again
  });
  const exporter = button("Export", () => exportGames().catch(complain));
  return html("div", { class: "buttons" }, exporter, importer, chooser);
}
