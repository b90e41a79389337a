// @ts-check
// The store's rows, in IndexedDB. Python cannot wait for that, so it works on a copy, and its changes are written
// before it is answered for. If another tab has changed one of the same rows meanwhile, the work is done again.

/** @typedef {[key: string, text: string | null][]} Rows null for one that is deleted */
/**
 * @typedef {object} Copy as dsai/web/worker.py keeps it
 * @property {(rows: string, isWhole: boolean) => void} load
 * @property {() => string} changes not yet written. They wait there for as long as the browser refuses them.
 * @property {() => void} saved
 * @property {() => void} take_back
 */

const [NAME, RELEASED_NAME] = ["dsai-store", "dsai"];
const LOG_LENGTH = 500; // the log has the keys of each write, so that another tab reads only those again
const ADVICE = "Games now last only until this tab closes: to keep them, use Export in History";
const FULL = `This browser’s storage is full. ${ADVICE}`;
const REFUSED = `This browser does not let the page save anything. ${ADVICE}`;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** The saves of the site's first release, if this browser has any. Their database is only read. */
export async function releasedSaves() {
  try {
    const opening = indexedDB.open(RELEASED_NAME);
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const database = await result(opening);
    return await result(database.transaction("saves").objectStore("saves").getAll()).finally(() =>
      database.close(),
    );
  } catch {
    return [];
  }
}

export class Database {
  /** @type {IDBDatabase | undefined} */
  connection;
  /** @type {number | undefined} the number of the last write that the copy has */
  seen;
  trouble = "";

  /** @param {Copy} copy @param {(news: string) => void} tell @param {() => void} onGameSaved */
  constructor(copy, tell, onGameSaved) {
    this.copy = copy;
    this.tell = tell;
    this.onGameSaved = onGameSaved;
  }

  /** Do some work on the rows as they stand, and write what it changes. @template T @param {() => T} work */
  async around(work) {
    for (;;) {
      await this.refresh().catch((error) => this.report(error));
      const outcome = work();
      /** @type {Rows} */
      const changes = JSON.parse(this.copy.changes());
      if (!changes.length) return outcome;
      if (await this.commit(changes).catch((error) => (this.report(error), true))) return outcome;
      this.copy.take_back();
    }
  }

  /** With what other tabs have written since we looked: its keys, or null if the log does not reach back. @param {IDBTransactionMode} mode */
  async transaction(mode) {
    if (!this.connection) {
      const opening = indexedDB.open(NAME, 1);
      opening.onupgradeneeded = () =>
        ["rows", "log"].forEach((name) => opening.result.createObjectStore(name));
      this.connection = await result(opening);
      this.connection.onversionchange = this.connection.onclose = () => this.disconnect();
    }
    const transaction = this.connection.transaction(["rows", "log"], mode, { durability: "strict" });
    const [rows, log] = [transaction.objectStore("rows"), transaction.objectStore("log")];
    const last = Number((await result(log.openKeyCursor(null, "prev")))?.key ?? 0);
    const { seen } = this;
    /** @type {string[][] | null} */
    let writes = seen === last ? [] : null;
    if (seen !== undefined && seen < last && last - seen <= LOG_LENGTH)
      writes = await result(log.getAll(IDBKeyRange.lowerBound(seen, true)));
    return { transaction, rows, log, last, news: writes && new Set(writes.flat()) };
  }

  disconnect() {
    this.connection?.close();
    this.connection = undefined;
  }

  async refresh() {
    const { rows, last, news } = await this.transaction("readonly");
    if (news?.size === 0) return;
    const keys = news ? [...news] : await result(rows.getAllKeys());
    const texts = await (news
      ? Promise.all(keys.map((key) => result(rows.get(key))))
      : result(rows.getAll()));
    this.copy.load(JSON.stringify(keys.map((key, n) => [key, texts[n] ?? null])), !news);
    this.seen = last;
  }

  /** Write all the changes, or none if one of their rows is no longer as it was. @param {Rows} changes */
  async commit(changes) {
    const { transaction, rows, log, last, news } = await this.transaction("readwrite");
    const keys = changes.map(([key]) => key);
    if (!news && this.seen === undefined) throw new Error("the rows could not be read");
    if (!news || keys.some((key) => news.has(key))) return false;
    for (const [key, text] of changes) text === null ? rows.delete(key) : rows.put(text, key);
    log.put(keys, last + 1);
    log.delete(IDBKeyRange.upperBound(last + 1 - LOG_LENGTH));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    this.copy.saved();
    if (!news.size) this.seen = last + 1;
    if (keys.some((key) => key.startsWith("games/"))) this.onGameSaved();
    if (this.trouble) this.tell("Games are being saved again");
    this.trouble = "";
    return true;
  }

  /** Once, and not for each move. @param {Error | null} error */
  report(error) {
    const trouble = error?.name === "QuotaExceededError" ? FULL : REFUSED;
    if (trouble !== this.trouble) this.tell((this.trouble = trouble));
    this.disconnect(); // Safari can lose a connection for good, and a new one then works
  }
}
