// node tests/bench.js CART: the studio's size, its start, and how it keeps up with typing in a .p8 cart that has no includes.

import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { onPath } from "../../web/tests/common.js";
import { address, click, editor, isKept, LAPTOP, open, says, visit } from "./studio.js";

const [VISITS, WORDS, LETTERS] = [7, 12, "abcde"];
const share = (numbers, part) => numbers.toSorted((one, other) => one - other)[Math.floor(part * (numbers.length - 1))].toFixed(0);
const spread = (numbers) => `median ${share(numbers, 0.5)} ms, 95% ${share(numbers, 0.95)} ms, most ${share(numbers, 1)} ms`;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") });
console.log(`page: ${fs.statSync(new URL(address())).size} bytes`);

async function timeStarts(name, newPage) {
  const times = [];
  while (times.length < VISITS) {
    const page = await newPage();
    await visit(page);
    times.push(await page.evaluate(() => performance.getEntriesByName("ready")[0].startTime));
    await page.close();
  }
  console.log(`${name}: ${spread(times)}`);
}

await timeStarts("ready, on a first visit", () => browser.newPage(LAPTOP));
const context = await browser.newContext(LAPTOP);
let page = await context.newPage();
await visit(page);
await open(page, process.argv[2]);
await isKept(page);
await page.close();
await timeStarts("ready, with the cart running", () => context.newPage());

page = await context.newPage();
await visit(page);
await says(page, "#tokens", "tokens");
console.log(await page.textContent("#tokens"));
await editor(page).click();
await page.keyboard.press("Control+End");
// Each letter changes the name that a finding quotes.
await page.keyboard.insertText("\nfunction never_called() return nowhere end");
for (let count = " end".length; count > 0; count--) await page.keyboard.press("ArrowLeft");
await says(page, "#findings", "nowhere");
await click(page, "Restart");
await editor(page).focus();
await sleep(2000);
await page.evaluate(() => {
  Object.assign(window, { waits: [], gaps: [], keys: [] });
  addEventListener("keydown", ({ timeStamp }) => window.keys.push(timeStamp), { capture: true });
  const observer = new MutationObserver(() => window.waits.push(...window.keys.splice(0).map((time) => performance.now() - time)));
  observer.observe(document.querySelector("#findings"), { childList: true });
  const note = (before) => requestAnimationFrame((now) => (window.gaps.push(now - (before ?? now)), note(now)));
  note();
});
const step = async () => [Number(await page.locator("#timeline").getAttribute("max")), await page.evaluate(() => performance.now())];
const [firstStep, began] = await step();
// The pauses between words let the game take the new code, and the tokens be counted.
for (let word = 0; word < WORDS; word++) {
  await page.keyboard.type(LETTERS, { delay: 150 });
  await sleep(300 + 100 * word);
}
const [lastStep, ended] = await step();
const { waits, gaps } = await page.evaluate(() => ({ waits: window.waits, gaps: window.gaps }));
console.log(`from a key to its finding, of ${waits.length}: ${spread(waits)}`);
console.log(`the game: ${((1000 * (lastStep - firstStep)) / (ended - began)).toFixed(1)} steps a second`);
console.log(`the display: ${((1000 * gaps.length) / (ended - began)).toFixed(1)} frames a second, apart by ${spread(gaps)}`);
await browser.close();
