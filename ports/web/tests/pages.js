// Drives pages in a real Chromium. With BONK8_SHOTS set to a folder, the tests leave screenshots there.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import test, { after } from "node:test";
import { chromium } from "playwright-core";
import { onPath } from "./common.js";

export const PHONE = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...PHONE, viewport: { width: 844, height: 390 } };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") });
after(() => browser.close());

/** Runs a test on a page, which must ask for nothing but itself, or its own host's files, and log no error. */
export function inPage(name, { expectsErrors, ...options }, body) {
  test(name, { timeout: 180_000 }, async () => {
    const context = await browser.newContext(options);
    const [page, faults] = [await context.newPage(), []];
    context.on("request", (request) => /^(file:.*\.html($|#)|data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()));
    page.on("console", (message) => message.type() === "error" && !expectsErrors?.test(message.text()) && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.setDefaultTimeout(Number(process.env.BONK8_PATIENCE ?? 30_000));
    page.isTouched = options.hasTouch;
    try {
      await body(page);
    } catch (error) {
      await shoot(page, `failed ${name.slice(0, 40)}`)?.catch(() => {});
      assert.deepEqual(faults, [], error.stack);
      throw error;
    } finally {
      await context.close();
    }
    assert.deepEqual(faults, []);
  });
}

export const pinBecomes = (frame, pin, value) => frame.waitForFunction(([pin, value]) => window.pico8_gpio?.[pin] === value, [pin, value]);
export const pin = (frame, pin) => frame.evaluate((pin) => window.pico8_gpio[pin], pin);
export const picture = (frame) => frame.evaluate(() => document.querySelector("#screen").toDataURL());
export const shoot = (page, name) => (process.env.BONK8_SHOTS ? page.screenshot({ path: path.join(process.env.BONK8_SHOTS, `${name}.png`), scale: "css" }) : null);
export const frames = (frame, count) =>
  frame.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);

/** Presses keys together, and lets the game see them go up: with no tick in between, two presses are one long one. */
export async function strike(page, ...keys) {
  await Promise.all(keys.map((key) => page.keyboard.press(key, { delay: 50 })));
  await frames(page, 5);
}

/** Taps or clicks buttons one after another, each by the start of its name. */
export async function press(page, ...names) {
  for (const name of names) {
    const dialogs = page.locator("dialog[open]");
    const within = (await dialogs.count()) > 0 ? dialogs.last() : page;
    const button = within.getByRole("button", { name: new RegExp(`^${name}`) }).first();
    await (page.isTouched ? button.tap() : button.click());
    await frames(page, 3);
  }
}

export async function start(page, address) {
  await page.goto(address);
  await page[page.isTouched ? "tap" : "click"]("#start");
  await page.waitForSelector("#start", { state: "hidden" });
}

/** Gives a function that puts fingers on the middles of elements, and lifts any others. A number is a part of the pad. */
export async function fingers(page, frame = page) {
  const session = await page.context().newCDPSession(page);
  return async (type, ...targets) => {
    const boxes = await Promise.all(targets.map((it) => frame.locator(typeof it === "number" ? `[data-bit="${it}"]` : it).boundingBox()));
    const touchPoints = boxes.map(({ x, y, width, height }, id) => ({ id, x: x + width / 2, y: y + height / 2 }));
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
}

/** The keys in the page's database. */
export const storedKeys = (page) =>
  page.evaluate(async () => {
    const resultOf = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    const database = await resultOf(indexedDB.open("bonk8"));
    const entries = await resultOf(database.transaction("entries").objectStore("entries").getAll());
    database.close();
    return entries.filter((entry) => entry.bytes).map((entry) => entry.key);
  });

export async function untilStored(page, pattern) {
  while (!(await storedKeys(page)).some((key) => pattern.test(key))) await frames(page, 5);
}

/** Holds what is on the screen to axe-core's rules, and to room for a finger and text that can be read. */
export async function assertUsable(page, name, smallestControl = 44) {
  await frames(page, 3);
  await shoot(page, `${name}-${page.viewportSize().width}`);
  await page.evaluate(fs.readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const faults = await page.evaluate(async (smallestControl) => {
    const { violations } = await window.axe.run();
    const faults = violations.filter(({ impact }) => impact !== "minor").map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    const front = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    for (const control of front.querySelectorAll("button, input:not(.unseen), textarea")) {
      const { width, height, left, right } = control.getBoundingClientRect();
      const fits = Math.min(width, height) >= smallestControl - 0.1 && left >= 0 && right <= innerWidth;
      const isLegible = parseFloat(getComputedStyle(control).fontSize) >= 12;
      if (width > 0 && !(fits && isLegible)) faults.push(`${width}x${height} at ${left}: ${control.outerHTML.slice(0, 90)}`);
    }
    return faults;
  }, smallestControl);
  assert.deepEqual(faults, [], name);
}
