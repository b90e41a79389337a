// @ts-check
// The page's end of the line to the worker.

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
/** @type {((response: Response) => void)[]} the worker answers in order */
const waiting = [];

let hasAsked = false;

/** Or the browser may clear the games when it is short of room. Only a page can ask, and not a worker. */
function askToKeep() {
  if (!hasAsked) navigator.storage?.persist?.().catch(console.warn);
  hasAsked = true;
}

/** What `fetch` would give from a server. @param {string} path @param {RequestInit} request @returns {Promise<Response>} */
export function ask(path, { method = "GET", body } = {}) {
  worker.postMessage({ method, path, body: new Blob([/** @type {Blob | string} */ (body ?? "")]) });
  return new Promise((resolve) => waiting.push(resolve));
}

/**
 * Resolves once dsai can answer.
 * @param {(bytes: number) => void} onProgress @param {(news: string) => void} onNews of the browser's storage
 */
export const start = (onProgress, onNews) =>
  new Promise((resolve, reject) => {
    worker.onerror = () => reject(new Error("a part of it did not load"));
    worker.onmessage = ({ data }) => {
      if ("loaded" in data) onProgress(data.loaded);
      else if ("news" in data) onNews(data.news);
      else if ("saved" in data) askToKeep();
      else if ("failure" in data) reject(new Error(data.failure));
      else if ("ready" in data) resolve(undefined);
      else waiting.shift()?.(new Response(data.json, { status: data.status }));
    };
  });
