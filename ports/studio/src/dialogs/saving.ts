// Getting a project out of the browser: as files to keep working on, and as things to give away.

import { download, element } from "../../../../assets/web/elements.js";
import { changesBetween, stem, type Bytes } from "../files.ts";
import { Folder, hasFolders } from "../folders.ts";
import { Refusal } from "../machine.ts";
import { attempt, notify, openDialog } from "../notices.ts";
import { plainName, type Parcels } from "../parcels.ts";
import type { Contents } from "../project.ts";
import type { Workbench } from "../workbench.ts";
import { runCommand } from "../workers.ts";
import { choice } from "./choices.ts";

const OUT = ".out/";

/** A project that has not been changed since it was opened from a file of this kind is that very file. */
const originalOf = ({ original }: Contents, ending: string) => (original?.name.toLowerCase().endsWith(ending) ? original : undefined);

async function save(contents: Contents, ending: string, make: () => Promise<Bytes>): Promise<void> {
  const original = originalOf(contents, ending);
  if (original) download(original.name, original.bytes);
  else download(plainName(contents.name) + ending, await make());
}

export const saveZip = (parcels: Parcels, contents: Contents): Promise<void> =>
  save(contents, ".zip", () => parcels.zip(contents.files, `${plainName(contents.name)}/`));

export async function saveToFolder(bench: Workbench, known: Folder | null): Promise<void> {
  const folder = known ?? (await Folder.choose());
  await folder.write(bench.project.files);
  bench.folder = folder;
  notify(`Saved to the folder ${folder.name}.`);
}

/** A dialog whose choices may run `bonk8 export`, and which shows what that says. Closing it stops the command. */
class Exporter {
  readonly output = element("pre", { class: "output", role: "log", tabindex: "0" });
  readonly #parcels: Parcels;
  #running = new AbortController();

  constructor(parcels: Parcels) {
    this.#parcels = parcels;
  }

  open(title: string, ...choices: Node[]): void {
    openDialog(title, element("div", { class: "choices" }, ...choices), this.output).addEventListener("close", () => this.#running.abort());
  }

  /** A game of several carts comes as a zip file of them. */
  async export({ cart, files }: Contents, ending: string): Promise<void> {
    this.#running.abort();
    this.#running = new AbortController();
    this.output.textContent = "Exporting…\n";
    const [name, before] = [stem(cart) + ending, new Map(files).set(`${OUT}.keep`, new Uint8Array())];
    const print = (text: string) => this.output.append(text);
    const outcome = await runCommand(this.#parcels.module, before, ["export", "--", cart, OUT + name], this.#running.signal, print);
    if (!outcome) return;
    this.output.textContent = (this.output.textContent ?? "")
      .replaceAll(OUT, "")
      .replace(/^(Exporting…\n|bonk8: )/gm, "")
      .replace(/(has no label:).*/, "$1 the Label button under the game takes one");
    if (!outcome.hasPassed) throw new Refusal("nothing was made, for the reason below");
    const isProduct = (path: string) => path.startsWith(OUT) && !path.endsWith("-check.txt");
    const made = [...changesBetween(before, outcome.files)].flatMap(([path, bytes]) => (bytes && isProduct(path) ? [[path.slice(OUT.length), bytes] as const] : []));
    if (made.length === 1) download(...made[0]);
    else download(`${stem(cart)}-carts.zip`, await this.#parcels.zip(new Map(made), ""));
  }
}

export function showSaving(parcels: Parcels, bench: Workbench): void {
  const [exporter, contents] = [new Exporter(parcels), () => bench.project.contents];
  const option = (title: string, about: string, action: () => Promise<void>) => choice(title, about, () => attempt("save it", action));
  const savePicture = async () => {
    const original = originalOf(contents(), ".png");
    if (original) download(original.name, original.bytes);
    else await exporter.export(contents(), ".p8.png");
  };
  const { folder } = bench;
  exporter.open(
    "Save a copy",
    option("The whole project (.zip)", "Every file, as bonk8 has them on a desktop", () => saveZip(parcels, contents())),
    option("One cart (.p8)", "The code and the art in one text file, without the tests", () => save(contents(), ".p8", () => parcels.oneCart(contents()))),
    option("A cartridge (.p8.png)", "The game in a picture, which PICO-8 opens too", savePicture),
    ...(folder ? [option(`To the folder ${folder.name}`, "Ctrl+S does this too", () => saveToFolder(bench, folder))] : []),
    ...(hasFolders() ? [option("To a folder…", "It never replaces a file that it has not seen", () => saveToFolder(bench, null))] : []),
  );
}

export function showSharing(parcels: Parcels, bench: Workbench): void {
  const exporter = new Exporter(parcels);
  const option = (title: string, about: string, ending: string) =>
    choice(title, about, () => attempt("export it", () => exporter.export(bench.project.contents, ending)));
  const makeLink = async () => {
    const link = location.href.split("#")[0] + (await parcels.link(bench.project.contents));
    const input = element("input", { readonly: "", value: link, "aria-label": "The link" });
    const where = location.protocol === "file:" ? "This page is a file on your computer, so for other people, put it on a site first." : "";
    exporter.output.replaceChildren(input, `It has ${link.length.toLocaleString()} characters. ${where}`);
    input.select();
    // Where the clipboard is denied, the link is there to be copied by hand.
    await navigator.clipboard?.writeText(link).then(() => notify("The link is on your clipboard."), console.info);
  };
  exporter.open(
    "Share your game",
    option("A web page (.html)", "One file that plays on any computer or phone", ".html"),
    option("For itch.io (.zip)", "Upload it there as an HTML project", ".zip"),
    option("A cart for PICO-8 (.p8.png)", "It is played first, to check that it is the same game", ".p8.png"),
    choice("A link", "It holds the whole project, and opens a copy of it in this studio", () => attempt("make a link", makeLink)),
  );
}
