// bonk8 as a WebAssembly module, with a file system of its own in memory. src/host/browser is the other side.

import { ConsoleStdout, Directory, File, OpenFile, PreopenDirectory, WASI } from "@bjorn3/browser_wasi_shim";
import type { PadListener } from "../../../assets/web/gamepads.js";
import { luaJumps } from "../../../assets/web/machine.js";
import { encode, type Bytes, type Changes, type Files } from "./files.ts";

export interface Clipping {
  text: string;
  html: string | null;
}

export interface Placement {
  cell: [number, number];
  object: string;
}

export interface Place {
  file: string;
  line: number;
}

export interface BuiltInGame {
  name: string;
  title: string;
  byline: string;
  label: string | null;
  text: string;
}

/** A response or an event of the Debug Adapter Protocol. */
export interface DebugMessage {
  type: "response" | "event";
  event?: string;
  success?: boolean;
  message?: string;
  body: unknown;
}

/** Its steps are sixtieths of a second. */
export interface RunStatus {
  isStopped: boolean;
  frame: number;
  step: number;
  first: number;
  last: number;
}

export interface GameStatus {
  messages: DebugMessage[];
  isTest: boolean;
  /** From 0 to 1, while a new version is on its way to this moment. */
  caughtUp?: number;
  run?: RunStatus;
}

export interface ArtStatus {
  width: number;
  hasSaved: boolean;
  play?: { placement: Placement | null };
  copy?: Clipping;
  paste?: true;
}

export interface Clue {
  what: string;
  stack: (Place & { name: string })[];
}

/** What each request takes, and what it gives. A dot leads into one of Rust's inner enums. */
interface Requests {
  command: [string[], boolean];
  language: [unknown[], unknown[]];
  builtInGames: [null, BuiltInGame[]];
  open: [{ name: string; cart?: string; mostFiles: number; mostBytes: number }, string];
  zip: [[name: string, path: string][], null];
  oneCart: [string, null];
  signalArt: [boolean, boolean];
  "game.start": [{ cart: string; utcOffset: number; placement: Placement | null }, null];
  "game.follow": [boolean, null];
  "game.tick": [boolean, GameStatus];
  "game.debug": [{ command: string; arguments: unknown }, DebugMessage[]];
  "game.goTo": [number, null];
  "game.marks": [null, { step: number; kind: string }[]];
  "game.drew": [[number, number], Clue[]];
  "game.showHitboxes": [boolean, null];
  "game.takeLabel": [null, null];
  "art.read": [string, null];
  "art.tick": [[number, number], ArtStatus];
  "art.save": [null, boolean];
  "art.paste": [Clipping | null, null];
}

/** The module's functions that take only numbers: see ports/web/src/signals.rs. */
export interface Signals extends PadListener {
  labelled_key(place: number, label: number, isDown: boolean): void;
  text(character: number): void;
  pointer_at(x: number, y: number): void;
  click(button: number, isDown: boolean): void;
  wheel(notches: number): void;
  lose_focus(): void;
}

interface Exports extends Signals {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  report_panics(): void;
  argument(length: number): number;
  buttons(): void;
  call(): void;
}

/** bonk8's own "no", with its reason. Any other error is a bug, after which the machine is of no more use. */
export class Refusal extends Error {
  readonly place: Place | null;

  constructor(message: string, file: string | null = null, line: number | null = null) {
    super(file ? `${file}${line ? `:${line}` : ""}: ${message}` : message);
    this.place = file && line ? { file, line } : null;
  }
}

export class Machine {
  /** Of the latest request, if it made them. They last until the next. */
  pixels = new Uint8ClampedArray();
  samples = new Int16Array();
  readonly #root = new PreopenDirectory("/", new Map());
  #exports!: Exports;
  #reply = "";
  #panic: string | null = null;
  #signalsArt = false;

  /** `print` gets what commands write to standard output and error. */
  static async start(module: WebAssembly.Module, files: Files, print: (text: string) => void = () => {}): Promise<Machine> {
    const [machine, decoder] = [new Machine(), new TextDecoder()];
    const terminal = () => new ConsoleStdout((bytes) => print(decoder.decode(bytes, { stream: true })));
    const wasi = new WASI([], [], [new OpenFile(new File([])), terminal(), terminal(), machine.#root], { debug: false });
    const instance = await WebAssembly.instantiate(module, { page: machine.#imports(), wasi_snapshot_preview1: wasi.wasiImport });
    machine.#exports = instance.exports as unknown as Exports;
    wasi.initialize({ exports: machine.#exports });
    machine.#exports.report_panics();
    machine.write(files);
    return machine;
  }

  #imports(): WebAssembly.ModuleImports {
    const memory = () => this.#exports.memory.buffer;
    const text = (at: number, length: number) => new TextDecoder().decode(new Uint8Array(memory(), at >>> 0, length));
    return {
      tell: (_news: number, at: number, length: number) => (this.#panic = text(at, length)),
      reply: (at: number, length: number, pixels: number, area: number, samples: number, count: number) => {
        this.#reply = text(at, length);
        this.pixels = new Uint8ClampedArray(memory(), pixels >>> 0, 4 * area).slice();
        this.samples = new Int16Array(memory(), samples >>> 0, count).slice();
      },
      ...luaJumps(() => this.#exports.__indirect_function_table),
    };
  }

  #pass(bytes: Bytes): void {
    const at = this.#exports.argument(bytes.length);
    new Uint8Array(this.#exports.memory.buffer, at >>> 0, bytes.length).set(bytes);
  }

  call<Name extends keyof Requests>(name: Name, argument: Requests[Name][0]): Requests[Name][1] {
    this.#pass(encode(JSON.stringify(name.split(".").reduceRight<unknown>((inner, key) => ({ [key]: inner }), argument))));
    try {
      this.#exports.call();
    } catch (cause) {
      throw new Error(this.#panic ?? `bonk8 has a bug: ${String(cause)}`, { cause });
    }
    const reply = JSON.parse(this.#reply) as { value: Requests[Name][1] } | { message: string; file: string | null; line: number | null };
    if ("message" in reply) throw new Refusal(reply.message, reply.file, reply.line);
    return reply.value;
  }

  signals(to: "game" | "art"): Signals {
    if (this.#signalsArt !== (to === "art")) this.call("signalArt", (this.#signalsArt = to === "art"));
    return this.#exports;
  }

  /** For the first player, from a touch screen. */
  holdButtons(buttons: number): void {
    this.signals("game");
    this.#pass(Uint8Array.of(buttons, 0, 0, 0, 0, 0, 0, 0));
    this.#exports.buttons();
  }

  write(changes: Changes): void {
    for (const [path, bytes] of changes) {
      let folder = this.#root.dir;
      const names = path.split("/");
      for (const name of names.slice(0, -1)) {
        if (!(folder.contents.get(name) instanceof Directory)) folder.create_entry_for_path(name, true);
        folder = folder.contents.get(name) as Directory;
      }
      if (bytes) folder.contents.set(names[names.length - 1], new File(bytes));
      else folder.contents.delete(names[names.length - 1]);
    }
  }

  /** A copy of every file. */
  read(): Map<string, Bytes> {
    const below = (folder: Directory, path: string): [string, Bytes][] =>
      [...folder.contents].flatMap(([name, entry]) =>
        entry instanceof Directory ? below(entry, `${path}${name}/`) : [[path + name, new Uint8Array((entry as File).data)]],
      );
    return new Map(below(this.#root.dir, ""));
  }
}
