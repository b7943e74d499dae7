// Gamepads, which a page can only poll.

/** @typedef {Record<"pad_button" | "pad_axis" | "pad_gone", (...numbers: number[]) => unknown>} PadListener */
/** @typedef {[buttons: number[], axes: readonly number[]]} Reading In the order of the standard gamepad. */

export function connectedPads() {
  try {
    return [...navigator.getGamepads()].filter((pad) => pad !== null);
  } catch {
    // A frame may be denied them.
    return [];
  }
}

export class Gamepads {
  /** Each pad's standard buttons and axes as they were last sent. @type {Map<number, number[]>} */
  #known = new Map();

  /** @param {{ read(pad: Gamepad): Reading }} [layouts] For the pads that the browser does not know. Without, they are taken as they come. */
  constructor(layouts) {
    this.layouts = layouts;
  }

  /** @param {PadListener} listener */
  poll(listener) {
    const pads = connectedPads();
    for (const index of this.#known.keys()) {
      if (!pads.some((pad) => pad.index === index)) {
        listener.pad_gone(index);
        this.#known.delete(index);
      }
    }
    for (const pad of pads) {
      const [buttons, axes] = this.layouts && pad.mapping !== "standard" ? this.layouts.read(pad) : [pad.buttons.map((it) => Number(it.pressed)), pad.axes];
      const [before, now] = [this.#known.get(pad.index), [...buttons, ...axes]];
      now.forEach((value, at) => {
        if (value === before?.[at]) return;
        if (at < buttons.length) listener.pad_button(pad.index, at, value);
        else listener.pad_axis(pad.index, at - buttons.length, value);
      });
      this.#known.set(pad.index, now);
    }
  }
}
