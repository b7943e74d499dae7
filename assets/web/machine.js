// A WebAssembly module of bonk8's, and what it asks of whoever runs it. ports/web/src is the other side.

const NEWS = /** @type {const} */ (["printed", "notice", "error", "copied", "file", "cartsFile", "fullscreen", "menu", "message", "answer"]);
/** How Lua leaves a function on an error. */
const GIVING_UP = Symbol("Lua's jump");

/**
 * The arrays that these are given last only for the call.
 * @typedef {object} Host
 * @property {(news: (typeof NEWS)[number], text: string, bytes: Uint8Array) => void} tell
 * @property {(pixels: Uint8Array) => void} [show]
 * @property {(samples: Int16Array, gain: number) => void} [sound]
 * @property {import("./storage.js").Store} store
 */

/** @typedef {Record<string, (...numbers: (number | boolean)[]) => number>} Calls */

/**
 * The imports that stand in for `setjmp` and `longjmp`, which WebAssembly lacks.
 * @param {() => WebAssembly.Table} table The module's functions, which are there only once it has its imports.
 */
export const luaJumps = (table) => ({
  /** @type {(action: number, thread: number, data: number) => void} */
  attempt(action, thread, data) {
    try {
      table().get(action)(thread, data);
    } catch (thrown) {
      if (thrown !== GIVING_UP) throw thrown;
    }
  },
  giveUp() {
    throw GIVING_UP;
  },
});

/**
 * Rows of fields, from the text that `table` in page.rs makes.
 * @param {string} text
 */
export const rowsIn = (text) => text.split("\x1e").slice(0, -1).map((row) => row.split("\x1f").slice(0, -1));

export class Machine {
  /** @param {WebAssembly.Exports} exports */
  constructor(exports) {
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.table = /** @type {WebAssembly.Table} */ (exports.__indirect_function_table);
    this.calls = /** @type {Calls} */ (exports);
  }

  /**
   * @param {Uint8Array} module
   * @param {Host} host
   */
  static async load(module, host) {
    /** @type {(at: number, length: number) => string} */
    const text = (at, length) => new TextDecoder().decode(machine.bytes(at, length));
    /** @type {Record<string, (...numbers: number[]) => unknown>} */
    const page = {
      tell: (news, at, length, bytesAt, size) => host.tell(NEWS[news], text(at, length), machine.bytes(bytesAt, size)),
      show: (at) => host.show?.(machine.bytes(at, 4 * 128 * 128)),
      sound: (at, count, gain) => host.sound?.(new Int16Array(machine.memory.buffer, at >>> 0, count), gain),
      store: (at, length, bytesAt, size) => host.store.put(text(at, length), machine.bytes(bytesAt, size).slice()),
      fetch(at, length) {
        const found = host.store.get(text(at, length));
        if (found) machine.pass(found.bytes);
        return found !== null;
      },
      remove: (at, length) => host.store.remove(text(at, length)),
      list: (at, length) => machine.pass(host.store.list(text(at, length)).join("\n")),
      size: (at, length) => host.store.get(text(at, length))?.bytes.length ?? -1,
      date: (at, length) => host.store.get(text(at, length))?.date ?? 0,
      now: () => Date.now() / 1000,
      offset: () => -60 * new Date().getTimezoneOffset(),
      seed: () => Math.random() * 2 ** 31,
      ...luaJumps(() => machine.table),
    };
    // C's `sprintf` brings these along for a complaint that nothing here can provoke.
    const badFile = () => 8;
    const wasi_snapshot_preview1 = { fd_close: badFile, fd_seek: badFile, fd_write: badFile };
    const { instance } = await WebAssembly.instantiate(/** @type {BufferSource} */ (module), { page, wasi_snapshot_preview1 });
    const machine = new Machine(instance.exports);
    machine.calls.report_panics();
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
