// Sixty ticks a second, on a display of any rate.

const TICK_MS = 1000 / 60;
/** After a longer stall than this many ticks, the game loses the time and does not rush to catch up. */
const MOST_TICKS = 4;

export class Clock {
  /** @type {number | null} */
  #last = null;
  #owed = 0;

  /**
   * How many ticks to run for a display frame.
   * @param {number} now In milliseconds.
   */
  ticksAt(now) {
    const passed = Math.min((now - (this.#last ?? now - TICK_MS)) / TICK_MS, MOST_TICKS);
    this.#last = now;
    this.#owed += passed;
    // Near 60 Hz, jitter would turn ones into noughts and twos, so each frame gets one until a whole tick is astray.
    const keepsStep = Math.abs(passed - 1) < 0.25 && Math.abs(this.#owed - 1) < 1;
    const ticks = keepsStep ? 1 : Math.max(0, Math.round(this.#owed));
    this.#owed -= ticks;
    return ticks;
  }
}
