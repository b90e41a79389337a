// @ts-check
// Fields that several dialogs share.

/** @import { Attributes, Child } from "./dom.js" */
import { picturedCard } from "./art.js";
import { button, html, option, setText } from "./dom.js";
import { messageOf } from "./messages.js";
import { DECK, sentence, spoken } from "./words.js";

/** @type {(label: string, control: Child) => HTMLElement} */
export const field = (label, control) => html("label", { class: "field" }, label, control);

/** @param {[string | number, string][]} choices @param {unknown} value @param {Attributes} attributes */
export function select(choices, value, attributes = {}) {
  const element = html(
    "select",
    attributes,
    choices.map((choice) => option(...choice)),
  );
  if (choices.some(([name]) => String(name) === String(value))) element.value = String(value);
  return element;
}

/**
 * A form that is sent once at a time, and stays open with the reason shown if `submit` throws.
 * @param {(pressed: string | undefined) => Promise<unknown>} submit gets the name of the button, if it has one
 * @param {Child} content @param {Child} buttons
 */
export function checkedForm(submit, content, buttons) {
  const error = html("p", { class: "error", role: "alert" });
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    error.textContent = "";
    try {
      await submit(event.submitter?.getAttribute("name") ?? undefined);
    } catch (fault) {
      error.textContent = sentence(messageOf(fault));
      if (!form.querySelector("[aria-invalid]")) error.scrollIntoView({ block: "nearest" });
    } finally {
      form.ariaBusy = null;
    }
  };
  /** @type {HTMLFormElement} */
  const form = html("form", { onsubmit }, content, error, html("div", { class: "buttons" }, buttons));
  return form;
}

/** @type {(label: string, attributes?: Attributes) => HTMLElement} */
export const submitButton = (label, attributes) => html("button", { class: "primary", ...attributes }, label);

/** @param {HTMLInputElement} input */
export function copyButton(input) {
  const copier = button("Copy", async () => {
    input.select();
    await navigator.clipboard?.writeText(input.value); // which a page has only on this machine, or with HTTPS
    setText(copier, navigator.clipboard ? "Copied" : "Selected");
  });
  return copier;
}

/**
 * All 52 cards as buttons. Those that are not `allowed` are dimmed, and do nothing unless there is an `onOther`.
 * @param {(card: string) => unknown} onPick @param {string[]} allowed @param {(card: string) => unknown} [onOther]
 */
export function palette(onPick, allowed = DECK, onOther) {
  /** @param {string} card */
  const cardButton = (card) => {
    const other = !allowed.includes(card);
    return button(picturedCard(card), () => (other ? onOther?.(card) : onPick(card)), {
      "aria-label": spoken(card) + (other && onOther ? ", seen already" : ""),
      "data-card": card,
      class: other && "other",
      disabled: other && !onOther,
    });
  };
  return html("div", { class: "palette" }, DECK.map(cardButton));
}
