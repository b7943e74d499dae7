// The link between the code's editors and bonk8's language server, which runs in a worker.

import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { LSPClient, LSPPlugin, Workspace, type WorkspaceFile } from "@codemirror/lsp-client";
import type { EditorView } from "@codemirror/view";
import DOMPurify from "dompurify";
import type * as lsp from "vscode-languageserver-protocol";
import { notify } from "../notices.ts";
import type { Project } from "../project.ts";
import { startWorker } from "../workers.ts";

export const uriOf = (path: string): string => `file:///${path.split("/").map(encodeURIComponent).join("/")}`;
export const pathOf = (uri: string): string => decodeURIComponent(uri.slice("file:///".length));

export interface Listener {
  /** Brings a file to the front. */
  show(path: string): EditorView | null;
  /** The server has checked the latest text of a file, or has found something in one that has no editor. */
  hear(path: string, findings: lsp.Diagnostic[]): void;
}

/** Each file of code has one editor, for as long as it is in the project. */
class Editors extends Workspace {
  files: (WorkspaceFile & { view: EditorView })[] = [];
  readonly #listener: Listener;

  constructor(client: LSPClient, listener: Listener) {
    super(client);
    this.#listener = listener;
  }

  syncFiles() {
    return this.files.flatMap((file) => {
      const plugin = LSPPlugin.get(file.view);
      if (!plugin || plugin.unsyncedChanges.empty) return [];
      const update = { file, changes: plugin.unsyncedChanges, prevDoc: file.doc };
      [file.doc, file.version] = [file.view.state.doc, file.version + 1];
      plugin.clear();
      return [update];
    });
  }

  openFile(uri: string, languageId: string, view: EditorView): void {
    const file = { uri, languageId, view, version: 0, doc: view.state.doc, getView: () => view };
    this.files.push(file);
    this.client.didOpen(file);
  }

  closeFile(uri: string): void {
    this.files = this.files.filter((file) => file.uri !== uri);
    this.client.didClose(uri);
  }

  override displayFile(uri: string): Promise<EditorView | null> {
    return Promise.resolve(this.#listener.show(pathOf(uri)));
  }
}

function showFindings(client: LSPClient, { uri, version, diagnostics }: lsp.PublishDiagnosticsParams, listener: Listener): true {
  const file = client.workspace.getFile(uri);
  const view = file?.getView();
  const plugin = view && LSPPlugin.get(view);
  // Those for a later text are on their way.
  if (plugin && (version !== file?.version || !plugin.unsyncedChanges.empty)) return true;
  if (plugin) {
    const placed = ({ range, severity, message }: lsp.Diagnostic): Diagnostic => ({
      from: plugin.fromPosition(range.start),
      to: plugin.fromPosition(range.end),
      severity: severity === 1 ? "error" : "warning",
      message: typeof message === "string" ? message : message.value,
    });
    view.dispatch(setDiagnostics(view.state, diagnostics.map(placed)));
  }
  listener.hear(pathOf(uri), diagnostics);
  return true;
}

export function connect(module: WebAssembly.Module, project: Project, listener: Listener, signal: AbortSignal): LSPClient {
  const subscribers = new Set<(message: string) => void>();
  const send = startWorker(module, project.files, signal, (message) => {
    if ("language" in message) subscribers.forEach((subscriber) => subscriber(message.language));
    else if ("failure" in message) notify(`The code cannot be checked: ${message.failure}`, { isError: true });
  });
  // What is typed reaches the server as messages.
  project.listen((changes, author) => author !== "code" && send({ changes }));
  const client = new LSPClient({
    rootUri: "file:///",
    timeout: 60_000,
    workspace: (client) => new Editors(client, listener),
    // Help quotes the cart's comments, which may be a stranger's.
    sanitizeHTML: (html) => DOMPurify.sanitize(html, { ALLOWED_TAGS: ["p", "pre", "code", "br", "em", "strong"], ALLOWED_ATTR: [] }),
    extensions: [{ clientCapabilities: { textDocument: { publishDiagnostics: { versionSupport: true } } } }],
    notificationHandlers: {
      "textDocument/publishDiagnostics": (client, params: lsp.PublishDiagnosticsParams) => showFindings(client, params, listener),
      "window/showMessage": (_, { message }: lsp.ShowMessageParams) => (notify(message), true),
    },
  });
  return client.connect({
    send: (language) => send({ language }),
    subscribe: (subscriber) => subscribers.add(subscriber),
    unsubscribe: (subscriber) => subscribers.delete(subscriber),
  });
}
