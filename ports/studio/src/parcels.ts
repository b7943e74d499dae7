// A project as one file or one link, and back. Each step has a machine of its own, so one that fails has changed nothing.

import { encode, isHidden, MOST_BYTES, MOST_FILES, stem, type Bytes, type Files } from "./files.ts";
import { Machine, Refusal } from "./machine.ts";
import { checkSize, type Contents } from "./project.ts";

/** Where src/host/browser/opening.rs takes and leaves a file. */
const PARCEL = ".parcel";
/** Firefox takes no longer address. */
const LONGEST_LINK = 1 << 20;
const LINK_START = "#game=";
const LINK_VERSION = "1";

/** A name that any system takes for a file. */
export const plainName = (name: string): string => name.replace(/[^\p{L}\p{N}_ ()-]+/gu, "-").replace(/^[- ]+| +$/g, "") || "game";

/** Takes away any folders that hold the whole project. */
function withoutTop(cart: string, files: Files): Pick<Contents, "cart" | "files"> {
  const top = cart.slice(0, cart.indexOf("/") + 1);
  if (!top || ![...files.keys()].every((path) => path.startsWith(top))) return { cart, files };
  return withoutTop(cart.slice(top.length), new Map([...files].map(([path, bytes]) => [path.slice(top.length), bytes])));
}

export class Parcels {
  readonly module: WebAssembly.Module;

  constructor(module: WebAssembly.Module) {
    this.module = module;
  }

  /** `bytes` are a cart or a zip file. `cart` is the one in a zip file that starts, if that is known. */
  async open(name: string, bytes: Bytes, cart?: string): Promise<Contents> {
    const contents = await this.#unpacked(name, bytes, cart);
    return { ...contents, ...withoutTop(contents.cart, contents.files), original: { name, bytes } };
  }

  /** Files that the person has chosen together, or a folder's. Their paths stay, so that saving puts each back. */
  async openSeveral(name: string, files: Files): Promise<Contents> {
    if (![...files.keys()].some((path) => /\.p8(\.png|\.rom)?$/i.test(path))) throw new Refusal("there is no cart among those files");
    return this.#unpacked(`${name}.zip`, await this.zip(files, ""));
  }

  async #unpacked(name: string, bytes: Bytes, cart?: string): Promise<Contents> {
    checkSize(name, [bytes.length]);
    const machine = await Machine.start(this.module, new Map([[PARCEL, bytes]]));
    const first = machine.call("open", { name, cart, mostFiles: MOST_FILES, mostBytes: MOST_BYTES });
    const files = machine.read();
    files.delete(PARCEL);
    if (!files.has(first)) throw new Refusal(`${name} has no ${first}`);
    return { name: stem(first), cart: first, files };
  }

  async starter(name: string): Promise<Contents> {
    let said = "";
    const machine = await Machine.start(this.module, new Map(), (text) => (said += text));
    if (!machine.call("command", ["new", "--", name])) throw new Refusal(said);
    return { name, ...withoutTop(`${name}/${name}.p8`, machine.read()) };
  }

  async builtInGames() {
    const games = (await Machine.start(this.module, new Map())).call("builtInGames", null);
    const contents = (name: string, text: string): Contents => ({ name: stem(name), cart: name, files: new Map([[name, encode(text)]]) });
    return games.map((game) => ({ ...game, contents: contents(game.name, game.text) }));
  }

  /** `folder` goes before each path. */
  zip(files: Files, folder: string): Promise<Bytes> {
    return this.#made(files, (machine) => machine.call("zip", [...files.keys()].sort().map((path) => [folder + path, path])));
  }

  /** With its includes and its sheet in it. A cart that has none of those is its own file. */
  async oneCart({ cart, files }: Contents): Promise<Bytes> {
    const own = files.get(cart);
    if (own && !/^\s*(#include\s|__meta:sheet__)/im.test(new TextDecoder().decode(own))) return own;
    return this.#made(files, (machine) => machine.call("oneCart", cart));
  }

  async #made(files: Files, make: (machine: Machine) => void): Promise<Bytes> {
    const machine = await Machine.start(this.module, files);
    make(machine);
    return machine.read().get(PARCEL) ?? new Uint8Array();
  }

  /** What follows the page's address. Hidden files are only for text editors, and are left out. */
  async link({ cart, files }: Contents): Promise<string> {
    const zip = await this.zip(new Map([...files].filter(([path]) => !isHidden(path))), "");
    const base64 = btoa(Array.from(zip, (byte) => String.fromCharCode(byte)).join(""));
    const packed = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    const fragment = `${LINK_START}${LINK_VERSION}:${encodeURIComponent(cart)}:${packed}`;
    if (fragment.length > LONGEST_LINK) throw new Refusal("the project is too large for a link, which holds 1 MiB. Save it as a zip file");
    return fragment;
  }

  /** Gives null for a fragment that is not meant for a game. */
  async openLink(fragment: string): Promise<Contents | null> {
    if (!fragment.startsWith(LINK_START)) return null;
    if (fragment.length > LONGEST_LINK) throw new Refusal("it is over the limit of 1 MiB");
    const [version, cart = "", packed = ""] = fragment.slice(LINK_START.length).split(":");
    if (/^\d+$/.test(version) && version !== LINK_VERSION) throw new Refusal("it is from a later bonk8");
    try {
      const zip = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
      return { ...(await this.open("the link", zip, decodeURIComponent(cart))), original: undefined };
    } catch (cause) {
      if (cause instanceof Refusal && / has over /.test(cause.message)) throw cause;
      throw new Refusal("it is damaged, or was cut short on its way here");
    }
  }
}
