// What the page has to say, and its dialogs.

import { button, capitalised, element, part } from "./elements.js";

/** The topics that have had their one notice. @type {Set<string>} */
const told = new Set();
/** The dialogs that are open, from the back. @type {HTMLDialogElement[]} */
let dialogs = [];

/**
 * Shows a notice until it is closed, in place of any other on its topic. No text closes it.
 * @param {string} topic
 * @param {string} text
 * @param {[label: string, action: () => unknown]} [offer]
 */
export function say(topic, text, offer) {
  document.getElementById(`notice-${topic}`)?.remove();
  if (text === "") return;
  const close = () => say(topic, "");
  const offered = offer ? [button(offer[0], () => (close(), offer[1]()), { class: "offer" })] : [];
  const closing = button("×", close, { "aria-label": "Close this notice" });
  part("notices").append(element("div", { id: `notice-${topic}`, class: "notice", role: "alert" }, element("p", {}, text), ...offered, closing));
}

/** @type {typeof say} */
export function sayOnce(topic, text, offer) {
  if (!told.has(topic)) say(topic, text, offer);
  told.add(topic);
}

/**
 * Shows a line of the player's own, which takes it away again.
 * @param {string} text
 */
export function showMessage(text) {
  part("message").textContent = capitalised(text);
}

/** @param {HTMLDialogElement} dialog */
export function showDialog(dialog) {
  if (dialog.open) return;
  dialog.showModal();
  dialogs.push(dialog);
  dialog.addEventListener("close", bringNoticesForward, { once: true });
  bringNoticesForward();
}

/** Whatever is behind a dialog can be neither pressed nor read out. */
function bringNoticesForward() {
  dialogs = dialogs.filter((dialog) => dialog.open);
  (dialogs.at(-1) ?? document.body).append(part("notices"));
}

/**
 * Opens a dialog of the page's own, with a button that closes it.
 * @param {string} heading
 * @param {Node[]} contents
 */
export function openDialog(heading, ...contents) {
  const dialog = element("dialog", { class: "own", "aria-label": heading });
  const head = element("header", {}, element("h2", {}, heading), button("Close", () => dialog.close()));
  dialog.append(head, element("div", { class: "contents" }, ...contents));
  document.body.append(dialog);
  showDialog(dialog);
  dialog.addEventListener("close", () => dialog.remove());
  return dialog;
}

/** The game waits behind any of these. */
export const hasOwnDialog = () => dialogs.some((dialog) => dialog.open && dialog.classList.contains("own"));
