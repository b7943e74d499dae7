// The editor of one file.

import { acceptCompletion, autocompletion, completionKeymap, selectedCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService, indentUnit, type IndentContext } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import * as client from "@codemirror/lsp-client";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, Prec, Transaction, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, highlightSpecialChars, keymap } from "@codemirror/view";
import { encode, type Bytes } from "../files.ts";
import { cartData, followed } from "./cart-data.ts";
import { breakpointGutter, stopMark } from "./debugging.ts";
import { highlighting } from "./highlighting.ts";
import { uriOf } from "./language.ts";

const CLOSING_LINE = /^\s*(end|else|elseif|until|\})/;

/** A guess from the line before, which is all that typing needs. */
function indentation(context: IndentContext, position: number): number | null {
  const line = context.lineAt(position, 1);
  const before = line.from > 0 ? context.lineAt(line.from - (context.simulatedBreak === position ? 0 : 1), -1) : null;
  if (!before) return null;
  const opens = /(\b(then|do|else|repeat)|\bfunction\b[^()]*\([^()]*\)|[{(])\s*$/.test(before.text.replace(/--.*/, ""));
  const closes = new RegExp(`${CLOSING_LINE.source}(?!\\w)`).test(line.text);
  return Math.max(0, context.lineIndent(before.from, -1) + (Number(opens) - Number(closes)) * context.unit);
}

/** Enter after a word that is whole already starts a new line. */
function acceptIfItAdds(view: EditorView): boolean {
  const [{ head }, option] = [view.state.selection.main, selectedCompletion(view.state)];
  const word = view.state.wordAt(head);
  const isWhole = word && option?.apply === undefined && option?.label === view.state.sliceDoc(word.from, head);
  return !isWhole && acceptCompletion(view);
}

const definitionOnCtrlClick = EditorView.domEventHandlers({
  mousedown(event, view) {
    const anchor = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
    if (anchor === null) return false;
    view.dispatch({ selection: { anchor } });
    return client.jumpToDefinition(view);
  },
});

const COMMON: Extension = [
  history(),
  drawSelection(),
  highlightActiveLine(),
  highlightSpecialChars(),
  highlightSelectionMatches({ minSelectionLength: 2 }),
  bracketMatching(),
  search({ top: true }),
  indentOnInput(),
  indentService.of(indentation),
  EditorState.tabSize.of(2),
  EditorState.languageData.of(() => [{ commentTokens: { line: "--" }, indentOnInput: new RegExp(`${CLOSING_LINE.source}.?$`) }]),
  EditorView.theme({}, { dark: true }),
  autocompletion({ override: [client.serverCompletionSource], defaultKeymap: false, icons: false }),
  client.hoverTooltips(),
  client.signatureHelp(),
  definitionOnCtrlClick,
  highlighting,
  stopMark,
  Prec.highest(
    keymap.of([{ key: "Enter", run: acceptIfItAdds }, { key: "Tab", run: acceptCompletion }, ...completionKeymap.filter(({ key }) => key !== "Enter")]),
  ),
  keymap.of([
    // The page has its own use for these.
    ...[...defaultKeymap, ...lintKeymap].filter(({ key }) => key !== "Mod-Enter" && key !== "F8"),
    ...historyKeymap,
    ...searchKeymap,
    ...client.renameKeymap,
    ...client.jumpToDefinitionKeymap,
    ...client.findReferencesKeymap,
    indentWithTab,
  ]),
];

/** Null if the bytes are not UTF-8, which an editor would spoil. */
function textIn(bytes: Bytes): string | null {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

export interface Listener {
  edited(bytes: Bytes): void;
  toggledBreakpoint(): void;
}

export class FileEditor {
  readonly view: EditorView;
  /** How the file was saved, which edits keep to: its byte order mark if it has one, and the end of its lines. */
  #mark = "";
  #lineEnd = "\n";

  /** Null for a file that is not text. */
  static open(path: string, bytes: Bytes, server: client.LSPClient, listener: Listener): FileEditor | null {
    return textIn(bytes) === null ? null : new FileEditor(path, bytes, server, listener);
  }

  private constructor(path: string, bytes: Bytes, server: client.LSPClient, listener: Listener) {
    const [doc, gutter] = [this.#read(bytes), breakpointGutter(() => listener.toggledBreakpoint())];
    const onUpdate = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged) return;
      server.sync();
      if (transactions.every((transaction) => transaction.annotation(followed))) return;
      listener.edited(encode(this.#mark + state.doc.sliceString(0, state.doc.length, this.#lineEnd)));
    });
    const own = [
      gutter.extension,
      keymap.of([{ key: "F9", run: gutter.toggleAtCursor }]),
      indentUnit.of(/^\t/m.test(doc) ? "\t" : " "),
      /\.p8$/i.test(path) ? cartData : [],
      EditorView.contentAttributes.of({ "aria-label": path, tabindex: "0" }),
      server.plugin(uriOf(path), "pico8"),
      onUpdate,
    ];
    this.view = new EditorView({ doc, extensions: [own, COMMON] });
    // That lets the filters put the cursor where it may be.
    this.view.dispatch({ selection: { anchor: 0 } });
  }

  #read(bytes: Bytes): string {
    const text = new TextDecoder().decode(bytes);
    this.#mark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? "\ufeff" : "";
    this.#lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    return text.replace(/\r\n?/g, "\n");
  }

  /** Takes the file as something else has left it, if that is text. Only what differs is replaced, so the cursor and the breakpoints stay. */
  follow(bytes: Bytes): boolean {
    if (textIn(bytes) === null) return false;
    const [old, text] = [this.view.state.doc.toString(), this.#read(bytes)];
    const shorter = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < shorter && old[start] === text[start]) start++;
    while (end < shorter - start && old[old.length - 1 - end] === text[text.length - 1 - end]) end++;
    const changes = { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
    this.view.dispatch({ changes, annotations: [followed.of(true), Transaction.addToHistory.of(false)] });
    return true;
  }
}
