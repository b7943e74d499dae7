// Saves, in the browser's storage if it allows that, and else for as long as the page is open.

/** What all of our keys start with. */
const PREFIX = "bonk8/";

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let characters = "";
  for (let at = 0; at < bytes.length; at += 8192) characters += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(characters);
}

/** A value is its date in seconds, a colon, and its bytes in base 64. The first release wrote only the bytes. */
export class Saves {
  /** What the browser would not let the page store. @type {Map<string, string>} */
  #unkept = new Map();

  /** @param {() => void} onDenied Called when a game first saves and that will not last. */
  constructor(onDenied) {
    this.onDenied = onDenied;
  }

  /** @returns {Storage | null} */
  get #storage() {
    try {
      return localStorage;
    } catch {
      return null;
    }
  }

  /** @param {string} key */
  #value(key) {
    return this.#unkept.get(PREFIX + key) ?? this.#storage?.getItem(PREFIX + key) ?? null;
  }

  /** @param {string} key */
  fetch(key) {
    const value = this.#value(key);
    try {
      return value === null ? null : fromBase64(value.slice(value.indexOf(":") + 1));
    } catch {
      // The player keeps what is damaged, so it must see it.
      return new TextEncoder().encode(value ?? "");
    }
  }

  /**
   * Gives false if the storage is full.
   * @param {string} key
   * @param {Uint8Array} bytes
   */
  store(key, bytes) {
    const value = `${Math.floor(Date.now() / 1000)}:${toBase64(bytes)}`;
    try {
      localStorage.setItem(PREFIX + key, value);
    } catch (error) {
      if (error instanceof DOMException && error.name === "QuotaExceededError") return false;
      if (this.#unkept.size === 0) this.onDenied();
      this.#unkept.set(PREFIX + key, value);
    }
    return true;
  }

  /** @param {string} key */
  remove(key) {
    this.#unkept.delete(PREFIX + key);
    this.#storage?.removeItem(PREFIX + key);
  }

  /**
   * The names directly in a folder. Those of folders end in a slash.
   * @param {string} folder
   */
  list(folder) {
    const start = PREFIX + folder;
    const keys = [...this.#unkept.keys(), ...Object.keys(this.#storage ?? {})].filter((key) => key.startsWith(start));
    return [...new Set(keys.map((key) => key.slice(start.length).replace(/\/.*/s, "/")))];
  }

  /** @param {string} key */
  size(key) {
    return this.#value(key)?.length ?? 0;
  }

  /** @param {string} key */
  date(key) {
    return Number(/^(\d+):/.exec(this.#value(key) ?? "")?.[1] ?? 0);
  }
}
