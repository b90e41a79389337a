// @ts-check
// Long work is done a little for each request. Only one such request is on its way at a time, however many kinds of
// work are going on, so whatever the player asks for waits behind one at most.

/** @import { Routes } from "./types.js" */
import { api } from "./api.js";

/** @type {Promise<unknown>} */
let last = Promise.resolve();

/**
 * @template {keyof Routes} Route
 * @param {Route} route @param {Routes[Route]["request"]} keys
 * @returns {Promise<Routes[Route]["answer"]>}
 */
export function inTurn(route, keys) {
  const answer = last.then(() => api(route, keys));
  last = answer.catch(() => {});
  return answer;
}
