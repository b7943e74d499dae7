// What both kinds of page do as they open. `bonk8 export` joins the modules into one script, by leaving out their
// imports and the word `export`.

import { speaker } from "./game.js";
import { say, sayOnce } from "./notices.js";
import { Store } from "./storage.js";

/** Safari gives another site's frame a storage that works, but is emptied when the browser ends. */
function hasFleetingStorage() {
  return navigator.vendor.startsWith("Apple") && [...(location.ancestorOrigins ?? [])].some((origin) => origin !== location.origin);
}

/** @param {Store} store */
function tellOfStorage(store) {
  const tab = /** @type {[string, () => unknown]} */ (["Open it in a tab", () => open(location.href)]);
  if (store.trouble === "denied") sayOnce("storage", "This page may not store anything here, so saves last only until it is closed.");
  else if (hasFleetingStorage()) sayOnce("storage", "Safari forgets the saves of a game that is inside another site's page. In a tab of its own they last.", tab);
  if (store.trouble === "full") sayOnce("full", "The browser's storage is full, so nothing is saved until there is room. The menu's saves and copies can be deleted.");
}

/** Gives the page's store. */
export function openPage() {
  const [store, { body }] = [new Store(), document];
  body.inert = false;
  store.onWrite = () => tellOfStorage(store);
  body.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
  addEventListener("touchend", () => body.classList.add("touch"));
  // The game has the focus all the time, and shows that only to someone who is moving it.
  addEventListener("keydown", ({ key }) => key !== "Shift" && body.classList.toggle("tabbing", key === "Tab"));
  // A phone may take the sound away at any time, and gives it back only at a gesture.
  for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => speaker.wake());
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => event.preventDefault());
  // Only a page from a zip file has these files beside it. It plays all the same where a frame may have no worker.
  if (document.querySelector("link[rel=manifest]")) Promise.resolve().then(() => navigator.serviceWorker.register("worker.js")).catch(() => {});
  return store;
}

/** @param {Error} error */
export const giveUp = (error) => say("error", `This browser cannot play the game: ${error.message}`);
