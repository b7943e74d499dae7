// Work is never lost: through reloads, other tabs, storage that fails, and a browser that is killed.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { folder, onPath, project, unzip } from "../../web/tests/common.js";
import { inPage, shoot } from "../../web/tests/pages.js";
import { append, click, code, downloaded, editor, isKept, LAPTOP, openCart, says, shows, visit } from "./studio.js";

inPage("work outlives a reload, and an earlier version can be gone back to, and left again", LAPTOP, async (page) => {
  await openCart(page, "-- first");
  await append(page, "-- second");
  await isKept(page);
  await visit(page);
  assert.match(await code(page), /second/);
  const goBack = async () => {
    await click(page, "Versions");
    await page.locator("dialog .choice").first().click();
    await page.waitForSelector("dialog", { state: "detached" });
  };
  await goBack();
  assert.doesNotMatch(await code(page), /second/);
  await goBack();
  assert.match(await code(page), /second/);
});

inPage("a second tab follows the first, and if both change it at once, both changes are kept", LAPTOP, async (page) => {
  await openCart(page, "-- start");
  const other = await page.context().newPage();
  await visit(other);
  await append(other, "-- one");
  await says(page, ".cm-content", "-- one");

  // As a tab that the browser has put to sleep, this one hears nothing.
  const sleeper = await page.context().newPage();
  await sleeper.addInitScript(() => {
    BroadcastChannel.prototype.addEventListener = () => {};
    addEventListener("focus", (event) => event.stopImmediatePropagation());
  });
  await visit(sleeper);
  await append(other, " two");
  await isKept(other);
  await append(sleeper, " three");
  await says(sleeper, ".notice", "Both are kept");
  await isKept(sleeper);
  await visit(other);
  await visit(sleeper);
  assert.match(await code(other), /-- one two$/);
  assert.match(await code(sleeper), /-- one three$/);
});

inPage("where storage is denied, the page says so at once, works, and offers a download", LAPTOP, async (page) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  await visit(page);
  await says(page, "#storage-warning", "will not store anything");
  await click(page, "A new game");
  await append(page, "-- mine");
  await says(page, "#kept", "Not kept");
  await shoot(page, "studio-no-storage");
  unzip(await downloaded(page, "Download your project"), "rescued");
  assert.match(fs.readFileSync(path.join(folder, "rescued/hop/main.lua"), "utf8"), /-- mine$/);
  await click(page, "Projects", "Collide");
  await says(page, "dialog", "Leave this project?");
  await click(page, "Close");
  assert.equal(await page.textContent("#name"), "hop");
});

inPage("a storage that is full is told of, and takes the work once there is room", LAPTOP, async (page) => {
  await openCart(page, "-- start");
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    window.isFull = true;
    IDBObjectStore.prototype.put = function (...values) {
      if (window.isFull) throw new DOMException("", "QuotaExceededError");
      return put.apply(this, values);
    };
  });
  await append(page, "-- more");
  await says(page, "#storage-warning", "storage is full");
  await page.evaluate(() => (window.isFull = false));
  await page.waitForSelector("#storage-warning", { state: "hidden" });
  await visit(page);
  assert.match(await code(page), /-- more/);
});

inPage("what the first version of the storage holds still opens", LAPTOP, async (page) => {
  await visit(page);
  await page.evaluate(async (stores) => {
    const database = await new Promise((done) => (indexedDB.open("bonk8-studio").onsuccess = ({ target }) => done(target.result)));
    const deal = database.transaction(Object.keys(stores), "readwrite");
    for (const [name, records] of Object.entries(stores)) {
      const asStored = (files) => new Map(Object.entries(files).map(([path, text]) => [path, new TextEncoder().encode(text)]));
      for (const record of records) deal.objectStore(name).put({ ...record, files: asStored(record.files) });
    }
    await new Promise((done) => (deal.oncomplete = done));
  }, JSON.parse(fs.readFileSync(project("tests/kept/studio-storage-1.json"), "utf8")));
  await visit(page);
  await shows(page, 0, 0, "ff004d");
  await click(page, "Versions");
  await page.locator("dialog .choice").click();
  await shows(page, 0, 0, "00e436");
});

const KILLS = Number(process.env.BONK8_KILLS ?? 3);

test(`a browser that is killed at ${KILLS} random moments loses at most a second of typing`, { timeout: 60_000 * KILLS }, async (context) => {
  const profile = path.join(folder, "profile");
  /** When each letter was typed, and when the browser was killed. */
  let [typed, killed, worst] = [[], 0, 0];
  for (let round = 0; round <= KILLS; round++) {
    const browser = await chromium.launchPersistentContext(profile, { executablePath: process.env.CHROMIUM ?? onPath("chromium"), ...LAPTOP });
    const [page] = browser.pages();
    try {
      await (round === 0 ? openCart(page, "function _draw() cls(8) end") : visit(page));
      await shows(page, 0, 0, "ff004d");
      await editor(page).click();
      await page.keyboard.press("Control+End");
      const kept = new RegExp(`-- ${round - 1}:(x*)`).exec(await code(page))?.[1].length ?? 0;
      if (kept < typed.length) worst = Math.max(worst, killed - typed[kept]);
      if (round === KILLS) break;
      await page.keyboard.type(`\n-- ${round}:`);
      typed = [];
      const typing = (async () => {
        for (;;) await page.keyboard.press("x").then(() => typed.push(Date.now())).then(() => sleep(30));
      })().catch(() => {});
      await sleep(300 + 1500 * Math.random());
      spawnSync("pkill", ["-KILL", "-f", `user-data-dir=${profile}`]);
      killed = Date.now();
      await typing;
    } finally {
      await browser.close().catch(() => {});
    }
  }
  context.diagnostic(`the oldest letter that was lost had been typed ${worst} ms before the kill`);
  assert.ok(worst <= 1000, `${worst} ms`);
});
