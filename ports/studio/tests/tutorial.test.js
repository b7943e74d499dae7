// The whole tutorial, from an empty visit to a page that plays, by clicks and keys alone.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { bonk8, folder, project, unzip } from "../../web/tests/common.js";
import { assertUsable, frames, inPage, shoot, start, strike } from "../../web/tests/pages.js";
import { ask, click, clickPixel, downloaded, editor, find, isKept, LAPTOP, replace, says, shows, until, visit } from "./studio.js";

const STEPS = fs.readFileSync(project("docs/tutorial.md"), "utf8").split(/^## /m);

/** Types in the changes that a step of the tutorial shows. The editor does the indenting. */
async function follow(page, step) {
  for (const [, file, diff] of STEPS[step].matchAll(/```diff\n# (.*)\n([^`]*)\n```/g)) {
    await click(page, file);
    if (file.endsWith(".p8")) await click(page, "Show the art");
    await editor(page).focus();
    await page.keyboard.press("Control+Home");
    const lines = diff.split("\n").map((line) => [line[0], line.slice(1).trim()]);
    const firstOld = lines.findIndex(([sign]) => sign !== "+");
    if (firstOld > 0) {
      await find(page, lines[firstOld][1]);
      await page.keyboard.press("ArrowLeft");
      await page.keyboard.press("ArrowLeft");
    }
    for (const [index, [sign, text]] of lines.entries()) {
      if (sign === "+") await page.keyboard.type(lines[index - 1]?.[0] === "-" ? text : `\n${text}`);
      else await find(page, text);
      if (sign === " ") await page.keyboard.press("End");
    }
  }
}

async function jump(page) {
  await click(page, "Restart");
  await frames(page, 10);
  await strike(page, "x");
  await frames(page, 40);
}

inPage("the tutorial ends in a page that plays, and a project whose tests pass on the desktop", LAPTOP, async (page) => {
  await visit(page);
  await assertUsable(page, "studio-first-visit", 22);
  await click(page, "A new game");
  await says(page, "#manual", "Start from something that plays");
  await says(page, "#tokens", "of 8192 tokens");
  await assertUsable(page, "studio-starter", 22);

  await jump(page);
  assert.match(await ask(page, "when hero.y<60"), /has not been true/);
  await replace(page, "4.8", "7");
  await jump(page);
  assert.match(await ask(page, "when hero.y<60"), /frame \d+/);
  await replace(page, "=7", "=4.8");
  await click(page, "Restart");
  await replace(page, "cls(1)", "cls(12)");
  await shows(page, 64, 20, "29adff");
  await replace(page, "cls(", "clz(");
  await says(page, "#findings", "clz");
  await says(page, ".failed-line", "clz(12)");
  await shoot(page, "studio-error");
  await replace(page, "clz(", "cls(");
  await page.waitForSelector(".failed-line, #findings button", { state: "detached" });

  await follow(page, 2);
  await until("the slimes", async () => (await ask(page, "#slimes")) === "2");
  await click(page, "Restart", "Boxes");
  await page.waitForSelector("#screen[width='512']");
  await click(page, "Boxes");

  await click(page, "Art and sound");
  const art = (x, y) => clickPixel(page, "#art-canvas", x, y);
  await art(240, 70);
  await art(130, 205);
  await until("the slime's new pixel", async () => (await ask(page, "sget(37,5)")) === "7");
  await click(page, "Restart");
  await art(86, 6);
  await art(231, 70);
  await art(32, 30);
  await until("the new coin", async () => (await ask(page, "(function() reload() return mget(1,1) end)()")) === "3");
  await art(211, 6);
  await until("the coin's undoing", async () => (await ask(page, "(function() reload() return mget(1,1) end)()")) === "0");
  await follow(page, 3);

  await click(page, "Restart", "Art and sound");
  await strike(page, "4");
  await shoot(page, "studio-sounds");
  await art(259, 133);
  await art(280, 103);
  for (const key of "5qeteryiytuouitew") await strike(page, key);
  await art(88, 48);
  for (const key of ["1", "6", "Enter"]) await strike(page, key);
  await art(270, 36);
  await art(75, 62);
  for (const key of "[zzzzvvvvbbbbzzzz") await strike(page, key);
  await shoot(page, "studio-music");
  await follow(page, 4);
  // The second channel has sfx 9, and its top bit is `loop back`.
  await until("the music", async () => (await ask(page, "stat(57) and @0x3101==0x80+9 and peek2(0x3200+3*68)!=0")) === "true");

  await follow(page, 5);
  await click(page, "Restart", "Tests", "Keep screens");
  await page.locator("#test-output").getByText("6 tests passed").waitFor({ timeout: 120_000 });
  await page.waitForSelector("#tests[aria-busy=false]");
  await click(page, "Run the tests");
  await says(page, "#tests[aria-busy=false]", "6 tests passed");
  await shoot(page, "studio-tests");

  await click(page, "Label");
  await isKept(page);
  await click(page, "Share");
  await assertUsable(page, "studio-sharing", 22);
  await click(page, "Close");
  const exports = [];
  for (const kind of ["A web page", "For itch.io", "A cart for PICO-8"]) exports.push(await downloaded(page, "Share", kind));
  unzip(await downloaded(page, "Save", "The whole project"), "desktop");
  assert.match(bonk8("test", "desktop/hop/hop.p8"), /6 tests passed/);
  bonk8("check", "--strict", "desktop/hop/hop.p8");
  for (const file of exports) {
    bonk8("export", "desktop/hop/hop.p8", path.basename(file));
    assert.ok(fs.readFileSync(path.join(folder, path.basename(file))).equals(fs.readFileSync(file)), `${file} is not what the command writes`);
  }

  await start(page, `file://${exports[0]}`);
  await shows(page, 64, 20, "29adff");
  await shoot(page, "studio-exported");
});
