// The store, in IndexedDB. The player reads and writes without waiting, so the page keeps a copy in memory, and
// `sync` brings the two together.

const DATABASE = "bonk8";
const TABLE = "entries";
/** These are read only when they are asked for, as a library may be large. They are never changed, only added and removed. */
const ON_DEMAND = /^(carts|labels|shelf)\//;
/** What the keys of release 0.1.0 start with, in local storage. Its pages may still be in use, so that is only read. */
const EARLIER = "bonk8/";

/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {Uint8Array | null} bytes Null once it has been removed, so that other tabs learn of that.
 * @property {number} date In seconds since 1970, or 0 if it is not known.
 * @property {number} [revision] Higher with each transaction. What is read on demand has none.
 */

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));
/** @type {(transaction: IDBTransaction) => Promise<unknown>} */
const endOf = (transaction) => new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: () => reject(transaction.error) }));

/** @returns {Map<string, Entry>} */
function earlierEntries() {
  /** @type {(key: string, value: string) => [string, Entry]} */
  const entry = (key, value) => {
    try {
      const characters = atob(value);
      return [key, { key, bytes: new Uint8Array(characters.length).map((_, at) => characters.charCodeAt(at)), date: 0 }];
    } catch {
      // The player keeps what is damaged, so it must see it.
      return [key, { key, bytes: new TextEncoder().encode(value), date: 0 }];
    }
  };
  try {
    const ours = Object.entries(localStorage).filter(([key]) => key.startsWith(EARLIER));
    return new Map(ours.map(([key, value]) => entry(key.slice(EARLIER.length), value)));
  } catch {
    // A frame may be denied it.
    return new Map();
  }
}

export class Store {
  #entries = earlierEntries();
  /** Changes that the database does not have yet. @type {Map<string, Entry>} */
  #unwritten = new Map();
  /** @type {IDBDatabase | null} */
  #database = null;
  /** The copy has every change up to this one. */
  #revision = 0;
  /** Each piece of work on the database waits for the previous one. @type {Promise<unknown>} */
  #latest = Promise.resolve();
  /** @type {BroadcastChannel | null} */
  #otherTabs = null;
  /** Why the latest changes were not written. @type {"denied" | "full" | null} */
  trouble = null;
  /** Called after each try at writing changes. */
  onWrite = () => {};
  /** Called when another tab has written. @type {() => unknown} */
  onNews = () => this.sync();

  /** @param {string} key */
  get(key) {
    const entry = this.#entries.get(key);
    return entry?.bytes ? { bytes: entry.bytes, date: entry.date } : null;
  }

  /** @param {string} key */
  text(key) {
    return new TextDecoder().decode(this.get(key)?.bytes);
  }

  /**
   * Gives false while earlier changes are waiting for room.
   * @param {string} key
   * @param {Uint8Array} bytes
   */
  put(key, bytes) {
    if (this.trouble === "full" && this.hasChanges && !ON_DEMAND.test(key)) return false;
    this.#change(key, bytes);
    return true;
  }

  /** @param {string} key */
  remove(key) {
    if (this.trouble === "full") this.erase([key]);
    else this.#change(key, null);
  }

  /**
   * Removes keys in a transaction that adds nothing, which even a full database allows.
   * @param {string[]} keys
   */
  erase(keys) {
    for (const key of keys) this.#change(key, null);
    this.#inTurn("readwrite", (table) => keys.forEach((key) => table.delete(key))).catch(() => {});
    return this.sync();
  }

