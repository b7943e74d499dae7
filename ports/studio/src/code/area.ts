// All the files of code, with their tabs, their findings and the count of tokens.

import { jumpToDefinition, renameSymbol, type LSPClient } from "@codemirror/lsp-client";
import { openSearchPanel } from "@codemirror/search";
import { EditorView } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-protocol";
import { button, element, part } from "../../../../assets/web/elements.js";
import { folderOf, isCode, isTest, type Changes } from "../files.ts";
import type { Place } from "../machine.ts";
import { notify } from "../notices.ts";
import type { Project } from "../project.ts";
import { isHiddenAt, showData } from "./cart-data.ts";
import { breakpointLines, markStop } from "./debugging.ts";
import { FileEditor } from "./editor.ts";
import { highlight } from "./highlighting.ts";
import { connect, uriOf } from "./language.ts";

/** Counting exports the game, which takes longer than the findings, so it waits for a pause in the typing. */
const COUNTING_DELAY_MS = 1000;
const GLYPHS = { left: "⬅️", right: "➡️", up: "⬆️", down: "⬇️", O: "🅾️", X: "❎" };

export interface Listener {
  /** The code is to come to the front, or has. */
  shown(): void;
  toggledBreakpoint(): void;
}

export class CodeArea {
  readonly #editors = new Map<string, FileEditor>();
  readonly #findings = new Map<string, lsp.Diagnostic[]>();
  readonly #project: Project;
  readonly #server: LSPClient;
  readonly #listener: Listener;
  #front = "";
  #stopped: EditorView | null = null;
  #counting: number | undefined;

  constructor(module: WebAssembly.Module, project: Project, listener: Listener, signal: AbortSignal) {
    [this.#project, this.#listener] = [project, listener];
    this.#server = connect(module, project, { show: (path) => this.#focus(path), hear: (path, found) => this.#hear(path, found) }, signal);
    project.listen((changes, author) => author !== "code" && this.#follow(changes));
    part("editors").replaceChildren();
    part("tokens").textContent = "";
    this.#follow(project.files);

    const tool = (label: string, title: string, action: (view: EditorView) => unknown, name = label) => {
      const act = () => {
        const view = this.#editors.get(this.#front)?.view;
        view?.focus();
        return view && action(view);
      };
      return button(label, act, { title, "aria-label": name });
    };
    const glyph = ([name, text]: [string, string]) =>
      tool(text, `Type the glyph of the ${name} button`, (view) => view.dispatch(view.state.replaceSelection(text)), `Glyph ${name}`);
    part("code-tools").replaceChildren(
      ...Object.entries(GLYPHS).map(glyph),
      tool("Find", "Find and replace (Ctrl+F)", openSearchPanel),
      tool("Rename", "Rename the name at the cursor, in every file (F2)", renameSymbol),
      tool("Definition", "Go to where the name at the cursor is set (Ctrl+click)", jumpToDefinition),
    );
    signal.addEventListener("abort", () => {
      clearTimeout(this.#counting);
      this.#editors.forEach(({ view }) => view.destroy());
    });
  }

  get hasFocus(): boolean {
    return this.#editors.get(this.#front)?.view.hasFocus ?? false;
  }

  /** The lines of each file that has an editor. */
  breakpoints(): [string, number[]][] {
    return [...this.#editors].map(([path, { view }]) => [path, breakpointLines(view.state)]);
  }

  show(path: string): EditorView | null {
    const view = this.#editors.get(path)?.view;
    if (!view) return null;
    this.#bringForward(path);
    this.#listener.shown();
    return view;
  }

  #focus(path: string): EditorView | null {
    const view = this.show(path);
    view?.focus();
    return view;
  }

  /** Puts the cursor on a line, in the middle of the screen. */
  reveal({ file, line }: Place, takesFocus = true): void {
    const view = takesFocus ? this.#focus(file) : this.show(file);
    if (!view) return;
    const { from, text } = view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines)));
    const anchor = from + text.length - text.trimStart().length;
    const effects = [EditorView.scrollIntoView(anchor, { y: "center" }), ...(isHiddenAt(view.state, anchor) ? [showData.of(null)] : [])];
    view.dispatch({ selection: { anchor }, effects });
  }

