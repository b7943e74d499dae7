// Projects on their way in and out: as files, folders and links, whole, damaged and hostile.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { bonk8, folder, host, project, unzip, writeCart, zipped } from "../../web/tests/common.js";
import { inPage, shoot } from "../../web/tests/pages.js";
import { address, append, choose, click, clickPixel, code, downloaded, editor, isKept, LAPTOP, open, openCart, replace, says, shows, visit } from "./studio.js";

const inFolder = (name) => path.join(folder, name);
const RED = "function _draw() cls(8) end";

function written(name, bytes) {
  fs.writeFileSync(inFolder(name), bytes);
  return inFolder(name);
}

async function linkOf(page) {
  await click(page, "Share", "A link");
  const link = await page.getByLabel("The link").inputValue();
  await click(page, "Close");
  return link;
}

inPage("a file that is opened and saved unchanged keeps its bytes, and an edit keeps its line ends", LAPTOP, async (page) => {
  const text = `\ufeffpico-8 cartridge\r\nversion 8\r\n__lua__\r\n${RED}  \r\n__gfx__\r\n77\r\n\r\n`;
  const odd = written("odd.p8", text);
  bonk8("export", odd, "picture.p8.png");
  bonk8("new", "whole");
  await visit(page);
  const files = [[zipped("whole.zip", "whole"), "The whole project"], [inFolder("picture.p8.png"), "A cartridge"], [odd, "One cart"]];
  for (const [file, kind] of files) {
    await open(page, file);
    await isKept(page);
    await visit(page);
    await click(page, "Art and sound");
    assert.ok(fs.readFileSync(await downloaded(page, "Save", kind)).equals(fs.readFileSync(file)), file);
  }
  await click(page, "odd.p8");
  await replace(page, "cls(8)", "cls(9)");
  assert.equal(fs.readFileSync(await downloaded(page, "Save", "One cart"), "utf8"), text.replace("cls(8)", "cls(9)"));
});

inPage("a file that is damaged or too large gets a message, and changes nothing", LAPTOP, async (page) => {
  await openCart(page, RED, "mine.p8");
  bonk8("export", project("carts/collide.p8"), "good.p8.png", "--no-check");
  const [zip, png] = [zipped("good.zip", "mine.p8"), inFolder("good.p8.png")].map((file) => fs.readFileSync(file));
  written("zeros.lua", Buffer.alloc(5 << 20));
  written("more.lua", Buffer.alloc(5 << 20));
  written("readme.txt", "Dear Sir,");
  const refused = [
    [written("cut.zip", zip.subarray(0, 60)), "damaged or cut off"],
    [written("flipped.zip", zip.map((byte, at) => (at === 80 ? byte ^ 1 : byte))), "cannot read mine.p8"],
    [written("cut.p8.png", png.subarray(0, 3000)), "cut.p8.png"],
    [written("letter.p8", "Dear Sir,"), "letter.p8"],
    [written("empty.p8", ""), "empty.p8"],
    [written("huge.p8", Buffer.alloc(9 << 20)), "over the limit of 8 MiB"],
    [zipped("bomb.zip", "mine.p8", "zeros.lua", "more.lua"), "over 8 MiB"],
    [zipped("no-cart.zip", "readme.txt"), "has no .p8"],
  ];
  for (const [file, reason] of refused) {
    await choose(page, file);
    await says(page, "dialog .notice.error", reason);
    await click(page, "Dismiss");
  }
  await visit(page);
  await shows(page, 0, 0, "ff004d");
  await click(page, "Projects");
  await says(page, "dialog li", "mine");
  assert.equal(await page.locator("dialog li").count(), 1);
});

inPage("a link opens beside the visitor's own work, and a damaged one changes nothing", LAPTOP, async (page) => {
  await openCart(page, RED);
  const link = await linkOf(page);
  await replace(page, "cls(8)", "cls(11)");
  await isKept(page);
  const refused = [[link.slice(0, -9), "damaged"], [`${link.slice(0, -200)}!${link.slice(-199)}`, "damaged"], [link.replace("=1:", "=2:"), "later bonk8"], [link + "A".repeat(1 << 20), "over the limit"]];
  for (const [bad, reason] of refused) {
    await page.goto(bad);
    await says(page, ".notice.error", reason);
    await click(page, "Dismiss");
    await shows(page, 0, 0, "00e436");
  }
  await page.goto(link);
  await shows(page, 0, 0, "ff004d");
  await replace(page, "cls(8)", "cls(12)");
  await isKept(page);
  await visit(page);
  await shows(page, 0, 0, "29adff");
  await click(page, "Projects");
  await page.locator("dialog li .choice").nth(1).click();
  await shows(page, 0, 0, "00e436");
});