  /** @param {string} start */
  keys(start) {
    return [...this.#entries.values()].filter(({ key, bytes }) => bytes && key.startsWith(start)).map(({ key }) => key);
  }

  /**
   * The names directly in a folder. Those of folders end in a slash.
   * @param {string} folder
   */
  list(folder) {
    return [...new Set(this.keys(folder).map((key) => key.slice(folder.length).replace(/\/.*/s, "/")))];
  }

  get hasChanges() {
    return this.#unwritten.size > 0;
  }

  /**
   * Reads these keys into the copy, and all that is below those that end in a slash.
   * @param {string[]} keys
   */
  async load(keys) {
    /** @type {(table: IDBObjectStore, key: string) => Promise<void>} */
    const read = async (table, key) => this.#learn(await resultOf(table.getAll(key.endsWith("/") ? IDBKeyRange.bound(key, key + "\uffff") : key)));
    await this.#inTurn("readonly", (table) => keys.forEach((key) => read(table, key))).catch(() => {});
  }

  /**
   * Brings the copy up to date, does `work` on it, and writes all changes. No other tab can write in between.
   * With no database, the work is done all the same.
   */
  async sync(work = () => {}) {
    let [isDone, revision, written] = [false, 0, /** @type {Entry[]} */ ([])];
    try {
      await this.#inTurn("readwrite", (table) => {
        const news = table.index("revision").getAll(IDBKeyRange.lowerBound(this.#revision, true));
        news.onsuccess = () => {
          this.#learn(news.result);
          this.#revision = news.result.at(-1)?.revision ?? this.#revision;
          isDone = true;
          work();
          revision = Math.max(this.#revision + 1, Date.now());
          written = this.#write(table, revision);
        };
      });
      if (written.length > 0) this.#finish(written, revision);
      else this.trouble = null;
    } catch (error) {
      if (!isDone) work();
      this.trouble = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "denied";
      // Carts that do not fit must not keep the saves out. They stay for as long as the page is open.
      for (const { key, bytes } of written) if (bytes && ON_DEMAND.test(key)) this.#unwritten.delete(key);
    }
    if (written.length > 0 || this.hasChanges) this.onWrite();
  }

  /** Writes all changes at once and waits for no answer, as a page that is being closed gets none. */
  writeAtOnce() {
    if (!this.hasChanges || !this.#database) return;
    const transaction = this.#database.transaction(TABLE, "readwrite");
    // Another tab may have written in this very millisecond, and must still see this as later.
    this.#write(transaction.objectStore(TABLE), Math.max(this.#revision, Date.now()) + 1000);
    transaction.commit();
  }

  /**
   * @param {string} key
   * @param {Uint8Array | null} bytes
   */
  #change(key, bytes) {
    const entry = { key, bytes, date: Math.floor(Date.now() / 1000) };
    this.#entries.set(key, entry);
    this.#unwritten.set(key, entry);
  }

  /** @param {Entry[]} entries */
  #learn(entries) {
    for (const entry of entries) if (!this.#unwritten.has(entry.key)) this.#entries.set(entry.key, entry);
  }

  /**
   * @param {IDBObjectStore} table
   * @param {number} revision
   */
  #write(table, revision) {
    for (const entry of this.#unwritten.values()) {
      if (!ON_DEMAND.test(entry.key)) table.put({ ...entry, revision });
      else if (entry.bytes) table.put(entry);
      else table.delete(entry.key);
    }
    return [...this.#unwritten.values()];
  }

  /**
   * @param {Entry[]} written
   * @param {number} revision
   */
  #finish(written, revision) {
    for (const entry of written) if (this.#unwritten.get(entry.key) === entry) this.#unwritten.delete(entry.key);
    // A revision that no entry has got could be given out again.
    if (written.some(({ key }) => !ON_DEMAND.test(key))) this.#revision = revision;
    this.trouble = null;
    this.#otherTabs?.postMessage(null);
  }

  /**
   * @param {IDBTransactionMode} mode
   * @param {(table: IDBObjectStore) => void} begin
   */
  #inTurn(mode, begin) {
    const turn = this.#latest.then(async () => {
      this.#database ??= await this.#connect();
      const transaction = this.#database.transaction(TABLE, mode);
      begin(transaction.objectStore(TABLE));
      await endOf(transaction);
    });
    this.#latest = turn.catch(() => this.#disconnect());
    return turn;
  }

  async #connect() {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE, { keyPath: "key" }).createIndex("revision", "revision");
    const database = await resultOf(request);
    database.onversionchange = () => this.#disconnect();
    this.#otherTabs ??= Object.assign(new BroadcastChannel(DATABASE), { onmessage: () => this.onNews() });
    return database;
  }

  /** A phone may cut a hidden page off from its database, so after any failure that is opened anew. */
  #disconnect() {
    this.#database?.close();
    this.#database = null;
  }
}
