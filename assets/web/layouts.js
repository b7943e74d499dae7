// A gamepad that the browser does not know is read by a layout that its owner shows.

import { element } from "./elements.js";
import { connectedPads } from "./gamepads.js";
import { openDialog, sayOnce } from "./notices.js";

/** What a layout has, each with its number on the standard gamepad. */
const ASKED = /** @type {const} */ ([["left", 14], ["right", 15], ["up", 12], ["down", 13], ["the button for O", 0], ["the button for X", 1], ["the button for pause", 9]]);
/** A hat has its eight directions on one axis, this far apart. */
const HAT_STEP = 2 / 7;

/** @typedef {[button: number, control: number, value: number, isHat: boolean][]} Layout A control is a place among a pad's buttons and then its axes. */

/** @param {Gamepad} pad */
const controlsOf = (pad) => [...pad.buttons.map((button) => Number(button.pressed)), ...pad.axes];

export class PadLayouts {
  /** @param {import("./storage.js").Store} store */
  constructor(store) {
    this.store = store;
  }

  /** One that needs a layout, if any is connected. */
  unknownPad() {
    return connectedPads().find((pad) => pad.mapping !== "standard");
  }

  /** @param {Gamepad} pad */
  #key(pad) {
    return `pages/pad-${pad.id.replace(/[^\w-]+/g, "_").slice(0, 100)}.json`;
  }

  /**
   * The standard buttons and axes. With no layout there is only the first stick, which all pads have alike.
   * @param {Gamepad} pad
   * @returns {import("./gamepads.js").Reading}
   */
  read(pad) {
    const [buttons, controls, stored] = [Array(16).fill(0), controlsOf(pad), this.store.text(this.#key(pad))];
    if (!stored) sayOnce("pad", "The browser does not know which of this gamepad's buttons is which.", ["Set it up", () => this.setUp(pad)]);
    for (const [button, control, value, isHat] of /** @type {Layout} */ (stored ? JSON.parse(stored).layout : [])) {
      const steps = Math.round(Math.abs(controls[control] - value) / HAT_STEP);
      buttons[button] = Number(isHat ? Math.abs(controls[control]) < 1.1 && (steps <= 1 || steps === 7) : controls[control] * Math.sign(value) > 0.5);
    }
    return [buttons, pad.axes.slice(0, 2)];
  }

  /** @param {Gamepad} pad */
  async setUp(pad) {
    const prompt = element("p", { role: "status" });
    const dialog = openDialog("Set up the gamepad", prompt);
    const read = () => controlsOf(connectedPads().find(({ index }) => index === pad.index) ?? pad);
    const atRest = read();
    const moved = () => read().findIndex((value, control) => Math.abs(value - atRest[control]) > 0.5 || (atRest[control] > 1.1 && value < 1.1));
    /** @param {() => boolean} holds */
    const until = async (holds) => {
      while (dialog.open && !holds()) await new Promise(requestAnimationFrame);
    };
    /** @type {Layout} */
    const layout = [];
    for (const [name, button] of ASKED) {
      prompt.textContent = `Press ${name} on the gamepad.`;
      await until(() => moved() >= 0);
      // A hat that is let go leaves the range of -1 to 1.
      layout.push([button, moved(), read()[moved()], Math.abs(atRest[moved()]) > 1.1]);
      await until(() => moved() < 0);
      if (!dialog.open) return;
    }
    dialog.close();
    await this.store.sync(() => void this.store.put(this.#key(pad), new TextEncoder().encode(JSON.stringify({ version: 1, layout }))));
  }
}
