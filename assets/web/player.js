// The player for any cart.

import { capitalised, part } from "./elements.js";
import { Game, openLicences } from "./game.js";
import { openHoldings } from "./holdings.js";
import { Library } from "./library.js";
import { say, showMessage } from "./notices.js";
import { giveUp, openPage } from "./page.js";
import { Shelf } from "./shelf.js";

/** @typedef {import("./library.js").Chosen} Chosen */

const MOST_ERRORS_TOLD = 3;
/** In milliseconds. */
const NEWS_TIME = 3000;

const library = new Library(openPage());
const shelf = new Shelf(library, (title, continues) => play(title, continues).catch(giveUp));
/** @type {Promise<Game> | undefined} */
let loading;

/** The shelf does not wait for this. */
function loadedGame() {
  return (loading ??= Game.load(library.store).then((game) => Object.assign(game, { onLeave: () => shelf.show() })));
}

/**
 * @param {import("./library.js").Title} title
 * @param {boolean} continues
 */
async function play(title, continues) {
  const [game, files] = await Promise.all([loadedGame(), library.files(title), library.mark("recent", title.path, true)]);
  game.machine.pass(...files).play();
  // The first row of a greeting is always the one that loses nothing.
  if (continues) game.menu.pressFirstRow();
  shelf.hide();
  document.title = `${capitalised(title.name)} - bonk8`;
  game.begin();
}

/**
 * The files in and below a folder that was dropped. Chromium reads one only this way for a page that is itself a file.
 * @param {FileSystemHandle} handle
 * @returns {Promise<Chosen[]>}
 */
async function filesBelow(handle, folder = "") {
  if (handle instanceof FileSystemFileHandle) return [[folder + handle.name, await handle.getFile()]];
  if (handle.name.startsWith(".")) return [];
  /** @type {Chosen[]} */
  const files = [];
  for await (const inner of /** @type {FileSystemDirectoryHandle} */ (handle).values()) files.push(...(await filesBelow(inner, `${folder}${handle.name}/`)));
  return files;
}

/**
 * The files in and below a folder that was dropped, in the way that every browser has.
 * @param {FileSystemEntry} entry
 * @returns {Promise<Chosen[]>}
 */
async function filesIn(entry) {
  if (entry.isDirectory && entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail))]];
  const [reader, files] = [/** @type {FileSystemDirectoryEntry} */ (entry).createReader(), /** @type {Chosen[]} */ ([])];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (entries.length === 0) return files;
    files.push(...(await Promise.all(entries.map(filesIn))).flat());
  }
}

/**
 * What is no game leaves the one that is playing alone.
 * @param {Chosen[]} chosen
 */
async function take(chosen) {
  if (chosen.length === 0) return;
  say("error", "");
  const game = await loadedGame();
  const [[name, file]] = chosen;
  const mayBeGames = chosen.length > 1 || file.size > 32 << 20;
  const bytes = mayBeGames ? null : new Uint8Array(await file.arrayBuffer());
  if (bytes && game.machine.pass(name, bytes).open_state_or_replay()) return;

  showMessage("looking for games…");
  const { paths, errors } = await library.add(chosen);
  showMessage(paths.length > 1 ? `added ${paths.length} games` : "");
  setTimeout(showMessage, NEWS_TIME, "");
  if (paths.length === 0 && bytes && game.takesFiles && !/\.(p8|p8\.png|rom|zip)$/i.test(name)) return game.machine.pass(bytes).drop_file();
  if (paths.length + errors.length === 0) errors.push(`${chosen.length > 1 ? "There is no game among those files" : `${name} is no game`}. A cart's name ends in .p8 or .p8.png.`);
  const more = errors.length > MOST_ERRORS_TOLD ? [`And ${errors.length - MOST_ERRORS_TOLD} more.`] : [];
  say("error", [...errors.slice(0, MOST_ERRORS_TOLD), ...more].join("\n"));
  if (paths.length > 0 && library.store.trouble === "full") say("full", "The browser's storage is full, so what you have added stays only until this page is closed.", ["Make room", showHoldings]);

  const title = (await library.titles()).find(({ path }) => path === paths[0]);
  if (title && paths.length === 1) return play(title, false);
  if (title && game.isOpen) game.leave();
  if (title) await shelf.show(paths);
}

function showHoldings() {
  return openHoldings(library, () => part("shelf").hidden || shelf.show());
}

/** @param {Chosen[] | Promise<Chosen[]>} chosen */
function takeOrSay(chosen) {
  Promise.resolve(chosen).then(take).catch((error) => say("error", `That cannot be read: ${error.message}`));
}

addEventListener("drop", ({ dataTransfer }) => {
  /** @param {DataTransferItem & {getAsFileSystemHandle?: () => Promise<FileSystemHandle>}} item */
  const filesOf = (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return item.getAsFileSystemHandle?.().then(filesBelow) ?? filesIn(entry);
    return /** @type {Chosen[]} */ (file ? [[file.name, file]] : []);
  };
  takeOrSay(Promise.all([...(dataTransfer?.items ?? [])].map(filesOf)).then((groups) => groups.flat()));
});
for (const kind of ["file", "folder"]) {
  const chooser = /** @type {HTMLInputElement} */ (part(kind));
  part(`add-${kind}`).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    takeOrSay([...(chooser.files ?? [])].map((file) => /** @type {Chosen} */ ([file.webkitRelativePath || file.name, file])));
    chooser.value = "";
  });
}
part("open").addEventListener("click", () => part("file").click());
part("storage").addEventListener("click", showHoldings);
part("shelf-licences").addEventListener("click", openLicences);
document.body.classList.add("started");
shelf.show().then(() => setTimeout(() => loadedGame().catch(giveUp), 300), giveUp);
