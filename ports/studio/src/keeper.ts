// Keeps each change to the open project in the browser, and follows what other tabs do to it.

import { part } from "../../../assets/web/elements.js";
import { notify, reasonOf, warnOfStorage } from "./notices.ts";
import type { Project } from "./project.ts";
import { newId, readProject, writeProject } from "./storage.ts";

/** Between two writes, and before a failed one is tried again. */
const [REST_MS, RETRY_MS] = [100, 2000];
const TABS_PROJECT = "bonk8-studio-project";

const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The project that this tab had before it was reloaded. */
export function projectOfTab(): string | null {
  try {
    return sessionStorage.getItem(TABS_PROJECT);
  } catch {
    return null;
  }
}

export class Keeper {
  id: string;
  /** The stored one that the project comes from, or 0 if there is none yet. */
  #revision: number;
  #isDirty = false;
  #keepsVersion = false;
  #writing: Promise<void> | null = null;
  readonly #project: Project;
  readonly #signal: AbortSignal;
  readonly #otherTabs = new BroadcastChannel("bonk8-studio");

  /** A project with no revision is first stored when it is changed, or by `keep`. */
  constructor(project: Project, id: string, revision: number, signal: AbortSignal) {
    [this.#project, this.id, this.#revision, this.#signal] = [project, id, revision, signal];
    project.listen((_, author) => author !== "store" && this.keep());
    this.#otherTabs.addEventListener("message", ({ data }) => data === this.id && void this.#follow());
    // A tab that the browser had put to sleep has missed such messages.
    addEventListener("focus", () => void this.#follow(), { signal });
    addEventListener("beforeunload", (event) => this.hasUnkeptWork && event.preventDefault(), { signal });
    signal.addEventListener("abort", () => this.#otherTabs.close());
    part("kept").textContent = "Kept once you change it";
    if (revision > 0) this.#showKept();
  }

  get hasUnkeptWork(): boolean {
    return this.#isDirty || this.#writing !== null;
  }

  keep(): void {
    this.#isDirty = true;
    part("kept").dataset.state = "waiting";
    this.#writing ??= this.#write();
  }

  /** Has the project as it is now become a version, whatever the next change does to it. Tells whether it could. */
  async setAside(): Promise<boolean> {
    if (this.#revision === 0) this.keep();
    this.#keepsVersion = await this.settle();
    return this.#keepsVersion;
  }

  /** Waits for what is being written, and tells whether all is kept. */
  async settle(): Promise<boolean> {
    if (this.#isDirty) this.#writing ??= this.#write();
    await this.#writing;
    return !this.#isDirty;
  }

  async #write(): Promise<void> {
    try {
      while (this.#isDirty) {
        await this.#writeOnce();
        if (this.#isDirty) await sleep(REST_MS);
      }
      this.#showKept();
      warnOfStorage(null);
    } catch (cause) {
      this.#isDirty = true;
      [part("kept").textContent, part("kept").dataset.state] = ["Not kept", "failed"];
      warnOfStorage(cause);
      setTimeout(() => this.#signal.aborted || void this.settle(), RETRY_MS);
    } finally {
      this.#writing = null;
    }
  }

  async #writeOnce(): Promise<void> {
    const keepsVersion = this.#keepsVersion;
    this.#isDirty = false;
    const revision = await writeProject(this.id, this.#revision, this.#project.contents, keepsVersion);
    if (revision === null) {
      [this.id, this.#revision] = [newId(), 0];
      this.#project.rename(`${this.#project.contents.name} (copy)`);
      notify("Another tab changed this project at the same time. Both are kept: this tab now has a copy of its own.", { stays: true });
      return;
    }
    // The browser is then slower to drop this site's storage when the disk fills.
    if (revision === 2) navigator.storage?.persist?.().catch(() => false);
    [this.#revision, this.#keepsVersion] = [revision, this.#keepsVersion && !keepsVersion];
    if (!this.#signal.aborted) this.#otherTabs.postMessage(this.id);
  }

  #showKept(): void {
    [part("kept").textContent, part("kept").dataset.state] = ["Kept in this browser", "kept"];
    // A reload is to bring back the work, and not the link that it began with.
    if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
    try {
      sessionStorage.setItem(TABS_PROJECT, this.id);
    } catch (cause) {
      console.info(`A reload will open the latest project: ${reasonOf(cause)}`);
    }
  }

  /** Work of this tab's that is not yet written stays, and its write then finds the clash. */
  async #follow(): Promise<void> {
    const stored = await readProject(this.id).catch(() => undefined);
    if (stored?.id !== this.id || stored.revision <= this.#revision || this.hasUnkeptWork || this.#signal.aborted) return;
    this.#revision = stored.revision;
    this.#project.replace(stored, "store");
  }
}
