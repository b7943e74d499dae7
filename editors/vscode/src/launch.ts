// Works out what F5 means from the file that is open.

import { readdir } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

export interface Launch {
  program: string;
  test?: string;
  tests?: string;
}

/** The folders above a file in which its cart is looked for, as the language server has it. */
const FOLDERS_ABOVE = 4;

/** Gives nothing if there is no game to play, or the person would not choose one. */
export async function launchFor(editor: vscode.TextEditor | undefined): Promise<Launch | undefined> {
  const file = editor?.document.uri.scheme === "file" ? editor.document.fileName : undefined;
  if (file && /\.(p8|failed\.json)$/i.test(file)) return { program: file };

  const folder = file ? path.dirname(file) : vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const carts = folder ? await nearestCarts(folder) : [];
  if (carts.length === 0) {
    if (file?.endsWith(".lua")) return { program: file };
    void vscode.window.showErrorMessage("Open a .p8 or a .lua file to debug it.");
    return undefined;
  }
  const program = carts.length === 1 ? carts[0] : await vscode.window.showQuickPick(carts, { title: "Which cart?" });
  if (!program) return undefined;
  const test = editor && testAtCursor(editor);
  return test ? { program, test, tests: file } : { program };
}

async function nearestCarts(start: string): Promise<string[]> {
  for (let folder = start, height = 0; height <= FOLDERS_ABOVE; folder = path.dirname(folder), height++) {
    const names = await readdir(folder).catch((): string[] => []);
    const carts = names.filter((name) => /\.p8$/i.test(name)).map((name) => path.join(folder, name));
    if (carts.length > 0) return carts;
  }
  return [];
}

/** In a file of tests, the last one that begins on the cursor's line or before it, or else the first. */
function testAtCursor({ document, selection }: vscode.TextEditor): string | undefined {
  if (!path.dirname(document.fileName).split(path.sep).slice(-2).includes("tests")) return undefined;
  const cursor = document.offsetAt(document.lineAt(selection.active.line).range.end);
  const tests = [...document.getText().matchAll(/^\s*function\s+(test_\w+)/gm)];
  return (tests.filter((test) => test.index <= cursor).pop() ?? tests[0])?.[1];
}
