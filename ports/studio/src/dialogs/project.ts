// The dialogs about the open project: its name, its files and its earlier versions.

import { button, element } from "../../../../assets/web/elements.js";
import { changesBetween, encode, folderOf, isCode, isHidden, isTest, type Bytes } from "../files.ts";
import { Refusal } from "../machine.ts";
import { askForText, attempt, confirm, notify, openDialog } from "../notices.ts";
import { checkSize } from "../project.ts";
import { listVersions, type Stored } from "../storage.ts";
import type { Workbench } from "../workbench.ts";
import { choice, chooseFiles, dateOf } from "./choices.ts";

export async function renameProject({ project }: Workbench): Promise<void> {
  const name = await askForText("Rename the project", "Name", project.contents.name, "Rename");
  if (name) project.rename(name);
}

/** Tells whether to go on with a change that takes something away. That is without asking, if a version can be kept first. */
async function mayReplace({ keeper }: Workbench, what: string): Promise<boolean> {
  return (await keeper.setAside()) || confirm(`${what}?`, "The browser cannot keep the project as it is now, so this cannot be undone.", "Go on");
}

/** Refuses a path that some desktop could not hold, or that clashes with another. */
function checkNewPath({ project }: Workbench, path: string): void {
  if (!path.split("/").every((name) => /^[\p{L}\p{N}_][\p{L}\p{N}_ .()-]*$/u.test(name) && !/[. ]$/.test(name))) {
    throw new Refusal("a name may have letters, digits, spaces, dots and dashes, with a slash after a folder");
  }
  const clashes = (other: string) => [other, path].map((it) => `${it.toLowerCase()}/`).some((it, index, both) => both[1 - index].startsWith(it));
  const taken = [...project.files.keys()].find(clashes);
  if (taken) throw new Refusal(`there is a ${taken} already`);
}

export async function addCodeFile(bench: Workbench): Promise<void> {
  const typed = await askForText("A new file of code", "Name, such as enemies.lua or tests/jumps.lua", "", "Add it");
  if (!typed) return;
  const name = isCode(typed) ? typed : `${typed}.lua`;
  const path = folderOf(bench.project.cart) + name;
  checkNewPath(bench, name);
  checkNewPath(bench, path);
  const text = /\.p8$/i.test(path) ? "pico-8 cartridge // http://www.pico-8.com\nversion 43\n__lua__\n" : "";
  addFiles(bench, new Map([[path, encode(text)]]));
  bench.code.reveal({ file: path, line: Infinity });
  if (!text && !isTest(path)) notify(`To use it, put this line in your code: #include ${name}`, { stays: true });
}

function addFiles({ project }: Workbench, files: Map<string, Bytes>): void {
  checkSize("the project", [...new Map([...project.files, ...files]).values()].map(({ length }) => length));
  project.change(files, "tool");
}

export function showFiles(bench: Workbench): void {
  const { project } = bench;
  const list = element("ul", { class: "rows" });
  const act = (what: string, action: () => Promise<void>) => () => attempt(what, action).then(fill);
  const row = (path: string, bytes: Bytes) => {
    const rename = async () => {
      const other = await askForText(`Rename ${path}`, "Name. Change any #include of it too", path, "Rename");
      if (!other || other === path) return;
      checkNewPath(bench, other);
      project.change(new Map([[path, null], [other, project.files.get(path) ?? bytes]]), "tool");
    };
    const remove = async () => {
      if (!(await mayReplace(bench, `Delete ${path}`))) return;
      project.change(new Map([[path, null]]), "tool");
      notify(`${path} is deleted. Versions can bring it back.`);
    };
    const tools = [
      button("Rename", act("rename it", rename), { "aria-label": `Rename ${path}` }),
      button("Delete", act("delete it", remove), { "aria-label": `Delete ${path}` }),
    ];
    return element("li", {}, element("span", {}, path), ...(path === project.cart ? [element("small", {}, "The cart that starts")] : tools));
  };
  const fill = () => {
    const shown = [...project.files].filter(([path]) => !isHidden(path)).sort(([one], [other]) => one.localeCompare(other));
    list.replaceChildren(...shown.map(([path, bytes]) => row(path, bytes)));
  };
  const upload = async () => {
    const [chosen, files] = [await chooseFiles(), new Map<string, Bytes>()];
    checkSize("that", chosen.map(({ size }) => size));
    for (const file of chosen) files.set(folderOf(project.cart) + file.name, new Uint8Array(await file.arrayBuffer()));
    const replaced = [...files.keys()].filter((path) => project.files.has(path));
    for (const path of files.keys()) if (!replaced.includes(path)) checkNewPath(bench, path);
    if (replaced.length === 0 || (await mayReplace(bench, `Replace ${replaced.join(", ")}`))) addFiles(bench, files);
  };
  fill();
  const about = element("small", {}, "Such as a sheet.png from a paint program, or another cart");
  openDialog("Files", list, element("div", { class: "actions" }, button("Add from your computer…", act("add that", upload)), about));
}

export async function showVersions(bench: Workbench): Promise<void> {
  await bench.keeper.settle();
  const { project } = bench;
  const row = (version: Stored) => {
    const restore = async () => {
      if (!(await mayReplace(bench, "Go back"))) return;
      project.replace({ ...version, name: project.contents.name }, "tool");
      dialog.close();
      notify("The project is back as it was then. What it replaced is now a version too.");
    };
    const differing = [...changesBetween(project.files, version.files).keys()];
    const about = differing.length > 0 ? `Differs in ${differing.join(", ")}` : "The same as now";
    return element("li", {}, choice(dateOf(version.changed), about, () => attempt("go back", restore)));
  };
  const versions = await listVersions(bench.keeper.id);
  const lead = versions.length > 0 ? "Choose one to go back to. The project as it is now is kept too." : "There are none yet.";
  const dialog = openDialog(
    "Earlier versions",
    element("p", {}, `${lead} One is kept for each minute of work.`),
    element("ul", { class: "rows" }, ...versions.map(row)),
  );
}
