// Telling the player things: on the table, to a screen reader, or as a question.

import { $, button, fill, html } from "./dom.js";
import { sentence, spellCards } from "./words.js";

let timer;

/** For screen readers only. Each line is a new node, so that a quick series is read in full. */
export function announce(text) {
  const region = $("announcer");
  region.append(html("p", {}, spellCards(text)));
  if (region.children.length > 20) region.firstChild.remove();
}

/** Show a line on the table for long enough to read it. */
export function say(text, kind = "") {
  const toast = $("toast");
  if (!toast.classList.contains("shown") || toast.textContent !== sentence(text)) announce(sentence(text));
  toast.textContent = sentence(text);
  toast.className = `shown ${kind}`;
  clearTimeout(timer);
  timer = setTimeout(hush, 2500 + 55 * text.length);
}

export const hush = () => $("toast").classList.remove("shown");

export const complain = (error) => say(error.message, "refusal");

/** A message that stays until it is dismissed. */
export function notify(text) {
  const notice = html(
    "p",
    { class: "notice" },
    html("span", {}, sentence(text)),
    button("Dismiss", () => notice.remove()),
  );
  $("notices").append(notice);
}

/** Open the general dialog. `content` gets a function that closes it with an answer; Escape answers undefined. */
export function converse(title, content, kind = "") {
  const dialog = html("dialog", { class: kind, "aria-label": title });
  return new Promise((resolve) => {
    const answer = (value) => {
      dialog.close();
      dialog.remove();
      resolve(value);
    };
    const close = button("×", () => answer(), { class: "close", "aria-label": "Close" });
    fill(dialog, html("h2", {}, title), content(answer), close).addEventListener("close", () => answer());
    document.body.appendChild(dialog).showModal();
    // The first control has the focus, and in a long text that would scroll its start out of sight.
    if (dialog.scrollTop > 0) {
      Object.assign(dialog.firstChild, { tabIndex: -1 }).focus();
      dialog.scrollTop = 0;
    }
  });
}

/** A yes-or-no question. The safe answer has the focus. */
export const confirm = (title, text, yes, no) =>
  converse(title, (answer) => [
    html("p", {}, text),
    html(
      "div",
      { class: "buttons" },
      button(yes, () => answer(true)),
      button(no, () => answer(false), { class: "primary", autofocus: true }),
    ),
  ]);
