// Colours for code. They come from the language server, so the page has no grammar of its own.

import { LSPPlugin } from "@codemirror/lsp-client";
import { RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, type DecorationSet } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-protocol";

const setColours = StateEffect.define<DecorationSet>();

export const highlighting = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (colours, { effects, changes }) => effects.find((effect) => effect.is(setColours))?.value ?? colours.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export async function highlight(view: EditorView): Promise<void> {
  const [plugin, { doc }] = [LSPPlugin.get(view), view.state];
  if (!plugin) return;
  const params = { textDocument: { uri: plugin.uri } };
  const tokens = await plugin.client.request<typeof params, lsp.SemanticTokens | null>("textDocument/semanticTokens/full", params);
  const legend = plugin.client.serverCapabilities?.semanticTokensProvider?.legend;
  // The findings for a later text will bring another request.
  if (!tokens || !legend || view.state.doc !== doc) return;
  const mark = (type: string) => Decoration.mark({ class: `lua-${type}`, inclusiveEnd: type === "comment" });
  const [marks, builtIn] = [legend.tokenTypes.map(mark), mark("built-in")];
  const builtInBit = 1 << legend.tokenModifiers.indexOf("defaultLibrary");
  const colours = new RangeSetBuilder<Decoration>();
  for (let [index, line, column] = [0, doc.line(1), 0]; index < tokens.data.length; index += 5) {
    const [lines, columns, length, type, modifiers] = tokens.data.slice(index, index + 5);
    if (lines > 0) [line, column] = [doc.line(Math.min(line.number + lines, doc.lines)), 0];
    column += columns;
    const [from, to] = [line.from + column, Math.min(line.from + column + length, line.to)];
    if (from < to) colours.add(from, to, modifiers & builtInBit ? builtIn : marks[type]);
  }
  view.dispatch({ effects: setColours.of(colours.finish()) });
}