inPage("the first version of a link still opens, from a static host", LAPTOP, async (page) => {
  address();
  const site = await host();
  await visit(page, `${site.address}/studio.html${fs.readFileSync(project("tests/kept/studio-link-1.txt"), "utf8").trim()}`);
  await shows(page, 0, 0, "ff004d");
  site.close();
});

inPage("a cart's words stay text, and it reaches no other project", LAPTOP, async (page) => {
  const markup = "<img src=x onerror=window.hacked=1>";
  await openCart(page, `${RED}\n__gfx__\n77`, "secret.p8");
  const spy = `-- ${markup} [a](javascript:1)
function evil() end
reload(0,0,1,"secret.p8") reload(1,0,1,"../secret/secret.p8") reload(2,0,1,"/secret.p8")
printh("${markup} saw "..@0+@1+@2 .." and "..#ls())
evil() thing={["${markup}"]="${markup}"}
function _draw() assert(false,"${markup}") end`;
  await open(page, writeCart(`${markup}.p8`, spy));
  await visit(page, await linkOf(page));
  await says(page, ".error-text", markup);
  await page.locator("summary").filter({ hasText: /^thing/ }).click();
  await says(page, ".variable", markup);
  await editor(page).getByText("evil", { exact: true }).last().hover();
  await says(page, ".cm-tooltip", "evil");
  await shoot(page, "studio-markup");
  await click(page, "Output");
  await says(page, "#log", `${markup} saw 0 and 1`);
  await click(page, "Files", "Close", "Projects");
  await says(page, "dialog li", markup);
  assert.deepEqual(await page.evaluate(() => [window.hacked, document.querySelectorAll("img[src=x], a[href]").length]), [undefined, 0]);
});

inPage("a page that was exported with a game opens on it, and later on the visitor's version", LAPTOP, async (page) => {
  bonk8("new", "lesson");
  written("lesson/diary.txt", "private");
  bonk8("export", "lesson/lesson.p8", "--studio", "lesson.html");
  await visit(page, `file://${inFolder("lesson.html")}`);
  await replace(page, "cls(1)", "cls(8)");
  await isKept(page);
  const later = await page.context().newPage();
  await visit(later, `file://${inFolder("lesson.html")}`);
  await shows(later, 64, 20, "ff004d");
  unzip(await downloaded(later, "Save", "The whole project"), "handed-in");
  assert.deepEqual(fs.readdirSync(inFolder("handed-in/lesson")), ["lesson.p8", "main.lua", "sheet.png", "tests"]);
});

inPage("a real folder is opened and saved to, but never over what someone else has changed", LAPTOP, async (page) => {
  address();
  const site = await host();
  // The browser's own picker cannot be driven, so the page is given the folder that it keeps for the site.
  await page.addInitScript(() => (window.showDirectoryPicker = () => navigator.storage.getDirectory()));
  const onDisk = (text) =>
    page.evaluate(async (text) => {
      const file = await (await navigator.storage.getDirectory()).getFileHandle("main.lua");
      if (text) await new Blob([text]).stream().pipeTo(await file.createWritable());
      return (await file.getFile()).text();
    }, text);
  await visit(page, `${site.address}/studio.html`);
  await click(page, "A new game", "Save", "To a folder");
  await says(page, ".notice", "Saved to the folder");
  await click(page, "Close");
  await onDisk(RED);
  await append(page, "-- mine");
  await page.keyboard.press("Control+s");
  await says(page, ".notice.error", "another main.lua");
  assert.equal(await onDisk(), RED);

  await click(page, "Projects", "Open a folder");
  await shows(page, 0, 0, "ff004d");
  await append(page, " -- ours");
  await page.keyboard.press("Control+s");
  await says(page, ".notice", "Saved to the folder");
  assert.equal(await onDisk(), await code(page));
  site.close();
});

inPage("a sprite goes to another project through the clipboard", { ...LAPTOP, permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
  await openCart(page, `${RED}\n__gfx__\n00000000c\n__gff__\n0004`);
  await click(page, "Art and sound");
  await clickPixel(page, "#art-canvas", 2, 2);
  await page.keyboard.press("Control+c", { delay: 100 });
  await page.waitForFunction(() => navigator.clipboard.readText().then((text) => text.startsWith("[gfx]0808c0")));
  await open(page, writeCart("other.p8", "function _draw() cls(fget(1)) spr(1,0,0) end"));
  await click(page, "Art and sound");
  await page.keyboard.press("Control+v", { delay: 100 });
  await shows(page, 0, 0, "29adff");
  await shows(page, 64, 64, "ab5236");
});
