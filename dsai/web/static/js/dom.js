// Small helpers for building the page. Text always goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export const html = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace an element's children. Lists are flattened, and what is false or missing is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

export const option = (value, label) => html("option", { value }, label);

/** Leaves equal text alone, so that a screen reader does not hear it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Unlike `disabled`, this lets a button keep the keyboard's focus while the computer moves. */
export const enable = (element, enabled) => element.setAttribute("aria-disabled", !enabled);

export function onPress(id, action) {
  $(id).addEventListener("click", () => $(id).getAttribute("aria-disabled") !== "true" && action());
}

export const range = (length) => Array.from({ length }, (_, index) => index);

/** Whether a key press is meant for the table rather than a field, a dialog or the browser. */
export const isTableKey = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey) &&
  !event.target.closest("input, textarea, select") &&
  !document.querySelector("dialog[open]") &&
  !$("stage").hidden;
