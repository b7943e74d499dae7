// Starts bonk8's language server and its debugger. Both are the `bonk8` program, so all that they know is there.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { launchFor } from "./launch";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const program = vscode.workspace.getConfiguration("bonk8").get<string>("path") || "bonk8";
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("bonk8", {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(program, ["debug"]),
    }),
    vscode.debug.registerDebugConfigurationProvider("bonk8", { resolveDebugConfiguration: complete }),
  );

  const files = ["pico8", "lua"].map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("bonk8", "bonk8", { command: program, args: ["lsp"] }, { documentSelector: files });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot start "${program}". Install bonk8, or give its path in the setting bonk8.path.`);
  }
}

export async function deactivate(): Promise<void> {
  if (client?.needsStop()) await client.stop();
}

/** Fills in what a configuration lacks. F5 with no launch.json gives an empty one. */
async function complete(
  folder: vscode.WorkspaceFolder | undefined,
  given: vscode.DebugConfiguration,
): Promise<vscode.DebugConfiguration | undefined> {
  const found = given.program ? {} : await launchFor(vscode.window.activeTextEditor);
  const { type = "bonk8", request = "launch", name = "bonk8" } = given as Partial<vscode.DebugConfiguration>;
  return found && { cwd: folder?.uri.fsPath, ...found, ...given, type, request, name };
}
