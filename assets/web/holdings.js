// The dialog that shows what the player has stored, deletes any of it, and makes and takes backups.

import { button, capitalised, download, element } from "./elements.js";
import { fileName } from "./library.js";
import { openDialog, say } from "./notices.js";

/** @param {number} bytes */
const roomFor = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`);

async function usage() {
  const { usage } = (await navigator.storage?.estimate?.().catch(() => null)) ?? {};
  const isPersistent = await navigator.storage?.persisted?.().catch(() => false);
  const promise = isPersistent ? "The browser keeps it until you delete it." : "The browser has not promised to keep it, so download a copy now and then.";
  return `${usage === undefined ? "" : `This site uses ${roomFor(usage)}. `}${promise}`;
}

/**
 * A row with a button that must be pressed twice.
 * @param {string} name
 * @param {string} detail
 * @param {() => Promise<unknown>} remove
 */
function deletableRow(name, detail, remove) {
  let isArmed = false;
  /** @param {boolean} arms */
  const arm = (arms) => {
    isArmed = arms;
    deleting.textContent = arms ? "Delete for good" : "Delete";
    deleting.setAttribute("aria-label", `${deleting.textContent}: ${name}, ${detail}`);
    deleting.classList.toggle("armed", arms);
  };
  const deleting = button("", async () => {
    if (!isArmed) return arm(true);
    (row.nextElementSibling ?? row.previousElementSibling)?.querySelector("button")?.focus();
    row.remove();
    await remove();
  });
  deleting.addEventListener("blur", () => arm(false));
  arm(false);
  const row = element("li", {}, element("span", { class: "words" }, element("b", {}, capitalised(name)), element("small", {}, detail)), deleting);
  return row;
}

/**
 * @param {import("./library.js").Library} library
 * @param {() => unknown} onChange Called when the shelf is to be drawn anew.
 */
export async function openHoldings(library, onChange) {
  const { store } = library;
  const [summary, lists] = [element("p", { role: "status" }), element("div", { class: "holdings" })];
  const summarise = async () => (summary.textContent = await usage());

  async function list() {
    /** @type {(name: string, what: string, keys: string[]) => HTMLElement[]} */
    const rowFor = (name, what, keys) => {
      const size = keys.reduce((sum, key) => sum + (store.get(key)?.bytes.length ?? 0), 0);
      return keys.length > 0 ? [deletableRow(name, `${what}, ${roomFor(size)}`, () => store.erase(keys).then(summarise))] : [];
    };
    const games = (await library.holdings()).sort((a, b) => a.name.localeCompare(b.name));
    const saved = games.flatMap(({ name, states, saves }) => [...rowFor(name, "states and place", states), ...rowFor(name, "saves", saves)]);
    const own = (await library.titles()).filter(({ files }) => files.length > 0).sort((a, b) => a.name.localeCompare(b.name));
    const carts = own.map((title) => deletableRow(title.name, `${fileName(title.path)}, ${roomFor(title.size)}`, () => library.remove(title).then(onChange).then(summarise)));
    /** @type {(heading: string, rows: HTMLElement[]) => HTMLElement[]} */
    const section = (heading, rows) => [element("h3", {}, heading), rows.length > 0 ? element("ul", {}, ...rows) : element("p", {}, "None yet.")];
    lists.replaceChildren(...section("Saves and states", saved), ...section("Your carts", carts));
    await summarise();
  }

  async function backUp() {
    const { file, errors } = await library.backUp();
    if (errors.length > 0) say("backup", `The backup could not be made: ${errors[0]}.`);
    else download(`bonk8-backup-${new Date().toISOString().slice(0, 10)}.zip`, file);
  }

  const chooser = element("input", { id: "backup", type: "file", accept: ".zip", hidden: "" });
  chooser.addEventListener("change", async () => {
    const [zip] = chooser.files ?? [];
    const { rows, errors } = await library.restore(zip);
    chooser.value = "";
    const replaced = Number(rows[0]?.[1]) > 0 ? " Where it had another save or state, yours is under Saves and copies in that game's menu." : "";
    say("backup", rows.length > 0 ? `The backup is restored.${replaced}` : `${zip.name} was not restored: ${errors[0]}.`);
    await Promise.all([list(), onChange()]);
  });
  const actions = element("div", { class: "actions" }, button("Download everything", backUp), button("Restore a backup", () => chooser.click()), chooser);
  openDialog("Storage", summary, actions, lists);
  await list();
}
