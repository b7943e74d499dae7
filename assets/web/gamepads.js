// Gamepads, which a page can only poll.

export class Gamepads {
  /** Each pad's buttons and axes as they were last sent. @type {Map<number, number[]>} */
  #known = new Map();

  /** @param {import("./machine.js").Calls} calls */
  poll(calls) {
    const pads = Gamepads.#connected();
    for (const index of this.#known.keys()) {
      if (!pads.some((pad) => pad.index === index)) {
        calls.pad_gone(index);
        this.#known.delete(index);
      }
    }
    for (const { index, buttons, axes } of pads) {
      const [before, now] = [this.#known.get(index), [...buttons.map((button) => Number(button.pressed)), ...axes]];
      now.forEach((value, at) => {
        if (value === before?.[at]) return;
        if (at < buttons.length) calls.pad_button(index, at, value);
        else calls.pad_axis(index, at - buttons.length, value);
      });
      this.#known.set(index, now);
    }
  }

  static #connected() {
    try {
      return [...navigator.getGamepads()].filter((pad) => pad !== null);
    } catch {
      // A frame may be denied them.
      return [];
    }
  }
}
