// The WebAssembly player, and what it asks of whoever runs it. ports/web/src is the other side.

const NEWS = /** @type {const} */ (["printed", "notice", "error", "copied", "file", "fullscreen"]);
/** How Lua leaves a function on an error. */
const GIVING_UP = Symbol("Lua's jump");

/**
 * The arrays that these are given last only for the call.
 * @typedef {object} Surroundings
 * @property {(news: (typeof NEWS)[number], text: string, bytes: Uint8Array) => void} tell
 * @property {(pixels: Uint8ClampedArray, width: number, height: number) => void} show
 * @property {(samples: Int16Array, gain: number) => void} sound
 * @property {import("./storage.js").Saves} saves
 */

/** @typedef {Record<string, (...numbers: (number | boolean)[]) => number>} Calls */

export class Machine {
  /** @param {WebAssembly.Exports} exports */
  constructor(exports) {
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.table = /** @type {WebAssembly.Table} */ (exports.__indirect_function_table);
    this.calls = /** @type {Calls} */ (exports);
  }

  /**
   * @param {Uint8Array} module
   * @param {Surroundings} around
   */
  static async load(module, around) {
    /** @type {(at: number, length: number) => string} */
    const text = (at, length) => new TextDecoder().decode(machine.bytes(at, length));
    /** @type {Record<string, (...numbers: number[]) => unknown>} */
    const page = {
      tell: (news, at, length, bytesAt, size) => around.tell(NEWS[news], text(at, length), machine.bytes(bytesAt, size)),
      show: (at, width, height) => around.show(new Uint8ClampedArray(machine.memory.buffer, at >>> 0, 4 * width * height), width, height),
      sound: (at, count, gain) => around.sound(new Int16Array(machine.memory.buffer, at >>> 0, count), gain),
      store: (at, length, bytesAt, size) => around.saves.store(text(at, length), machine.bytes(bytesAt, size)),
      fetch(at, length) {
        const found = around.saves.fetch(text(at, length));
        if (found) machine.pass(found);
        return found !== null;
      },
      remove: (at, length) => around.saves.remove(text(at, length)),
      list: (at, length) => machine.pass(around.saves.list(text(at, length)).join("\n")),
      size: (at, length) => around.saves.size(text(at, length)),
      date: (at, length) => around.saves.date(text(at, length)),
      now: () => Date.now() / 1000,
      offset: () => -60 * new Date().getTimezoneOffset(),
      seed: () => Math.random() * 2 ** 31,
      attempt(action, thread, data) {
        try {
          machine.table.get(action)(thread, data);
        } catch (thrown) {
          if (thrown !== GIVING_UP) throw thrown;
        }
      },
      giveUp() {
        throw GIVING_UP;
      },
    };
    // C's `sprintf` brings these along for a complaint that nothing here can provoke.
    const badFile = () => 8;
    const wasi_snapshot_preview1 = { fd_close: badFile, fd_seek: badFile, fd_write: badFile };
    const { instance } = await WebAssembly.instantiate(/** @type {BufferSource} */ (module), { page, wasi_snapshot_preview1 });
    const machine = new Machine(instance.exports);
    return machine;
  }

  /**
   * A view that lasts until the next call, which may move the memory.
   * @param {number} at
   * @param {number} length
   */
  bytes(at, length) {
    return new Uint8Array(this.memory.buffer, at >>> 0, length);
  }

  /**
   * Hands over the arguments of the next call that are not numbers.
   * @param {(string | Uint8Array)[]} values
   */
  pass(...values) {
    for (const value of values) {
      const bytes = typeof value === "string" ? new TextEncoder().encode(value) : value;
      this.bytes(this.calls.argument(bytes.length), bytes.length).set(bytes);
    }
    return this.calls;
  }
}
