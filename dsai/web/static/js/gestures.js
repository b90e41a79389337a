// @ts-check
// One gesture is one action. The second half of a double click, and the repeats of a held key, are echoes:
// by then another button may lie under the pointer, or another person be on turn. Echoes are dropped here for the
// whole page, except at controls marked `data-repeats`. One marked `data-quick` takes every tap, but no held key.

import { within } from "./dom.js";

const DOUBLE_MS = 300;
const SAME_PLACE_PX = 24;

let press = { time: -Infinity, x: 0, y: 0 }; // the last one that counted
let echo = false;
let byMouse = false;
let claimed = false;

/** Whether the press that is under way, or has just ended, repeats the one before it. */
export const isEcho = () => echo;

/** Say that this press is dealt with. A finger's click would go to whatever has since come to lie under it. */
export const claim = () => (claimed = true);

/** @type {(event: MouseEvent, isRepeat: boolean) => void} */
const note = (event, isRepeat) => {
  echo = isRepeat;
  if (!echo) press = { time: event.timeStamp, x: event.clientX, y: event.clientY };
};

/** @param {MouseEvent} event */
const isSoonAfter = ({ timeStamp, clientX, clientY }) =>
  timeStamp - press.time < DOUBLE_MS && Math.hypot(clientX - press.x, clientY - press.y) < SAME_PLACE_PX;

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** @type {<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void) => void} */
const beforeAll = (type, listener) => addEventListener(type, listener, { capture: true });

beforeAll("pointerdown", (event) => {
  claimed = false;
  byMouse = event.pointerType === "mouse";
  if (!byMouse) note(event, isSoonAfter(event));
});

// The system counts a mouse's clicks, at the speed that the player has set. Past two, it is someone in a hurry.
beforeAll("mousedown", (event) => {
  if (byMouse) note(event, event.detail === 2 || (event.detail > 2 && isSoonAfter(event)));
});

beforeAll("click", (event) => {
  const byPointer = event.detail > 0;
  if (byPointer && (claimed || (echo && within(event, "a, button:not([data-repeats], [data-quick])"))))
    drop(event);
  claimed = false;
});

beforeAll("keydown", (event) => {
  if (!event.repeat) echo = false;
  else if (event.key === "Enter" ? !within(event, "textarea, [data-repeats]") : isShortcut(event))
    drop(event);
});

/** @param {KeyboardEvent} event */
const isShortcut = (event) =>
  /^\w$/.test(event.key) && !(event.ctrlKey || event.metaKey || within(event, "input, textarea, select"));
