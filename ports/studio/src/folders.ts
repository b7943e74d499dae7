// A project as a real folder, in browsers that let a page have one.

import { changesBetween, isSame, type Bytes, type Files } from "./files.ts";
import { Refusal } from "./machine.ts";
import { checkSize } from "./project.ts";

declare global {
  interface Window {
    showDirectoryPicker?: (options: { mode: "readwrite" }) => Promise<FileSystemDirectoryHandle>;
  }
}

export const hasFolders = (): boolean => window.showDirectoryPicker !== undefined;

export class Folder {
  /** The files as they were last read or written from here. */
  #known: Files = new Map();
  readonly #handle: FileSystemDirectoryHandle;

  private constructor(handle: FileSystemDirectoryHandle) {
    this.#handle = handle;
  }

  static async choose(): Promise<Folder> {
    if (!window.showDirectoryPicker) throw new Refusal("this browser lets no page have a folder");
    return new Folder(await window.showDirectoryPicker({ mode: "readwrite" }));
  }

  get name(): string {
    return this.#handle.name;
  }

  /** Hidden files and folders, such as `.git`, are left where they are. */
  async read(): Promise<Files> {
    const found = new Map<string, File>();
    const walk = async (folder: FileSystemDirectoryHandle, path: string): Promise<void> => {
      for await (const [name, entry] of folder.entries()) {
        if (name.startsWith(".")) continue;
        if (entry instanceof FileSystemDirectoryHandle) await walk(entry, `${path}${name}/`);
        else found.set(path + name, await (entry as FileSystemFileHandle).getFile());
        checkSize(this.name, [...found.values()].map((file) => file.size));
      }
    };
    await walk(this.#handle, "");
    const files = new Map<string, Bytes>();
    for (const [path, file] of found) files.set(path, new Uint8Array(await file.arrayBuffer()));
    return (this.#known = files);
  }

  /** Writes what has changed, unless that would replace what someone else has put there. It deletes nothing. */
  async write(files: Files): Promise<void> {
    const changed = [...changesBetween(this.#known, files)].flatMap(([path, bytes]) => (bytes ? [{ path, bytes }] : []));
    for (const { path, bytes } of changed) {
      const present = await this.#bytesAt(path);
      if (present && !isSame(present, bytes) && !isSame(present, this.#known.get(path))) {
        throw new Refusal(`${this.name} has another ${path}, which this would replace. Nothing was written`);
      }
    }
    for (const { path, bytes } of changed) {
      const draft = await (await this.#fileAt(path, true)).createWritable();
      await draft.write(bytes);
      await draft.close();
      this.#known = new Map(this.#known).set(path, bytes);
    }
  }

  async #fileAt(path: string, create: boolean): Promise<FileSystemFileHandle> {
    let folder = this.#handle;
    const names = path.split("/");
    for (const name of names.slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create });
    return folder.getFileHandle(names[names.length - 1], { create });
  }

  async #bytesAt(path: string): Promise<Bytes | null> {
    try {
      return new Uint8Array(await (await (await this.#fileAt(path, false)).getFile()).arrayBuffer());
    } catch (cause) {
      if (cause instanceof DOMException && cause.name === "NotFoundError") return null;
      throw cause;
    }
  }
}
