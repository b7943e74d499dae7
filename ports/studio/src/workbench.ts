// One open project, with everything that works on it. Another project gets another of these, with new machines and a new worker,
// so nothing that a cart does can reach beyond its own files.

import { Clock } from "../../../assets/web/clock.js";
import { part } from "../../../assets/web/elements.js";
import { Speaker } from "../../../assets/web/sound.js";
import { ArtArea } from "./art.ts";
import { CodeArea } from "./code/area.ts";
import type { Folder } from "./folders.ts";
import { Game } from "./game.ts";
import { Keeper } from "./keeper.ts";
import { Machine } from "./machine.ts";
import { notify, reasonOf } from "./notices.ts";
import { Project, type Contents } from "./project.ts";
import { Tests } from "./tests.ts";

const speaker = new Speaker(() => notify("This browser has no sound for the page."));
for (const type of ["pointerup", "keydown"]) addEventListener(type, () => void speaker.wake(), { capture: true });

export interface Origin {
  id: string;
  /** As it is stored, or 0 if it is not. */
  revision: number;
}

export class Workbench {
  readonly project: Project;
  readonly keeper: Keeper;
  readonly code: CodeArea;
  /** The real folder that it came from or was last saved to. */
  folder: Folder | null = null;
  readonly #game: Game;
  readonly #art: ArtArea;
  readonly #closing = new AbortController();

  /** Gives a function that takes over the page, once all that could fail has been done. */
  static async prepare(module: WebAssembly.Module, contents: Contents, origin: Origin): Promise<() => Workbench> {
    const machine = await Machine.start(module, contents.files);
    return () => new Workbench(module, machine, new Project(contents), origin);
  }

  private constructor(module: WebAssembly.Module, machine: Machine, project: Project, { id, revision }: Origin) {
    const { signal } = this.#closing;
    this.project = project;
    // This comes first, as the other listeners have the machine read what has changed.
    project.listen((changes, author) => author !== "art" && machine.write(changes));
    project.listen(() => this.#showName());
    this.keeper = new Keeper(project, id, revision, signal);
    this.code = new CodeArea(module, project, { shown: () => this.#showArt(false), toggledBreakpoint: () => this.#game.sendBreakpoints() }, signal);
    this.#game = new Game(machine, project, this.code, signal);
    this.#art = new ArtArea(machine, project, (placement) => this.#game.start(placement, true), signal);
    new Tests(module, project, { visit: (place) => this.code.reveal(place), debug: (test, frame) => this.#game.debugTest(test, frame) }, signal);
    part("art-tab").addEventListener("click", () => this.#showArt(true), { signal });
    // A hidden page gets no more frames, in which a stroke would be saved.
    document.addEventListener("visibilitychange", () => this.#art.save(), { signal });
    this.#showName();
    this.#showArt(false);
    this.#run(new Clock());
  }

  close(): void {
    this.#closing.abort();
    speaker.pause();
  }

  #showName(): void {
    const { name } = this.project.contents;
    if (part("name").textContent !== name) [part("name").textContent, document.title] = [name, `${name} - bonk8 studio`];
  }

  #showArt(isShown: boolean): void {
    [part("art").hidden, part("code").hidden, part("art-tab").ariaPressed] = [!isShown, isShown, String(isShown)];
    this.#art.setShown(isShown);
  }

  /** The game is heard only while it is being played, so that its music does not go on and on over the typing. */
  #run(clock: Clock): void {
    requestAnimationFrame((now) => {
      if (this.#closing.signal.aborted) return;
      try {
        for (let left = clock.ticksAt(now); left > 0; left--) {
          const [art, game] = [this.#art.tick(), this.#game.tick(left === 1)];
          const heard = this.#game.hasFocus ? game : art;
          if (heard?.length) speaker.play(heard, 1);
          else speaker.pause();
        }
        this.#run(clock);
      } catch (cause) {
        notify(`${reasonOf(cause)}. Your work is not harmed: open the project again to go on.`, { isError: true });
      }
    });
  }
}
