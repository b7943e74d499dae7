// The game that is being made. Every part of the studio changes it through here, and hears of the others' changes.

import { changesBetween, isSame, MOST_BYTES, MOST_FILES, type Bytes, type Changes, type Files } from "./files.ts";
import { Refusal } from "./machine.ts";

export interface Contents {
  name: string;
  /** The path of the .p8 file that starts. */
  cart: string;
  files: Files;
  /** The file that it was opened from, until it is first changed. */
  original?: { name: string; bytes: Bytes };
}

/** Who made a change. `store` is another tab. */
export type Author = "code" | "art" | "tool" | "store";
type Listener = (changes: Changes, author: Author) => void;

/** Refuses files that are too many or too large for a project. */
export function checkSize(name: string, sizes: number[]): void {
  if (sizes.length > MOST_FILES) throw new Refusal(`${name} has over ${MOST_FILES} files`);
  if (sizes.reduce((sum, size) => sum + size, 0) > MOST_BYTES) throw new Refusal(`${name} is over the limit of ${MOST_BYTES >> 20} MiB`);
}

export class Project {
  #contents: Contents;
  readonly #listeners: Listener[] = [];

  constructor(contents: Contents) {
    this.#contents = contents;
  }

  get contents(): Readonly<Contents> {
    return this.#contents;
  }

  get cart(): string {
    return this.#contents.cart;
  }

  get files(): Files {
    return this.#contents.files;
  }

  listen(listener: Listener): void {
    this.#listeners.push(listener);
  }

  change(wanted: Changes, author: Author): void {
    const [files, changes] = [new Map(this.files), new Map([...wanted].filter(([path, bytes]) => !isSame(bytes, this.files.get(path))))];
    if (changes.size === 0) return;
    for (const [path, bytes] of changes) {
      if (bytes) files.set(path, bytes);
      else files.delete(path);
    }
    this.#take({ ...this.#contents, files, original: undefined }, changes, author);
  }

  setFiles(files: Files, author: Author): void {
    this.change(changesBetween(this.files, files), author);
  }

  replace(contents: Contents, author: Author): void {
    this.#take(contents, changesBetween(this.files, contents.files), author);
  }

  rename(name: string): void {
    this.#take({ ...this.#contents, name }, new Map(), "tool");
  }

  #take(contents: Contents, changes: Changes, author: Author): void {
    this.#contents = contents;
    for (const listener of this.#listeners) listener(changes, author);
  }
}
