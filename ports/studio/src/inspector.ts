// What the debugger has to show: the calls that led to a stop, their variables, what drew a pixel, and the log.

import { button, element, part } from "../../../assets/web/elements.js";
import { Refusal, type Clue, type Place } from "./machine.ts";
import { reasonOf } from "./notices.ts";

/** Sends a request of the Debug Adapter Protocol, and gives the body of its response. */
export type Ask = <Body>(command: string, parameters?: object) => Body;

export interface Frame extends Place {
  id: number;
  name: string;
}

interface Variable {
  name: string;
  value?: string;
  type?: string;
  variablesReference: number;
}

const [MOST_VARIABLES, MOST_LOG_LINES] = [300, 300];

/** The debugger's paths start from the root of the project. */
export const inProject = (path: string): string => path.replace(/^\.?\//, "");

export function showPanel(name: "values" | "tests" | "log"): void {
  for (const tab of part("panel-tabs").querySelectorAll("button")) {
    tab.setAttribute("aria-pressed", String(tab.dataset.panel === name));
    part(tab.dataset.panel ?? "").hidden = tab.dataset.panel !== name;
  }
}

export class Inspector {
  readonly #ask: Ask;
  readonly #visit: (place: Place) => void;
  /** The lists that the person has opened, by the names that lead to them. They stay open from one stop to the next. */
  readonly #opened = new Set(["Locals", "Upvalues", "Top-level locals", "Globals"]);
  #frame: Frame | null = null;
  #unlogged: string[] = [];

  /** `pause` stops a game that is running, as only then can it be asked anything. */
  constructor(ask: Ask, visit: (place: Place) => void, pause: () => void, signal: AbortSignal) {
    [this.#ask, this.#visit] = [ask, visit];
    part("log").replaceChildren();
    this.clear();
    const input = part("question") as HTMLInputElement;
    const submit = (event: Event) => {
      event.preventDefault();
      pause();
      part("answer").textContent = this.#evaluate(input.value);
      input.select();
    };
    input.form?.addEventListener("submit", submit, { signal });
  }

  clear(): void {
    this.#frame = null;
    for (const id of ["answer", "clues", "stack", "variables"]) part(id).replaceChildren();
  }

  /** Gives the innermost call that is in one of the project's files. */
  showStop(threadId: number, isOwn: (file: string) => boolean): Frame | null {
    type Described = { id: number; name: string; line: number; source: { path: string } };
    const { stackFrames } = this.#ask<{ stackFrames: Described[] }>("stackTrace", { threadId, levels: 40 });
    const frames = stackFrames.map(({ source, ...frame }) => ({ ...frame, file: inProject(source.path) })).filter(({ file }) => isOwn(file));
    const choose = (frame: Frame) => {
      this.#showVariables(frame);
      this.#visit(frame);
    };
    this.clear();
    part("stack").replaceChildren(...frames.map((frame) => this.#row(frame.name, frame, () => choose(frame))));
    if (frames.length > 0) this.#showVariables(frames[0]);
    return frames[0] ?? null;
  }

  /** The last call comes first. */
  showClues(clues: Clue[]): void {
    const placed = clues.filter(({ stack }) => stack.length > 0).map(({ what, stack }) => ({ what, file: inProject(stack[0].file), line: stack[0].line }));
    part("clues").replaceChildren(...placed.map((clue) => this.#row(clue.what, clue, () => this.#visit(clue))));
    if (placed.length > 0) this.#visit(placed[0]);
    showPanel("values");
  }

  log(text: string): void {
    this.#unlogged.push(text);
  }

  /** A game may print thousands of lines in a frame, so they are shown together, and only the latest. */
  flushLog(): void {
    if (this.#unlogged.length === 0) return;
    const log = part("log");
    log.append(...this.#unlogged.slice(-MOST_LOG_LINES).map((text) => text.slice(0, 2000)));
    while (log.childNodes.length > MOST_LOG_LINES) log.firstChild?.remove();
    this.#unlogged = [];
    if (!log.hidden) log.scrollTop = log.scrollHeight;
  }

  #row(text: string, { file, line }: Place, action: () => void): HTMLElement {
    const made = button("", action, { class: "place" });
    made.append(element("span", {}, text), element("small", {}, `${file}:${line}`));
    return made;
  }

  #showVariables(frame: Frame): void {
    this.#frame = frame;
    const { scopes } = this.#ask<{ scopes: Variable[] }>("scopes", { frameId: frame.id });
    const shown = scopes.filter((scope) => scope.name !== "Machine" && this.#members(scope).length > 0);
    part("variables").replaceChildren(...shown.map((scope) => this.#variable(scope, scope.name)));
  }

  /** Functions come last, as they seldom matter. */
  #members({ variablesReference }: Variable): Variable[] {
    const { variables } = this.#ask<{ variables: Variable[] }>("variables", { variablesReference, count: MOST_VARIABLES });
    return variables.sort((one, other) => Number(one.type === "function") - Number(other.type === "function"));
  }

  #variable(variable: Variable, path: string): HTMLElement {
    const { name, value = "", variablesReference } = variable;
    const label = [element("b", {}, name), " ", value];
    if (variablesReference === 0) return element("div", { class: "variable" }, ...label);
    const list = element("details", {}, element("summary", {}, ...label));
    const fill = () => {
      if (list.children.length > 1) return;
      list.append(...this.#members(variable).map((member) => this.#variable(member, `${path}.${member.name}`)));
    };
    list.open = this.#opened.has(path);
    if (list.open) fill();
    list.addEventListener("toggle", () => {
      this.#opened[list.open ? "add" : "delete"](path);
      if (list.open && list.isConnected) fill();
    });
    return list;
  }

  #evaluate(expression: string): string {
    try {
      const { result } = this.#ask<{ result: string }>("evaluate", { expression, frameId: this.#frame?.id, context: "repl" });
      // It may have been an assignment.
      if (this.#frame) this.#showVariables(this.#frame);
      return result || "Done.";
    } catch (cause) {
      if (!(cause instanceof Refusal)) throw cause;
      return reasonOf(cause);
    }
  }
}
