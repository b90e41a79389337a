// @ts-check
// Small helpers for building the page. Text always goes in as text, never as markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, any>} Attributes `onclick` and its kin are listeners, and `style` is an object. */

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(parent: Element, selector: string) => HTMLElement} */
export const part = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/**
 * The element of this kind at which an event happened, if there is one.
 * @type {(event: Event, selector: string) => HTMLElement | null}
 */
export const within = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @type {<E extends HTMLElement | SVGElement>(element: E, attributes: Attributes, children: Child) => E} */
const dress = (element, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const key in value) element.style.setProperty(key, value[key]);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
};

/**
 * @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes?: Attributes, ...children: Children)
 *   => HTMLElementTagNameMap[Tag]}
 */
export const html = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Children) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(child: Child) => (Node | string)[]} */
const nodes = (child) =>
  Array.isArray(child)
    ? child.flatMap(nodes)
    : typeof child === "number"
      ? [`${child}`]
      : child
        ? [child]
        : [];

/**
 * Replace an element's children. Lists are flattened, and what is false or missing is left out.
 * @template {Element} E
 * @param {E} element
 * @param {Children} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/** @type {(label: Child, onclick: () => unknown, attributes?: Attributes) => HTMLButtonElement} */
export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** @type {(value: string | number, label: string) => HTMLOptionElement} */
export const option = (value, label) => html("option", { value }, label);

/**
 * Leaves equal text alone, so that a screen reader does not hear it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Unlike `disabled`, this lets a button keep the keyboard's focus while the computer moves.
 * @type {(element: Element, enabled: boolean) => void}
 */
export const enable = (element, enabled) => element.setAttribute("aria-disabled", `${!enabled}`);

/** @type {(element: Element) => boolean} */
export const isEnabled = (element) => element.getAttribute("aria-disabled") !== "true";

/** @type {(id: string, action: () => unknown) => void} */
export const onPress = (id, action) => $(id).addEventListener("click", () => isEnabled($(id)) && action());

/** Have the browser save a line or more of text as a file. @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text, "\n"]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, index) => index);

/** On a small screen the table and its buttons may have been scrolled out of sight. */
export function scrollToTable() {
  for (const scroller of [$("sheets"), $("panel"), window]) scroller.scrollTo(0, 0);
}

export const isDialogOpen = () => Boolean(document.querySelector("dialog[open]"));

/**
 * Whether a key press is meant for the table rather than a field, a dialog or the browser.
 * @param {KeyboardEvent} event
 */
export const isTableKey = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey) &&
  !within(event, "input, textarea, select") &&
  !isDialogOpen() &&
  !$("stage").hidden;
