// The player's preferences, kept in the browser.

import { $ } from "./dom.js";

const KEY = "dsai.settings.1";
const PAUSES_MS = [1400, 900, 550, 280, 0]; // between the computer's moves, slowest first
const DEFAULTS = {
  speed: 2,
  fourColours: false,
  oneTap: true,
  shortcuts: true,
  chanceBar: false,
  tutor: false,
  newGame: null,
  welcomed: false,
};

/** What the browser keeps in its `localStorage` or `sessionStorage`, or null. */
export function stored(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null; // storage is damaged or switched off
  }
}

export function store(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    // With storage full or switched off, nothing outlasts this visit.
  }
}

export const settings = { ...DEFAULTS, ...stored("localStorage", KEY) };

export function remember(changes) {
  Object.assign(settings, changes);
  document.body.classList.toggle("four-colours", settings.fourColours);
  store("localStorage", KEY, settings);
}

export const pauseMs = () => PAUSES_MS[settings.speed] ?? PAUSES_MS[DEFAULTS.speed];
export const slideMs = () =>
  matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : Math.min(260, pauseMs() * 0.6);

export function bindSettings(onChange) {
  for (const input of $("settings").querySelectorAll("input")) {
    const isBox = input.type === "checkbox";
    input[isBox ? "checked" : "value"] = settings[input.name];
    input.addEventListener("input", () => {
      remember({ [input.name]: isBox ? input.checked : Number(input.value) });
      onChange();
    });
  }
  remember({});
}
