// The main things, in Firefox and WebKitGTK.

import { before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { COUNTER, bonk8, exported, host, player, unzip, writeCart } from "./common.js";
import { BROWSERS, drive } from "./drivers.js";

for (const name of Object.keys(BROWSERS)) {
  describe(`in ${name}`, { timeout: 400_000 }, () => {
    const { command, visit, holds, find, press, key, shoot } = drive(name);
    let address = "";
    before(async () => ({ address } = await host()));

    test("a page plays, saves, and has its menu and its states", async () => {
      exported("counter", COUNTER, "--states");
      for (const visits of [1, 2]) {
        await visit(`${address}/counter.html`);
        await press("to play");
        await holds("pico8_gpio[2] === 1");
        await key("z");
        await holds(`pico8_gpio[0] === ${visits}`);
        await sleep(500);
      }
      await press("Menu");
      await holds("document.querySelector('#menu').open");
      await shoot("menu");
      await press("Save state", "Slot 1");
      await holds("!document.querySelector('#menu').open");
      await key("x");
      await holds("pico8_gpio[1] === 1");
      await press("Menu", "Load state", "Slot 1");
      await holds("pico8_gpio[1] === 0");
    });

    test("an error is shown, with a way on", async () => {
      exported("falls", "function _update60() poke(0x5f80,t()) if (btn(5)) fall()\nend");
      await visit(`${address}/falls.html`);
      await press("to play");
      await holds("pico8_gpio[0] > 1");
      await key("x");
      await holds("document.querySelector('#note').textContent.includes('falls.p8 line 4') && document.querySelector('#rows button:enabled')");
      await press("Start again");
      await holds("!document.querySelector('#menu').open");
    });

    test("the player keeps a cart and its place", async () => {
      player();
      await visit(`${address}/player.html`);
      await holds("document.querySelector('#games img')");
      await command(`/element/${await find("//input[@id='file']")}/value`, { text: writeCart("mine.p8", `-- mine\n${COUNTER.replace("counter", "mine")}`) });
      await holds("pico8_gpio[2] === 1");
      await key("x");
      await holds("pico8_gpio[1] === 1 && pico8_gpio[3] > 6");
      await visit("about:blank");
      await visit(`${address}/player.html`);
      await holds("document.querySelector('#continue button') && document.querySelector('#games img')");
      await shoot("shelf");
      await press("Continue");
      await holds("pico8_gpio[1] === 1");
    });

    test("a page from a zip file starts with no network", async () => {
      bonk8("export", writeCart("offline.p8", COUNTER), "offline.zip");
      unzip("offline.zip", "offline");
      const site = await host();
      await visit(`${site.address}/offline/`);
      await holds("navigator.serviceWorker.controller !== null");
      site.close();
      await visit(`${site.address}/offline/index.html`);
      await press("to play");
      await holds("pico8_gpio[2] === 1");
    });
  });
}
