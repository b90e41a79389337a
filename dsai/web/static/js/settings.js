// @ts-check
// The player's preferences, and whatever else the browser keeps.

/** @import { Wish } from "./types.js" */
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
  autoTurn: /** @type {boolean | null} */ (null), // null until the player has been asked
  newGame: /** @type {Wish | null} */ (null),
  realGame: /** @type {Wish | null} */ (null),
  address: /** @type {string | null} */ (null), // of the tunnel to a shared table
  welcomed: false,
};

/** @typedef {"localStorage" | "sessionStorage"} Storage For all tabs and for good, or for this tab alone. */

/** @type {Map<string, unknown>} */
const unsaved = new Map(); // with storage full or switched off, things last only for this visit

/** What the browser keeps under a key, or null. @param {Storage} storage @param {string} key @returns {any} */
export function stored(storage, key) {
  if (unsaved.has(storage + key)) return unsaved.get(storage + key);
  try {
    return JSON.parse(window[storage].getItem(key) ?? "null");
  } catch {
    return null; // storage is damaged or switched off
  }
}

/** Returns whether the browser took it. @param {Storage} storage @param {string} key @param {unknown} value */
export function store(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    unsaved.delete(storage + key);
    return true;
  } catch {
    unsaved.set(storage + key, value);
    return false;
  }
}

/** @type {typeof DEFAULTS} */
export const settings = { ...DEFAULTS, ...stored("localStorage", KEY) };

/** Writes only what has changed, as another tab may have changed the rest. @param {Partial<typeof DEFAULTS>} changes */
export function remember(changes) {
  store("localStorage", KEY, { ...stored("localStorage", KEY), ...changes });
  adopt();
}

function adopt() {
  Object.assign(settings, stored("localStorage", KEY));
  document.body.classList.toggle("four-colours", settings.fourColours);
  for (const input of $("settings").querySelectorAll("input"))
    Object.assign(input, {
      [input.type === "checkbox" ? "checked" : "value"]: Reflect.get(settings, input.name),
    });
}

export const pauseMs = () => PAUSES_MS[settings.speed] ?? PAUSES_MS[DEFAULTS.speed];
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
export const slideMs = () => (lessMotion.matches ? 0 : Math.min(260, pauseMs() * 0.6));

/** @param {() => void} onChange is called for a change in this tab or another */
export function bindSettings(onChange) {
  for (const input of $("settings").querySelectorAll("input"))
    input.addEventListener("input", () => {
      remember({ [input.name]: input.type === "checkbox" ? input.checked : Number(input.value) });
      onChange();
    });
  addEventListener("storage", ({ key }) => {
    if (key !== KEY) return;
    adopt();
    onChange();
  });
  adopt();
}
