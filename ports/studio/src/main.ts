// Starts the studio, and connects what is the same for every project: the top bar, the keys, and files that are dropped.

import { XzReadableStream } from "xz-decompress";
import { part } from "../../../assets/web/elements.js";
import { streamOf } from "../../../assets/web/unpack.js";
import { showHome } from "./dialogs/home.ts";
import { addCodeFile, renameProject, showFiles, showVersions } from "./dialogs/project.ts";
import { saveToFolder, saveZip, showSaving, showSharing } from "./dialogs/saving.ts";
import { setUpHelp } from "./help.ts";
import { showPanel } from "./inspector.ts";
import { attempt, notify, reasonOf } from "./notices.ts";
import { Studio } from "./studio.ts";
import type { Workbench } from "./workbench.ts";

/** The ids of the buttons that keys press. */
const SHORTCUTS: Record<string, string> = { "Ctrl+Enter": "restart", F8: "play", F10: "next", "Shift+F10": "stepBack" };

function connectButtons(studio: Studio): void {
  const on = (id: string, what: string, action: (bench: Workbench) => unknown) =>
    part(id).addEventListener("click", () => void attempt(what, () => studio.bench && action(studio.bench)));
  on("projects", "list the projects", () => showHome(studio));
  on("name", "rename it", renameProject);
  on("add-file", "add it", addCodeFile);
  on("files", "list the files", showFiles);
  on("versions", "list the versions", showVersions);
  on("save", "save it", (bench) => showSaving(studio.parcels, bench));
  on("share", "share it", (bench) => showSharing(studio.parcels, bench));
  on("rescue", "download it", (bench) => saveZip(studio.parcels, bench.project.contents));
  for (const tab of part("panel-tabs").querySelectorAll("button")) {
    tab.addEventListener("click", () => showPanel(tab.dataset.panel as Parameters<typeof showPanel>[0]));
  }
}

function connectKeys(studio: Studio): void {
  const onKey = (event: KeyboardEvent) => {
    const { bench } = studio;
    const chord = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${event.key}`;
    if (!bench || document.querySelector("dialog[open]") || !(chord in SHORTCUTS || chord === "Ctrl+s")) return;
    event.preventDefault();
    if (chord in SHORTCUTS) part(SHORTCUTS[chord]).click();
    else if (bench.folder) void attempt("save it", () => saveToFolder(bench, bench.folder));
    else if (part("storage-warning").hidden) notify("Each change is kept in this browser as you make it. Save makes a copy on your computer.");
    else part("save").click();
  };
  addEventListener("keydown", onKey);
}

function connectOpening(studio: Studio): void {
  const opening = (what: string, open: () => Promise<unknown>) =>
    void attempt(`open ${what}`, async () => {
      const before = studio.bench;
      await open();
      if (studio.bench !== before) document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
    });
  addEventListener("hashchange", () => opening("the link", () => studio.openLink()));
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  const onDrop = (event: DragEvent) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    // The code's editor would otherwise type the file in.
    event.preventDefault();
    event.stopPropagation();
    opening("that", () => studio.openFiles(files));
  };
  addEventListener("drop", onDrop, { capture: true });
}

async function start(): Promise<void> {
  const module = new XzReadableStream(streamOf(part("packed-module")));
  const studio = new Studio(await WebAssembly.compileStreaming(new Response(module, { headers: { "content-type": "application/wasm" } })));
  connectButtons(studio);
  connectKeys(studio);
  connectOpening(studio);
  setUpHelp();
  await studio.resume();
  if (!studio.bench) {
    const said = [...part("notices").children];
    await showHome(studio);
    document.querySelector("dialog .notices")?.append(...said);
  }
  part("loading").remove();
  performance.mark("ready");
}

start().catch((cause: unknown) => (part("loading").textContent = `The studio cannot start: ${reasonOf(cause)}`));
