// The player's menus and errors, as real buttons. The player decides what they are and what they do.

import { button, capitalised, element, part } from "./elements.js";
import { rowsIn } from "./machine.js";
import { showDialog } from "./notices.js";
import { paint } from "./screen.js";

const ROW = { focus: 0, press: 1, decrease: 2, increase: 3 };
const PICTURE_SIZE = 4 * 128 * 128;

export class Menu {
  dialog = /** @type {HTMLDialogElement} */ (part("menu"));
  /** Whether the next key is to be given a job. */
  waitsForKey = false;
  /** While this stays the same, so do the elements, and with them the focus. */
  #shape = "";
  #chosen = -1;
  #isWanted = false;

  /**
   * @param {import("./machine.js").Calls} calls
   * @param {() => void} goBack
   */
  constructor(calls, goBack) {
    this.calls = calls;
    // A phone's own Back cancels a dialog, and the second time closes it whatever the page says.
    this.dialog.addEventListener("cancel", (event) => (event.preventDefault(), goBack()));
    this.dialog.addEventListener("close", () => this.#isWanted && showDialog(this.dialog));
  }

  /** Does nothing unless the player has a menu open. */
  pressFirstRow() {
    this.calls.row(0, ROW.press);
  }

  /**
   * @param {string} text A table, or nothing to close the menu.
   * @param {Uint8Array} pictures
   */
  show(text, pictures) {
    this.#isWanted = text !== "";
    const [[heading, note, chosen, waits] = [], ...rows] = rowsIn(text);
    this.waitsForKey = Boolean(waits);
    const shape = [heading, ...rows.map(([kind, , , picture]) => kind + picture)].join();
    if (shape !== this.#shape) {
      [this.#shape, this.#chosen] = [shape, -1];
      part("rows").replaceChildren(...rows.map(([kind, , , picture], index) => this.#row(kind, index, Boolean(picture))));
    }
    if (!this.#isWanted) return this.dialog.close();

    this.dialog.dataset.page = heading;
    part("heading").textContent = capitalised(heading);
    part("note").textContent = note;
    const items = [...part("rows").children];
    rows.forEach(([, label, value], index) => Menu.#write(items[index], Menu.#plain(capitalised(label)), value));
    part("rows").querySelectorAll("canvas").forEach((canvas, index) => paint(canvas, pictures.subarray(index * PICTURE_SIZE, (index + 1) * PICTURE_SIZE)));
    showDialog(this.dialog);
    if (Number(chosen) !== this.#chosen) {
      this.#chosen = Number(chosen);
      items.forEach((item, index) => item.classList.toggle("chosen", index === this.#chosen));
      if (!items[this.#chosen].contains(document.activeElement)) items[this.#chosen].querySelector("button")?.focus();
    }
  }

  /**
   * @param {string} kind
   * @param {number} index
   * @param {boolean} hasPicture
   */
  #row(kind, index, hasPicture) {
    const words = [element("span", { class: "label" }), element("span", { class: "value" })];
    if (kind === "fact") return element("li", { class: "fact" }, ...words);
    const main = button("", () => this.calls.row(index, ROW.press), { class: "main" });
    main.disabled = kind === "disabled";
    main.append(...(hasPicture ? [element("canvas", { width: "128", height: "128" })] : []), ...words);
    const item = element("li", hasPicture ? { class: "pictured" } : {}, main);
    if (kind === "adjustable") {
      item.append(button("‹", () => this.calls.row(index, ROW.decrease)), button("›", () => this.calls.row(index, ROW.increase)));
    }
    item.addEventListener("focusin", () => this.calls.row(index, ROW.focus));
    return item;
  }

  /** Not every system has a font with the console's two buttons. @param {string} label */
  static #plain(label) {
    return label.replaceAll("🅾️", "O").replaceAll("❎", "X");
  }

  /**
   * @param {Element} item
   * @param {string} label
   * @param {string} value
   */
  static #write(item, label, value) {
    item.querySelectorAll("span").forEach((span, index) => (span.textContent = [label, value][index]));
    item.querySelectorAll("button + button").forEach((step, index) => step.setAttribute("aria-label", `${label}: ${["less", "more"][index]}`));
  }
}
