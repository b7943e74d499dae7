// The editor for sprites, hitboxes, the map, sounds and music: the desktop's own, on a canvas.

import { part } from "../../../assets/web/elements.js";
import { listenTo, paint } from "./input.ts";
import { Refusal, type Clipping, type Machine, type Placement } from "./machine.ts";
import { notify } from "./notices.ts";
import type { Project } from "./project.ts";

/** The least that the editor can be, in its own pixels. */
const [WIDTH, HEIGHT] = [336, 208];

export class ArtArea {
  readonly #canvas = part("art-canvas") as HTMLCanvasElement;
  readonly #machine: Machine;
  readonly #project: Project;
  readonly #play: (placement: Placement | null) => void;
  #isShown = false;
  /** Whether the cart could be read. If not, nothing can be drawn, as it could not be saved. */
  #isOpen = false;
  /** What the browser's latest paste held. */
  #pasted: Clipping | null = null;
  /** Whether the latest copy reached the system's clipboard, which otherwise holds something older. */
  #hasClipboard = true;

  constructor(machine: Machine, project: Project, play: (placement: Placement | null) => void, signal: AbortSignal) {
    [this.#machine, this.#project, this.#play] = [machine, project, play];
    listenTo(this.#canvas, () => this.#canvas.width, () => machine.signals("art"), signal);
    const notePaste = ({ clipboardData }: ClipboardEvent) =>
      (this.#pasted = clipboardData && { text: clipboardData.getData("text/plain"), html: clipboardData.getData("text/html") });
    addEventListener("paste", notePaste, { signal });
    project.listen((_, author) => author !== "art" && this.#isShown && this.#read());
  }

  setShown(isShown: boolean): void {
    if (this.#isShown === isShown) return;
    this.save();
    this.#isShown = isShown;
    if (!isShown) return;
    this.#read();
    this.#canvas.focus();
  }

  /** Even in the middle of a stroke. */
  save(): void {
    this.#trying(() => this.#machine.call("art.save", null) && this.#takeFiles());
  }

  /** Runs a sixtieth of a second, and gives its sound. */
  tick(): Int16Array | null {
    if (!this.#isShown || !this.#isOpen) return null;
    let samples = null;
    this.#trying(() => {
      const [width, height] = [part("art").clientWidth, part("art").clientHeight];
      // A whole number of the display's pixels for each of the editor's, unless even one is too many.
      const most = Math.min(width / WIDTH, height / HEIGHT);
      const scale = Math.floor(most * devicePixelRatio) / devicePixelRatio || most;
      const status = this.#machine.call("art.tick", [Math.floor(width / scale), Math.floor(height / scale)]);
      samples = this.#machine.samples;
      paint(this.#canvas, this.#machine.pixels, status.width);
      this.#canvas.style.width = `${status.width * scale}px`;
      if (status.hasSaved) this.#takeFiles();
      if (status.copy) void this.#copy(status.copy);
      if (status.paste) this.#machine.call("art.paste", this.#hasClipboard ? this.#pasted : null);
      if (status.play) this.#play(status.play.placement);
    });
    return samples;
  }

  #read(): void {
    this.#isOpen = true;
    this.#trying(() => this.#machine.call("art.read", this.#project.cart));
    if (this.#isOpen) [this.#canvas.hidden, part("art-trouble").textContent] = [false, ""];
  }

  #trying(action: () => void): void {
    try {
      action();
    } catch (cause) {
      if (!(cause instanceof Refusal)) throw cause;
      [this.#isOpen, this.#canvas.hidden] = [false, true];
      part("art-trouble").textContent = `The art cannot be edited until this is mended in the code: ${cause.message}`;
    }
  }

  #takeFiles(): void {
    this.#project.setFiles(this.#machine.read(), "art");
  }

  async #copy({ text, html }: Clipping): Promise<void> {
    const forms = Object.entries(html === null ? { "text/plain": text } : { "text/plain": text, "text/html": html });
    try {
      await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(forms.map(([type, form]) => [type, new Blob([form], { type })])))]);
      this.#hasClipboard = true;
    } catch {
      this.#hasClipboard = false;
      notify("Copied, but only for this project: the browser will not let the page use the clipboard.");
    }
  }
}
