// @ts-check
// All that passes between the page and dsai goes through here. docs/routes.md describes the routes.

/** @import { Routes } from "./types.js" */

const PATIENCE_MS = 60_000;
const SLOW = ["export", "import"]; // these take as long as the history is
const STOPPED = "dsai does not answer. If it has stopped, run “dsai play” again";
// Below a key the server may be someone else's.
const OUT_OF_REACH = "The table does not answer. Check your connection, and that the host’s computer is on";
const windows = new BroadcastChannel("dsai");

/** @typedef {(path: string, request?: RequestInit) => Promise<Response>} Transport */
/** @type {Transport} */
const server = (path, request) =>
  fetch(`api/${path}`, { ...request, signal: SLOW.includes(path) ? null : AbortSignal.timeout(PATIENCE_MS) });
let transport = server;

/** The static site has a worker in place of the server. @param {Transport} other */
export const answerWith = (other) => (transport = other);
export const hasServer = () => transport === server;

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no answer, in which case the request may or may not have been carried out
   * @param {{ cause?: string, line?: number, column?: number | null }} place of a fault in a position's text
   */
  constructor(message, status, place = {}) {
    super(message);
    this.status = status;
    this.place = place;
  }
}

/** @param {unknown} error */
export const statusOf = (error) => (error instanceof Refusal ? error.status : undefined);

/**
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {Routes[Route]["request"]} keys a `body` among them is a file, and the others then go into the query
 * @param {string} id of the game, for a route that names one
 * @returns {Promise<Routes[Route]["answer"]>}
 */
export async function api(route, keys, id = "") {
  const [method, pattern] = route.split(" ");
  const { body: file, ...others } = /** @type {{ body?: Blob }} */ (keys);
  const query = new URLSearchParams(file || method === "GET" ? others : {}).toString();
  const path = pattern.replace("ID", id) + (query && `?${query}`);
  const type = file ? "application/octet-stream" : "application/json";
  const request =
    method === "GET" ? {} : { method, headers: { "Content-Type": type }, body: file ?? JSON.stringify(keys) };
  let response, answer;
  try {
    response = await transport(path, request);
    answer = await response.json();
  } catch {
    if (response && response.status >= 400)
      throw new Refusal("dsai ran into a fault, which its terminal describes", response.status);
    throw new Refusal(location.pathname === "/" ? STOPPED : OUT_OF_REACH, 0);
  }
  if (!response.ok) throw new Refusal(answer.error, response.status, answer.place);
  if (method === "POST" && answer.revision) windows.postMessage({ id: answer.id, revision: answer.revision });
  return answer;
}

/**
 * Hear of changes that another window makes to a game. Returns the function that stops it.
 * @param {string} id @param {(revision: number) => void} listener
 */
export function watch(id, listener) {
  /** @param {MessageEvent} event */
  const hear = ({ data }) => data.id === id && listener(data.revision);
  windows.addEventListener("message", hear);
  return () => windows.removeEventListener("message", hear);
}

/** @type {Map<string, unknown>} */
const constants = new Map();

/**
 * What never changes.
 * @template {"GET levels" | "GET rules" | "GET guide"} Route @param {Route} route
 */
export async function constant(route) {
  if (!constants.has(route)) constants.set(route, await api(route, {}));
  return /** @type {Routes[Route]["answer"]} */ (constants.get(route));
}