  /** With null, it takes the mark away. */
  markStop(place: Place | null, error: string | null = null): void {
    this.#stopped?.dispatch({ effects: markStop.of(null) });
    this.#stopped = (place && this.#editors.get(place.file)?.view) ?? null;
    if (place) this.#stopped?.dispatch({ effects: markStop.of({ line: place.line, error }) });
  }

  #follow(changes: Changes): void {
    let hasOtherFiles = false;
    for (const [path, bytes] of [...changes].filter(([path]) => isCode(path))) {
      const editor = this.#editors.get(path);
      if (bytes && editor?.follow(bytes)) continue;
      hasOtherFiles = true;
      editor?.view.dom.parentElement?.remove();
      editor?.view.destroy();
      this.#editors.delete(path);
      this.#findings.delete(path);
      if (bytes) this.#open(path);
    }
    if (!hasOtherFiles) return;
    this.#listFindings();
    const { cart } = this.#project;
    this.#bringForward([this.#front, `${folderOf(cart)}main.lua`, cart].find((path) => this.#editors.has(path)) ?? "");
  }

  #open(path: string): void {
    const editor = FileEditor.open(path, this.#project.files.get(path) ?? new Uint8Array(), this.#server, {
      edited: (bytes) => this.#project.change(new Map([[path, bytes]]), "code"),
      toggledBreakpoint: () => this.#listener.toggledBreakpoint(),
    });
    if (!editor) return notify(`${path} is not UTF-8, so it is kept as it is and cannot be edited here.`, { stays: true });
    this.#editors.set(path, editor);
    part("editors").append(element("div", { hidden: "" }, editor.view.dom));
  }

  #bringForward(front: string): void {
    const isOther = front !== this.#front;
    this.#front = front;
    const paths = [...this.#editors.keys()].sort((one, other) => Number(isTest(one)) - Number(isTest(other)) || one.localeCompare(other));
    const tab = (path: string) => button(path, () => this.#focus(path), { "aria-pressed": String(path === front) });
    part("file-tabs").replaceChildren(...paths.map(tab));
    for (const [path, { view }] of this.#editors) view.dom.parentElement?.toggleAttribute("hidden", path !== front);
    if (isOther) this.#refresh();
  }

  #hear(path: string, findings: lsp.Diagnostic[]): void {
    const hadAny = (this.#findings.get(path)?.length ?? 0) > 0;
    this.#findings.set(path, findings);
    if (hadAny || findings.length > 0) this.#listFindings();
    if (path === this.#front) this.#refresh();
  }

  /** Asks for what is less urgent than the findings. */
  #refresh(): void {
    const view = this.#editors.get(this.#front)?.view;
    if (view) highlight(view).catch(console.warn);
    clearTimeout(this.#counting);
    this.#counting = setTimeout(() => void this.#countTokens().catch(console.warn), part("tokens").textContent ? COUNTING_DELAY_MS : 0);
  }

  async #countTokens(): Promise<void> {
    const params = { textDocument: { uri: uriOf(this.#project.cart) } };
    const total = (await this.#server.request<typeof params, lsp.CodeLens[]>("textDocument/codeLens", params))[0].command?.title ?? "";
    [part("tokens").textContent, part("tokens").title] = [/\d+ of \d+ tokens/.exec(total)?.[0] ?? "", total];
  }

  #listFindings(): void {
    const MOST_LISTED = 50;
    const all = [...this.#findings].flatMap(([file, findings]) => findings.map((finding) => ({ file, ...finding })));
    const row = ({ file, range, severity, message }: (typeof all)[number]) => {
      const place = { file, line: range.start.line + 1 };
      const made = button("", () => this.reveal(place), { class: severity === 1 ? "error" : "warning" });
      made.append(element("b", {}, `${file}:${place.line}`), " ", typeof message === "string" ? message : message.value);
      return made;
    };
    part("findings").replaceChildren(...all.slice(0, MOST_LISTED).map(row));
  }
}
