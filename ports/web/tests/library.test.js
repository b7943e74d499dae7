// The player for any cart: its shelf, what it keeps, and its backups.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { COUNTER, bonk8, folder, host, player, project, unzip, writeCart, zipped } from "./common.js";
import { DESKTOP, PHONE, SIDEWAYS, assertUsable, browser, frames, inPage, pin, pinBecomes, press, storedKeys, strike, untilStored } from "./pages.js";

const shows = (number) => `function _update60() poke(0x5f80,${number}) end`;
const names = (page) => page.locator("#games b").allTextContents();
const write = (name, text) => (fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true }), fs.writeFileSync(path.join(folder, name), text));

/** Drops files and folders on the page, as from a desktop. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: files.map((name) => path.resolve(folder, name)), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 150, y: 150, data });
}

async function addCounter(page, presses) {
  await page.setInputFiles("#file", writeCart("counter.p8", `-- counter\n-- by <b>someone</b>\n${COUNTER}`));
  await pinBecomes(page, 2, 1);
  for (let count = 1; count <= presses; count++) {
    await strike(page, "KeyZ", "KeyX");
    await pinBecomes(page, 1, count);
  }
}

for (const screen of [PHONE, SIDEWAYS, DESKTOP]) {
  inPage(`a cart stays on the shelf, and closing the tab keeps its place, at ${screen.viewport.width} pixels`, screen, async (first) => {
    await first.goto(player());
    await first.waitForSelector("#games img");
    await assertUsable(first, "shelf");
    await addCounter(first, 2);
    const page = Object.assign(await first.context().newPage(), { isTouched: first.isTouched });
    await first.goto("about:blank");
    await page.goto(player());
    await page.waitForSelector("#continue >> text=Counter");
    await assertUsable(page, "shelf-later");
    await press(page, "Continue");
    await Promise.all([pinBecomes(page, 0, 2), pinBecomes(page, 1, 2)]);
    await press(page, "Menu", "Back to shelf", "Counter");
    await assertUsable(page, "welcome");
    await press(page, "Start anew");
    await pinBecomes(page, 1, 0);
    await press(page, "Menu", "Back to shelf", "Storage");
    await page.waitForSelector("text=states and place");
    await assertUsable(page, "storage");
  });
}

inPage("the shelf is searched, and keeps favourites", PHONE, async (page) => {
  await page.addInitScript(() => (navigator.storage.persist = async () => (window.hasAsked = true)));
  await page.goto(player());
  await page.setInputFiles("#file", ["<i>owl", "level 10", "level 9"].map((name, index) => writeCart(`${index}.p8`, `-- ${name}\n${shows(index)}`)));
  await page.waitForSelector("text=Added 3 games");
  await page.waitForSelector("[data-view=added][aria-pressed=true]");
  assert.deepEqual([await names(page), await page.evaluate(() => window.hasAsked)], [["<i>owl", "Level 9", "Level 10"], true]);
  await press(page, "Favourite: Level 9", "All");
  await page.fill("#search", "KNIGHT dusk");
  assert.deepEqual(await names(page), ["Dusk knight"]);
  await page.reload();
  await press(page, "Favourites");
  assert.deepEqual(await names(page), ["Level 9"]);
});

inPage("arrows and Z work the shelf", DESKTOP, async (page) => {
  await page.goto(player());
  await page.waitForSelector("#games li");
  const second = (await names(page))[1];
  for (const key of ["ArrowDown", "ArrowRight", "KeyZ"]) await page.keyboard.press(key);
  await page.waitForFunction((name) => document.title === `${name} - bonk8`, second);
  assert.equal(await page.inputValue("#search"), "");
});

inPage("the right cart starts: beside its include, from a folder, and from a zip file", DESKTOP, async (page) => {
  await page.goto(player());
  await page.setInputFiles("#file", [writeCart("a.p8", `n=1 ${shows("n")}`), writeCart("b.p8", "#include a.p8\nn=2")]);
  await pinBecomes(page, 0, 2);

  const startsAs = async (version) => {
    await page.getByRole("button", { name: "Start this version" }).click();
    await pinBecomes(page, 0, version);
  };
  writeCart("saga/start.p8", "#include lib/deep/go.lua");
  write("saga/lib/deep/go.lua", "load'cave'");
  writeCart("saga/cave.p8", shows(3));
  await drop(page, "saga");
  await pinBecomes(page, 0, 3);
  writeCart("saga/cave.p8", shows(4));
  await page.setInputFiles("#folder", path.join(folder, "saga"));
  await startsAs(4);
  writeCart("saga/cave.p8", shows(5));
  await page.setInputFiles("#file", ["start.p8", "cave.p8", "lib/deep/go.lua"].map((name) => path.join(folder, "saga", name)));
  await startsAs(5);
  writeCart("saga/cave.p8", shows(6));
  await drop(page, zipped("saga.zip", "saga"));
  await startsAs(6);
});

inPage("a zip file of several games offers them", PHONE, async (page) => {
  await page.goto(player());
  await addCounter(page, 0);
  for (const name of ["hop", "skip"]) writeCart(`jam/${name}.p8`, shows(name.length));
  await page.setInputFiles("#file", zipped("jam.zip", "jam"));
  await page.waitForSelector("[data-view=added][aria-pressed=true]");
  assert.deepEqual(await names(page), ["Hop", "Skip"]);
  await press(page, "Skip");
  await pinBecomes(page, 0, 4);
});

inPage("what is no game is named, and the game plays on; a state and a replay are opened", DESKTOP, async (page) => {
  await page.goto(player());
  await addCounter(page, 1);
  write("README.txt", "# counter\n");
  write("<i>README.md", "hello");
  write("cut.zip", "PK\x03\x04");
  fs.copyFileSync(project("docs/pictures/tutorial-start.png"), path.join(folder, "shot.png"));
  for (const name of ["README.txt", "<i>README.md", "cut.zip", "shot.png"]) {
    await drop(page, name);
    await page.waitForSelector(`.notice >> text=${name}`);
  }
  await page.keyboard.press("KeyX");
  await pinBecomes(page, 1, 2);

  write("taps.txt", "2 x\n3\n4 x\n5\n6 x\n7\n");
  bonk8("run", "counter.p8", "--headless", "--frames", "4", "--input", "taps.txt", "--save-state", "counter.state");
  await drop(page, "taps.txt");
  await pinBecomes(page, 1, 3);
  await drop(page, "counter.state");
  await pinBecomes(page, 1, 2);
});

inPage("with the storage full, states and carts can be deleted to make room", PHONE, async (page) => {
  player();
  const [{ address: origin }, session] = [await host(), await page.context().newCDPSession(page)];
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1e6 });
  await page.goto(`${origin}/player.html`);
  await addCounter(page, 1);
  await press(page, "Menu", "Save state", "Slot 1");
  await untilStored(page, /-1\.state$/);
  await press(page, "Menu", "Back to shelf");
  await page.setInputFiles("#file", [writeCart("big.p8", `--${randomBytes(2e6).toString("base64")}`), writeCart("small.p8", "x=1")]);
  await page.waitForSelector("text=stays only until this page is closed");
  await press(page, "Make room", "Delete: counter, states", "Delete for good", "Delete: counter, counter.p8", "Delete for good");
  await frames(page, 20);
  assert.deepEqual((await storedKeys(page)).filter((key) => /^(states|versions|carts|shelf)/.test(key)), []);
  assert.ok((await storedKeys(page)).includes("cdata/counter.p8d.txt"));
});

inPage("everything goes to the desktop as a zip file, and comes back into another browser", PHONE, async (page) => {
  await page.goto(player());
  await addCounter(page, 2);
  await press(page, "Menu", "Back to shelf", "Favourite: Counter", "Storage");
  await page.waitForSelector("text=This site uses");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download everything")]);
  await download.saveAs(path.join(folder, "backup.zip"));

  unzip("backup.zip", "unzipped");
  bonk8("data", "restore", "backup.zip", "--data-dir", "restored");
  write("o.txt", "2 o\n3\n");
  for (const data of ["unzipped", "restored"]) {
    const cart = path.join(data, "carts", fs.readdirSync(path.join(folder, data, "carts"))[0], "counter.p8");
    bonk8("run", cart, "--headless", "--frames", "5", "--input", "o.txt", "--data-dir", data);
    assert.match(fs.readFileSync(path.join(folder, data, "cdata/counter.p8d.txt"), "utf8"), /^00030000/);
  }
  bonk8("data", "backup", "later.zip", "--data-dir", "restored");

  const other = Object.assign(await (await browser.newContext(PHONE)).newPage(), { isTouched: true });
  await other.goto(player());
  await press(other, "Storage");
  await other.setInputFiles("#backup", writeCart("no.zip", ""));
  await other.waitForSelector("text=no.zip was not restored");
  await other.setInputFiles("#backup", path.join(folder, "later.zip"));
  await other.waitForSelector("text=The backup is restored");
  await press(other, "Close$", "Favourites", "Counter", "Start with your save");
  await pinBecomes(other, 0, 3);
  await press(other, "Menu", "Back to shelf", "Counter", "Continue");
  assert.equal(await pin(other, 0), 3);
  await other.context().close();
});
