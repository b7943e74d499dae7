// Works the studio as a person does, by clicks and keys.

import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bonk8, folder, writeCart } from "../../web/tests/common.js";

export const LAPTOP = { viewport: { width: 1366, height: 768 } };

export function address() {
  if (!fs.existsSync(path.join(folder, "studio.html"))) bonk8("export", "--studio", "studio.html");
  return `file://${folder}/studio.html`;
}

export async function until(what, isSo) {
  for (const began = Date.now(); !(await isSo()); await sleep(50)) {
    if (Date.now() - began > Number(process.env.BONK8_PATIENCE ?? 30_000)) throw new Error(`waited in vain for ${what}`);
  }
}

/** Clicks buttons one after another, each by the start of its name, in the dialog that is in front if there is one. */
export async function click(page, ...names) {
  for (const name of names) {
    const button = page.getByRole("button", { name: new RegExp(`^${name}`) });
    await button.and(page.locator("dialog[open]:last-of-type *, body:not(:has(dialog[open])) *")).first().click();
  }
}

export const says = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
export const isKept = (page) => page.waitForSelector("#kept[data-state=kept]");
export const editor = (page) => page.locator(".cm-content:visible");
/** Of a file that is short enough to be on the screen. */
export const code = async (page) => (await editor(page).locator(".cm-line").allTextContents()).join("\n");

export async function visit(page, url = address()) {
  await page.goto(url);
  await page.waitForSelector("#loading", { state: "detached" });
}

export async function choose(page, files) {
  if (!(await page.locator("dialog.home").isVisible())) await click(page, "Projects");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), click(page, "Open a file")]);
  await chooser.setFiles(files);
}

export async function open(page, files) {
  await choose(page, files);
  await page.waitForSelector("dialog", { state: "detached" });
}

export async function openCart(page, code, name = "game.p8") {
  await visit(page);
  await open(page, writeCart(name, code));
  await isKept(page);
}

/** Selects the next place that has this text. */
export async function find(page, text) {
  await page.keyboard.press("Control+f");
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
}

export async function replace(page, old, text) {
  await editor(page).click();
  await page.keyboard.press("Control+Home");
  await find(page, old);
  await page.keyboard.type(text);
}

export async function append(page, text) {
  await editor(page).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(text);
}

/** Gives the path at which it is kept. */
export async function downloaded(page, ...names) {
  const [download] = await Promise.all([page.waitForEvent("download", { timeout: 120_000 }), click(page, ...names)]);
  const file = path.join(fs.mkdtempSync(path.join(folder, "download-")), download.suggestedFilename());
  await download.saveAs(file);
  if (await page.locator("dialog[open]").count()) await click(page, "Close");
  return file;
}

export const colourAt = (page, x, y) =>
  page.evaluate(([x, y]) => {
    const [red, green, blue] = document.querySelector("#screen").getContext("2d").getImageData(x, y, 1, 1).data;
    return ((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0");
  }, [x, y]);

export const shows = (page, x, y, colour) => until(`${colour} at ${x},${y}`, async () => (await colourAt(page, x, y)) === colour);

/** It pauses the game. */
export async function ask(page, expression) {
  await click(page, "Values");
  await page.fill("#question", expression);
  await page.keyboard.press("Enter");
  return page.textContent("#answer");
}

/** Clicks a canvas at one of its own pixels. */
export async function clickPixel(page, selector, x, y) {
  const [box, across] = [await page.locator(selector).boundingBox(), await page.locator(selector).evaluate(({ width }) => width)];
  await page.mouse.click(box.x + ((x + 0.5) * box.width) / across, box.y + ((y + 0.5) * box.width) / across, { delay: 60 });
  await sleep(60);
}
