// @ts-check
// Starts Pyodide, with dsai installed in it.

const FOLDER = new URL("../../python/", import.meta.url).href;
const WASM = "application/wasm";
const plainFetch = fetch;

/**
 * Pyodide tells of neither its progress nor a failed download, so its files pass through here. A `.pack` is a zip
 * inside gzip, under a name that no host unpacks or relabels.
 * @param {(bytes: number) => void} onProgress @param {(error: Error) => void} onFailure @returns {typeof fetch}
 */
function watchedFetch(onProgress, onFailure) {
  let loaded = 0;
  const fail = () => onFailure(new Error("a part of it did not load"));
  return async (address, options) => {
    const [, kind] = `${address}`.match(/\.(wasm|pack)$/) ?? [];
    const response = await plainFetch(address, options).catch(() => Response.error());
    if (!response.ok) return new Promise(fail); // never settled, so that Pyodide goes no further
    if (!kind) return response;
    const counter = new WritableStream({ write: (chunk) => onProgress((loaded += chunk.length)) });
    response.clone().body?.pipeTo(counter).catch(fail);
    if (kind === "pack") return new Response(response.body?.pipeThrough(new DecompressionStream("gzip")));
    // A host may not know this type. If it does, the browser can keep the machine code that it makes.
    if (response.headers.get("Content-Type") === WASM) return response;
    return new Response(response.body, { headers: { "Content-Type": WASM } });
  };
}

async function load() {
  const dsai = fetch(`${FOLDER}dsai.pack`).then((response) => response.arrayBuffer());
  const { loadPyodide } = await import(`${FOLDER}pyodide.js`);
  const python = await loadPyodide({ indexURL: FOLDER, stdLibURL: `${FOLDER}library.pack` });
  python.unpackArchive(await dsai, "zip");
  return python;
}

/** @param {(bytes: number) => void} onProgress @returns {Promise<any>} */
export const startPython = (onProgress) =>
  new Promise((resolve, reject) => {
    globalThis.fetch = watchedFetch(onProgress, reject);
    load().then(resolve, reject);
  });
