// The game's own tests, which `bonk8 test` runs in a worker.

import { button, element, part } from "../../../assets/web/elements.js";
import { changesBetween, fileName, type Files } from "./files.ts";
import type { Place } from "./machine.ts";
import { attempt } from "./notices.ts";
import type { Project } from "./project.ts";
import { runCommand } from "./workers.ts";

export interface Listener {
  visit(place: Place): void;
  debug(test: string, frame: number | null): void;
}

/** What a failure leaves behind, which is no part of the project. */
const isLeftOver = (path: string): boolean => /\.(failed\.json|actual\.png)$/.test(path);

export class Tests {
  readonly #module: WebAssembly.Module;
  readonly #project: Project;
  readonly #listener: Listener;
  #running: AbortController | null = null;
  /** As the latest run left them. */
  #files: Files = new Map();

  constructor(module: WebAssembly.Module, project: Project, listener: Listener, signal: AbortSignal) {
    [this.#module, this.#project, this.#listener] = [module, project, listener];
    const run = (...flags: string[]) => (this.#running ? this.#running.abort() : void attempt("run the tests", () => this.#run(flags)));
    part("run-tests").addEventListener("click", () => run(), { signal });
    part("update-screens").addEventListener("click", () => run("--update"), { signal });
    signal.addEventListener("abort", () => this.#running?.abort());
    this.#show("");
  }

  async #run(flags: string[]): Promise<void> {
    const before = this.#project.files;
    let output = "";
    this.#running = new AbortController();
    this.#show(output);
    try {
      const words = ["test", ...flags, "--", this.#project.cart];
      const outcome = await runCommand(this.#module, before, words, this.#running.signal, (text) => this.#show((output += text)));
      if (!outcome) return void (output += "Stopped.\n");
      this.#files = outcome.files;
      // A run keeps the routes that it has found, and any screens that it was asked to.
      this.#project.change(new Map([...changesBetween(before, outcome.files)].filter(([path]) => !isLeftOver(path))), "tool");
    } finally {
      this.#running = null;
      this.#show(output);
    }
  }

  /** The frame is null for an error, at which the debugger stops by itself. */
  #frameOfFailure(test: string): number | null {
    const left = [...this.#files].find(([path]) => fileName(path) === `${test}.failed.json`);
    return left ? (JSON.parse(new TextDecoder().decode(left[1])) as { frame: number | null }).frame : null;
  }

  /** The command's own words, with a button for each test and each place. */
  #show(output: string): void {
    const LONGEST = 50_000;
    part("run-tests").textContent = this.#running ? "Stop" : "Run the tests";
    part("tests").ariaBusy = String(this.#running !== null);
    const row = (line: string): HTMLElement => {
      const [result, place] = [/^(ok {4}|FAILED) (.+)/.exec(line), /^\s*--> (.+):(\d+):\d+$/.exec(line)];
      if (result) {
        const [, word, test] = result;
        const debug = () => void attempt("debug the test", () => this.#listener.debug(test, this.#frameOfFailure(test)));
        const watch = button(word === "FAILED" ? "Debug" : "Watch", debug);
        return element("div", { class: word === "FAILED" ? "result failed" : "result" }, element("span", {}, test), watch);
      }
      if (place) return button(line, () => this.#listener.visit({ file: place[1], line: Number(place[2]) }), { class: "link" });
      return element("div", {}, line.replace(/, where the debugger opens .*/, "").replace("with --update", "with “Keep screens”"));
    };
    part("test-output").replaceChildren(...output.slice(-LONGEST).split("\n").filter(Boolean).map(row));
    part("test-output").scrollTop = part("test-output").scrollHeight;
  }
}
