// @ts-check
// How the static site begins: the same page, with dsai in a worker where `dsai play` has a server.

import { answerWith } from "../api.js";
import { $, button, html, part } from "../dom.js";
import { messageOf, notify, say } from "../messages.js";
import { ask, start } from "./link.js";

const status = part($("loading"), "p");
const bar = /** @type {HTMLProgressElement} */ (part($("loading"), "progress"));
const isKept = Boolean(navigator.serviceWorker?.controller); // so its files come from this device

/** @param {number} bytes */
function showProgress(bytes) {
  if (!bar.isConnected) return; // the start has failed, though other files still arrive
  bar.value = bytes;
  status.textContent =
    bytes < bar.max && !isKept ? "Fetching the game. This is needed only once." : "Starting…";
}

/** A browser has service workers only with HTTPS, or on its own machine. */
async function keepForOffline() {
  const workers = navigator.serviceWorker;
  if (!workers) return;
  workers.addEventListener("controllerchange", () => {
    if (isKept) notify("A new version is ready. It will be used from the next start");
    else say("The game is now kept on this device, and works offline");
  });
  // A worker becomes active only once it has kept every file.
  workers.ready.then(() => $("more").append(html("small", { id: "offline" }, "Ready to work offline")));
  const registration = await workers.register("service-worker.js");
  registration.installing?.addEventListener("statechange", function () {
    if (this.state === "redundant" && !registration.active)
      notify("The game could not be kept on this device, so it will not open without a network");
  });
  document.addEventListener(
    "visibilitychange",
    () => document.hidden || registration.update().catch(() => {}),
  );
}

answerWith(ask);
try {
  await Promise.all([start(showProgress, notify), import("../main.js")]);
  $("loading").remove();
  // Not sooner, or each file would be fetched twice. If storage is refused, the page has said so already.
  keepForOffline().catch(console.warn);
} catch (error) {
  status.textContent = `The game could not start: ${messageOf(error)}.`;
  bar.replaceWith(button("Try again", () => location.reload(), { class: "primary" }));
}
