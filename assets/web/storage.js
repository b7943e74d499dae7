// Saves, in the browser's storage if it allows that, and else for as long as the page is open.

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

export class Saves {
  /** @type {Map<string, Uint8Array>} */
  #unkept = new Map();

  /** @param {() => void} onDenied Called when a game first saves and that will not last. */
  constructor(onDenied) {
    this.onDenied = onDenied;
  }

  /** @param {string} key */
  fetch(key) {
    try {
      const text = localStorage.getItem(key);
      return this.#unkept.get(key) ?? (text === null ? null : fromBase64(text));
    } catch {
      return this.#unkept.get(key) ?? null;
    }
  }

  /**
   * Gives false if the storage is full.
   * @param {string} key
   * @param {Uint8Array} bytes
   */
  store(key, bytes) {
    try {
      localStorage.setItem(key, toBase64(bytes));
    } catch (error) {
      if (error instanceof DOMException && error.name === "QuotaExceededError") return false;
      if (this.#unkept.size === 0) this.onDenied();
      this.#unkept.set(key, bytes.slice());
    }
    return true;
  }
}
