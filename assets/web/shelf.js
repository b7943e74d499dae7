// The shelf of the player for any cart.

import { button, capitalised, element, part } from "./elements.js";
import { Gamepads } from "./gamepads.js";
import { PadLayouts } from "./layouts.js";
import { fileName } from "./library.js";

/** @typedef {import("./library.js").Title} Title */
/** @typedef {"all" | "favourites" | "recent" | "added"} View */

const EMPTY = { all: "No game has those words.", added: "No game has those words.", favourites: "Press a game's star to keep it here.", recent: "Nothing has been played yet." };
/** As across and down. */
const STEPS = /** @type {Record<string, [number, number]>} */ ({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] });
/** The keys that the standard gamepad's buttons stand for. */
const PAD_KEYS = /** @type {Record<number, string>} */ ({ 0: "KeyZ", 1: "KeyZ", 9: "KeyZ", 12: "ArrowUp", 13: "ArrowDown", 14: "ArrowLeft", 15: "ArrowRight" });
/** Cards that are made at a time, as the end of the list comes near. */
const BATCH = 48;
const alphabet = new Intl.Collator("en", { numeric: true, ignorePunctuation: true });

export class Shelf {
  /** @type {Title[]} */
  #titles = [];
  /** Those of the view that the search finds. @type {Title[]} */
  #found = [];
  /** @type {View} */
  #view = "all";
  /** The paths of the latest to be added. @type {string[]} */
  #added = [];
  /** The labels' addresses by path. @type {Map<string, string | null | undefined>} */
  #labels = new Map();
  #search = /** @type {HTMLInputElement} */ (part("search"));
  #nearEnd = new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && this.#addCards(), { root: part("shelf"), rootMargin: "600px" });

  /**
   * @param {import("./library.js").Library} library
   * @param {(title: Title, continues: boolean) => unknown} play
   */
  constructor(library, play) {
    this.library = library;
    this.play = play;
    this.#search.addEventListener("input", () => this.#draw());
    this.#search.addEventListener("keydown", ({ key }) => key === "Enter" && this.#cards()[0]?.focus());
    for (const tab of this.#tabs()) {
      tab.addEventListener("click", () => {
        this.#view = /** @type {View} */ (tab.dataset.view);
        this.#draw();
      });
    }
    addEventListener("keydown", (event) => {
      const isTyping = event.target === this.#search && event.code !== "ArrowDown";
      if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey && this.#press(event.code)) event.preventDefault();
    });
    this.#listenToPads();
  }

  /** @param {string[]} [added] The paths of games that are to be shown by themselves. */
  async show(added) {
    this.#titles = (await this.library.titles()).sort((a, b) => alphabet.compare(a.name, b.name) || b.date - a.date);
    if (added) [this.#added, this.#view, this.#search.value] = [added, "added", ""];
    this.#draw();
    [part("shelf").hidden, part("console").hidden, document.title] = [false, true, "bonk8"];
  }

  hide() {
    [part("shelf").hidden, part("console").hidden] = [true, false];
  }

  #tabs() {
    return [...part("views").querySelectorAll("button")];
  }

