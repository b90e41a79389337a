// @ts-check
// All that passes between the page and dsai goes through here. docs/routes.md describes the routes.

const PATIENCE_MS = 60_000;
const windows = new BroadcastChannel("dsai");

/** @typedef {(path: string, request?: RequestInit) => Promise<Response>} Transport */
/** @type {Transport} */
const server = (path, request) =>
  fetch(`api/${path}`, { ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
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
 * GET without a body; POST with one, as JSON unless it is a file.
 * @param {string} path @param {object} [body]
 * @returns {Promise<any>}
 */
export async function api(path, body) {
  const isFile = body instanceof Blob;
  const request = body && {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  };
  let response, answer;
  try {
    response = await transport(path, request);
    answer = await response.json();
  } catch {
    if (response && response.status >= 400)
      throw new Refusal("dsai ran into a fault, which its terminal describes", response.status);
    throw new Refusal("dsai does not answer. If it has stopped, run “dsai play” again", 0);
  }
  if (!response.ok) throw new Refusal(answer.error, response.status, answer.place);
  if (body && answer.revision) windows.postMessage({ id: answer.id, revision: answer.revision });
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

/** @type {Map<string, any>} */
const constants = new Map();

/** GET what never changes, such as the levels. @param {string} path */
export async function constant(path) {
  if (!constants.has(path)) constants.set(path, await api(path));
  return constants.get(path);
}
