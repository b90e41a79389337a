// @ts-check
// The saved games, in IndexedDB. Python cannot wait for that, so it works on a copy, and its changes are written
// before it is answered for. If another tab has changed the same save meanwhile, the work is done again.

/** @typedef {{ name: string, text: string, written: number }} Save */
/** @typedef {{ name: string, old?: string, text?: string, written: number }} Change a missing text is no save */

const TABLES = ["saves", "marks"];
const LAST_WRITE = "last write"; // its mark tells whether the copy is still true
const ADVICE = "Games now last only until this tab closes: to keep them, use Export in History";
const FULL = `This browser’s storage is full. ${ADVICE}`;
const REFUSED = `This browser does not let the page save anything. ${ADVICE}`;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const newName = () =>
  [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => (byte % 16).toString(16)).join("");

export class Saves {
  /** @type {IDBDatabase | undefined} */
  database;
  /** @type {Map<string, Save>} */
  copy = new Map();
  /** @type {Map<string, Change>} not yet written. They wait here for as long as the browser refuses them. */
  changes = new Map();
  /** @type {string | undefined} */
  mark;
  clock = 0;
  trouble = "";

  /** @param {(news: string) => void} tell */
  constructor(tell) {
    this.tell = tell;
  }

  /** The last written first. */
  names() {
    const saves = [...new Map(/** @type {[string, Change][]} */ ([...this.copy, ...this.changes])).values()];
    return saves
      .filter(({ text }) => text !== undefined)
      .sort((a, b) => b.written - a.written)
      .map(({ name }) => name);
  }

  /** @param {string} name */
  read(name) {
    return (this.changes.get(name) ?? this.copy.get(name))?.text;
  }

  /** @param {string} name @param {string} [text] */
  write(name, text) {
    this.clock = Math.max(this.clock + 1, Date.now());
    this.changes.set(name, { name, old: this.copy.get(name)?.text, text, written: this.clock });
  }

  /** Do some work on the saves as they stand, and write what it changes. @template T @param {() => T} work */
  async around(work) {
    for (;;) {
      await this.refresh().catch((error) => this.report(error));
      const before = new Map(this.changes);
      const outcome = work();
      if (!this.changes.size) return outcome;
      if (await this.commit().catch((error) => (this.report(error), true))) return outcome;
      this.changes = before;
    }
  }

  /** @param {IDBTransactionMode} mode */
  async transaction(mode) {
    if (!this.database) {
      const opening = indexedDB.open("dsai", 1);
      opening.onupgradeneeded = () => TABLES.forEach((name) => opening.result.createObjectStore(name));
      this.database = await result(opening);
      this.database.onversionchange = this.database.onclose = () => this.disconnect();
    }
    const transaction = this.database.transaction(TABLES, mode, { durability: "strict" });
    const [saves, marks] = TABLES.map((name) => transaction.objectStore(name));
    return { transaction, saves, marks };
  }

  disconnect() {
    this.database?.close();
    this.database = undefined;
  }

  async refresh() {
    const { saves, marks } = await this.transaction("readonly");
    const mark = await result(marks.get(LAST_WRITE));
    if (mark === this.mark) return;
    this.copy = new Map((await result(saves.getAll())).map((save) => [save.name, save]));
    this.mark = mark;
    // A game that could not be written here, and has gone on in another tab, is now two games.
    for (const { name, old, text } of [...this.changes.values()]) {
      if (old === this.copy.get(name)?.text) continue;
      this.changes.delete(name);
      if (text && /^[0-9a-f]{12}$/.test(name)) this.write(newName(), text);
    }
  }

  /** Write all the changes, or none if one of their saves is no longer as it was. */
  async commit() {
    const { transaction, saves, marks } = await this.transaction("readwrite");
    const changes = [...this.changes.values()];
    const asked = [marks.get(LAST_WRITE), ...changes.map(({ name }) => saves.get(name))];
    const [lastMark, ...found] = await Promise.all(asked.map(result));
    if (changes.some(({ old }, n) => old !== found[n]?.text)) {
      this.mark = "stale";
      return false;
    }
    const mark = newName();
    marks.put(mark, LAST_WRITE);
    for (const { name, text, written } of changes)
      text === undefined ? saves.delete(name) : saves.put({ name, text, written }, name);
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    for (const { name, text, written } of changes)
      text === undefined ? this.copy.delete(name) : this.copy.set(name, { name, text, written });
    this.changes.clear();
    if (lastMark === this.mark) this.mark = mark;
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
