// @ts-check
// The static site's server: it passes the page's requests to dsai/web/worker.py, one at a time.

import { startPython } from "./python.js";
import { Saves } from "./saves.js";

const FAULT = JSON.stringify({ error: "dsai ran into a fault. If it does so again, reload the page" });
const saves = new Saves((news) => postMessage({ news }));

async function start() {
  const python = await startPython((loaded) => postMessage({ loaded }));
  return python.pyimport("dsai.web.worker").Worker(saves);
}

const started = start();
/** @type {Promise<unknown>} */
let last = started.then(
  () => postMessage({ ready: true }),
  (error) => {
    postMessage({ failure: error.message });
    return new Promise(() => {});
  },
);

/** @param {{ method: string, path: string, body: Blob }} request @returns {Promise<{ status: number, json: string }>} */
async function answer({ method, path, body }) {
  const dsai = await started;
  try {
    const bytes = await body.slice(0, dsai.most_bytes).arrayBuffer();
    const [status, json] = await saves.around(() => dsai.answer(method, path, bytes));
    return { status, json };
  } catch (error) {
    console.error(error);
    return { status: 500, json: FAULT };
  }
}

onmessage = ({ data }) => (last = last.then(() => answer(data)).then((answered) => postMessage(answered)));
