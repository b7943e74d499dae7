// Saves in a real Chromium: the model test on the browser's storage, tabs, games that share a host, and older storage.

import assert from "node:assert/strict";
import fs from "node:fs";
import { bonk8, exported, folder, host, player, project, testRunner, writeCart } from "./common.js";
import { frames, inPage, pinBecomes, press, start, storedKeys, strike, untilStored } from "./pages.js";

/** Z raises the first saved number and X the second. Its pins show both, and that it is running. */
const COUNTS = `cartdata("counts")
function _update60()
 if (btnp(4)) dset(0,dget(0)+1)
 if (btnp(5)) dset(1,dget(1)+1)
 dset(2,t())
 poke(0x5f80,dget(0),dget(1),1)
end`;

async function countTo(page, key, pin, from, to) {
  for (let count = from + 1; count <= to; count++) {
    await strike(page, key);
    await pinBecomes(page, pin, count);
  }
  await frames(page, 10);
}

async function counts(page, address) {
  await start(page, address);
  await pinBecomes(page, 2, 1);
  return page.evaluate(() => window.pico8_gpio.slice(0, 2));
}

/** Exports a game from a folder of its own, in which it is called game.p8. */
function exportedAsGame(name, code) {
  bonk8("export", writeCart(`${name}/game.p8`, code), `${name}/index.html`);
  return `file://${folder}/${name}/index.html`;
}

inPage("the model of the save policy holds on the browser's storage", {}, async (page) => {
  await page.goto(exported("blank", "x=1"));
  const sources = ["machine", "storage"].map((name) => fs.readFileSync(project(`assets/web/${name}.js`), "utf8"));
  const faults = await page.evaluate(
    async ([sources, bytes]) => {
      const modules = sources.map((source) => import(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))));
      const [{ Machine }, { Store }] = await Promise.all(modules);
      const faults = [];
      for (const seed of [2001, 2002, 2003]) {
        const [store, later] = [new Store(), new Store()];
        const machine = await Machine.load(Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0)), { tell: (_, text) => faults.push(text), store });
        await store.sync(() => machine.calls.test_saves(seed));
        await later.sync();
        const contents = (it) => String(it.keys("").sort().map((key) => [key, it.get(key).bytes]));
        if (later.keys("").length < 6 || contents(later) !== contents(store)) faults.push("the database lacks something");
        await store.erase(store.keys(""));
      }
      return faults;
    },
    [sources, testRunner().toString("base64")],
  );
  assert.deepEqual(faults, []);
});

inPage("two tabs keep each other's numbers, though both save on a timer", {}, async (page) => {
  const [address, other] = [exported("tabs", COUNTS), await page.context().newPage()];
  await counts(other, address);
  await counts(page, address);
  await countTo(page, "KeyZ", 0, 0, 3);
  await countTo(other, "KeyX", 1, 0, 2);
  await page.close();
  await other.evaluate(() => new Promise((done) => setTimeout(done, 300)));
  assert.deepEqual(await counts(other, address), [3, 2]);
});

inPage("two games that were both game.p8 keep apart, and a new upload elsewhere keeps its save", {}, async (page) => {
  await counts(page, exportedAsGame("one", `-- hop\n${COUNTS}`));
  await countTo(page, "KeyZ", 0, 0, 2);
  assert.deepEqual(await counts(page, exportedAsGame("two", `-- skip\n${COUNTS}`)), [0, 0]);
  assert.deepEqual(await counts(page, exportedAsGame("three", `-- hop\nx=1\n${COUNTS}`)), [2, 0]);
});

inPage("in the player, a browser's second copy of a cart has the first's saves", {}, async (page) => {
  await page.goto(player());
  const code = "cartdata'runs' dset(0,dget(0)+1) poke(0,@0+1) cstore(0,0,1) function _update60() poke(0x5f80,dget(0),@0) end";
  for (const [name, runs] of [["game.p8", 1], ["game (1).p8", 2]]) {
    await page.setInputFiles("#file", writeCart(name, `${code}\n--${runs}`));
    if (runs === 2) await page.getByRole("button", { name: "Start this version" }).click();
    await Promise.all([pinBecomes(page, 0, runs), pinBecomes(page, 1, runs)]);
  }
});

inPage("a save that finds the storage full is said, and written once there is room", {}, async (page) => {
  exported("full", COUNTS);
  const [{ address: origin }, session] = [await host(), await page.context().newCDPSession(page)];
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await counts(page, `${origin}/full.html`);
  await countTo(page, "KeyZ", 0, 0, 1);
  await page.waitForSelector("text=storage is full");
  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await untilStored(page, /counts.p8d.txt/);
  await frames(page, 90);
  assert.deepEqual(await counts(page, `${origin}/full.html`), [1, 0]);
});

for (const kind of ["a page", "the player"]) {
  inPage(`what release 0.1.0 stored is there for ${kind}`, {}, async (page) => {
    const [stored, cart] = ["browser.json", "quest.p8"].map((name) => project(`tests/saves/0.1.0/${name}`));
    bonk8("export", cart, "quest.html", "--states");
    const says = async (line) => {
      const heard = page.waitForEvent("console", (message) => message.text().endsWith(line));
      await strike(page, "KeyX");
      await heard;
    };
    await page.goto(player());
    await page.evaluate((text) => void Object.assign(localStorage, JSON.parse(text)), fs.readFileSync(stored, "utf8"));
    if (kind === "a page") {
      await start(page, `file://${folder}/quest.html`);
    } else {
      await page.reload();
      await press(page, "Favourites");
      assert.equal(await page.locator("#games li").count(), 1);
      await page.setInputFiles("#file", cart);
    }
    await untilStored(page, /^kept\/cdata\/.*quest.p8d.txt\/1-\d+-load/);
    await says("3 3 3 7 0");
    await press(page, "Menu");
    await page.waitForSelector("text=/^off$/");
    await press(page, "Load state", "Slot 1");
    await says("1 1 1 7 1");
    assert.ok((await storedKeys(page)).some((key) => key.startsWith("versions/")));
    assert.equal(await page.evaluate(() => localStorage.length), Object.keys(JSON.parse(fs.readFileSync(stored, "utf8"))).length);
  });
}

inPage("the prompt opens only if the author asks", {}, async (page) => {
  for (const [flags, expected] of [[[], 0], [["--prompt"], 9]]) {
    await counts(page, exported(`prompt${expected}`, `-- p${expected}\n${COUNTS.replace("dget(1),1)", "q or 0,1)")}`, ...flags));
    await page.keyboard.press("Control+KeyE", { delay: 120 });
    await page.keyboard.type("q=9\n", { delay: 120 });
    // That closes the prompt, or else the pause menu that Enter has opened.
    await page.keyboard.press("Escape", { delay: 120 });
    if (expected) await page.keyboard.press("F3", { delay: 120 });
    await countTo(page, "KeyZ", 0, 0, 1);
    assert.equal(await page.evaluate(() => window.pico8_gpio[1]), expected);
  }
});
