// @ts-check
// The static site's server: it passes the page's requests to dsai/web/worker.py, one at a time.

import { Database, releasedSaves } from "./database.js";
import { startPython } from "./python.js";

const FAULT = JSON.stringify({ error: "dsai ran into a fault. If it does so again, reload the page" });

async function start() {
  const python = await startPython((loaded) => postMessage({ loaded }));
  const dsai = python.pyimport("dsai.web.worker").Worker();
  const database = new Database(
    dsai,
    (news) => postMessage({ news }),
    () => postMessage({ saved: true }),
  );
  const oldSaves = JSON.stringify(await releasedSaves());
  await database.around(() => dsai.start(oldSaves));
  return { dsai, database };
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
  const { dsai, database } = await started;
  try {
    const bytes = await body.slice(0, dsai.most_bytes).arrayBuffer();
    const text = await database.around(() => dsai.answer(method, path, bytes));
    return { status: Number(text.slice(0, 3)), json: text.slice(4) };
  } catch (error) {
    console.error(error);
    return { status: 500, json: FAULT };
  }
}

onmessage = ({ data }) => (last = last.then(() => answer(data)).then((answered) => postMessage(answered)));
