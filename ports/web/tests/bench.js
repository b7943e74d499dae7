// ports/build web-tests && BONK8=target/release/bonk8 node ports/web/tests/bench.js [CART...]
// The web player's speed beside the native one's on each cart, and in a slowed Chromium the shooter's frame rate and the
// time that a large shelf takes to open.

import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { Machine } from "../../../assets/web/machine.js";
import { bonk8, exported, folder, onPath, player, project, testRunner, writeCart } from "./common.js";

const FRAMES = 1200;
const ROUNDS = 7;
const SLOWING = 6;
const [SHELVED, SHELF_SLOWING] = [500, 4];
const nothing = () => null;

/** The least time of each action. They take turns, so that a busy spell on the machine slows them all. */
function bestTimes(...actions) {
  const time = (action) => {
    const began = performance.now();
    action();
    return performance.now() - began;
  };
  const rounds = Array.from({ length: ROUNDS }, () => actions.map(time));
  return actions.map((_, index) => Math.min(...rounds.map((times) => times[index])));
}

/** Neither time includes starting the program. */
async function shareOfNativeSpeed(carts) {
  const machine = await Machine.load(testRunner(), { tell: nothing, sound: nothing });
  const native = (cart) => () => bonk8("run", path.resolve(cart), "--headless", "--frames", `${FRAMES}`);
  const web = (cart) => () => {
    if (!machine.pass("", "", path.basename(cart), fs.readFileSync(cart)).headless_start()) throw new Error(`${cart} does not load`);
    for (let frames = 0, ticks = 0, outcome = 0; frames < FRAMES && ticks < 2 * FRAMES + 600 && outcome < 2; ticks++) {
      outcome = machine.calls.headless_step();
      frames += outcome & 1;
    }
  };
  // The engine optimises the module only once it has run for a while.
  bestTimes(...carts.map(web));
  const empty = writeCart("empty.p8", "");
  const shares = carts.map((cart) => {
    const [starting, whole, inNode] = bestTimes(native(empty), native(cart), web(cart));
    return (whole - starting) / inNode;
  });
  carts.forEach((cart, index) => console.log(`${shares[index].toFixed(2)} ${path.basename(cart)}`));
  return Math.exp(shares.reduce((sum, share) => sum + Math.log(share), 0) / shares.length);
}

async function slowedFrameRate() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") });
  const page = await browser.newPage();
  await page.addInitScript(() => {
    const put = CanvasRenderingContext2D.prototype.putImageData;
    CanvasRenderingContext2D.prototype.putImageData = function (...picture) {
      window.shown = (window.shown ?? 0) + 1;
      put.apply(this, picture);
    };
  });
  await page.goto(exported("shooter"));
  await page.click("#start");
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: SLOWING });
  await page.waitForTimeout(1000);
  await page.keyboard.down("KeyZ");
  const count = () => page.evaluate(() => [window.shown, performance.now()]);
  await page.waitForTimeout(3000);
  const [before, began] = await count();
  await page.waitForTimeout(12_000);
  const [after, ended] = await count();
  await browser.close();
  return (1000 * (after - before)) / (ended - began);
}

/** From asking for the page until its first labels are on the screen, as the median of some visits. */
async function shelfTime() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") });
  const page = await browser.newPage({ viewport: { width: 360, height: 640 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true });
  const cart = fs.readFileSync(project("carts/platformer.p8"), "utf8");
  const files = Array.from({ length: SHELVED }, (_, index) => path.join(folder, `${index}.p8`));
  files.forEach((file, index) => fs.writeFileSync(file, cart.replace("__lua__\n", `__lua__\n-- a game ${index}\n`)));
  await page.goto(player());
  await page.setInputFiles("#file", files);
  await page.waitForSelector("[data-view=added][aria-pressed=true]", { timeout: 300_000 });
  await page.addInitScript(() => {
    const look = () => {
      const label = document.querySelector("#games img");
      if (label?.complete) requestAnimationFrame(() => (window.openedAt = performance.now()));
      else requestAnimationFrame(look);
    };
    look();
  });
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: SHELF_SLOWING });
  const times = [];
  while (times.length < ROUNDS) {
    await page.goto("about:blank");
    await page.goto(player());
    times.push(await (await page.waitForFunction(() => window.openedAt)).jsonValue());
  }
  await browser.close();
  return times.sort((a, b) => a - b)[ROUNDS >> 1];
}

const carts = process.argv.length > 2 ? process.argv.slice(2) : [project("carts/platformer.p8"), project("carts/shooter.p8")];
console.log(`${(await shareOfNativeSpeed(carts)).toFixed(2)} of native speed, as a geometric mean`);
console.log(`${(await slowedFrameRate()).toFixed(1)} frames a second of the shooter, with the CPU slowed ${SLOWING} times`);
console.log(`${(await shelfTime()).toFixed(0)} ms to open a shelf of ${SHELVED} carts, with the CPU slowed ${SHELF_SLOWING} times`);
