// @ts-check
// Telling the player things: beside the table, to a screen reader, or as a question.

/** @import { Child } from "./dom.js" */
import { $, button, fill, html } from "./dom.js";
import { sentence, spellCards } from "./words.js";

let timer = 0;

/** For screen readers only. Each line is a new node, so that a quick series is read in full. @param {string} text */
export function announce(text) {
  const region = $("announcer");
  region.append(html("p", {}, spellCards(text)));
  if (region.children.length > 20) region.children[0].remove();
}

/** Show a line beside the table for long enough to read it. @param {string} text */
export function say(text, kind = "") {
  const toast = $("toast");
  if (!toast.classList.contains("shown") || toast.textContent !== sentence(text)) announce(sentence(text));
  toast.textContent = sentence(text);
  toast.className = `shown ${kind}`;
  clearTimeout(timer);
  timer = setTimeout(hush, 2500 + 55 * text.length);
}

export const hush = () => $("toast").classList.remove("shown");

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Beside the table if that is in sight, and else as a notice. @param {unknown} error */
export const complain = (error) =>
  $("stage").hidden ? notify(messageOf(error)) : say(messageOf(error), "refusal");

/** A message that stays until it is dismissed. @param {string} text */
export function notify(text) {
  if ([...$("notices").querySelectorAll("span")].some((span) => span.textContent === sentence(text))) return;
  /** @type {HTMLElement} */
  const notice = html(
    "p",
    { class: "notice" },
    html("span", {}, sentence(text)),
    button("Dismiss", () => notice.remove()),
  );
  $("notices").append(notice);
}

/**
 * Open a dialog. `content` gets a function that closes it with an answer; Escape answers undefined.
 * @param {string} title
 * @param {(answer: (value?: any) => void) => Child} content
 * @returns {Promise<any>}
 */
export function converse(title, content, kind = "") {
  const dialog = html("dialog", { class: kind, "aria-label": title });
  const heading = html("h2", { tabindex: -1 }, title);
  return new Promise((resolve) => {
    /** @param {unknown} [value] */
    const answer = (value) => {
      dialog.close();
      dialog.remove();
      resolve(value);
    };
    const close = button("×", () => answer(), { class: "close", "aria-label": "Close" });
    fill(dialog, html("div", { class: "stack" }, heading, content(answer)), close);
    dialog.addEventListener("close", () => answer());
    document.body.appendChild(dialog).showModal();
    // A control has the focus, and in a long text that would scroll its start out of sight.
    if (dialog.scrollTop > 0) {
      heading.focus();
      dialog.scrollTop = 0;
    }
  });
}

/** @param {() => void} listener is called whenever a dialog opens or closes */
export const onDialogs = (listener) =>
  new MutationObserver(
    (changes) => changes.some(({ target }) => target.nodeName === "DIALOG") && listener(),
  ).observe(document.body, { subtree: true, attributeFilter: ["open"] });

/**
 * A yes-or-no question. The safe answer has the focus.
 * @type {(title: string, text: Child, yes: string, no: string) => Promise<boolean | undefined>}
 */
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
