// Which project is open, and each way to another.

import { part } from "../../../assets/web/elements.js";
import { unpack } from "../../../assets/web/unpack.js";
import { stem, type Bytes } from "./files.ts";
import { Folder } from "./folders.ts";
import { projectOfTab } from "./keeper.ts";
import { Refusal } from "./machine.ts";
import { attempt, confirm, warnOfStorage } from "./notices.ts";
import { Parcels } from "./parcels.ts";
import { checkSize, type Contents } from "./project.ts";
import { listProjects, newId, readProject } from "./storage.ts";
import { Workbench, type Origin } from "./workbench.ts";

/** Tells the games that pages were exported with apart. FNV-1a needs no secure context, as the browser's own digests do. */
const checksum = (bytes: Bytes): number => bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5) >>> 0;

export class Studio {
  readonly parcels: Parcels;
  bench: Workbench | null = null;

  constructor(module: WebAssembly.Module) {
    this.parcels = new Parcels(module);
  }

  /** Opens a link's game, else what this tab had, else the page's own game, else the latest project. There may be none. */
  async resume(): Promise<void> {
    const stored = await listProjects().catch((cause: unknown) => (warnOfStorage(cause), []));
    const tabs = stored.find(({ id }) => id === projectOfTab());
    await attempt("open the link", () => this.openLink());
    if (!this.bench && tabs) await attempt(`open ${tabs.name}`, () => this.#open(tabs, tabs));
    if (!this.bench) await attempt("open this page's game", () => this.openPagesGame());
    if (!this.bench && stored.length > 0) await attempt(`open ${stored[0].name}`, () => this.#open(stored[0], stored[0]));
  }

  /** It is a new project, whatever its name, and is stored only once the visitor changes it. */
  async openLink(): Promise<void> {
    const contents = await this.parcels.openLink(location.hash);
    if (contents) await this.#open(contents, { id: newId(), revision: 0 });
  }

  /** A visitor who has changed it finds their own version. */
  async openPagesGame(): Promise<Workbench | null> {
    const packed = document.getElementById("packed-game");
    if (!packed) return null;
    const zip = await unpack(packed);
    const id = `page-${checksum(zip)}`;
    const stored = await readProject(id).catch(() => undefined);
    if (stored) return this.#open(stored, stored);
    return this.#open({ ...(await this.parcels.open("the game", zip, packed.dataset.cart)), original: undefined }, { id, revision: 0 });
  }

  async openStored(id: string): Promise<Workbench | null> {
    await this.bench?.keeper.settle();
    const stored = await readProject(id);
    if (!stored) throw new Refusal("it has been deleted in another tab");
    return this.#open(stored, stored);
  }

  /** Under a name that no other project has. */
  async openNew(contents: Contents): Promise<Workbench | null> {
    const taken = (await listProjects().catch(() => [])).map(({ name }) => name);
    let name = contents.name;
    for (let number = 2; taken.includes(name); number++) name = `${contents.name} ${number}`;
    const bench = await this.#open({ ...contents, name }, { id: newId(), revision: 0 });
    bench?.keeper.keep();
    return bench;
  }

  /** One cart or zip file, or a cart with the files that it includes. */
  async openFiles(chosen: File[]): Promise<Workbench | null> {
    if (chosen.length === 0) return null;
    checkSize(chosen.length === 1 ? chosen[0].name : "that", chosen.map(({ size }) => size));
    const read = await Promise.all(chosen.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())] as const));
    return this.openNew(await (read.length === 1 ? this.parcels.open(...read[0]) : this.parcels.openSeveral(stem(read[0][0]), new Map(read))));
  }

  async openFolder(): Promise<Workbench | null> {
    const folder = await Folder.choose();
    const files = await folder.read();
    const bench = await this.openNew({ ...(await this.parcels.openSeveral(folder.name, files)), name: folder.name });
    if (bench) bench.folder = folder;
    return bench;
  }

  close(): void {
    this.bench?.close();
    this.bench = null;
    part("studio").inert = true;
  }

  /** Gives null if the person would rather stay with work that could not be kept. */
  async #open(contents: Contents, origin: Origin): Promise<Workbench | null> {
    const takeOver = await Workbench.prepare(this.parcels.module, contents, origin);
    if (this.bench && !(await this.bench.keeper.settle())) {
      const warning = `The browser could not keep ${this.bench.project.contents.name}. Unless you have downloaded it, it will be lost.`;
      if (!(await confirm("Leave this project?", warning, "Leave it"))) return null;
    }
    this.close();
    part("studio").inert = false;
    return (this.bench = takeOver());
  }
}
