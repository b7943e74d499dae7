// A phone's own keyboard. It tells of no keys, and may rewrite a whole word, so what it does to a text box is followed.

const USAGE = { enter: 40, backspace: 42 };
/** What the box starts with, so that there is something to erase. */
const PADDING = " ".repeat(64);

export class Typing {
  #text = PADDING;
  /** Characters, and keys by their usages. @type {(string | number)[]} */
  #waiting = [];

  /** @param {HTMLInputElement} box */
  constructor(box) {
    this.box = box;
    box.addEventListener("input", () => this.#follow());
    box.addEventListener("keydown", (event) => event.key === "Enter" && event.code === "" && this.#waiting.push(USAGE.enter));
  }

  toggle() {
    if (document.activeElement === this.box) return this.box.blur();
    this.box.value = this.#text = PADDING;
    this.box.focus();
  }

  /**
   * Sends one for each tick, which keeps them in order.
   * @param {import("./machine.js").Calls} calls
   */
  send(calls) {
    const next = this.#waiting.shift();
    if (typeof next === "string") calls.text(next.codePointAt(0) ?? 0);
    if (typeof next === "number") [true, false].forEach((isDown) => calls.key(next, isDown));
  }

  #follow() {
    const [before, now] = [[...this.#text], [...this.box.value]];
    let kept = 0;
    while (kept < before.length && before[kept] === now[kept]) kept++;
    this.#waiting.push(...before.slice(kept).map(() => USAGE.backspace), ...now.slice(kept));
    if (now.length === 0) this.box.value = PADDING;
    this.#text = this.box.value;
  }
}
