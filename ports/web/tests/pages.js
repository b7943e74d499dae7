// Drives pages in a real Chromium. With BONK8_SHOTS set to a folder, the tests leave screenshots there.

import assert from "node:assert/strict";
import path from "node:path";
import test, { after } from "node:test";
import { chromium } from "playwright-core";
import { onPath } from "./common.js";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") });
after(() => browser.close());

/** Runs a test on a page, which must ask for nothing but files and log no error. */
export function inPage(name, options, body) {
  test(name, { timeout: 120_000 }, async () => {
    const context = await browser.newContext(options);
    const [page, faults] = [await context.newPage(), []];
    context.on("request", (request) => /^(file:.*\.html|data:.*|blob:.*)$/.test(request.url()) || faults.push(request.url()));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    try {
      await body(page);
    } finally {
      await context.close();
    }
    assert.deepEqual(faults, []);
  });
}

export const pinBecomes = (frame, pin, value) => frame.waitForFunction(([pin, value]) => window.pico8_gpio?.[pin] === value, [pin, value]);
export const picture = (frame) => frame.evaluate(() => document.querySelector("canvas").toDataURL());
export const shoot = (page, name) => process.env.BONK8_SHOTS && page.screenshot({ path: path.join(process.env.BONK8_SHOTS, `${name}.png`) });
export const frames = (frame, count) =>
  frame.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);

export async function start(page, address) {
  await page.goto(address);
  await page.click("#start");
  await page.waitForSelector("#start", { state: "hidden" });
}
