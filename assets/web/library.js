// The games on the shelf: those in the page, and the person's own in the store. ports/web/src/library.rs is the other side.

import { part } from "./elements.js";
import { Machine, rowsIn } from "./machine.js";
import { unpack } from "./unpack.js";

const ENTRY_HEADING = "bonk8 shelf entry, version 1";
const MOST_RECENT = 100;
/** More than any game's zip file may be. */
const LARGEST_FILE = 128 << 20;
/** A folder's other files are not read, as they may be many and large. */
const MAY_BE_NEEDED = /\.(p8|p8l|png|rom|lua|txt|m3u8?)$/i;

/**
 * @typedef {object} Title
 * @property {string} path The key of the file that starts it. That of a built-in game is only a name.
 * @property {string} name
 * @property {string} byline
 * @property {string[]} files Their keys. A built-in game has none.
 * @property {number} size
 * @property {number} date
 */

/** @typedef {[path: string, file: File]} Chosen */

/** @param {string} path */
export const fileName = (path) => path.replace(/.*\//s, "");
/** @param {string} path */
const stemOf = (path) => fileName(path).replace(/(\.p8)?\.\w+$/i, "");
/** @param {string} path */
const builtIn = (path) => [...document.querySelectorAll("script[data-cart]")].find((cart) => cart.getAttribute("data-cart") === path);

export class Library {
  /** @type {Promise<Machine> | null} */
  #machine = null;
  /** What the module has told during the call in hand. */
  #told = { rows: /** @type {string[][]} */ ([]), errors: /** @type {string[]} */ ([]), file: new Uint8Array() };

  /** @param {import("./storage.js").Store} store */
  constructor(store) {
    this.store = store;
  }

  /** @returns {Promise<Title[]>} */
  async titles() {
    await this.store.load(["shelf/", "favourites", "recent"]);
    const own = this.store.keys("shelf/").flatMap((key) => {
      const [path, [heading, title, byline, size, ...files]] = [key.slice("shelf/".length), this.store.text(key).split("\n")];
      // A row of dashes or stars is no title.
      const name = /[\p{L}\d]/u.test(title) ? title : stemOf(path);
      return heading === ENTRY_HEADING ? [{ path, name, byline, files, size: Number(size), date: this.store.get(key)?.date ?? 0 }] : [];
    });
    const carts = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("script[data-cart]")]);
    return [...own, ...carts.map(({ dataset: { cart = "", title = "", byline = "" } }) => ({ path: cart, name: title, byline, files: [], size: 0, date: 0 }))];
  }

  /**
   * The addresses of the games' labels, for those that have one.
   * @param {string[]} paths
   */
  async labels(paths) {
    await this.store.load(paths.map((path) => `labels/${path}`));
    return paths.map((path) => {
      const png = this.store.get(`labels/${path}`)?.bytes;
      return png ? URL.createObjectURL(new Blob([png.slice()], { type: "image/png" })) : builtIn(path)?.getAttribute("data-label");
    });
  }

  /**
   * Each file's name and bytes, from the one that starts the game.
   * @param {Title} title
   */
  async files({ path, files }) {
    const cart = builtIn(path);
    if (cart) return [path, await unpack(cart)];
    await this.store.load(files);
    return [...new Set([path, ...files])].flatMap((key) => [key, this.store.get(key)?.bytes ?? new Uint8Array()]);
  }

  /**
   * Paths, from the latest to be marked.
   * @param {"favourites" | "recent"} list
   */
  marked(list) {
    return this.store.text(list).split("\n").filter(Boolean);
  }

  /**
   * @param {"favourites" | "recent"} list
   * @param {string} path
   * @param {boolean} isOn
   */
  mark(list, path, isOn) {
    return this.store.sync(() => {
      const paths = [...(isOn ? [path] : []), ...this.marked(list).filter((other) => other !== path)];
      this.store.put(list, new TextEncoder().encode(paths.slice(0, list === "recent" ? MOST_RECENT : undefined).join("\n")));
    });
  }

  /**
   * Adds the games among some files. Each zip file stands alone, and the rest belong together.
   * @param {Chosen[]} chosen
   */
  async add(chosen) {
    const zips = chosen.filter(([path]) => /\.zip$/i.test(path));
    const loose = chosen.filter(([path]) => MAY_BE_NEEDED.test(path));
    const [paths, errors] = /** @type {string[][]} */ ([[], []]);
    for (const group of [loose, ...zips.map((zip) => [zip])].filter((group) => group.length > 0)) {
      const fitting = group.filter(([path, file]) => file.size <= LARGEST_FILE || !errors.push(`${path} is too large to be a game.`));
      const files = await Promise.all(fitting.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer())]));
      const folder = group[0][0].replace(/\/.*/s, "/");
      const name = group.length === 1 ? stemOf(group[0][0]) : group.every(([path]) => path.startsWith(folder)) ? folder.slice(0, -1) : "carts";
      const told = await this.#call("add_games", name, ...files.flat());
      paths.push(...told.rows.flat());
      errors.push(...told.errors);
    }
    // Without this, a browser that is short of room may empty the storage. It may well refuse.
    if (paths.length > 0) navigator.storage?.persist().catch(() => {});
    return { paths, errors };
  }

  /**
   * Removes the game, and the files that no other needs. Its saves stay.
   * @param {Title} title
   */
  async remove({ path, files }) {
    const needed = new Set((await this.titles()).flatMap((other) => (other.path === path ? [] : other.files)));
    await this.store.erase([`shelf/${path}`, `labels/${path}`, ...files.filter((key) => !needed.has(key))]);
  }

  /** The keys of each game's states, and of its saves. */
  async holdings() {
    const keysIn = (/** @type {string} */ lines) => lines.split("\n").filter(Boolean);
    return (await this.#call("holdings")).rows.map(([name, states, saves]) => ({ name, states: keysIn(states), saves: keysIn(saves) }));
  }

  async backUp() {
    await this.store.load(["carts/"]);
    return this.#call("back_up");
  }

  /** @param {File} zip */
  async restore(zip) {
    return this.#call("restore", new Uint8Array(await zip.arrayBuffer()));
  }

  /**
   * @param {string} name
   * @param {(string | Uint8Array)[]} values
   */
  async #call(name, ...values) {
    /** @type {import("./machine.js").Host["tell"]} */
    const tell = (news, text, bytes) => {
      if (news === "answer") this.#told.rows = rowsIn(text);
      if (news === "error") this.#told.errors.push(text);
      if (news === "file") this.#told.file = bytes.slice();
    };
    this.#machine ??= unpack(part("packed-library")).then((module) => Machine.load(module, { tell, store: this.store }));
    const [machine, told] = [await this.#machine, { rows: /** @type {string[][]} */ ([]), errors: /** @type {string[]} */ ([]), file: new Uint8Array() }];
    await this.store.sync(() => {
      this.#told = told;
      machine.pass(...values)[name]();
    });
    return told;
  }
}
