// The page of one game.

import { part } from "./elements.js";
import { Game } from "./game.js";
import { giveUp, openPage } from "./page.js";
import { unpack } from "./unpack.js";

/** Resolves at the first click, tap or key, after which a browser allows sound. */
function firstGesture() {
  return new Promise((begin) => {
    part("start").addEventListener("click", begin);
    for (const side of ["left", "right"]) part(side).addEventListener("pointerup", begin);
    addEventListener("keydown", (event) => {
      if (part("start").hidden || event.ctrlKey || event.metaKey || /^(Tab|F\d+|Shift|Alt)$/.test(event.key)) return;
      if (event.target instanceof HTMLElement && event.target.closest("#tools, #notices, dialog")) return;
      event.preventDefault();
      begin(null);
    });
  });
}

async function playExported() {
  const store = openPage();
  // The label is the icon too. With no icon at all in the page, a browser would ask the server for one.
  document.querySelector("link[rel=icon]")?.setAttribute("href", document.querySelector("img")?.src ?? "data:,");
  const carts = [...document.querySelectorAll("script[data-cart]")];
  const files = Promise.all(carts.map(async (cart) => [cart.getAttribute("data-cart") ?? "", await unpack(cart)]));
  const [game] = await Promise.all([Game.load(store), firstGesture()]);
  await store.sync();
  game.machine.pass(location.pathname, ...(await files).flat()).play_exported();
  part("start").hidden = true;
  document.body.classList.add("started");
  game.begin();
  addEventListener("drop", async ({ dataTransfer }) => {
    const file = dataTransfer?.files[0];
    if (file && game.takesFiles) game.machine.pass(new Uint8Array(await file.arrayBuffer())).drop_file();
  });
}

playExported().catch(giveUp);
