// The first thing that a visitor sees: games to start from, and their own projects.

import { button, capitalised, element, part } from "../../../../assets/web/elements.js";
import { unpack } from "../../../../assets/web/unpack.js";
import { hasFolders } from "../folders.ts";
import { showHelp } from "../help.ts";
import { attempt, confirm, openDialog } from "../notices.ts";
import { deleteProject, listProjects, type Stored } from "../storage.ts";
import type { Studio } from "../studio.ts";
import type { Workbench } from "../workbench.ts";
import { choice, chooseFiles, dateOf } from "./choices.ts";

async function showLicences(): Promise<void> {
  const text = new TextDecoder().decode(await unpack(part("packed-notices")));
  openDialog("Licences", element("pre", { tabindex: "0" }, `${text}\n\n${NOTICES}`));
}

export async function showHome(studio: Studio): Promise<void> {
  const [stored, games] = await Promise.all([listProjects().catch(() => []), studio.parcels.builtInGames()]);
  const opening = (what: string, open: () => Promise<Workbench | null>) => () =>
    attempt(`open ${what}`, async () => (await open()) && dialog.close());

  const startNew = async () => {
    const bench = await studio.openNew(await studio.parcels.starter("hop"));
    // On a narrow screen it would cover the game.
    if (bench && matchMedia("(min-width: 1200px)").matches) showHelp("tutorial");
    return bench;
  };
  const offers = games.map(({ title, byline, label, contents }) =>
    choice(capitalised(title), capitalised(byline), opening(title, () => studio.openNew(contents)), label),
  );
  offers.unshift(choice("A new game", "Start here, with the tutorial", opening("the starter", startNew), STARTER_PICTURE));

  const row = ({ id, name, changed }: Stored) => {
    const remove = async () => {
      if (!(await confirm(`Delete ${name}?`, "Its earlier versions go too, and this cannot be undone.", "Delete it"))) return;
      if (studio.bench?.keeper.id === id) await studio.bench.keeper.settle().then(() => studio.close());
      await deleteProject(id);
      made.remove();
    };
    const open = choice(name, dateOf(changed), opening(name, () => studio.openStored(id)));
    const made = element("li", {}, open, button("Delete", () => attempt(`delete ${name}`, remove), { "aria-label": `Delete ${name}` }));
    return made;
  };

  const others = [button("Open a file…", opening("that", async () => studio.openFiles(await chooseFiles())))];
  if (hasFolders()) others.push(button("Open a folder…", opening("the folder", () => studio.openFolder())));
  if (document.getElementById("packed-game")) others.push(button("Open this page's game", opening("it", () => studio.openPagesGame())));
  const dialog = openDialog(
    "Make a game",
    element("p", {}, "Choose one to change. Your work stays in this browser, and nothing is sent anywhere."),
    element("div", { class: "offers" }, ...offers),
    ...(stored.length > 0 ? [element("h3", {}, "Your projects"), element("ul", { class: "rows" }, ...stored.map(row))] : []),
    element("div", { class: "actions" }, ...others, element("small", {}, "A .p8, a .p8.png or a zip file"), button("Licences", showLicences)),
  );
  dialog.classList.add("home");
  offers[0].focus();
  // With no project, there is nothing behind it to go back to.
  dialog.addEventListener("close", () => studio.bench || void showHome(studio));
}