  #cards() {
    return /** @type {HTMLElement[]} */ ([...part("games").querySelectorAll(".play")]);
  }

  #draw() {
    const byPath = new Map(this.#titles.map((title) => [title.path, title]));
    const listed = (/** @type {string[]} */ paths) => paths.flatMap((path) => byPath.get(path) ?? []);
    const [favourites, recent] = [this.library.marked("favourites"), listed(this.library.marked("recent"))];
    const among = (/** @type {string[]} */ paths) => this.#titles.filter(({ path }) => paths.includes(path));
    const shown = { all: () => this.#titles, favourites: () => among(favourites), recent: () => recent, added: () => among(this.#added) }[this.#view]();
    const words = this.#search.value.toLowerCase().split(/\s+/);
    this.#found = shown.filter(({ path, name, byline }) => words.every((word) => `${fileName(path)} ${name} ${byline}`.toLowerCase().includes(word)));

    for (const tab of this.#tabs()) tab.setAttribute("aria-pressed", String(tab.dataset.view === this.#view));
    this.#tabs()[3].hidden = this.#added.length === 0;
    part("empty").textContent = this.#found.length > 0 ? "" : EMPTY[shown.length > 0 ? "all" : this.#view];
    part("continue").replaceChildren(...recent.slice(0, 1).map((title) => this.#opener(title, "Continue", capitalised(title.name), true)));
    part("games").replaceChildren();
    this.#addCards();
  }

  #addCards() {
    const [list, favourites] = [part("games"), this.library.marked("favourites")];
    list.append(...this.#found.slice(list.children.length, list.children.length + BATCH).map((title) => this.#card(title, favourites.includes(title.path))));
    this.#nearEnd.disconnect();
    if (list.lastElementChild && list.children.length < this.#found.length) this.#nearEnd.observe(list.lastElementChild);
    this.#showLabels();
  }

  /**
   * @param {Title} title
   * @param {boolean} isFavourite
   */
  #card(title, isFavourite) {
    const name = capitalised(title.name);
    const hasTwin = this.#titles.some((other) => other !== title && other.name === title.name);
    const added = new Date(title.date * 1000);
    const detail = hasTwin && title.date ? `${fileName(title.path)}, ${added.toLocaleString([], { dateStyle: "short", timeStyle: "short" })}` : title.byline;
    const toggle = () => {
      isFavourite = !isFavourite;
      star.setAttribute("aria-pressed", String(isFavourite));
      return this.library.mark("favourites", title.path, isFavourite);
    };
    const star = button("★", toggle, { class: "star", "aria-label": `Favourite: ${name}`, "aria-pressed": String(isFavourite) });
    return element("li", {}, this.#opener(title, name, detail, false), star);
  }

  /**
   * @param {Title} title
   * @param {string} name
   * @param {string} detail
   * @param {boolean} continues
   */
  #opener(title, name, detail, continues) {
    const opener = button("", () => this.play(title, continues), { class: "play" });
    const cover = element("span", { class: "cover", "data-path": title.path, "data-letter": [...title.name][0] ?? "", "aria-hidden": "true" });
    opener.append(cover, element("span", { class: "words" }, element("b", {}, name), element("small", {}, detail)));
    return opener;
  }

  async #showLabels() {
    const covers = /** @type {HTMLElement[]} */ ([...part("shelf").querySelectorAll(".cover:empty")]);
    const unknown = covers.map(({ dataset }) => dataset.path ?? "").filter((path) => !this.#labels.has(path));
    (await this.library.labels(unknown)).forEach((address, index) => this.#labels.set(unknown[index], address));
    for (const cover of covers) {
      const src = this.#labels.get(cover.dataset.path ?? "");
      if (src) cover.replaceChildren(element("img", { src, alt: "" }));
    }
  }

  /**
   * The game's own keys work the shelf too. Tells whether this was one.
   * @param {string} code
   */
  #press(code) {
    if (part("shelf").hidden || document.querySelector("dialog[open]") || !(code in STEPS || /^Key[ZX]$/.test(code))) return false;
    const cards = this.#cards();
    const index = cards.findIndex((card) => card.parentElement?.contains(document.activeElement));
    if (code in STEPS) {
      const columns = getComputedStyle(part("games")).gridTemplateColumns.split(" ").length;
      const [across, down] = STEPS[code];
      cards[index < 0 ? 0 : Math.min(index + across + down * columns, cards.length - 1)]?.focus();
    } else {
      (cards[index] ?? part("shelf").querySelector(".play"))?.click();
    }
    return true;
  }

  #listenToPads() {
    const pads = new Gamepads(new PadLayouts(this.library.store));
    /** Each stick's direction on each axis. @type {Map<string, number>} */
    const leans = new Map();
    /** @type {import("./gamepads.js").PadListener} */
    const listener = {
      pad_button: (_, number, isDown) => isDown && this.#press(PAD_KEYS[number] ?? ""),
      pad_axis: (pad, axis, value) => {
        const lean = axis < 2 ? Math.round(value) : 0;
        if (lean !== 0 && lean !== leans.get(`${pad} ${axis}`)) this.#press(Object.keys(STEPS)[2 * axis + Number(lean > 0)]);
        leans.set(`${pad} ${axis}`, lean);
      },
      pad_gone() {},
    };
    // It is polled during a game too, so that the press that leaves one is not taken for a new one here.
    const poll = () => (pads.poll(listener), requestAnimationFrame(poll));
    addEventListener("gamepadconnected", poll, { once: true });
  }
}
