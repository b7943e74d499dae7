// The exported page in a real Chromium.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { bonk8, exported, folder, project, writeCart } from "./common.js";
import { frames, inPage, picture, pinBecomes, shoot, start } from "./pages.js";

const PHONE = { viewport: { width: 390, height: 800 }, deviceScaleFactor: 2.625, hasTouch: true, isMobile: true };
/** Shows the buttons, the mouse and a save on its pins, and hums. */
const MIRROR = `cartdata("mirror") poke(0x5f2d,1) printh("<b>hello</b>")
poke(0x3200,0x18,0x0e) poke(0x3241,16,0,1) sfx(0)
function _update60()
 if (btnp(5)) dset(0,dget(0)+1)
 poke(0x5f80,btn()&63,dget(0),@0x5f83+1) poke(0x5f84,stat(32),stat(34),#stat(4),1)
end`;

/** Puts fingers on the middles of the pad's parts, and lifts any others. */
async function fingers(page) {
  const session = await page.context().newCDPSession(page);
  return async (type, ...bits) => {
    const boxes = await Promise.all(bits.map((bit) => page.locator(`[data-bit="${bit}"]`).boundingBox()));
    const touchPoints = boxes.map(({ x, y, width, height }, id) => ({ id, x: x + width / 2, y: y + height / 2 }));
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
}

inPage("the demo is small, waits for a key, and plays by keys", {}, async (page) => {
  await page.goto(exported("collide"));
  assert.ok(fs.statSync(path.join(folder, "collide.html")).size < 800_000);
  await frames(page, 10);
  await shoot(page, "start");
  const blank = await picture(page);
  await page.keyboard.press("KeyC");
  await page.waitForSelector("#start", { state: "hidden" });
  await frames(page, 10);
  const first = await picture(page);
  await page.keyboard.down("ArrowRight");
  await frames(page, 30);
  assert.equal(new Set([blank, first, await picture(page)]).size, 3);
  await shoot(page, "desktop");
  await page.click("#licences");
  await page.waitForSelector("dialog >> text=Lua.org");
});

inPage("keys, the mouse, the clipboard and the page's own arrays reach the cart", {}, async (page) => {
  await start(page, exported("mirror", MIRROR));
  await page.keyboard.down("ArrowUp");
  await page.keyboard.down("KeyZ");
  await pinBecomes(page, 0, 4 | 16);
  await page.evaluate(() => ([window.pico8_buttons[0], window.pico8_gpio[3]] = [1, 41]));
  await Promise.all([pinBecomes(page, 0, 1 | 4 | 16), pinBecomes(page, 2, 42)]);
  const { x, y, width } = await page.locator("canvas").boundingBox();
  await page.mouse.move(x + (width * 100.5) / 128, y + 50);
  await page.mouse.down({ button: "right" });
  await Promise.all([pinBecomes(page, 4, 100), pinBecomes(page, 5, 2)]);
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "pasted");
    dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await pinBecomes(page, 6, 6);
});

inPage("a gamepad plays, and a cart can lock the pointer", {}, async (page) => {
  await page.addInitScript(() => {
    const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: index === 1 }));
    navigator.getGamepads = () => [null, { index: 1, buttons, axes: [-1, 0, 0, 0] }];
  });
  await start(page, exported("lock", "poke(0x5f2d,5) function _update60() poke(0x5f80,btn()) end"));
  await pinBecomes(page, 0, 1 | 32);
  await page.click("canvas");
  await page.waitForFunction(() => document.pointerLockElement !== null);
});

inPage("a save survives a reload, and another game does not see it", {}, async (page) => {
  await start(page, exported("mirror", MIRROR));
  await page.keyboard.press("KeyX");
  await pinBecomes(page, 1, 1);
  await start(page, exported("other", `-- another\n${MIRROR}`));
  await pinBecomes(page, 7, 1);
  assert.equal(await page.evaluate(() => window.pico8_gpio[1]), 0);
  await start(page, `file://${folder}/mirror.html`);
  await pinBecomes(page, 1, 1);
});

inPage("sound reaches the output through a worklet", {}, async (page) => {
  await page.addInitScript(() => {
    const connect = AudioNode.prototype.connect;
    AudioWorkletNode.prototype.connect = function (target) {
      if (target instanceof AudioDestinationNode) connect.call(this, (window.ear = new AnalyserNode(this.context)));
      return connect.call(this, target);
    };
  });
  await start(page, exported("mirror", MIRROR));
  // The cart holds a C of 262 Hz.
  await page.waitForFunction(() => {
    const levels = new Float32Array(1024);
    window.ear?.getFloatFrequencyData(levels);
    return Math.abs((levels.indexOf(Math.max(...levels)) * 22050) / 2048 - 262) < 12 && Math.max(...levels) > -50;
  });
});

inPage("the touch pad takes two fingers and a sliding thumb, and never covers the game", PHONE, async (page) => {
  await start(page, exported("mirror", MIRROR));
  const touch = await fingers(page);
  for (const viewport of [PHONE.viewport, { width: 800, height: 390 }, { width: 320, height: 480 }]) {
    await page.setViewportSize(viewport);
    await frames(page, 3);
    await touch("touchStart", 1, 32);
    await pinBecomes(page, 0, 1 | 32);
    await touch("touchMove", 4, 16);
    await pinBecomes(page, 0, 4 | 16);
    await touch("touchEnd");
    await pinBecomes(page, 0, 0);
    const [game, ...sides] = await Promise.all(["canvas", "#left", "#right"].map((name) => page.locator(name).boundingBox()));
    assert.ok(sides.every((side) => side.y >= game.y + game.height || side.x >= game.x + game.width || side.x + side.width <= game.x));
    const scale = (game.width * PHONE.deviceScaleFactor) / 128;
    assert.ok(Math.abs(scale - Math.round(scale)) < 0.01 && Math.round(scale) >= 5, `the scale is ${scale}`);
  }
});

inPage("the demo plays by touch", PHONE, async (page) => {
  await start(page, exported("collide"));
  await frames(page, 10);
  const before = await picture(page);
  await (await fingers(page))("touchStart", 2);
  await frames(page, 30);
  assert.notEqual(await picture(page), before);
  await shoot(page, "upright");
  await page.setViewportSize({ width: 800, height: 390 });
  await frames(page, 3);
  await shoot(page, "sideways");
});

inPage("in a sandboxed frame it plays on without storage, says so, and keys scroll nothing", { hasTouch: true }, async (page) => {
  exported("mirror", MIRROR);
  const frameTag = '<iframe sandbox="allow-scripts" src="mirror.html" width="600" height="600"></iframe>';
  fs.writeFileSync(path.join(folder, "site.html"), `<link rel="icon" href="data:,"><body style="height:9000px">${frameTag}`);
  await page.goto(`file://${folder}/site.html`);
  const frame = page.frames()[1];
  await frame.click("#start");
  await pinBecomes(frame, 7, 1);
  for (const key of ["ArrowDown", "Space", "PageDown", "KeyX"]) await page.keyboard.press(key);
  await pinBecomes(frame, 1, 1);
  await frame.waitForSelector("text=saves last only until");
  await frame.tap("#dismiss");
  await frame.tap('[data-bit="32"]');
  await pinBecomes(frame, 1, 2);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

inPage("an error and a title stay text, and a game's other carts come along", {}, async (page) => {
  writeCart("second.p8", "assert(collided({x=0,y=0,hb={0,0,1,1}},{x=9,y=0,hb={0,0,1,1}}),'<img src=x> fell')");
  await start(page, exported("first", "-- </title><script>x()</script>{{player}}\nload('second')"));
  await page.waitForSelector("text=<img src=x> fell");
  assert.equal(await page.title(), "</title><script>x()</script>{{player}}");
});

inPage("the player offers its games, plays what is chosen, takes a state, and names what is no cart", {}, async (page) => {
  bonk8("export", "--web-player", "player.html");
  await start(page, `file://${folder}/player.html`);
  await page.waitForFunction(() => document.querySelector("canvas").width > 128);
  await shoot(page, "shelf");
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => document.querySelector("canvas").width === 128);

  const cart = writeCart("count.p8", "function _update60() poke(0x5f81,7,stat(6)) end");
  await page.setInputFiles("#file", cart);
  await pinBecomes(page, 1, 7);
  bonk8("run", cart, "--headless", "--frames", "5", "-p", "55", "--save-state", "count.state");
  await page.setInputFiles("#file", path.join(folder, "count.state"));
  await pinBecomes(page, 2, 55);
  await page.setInputFiles("#file", { name: "<i>notes.png", mimeType: "image/png", buffer: fs.readFileSync(project("docs/pictures/tutorial-start.png")) });
  await page.waitForSelector("#words >> text=<i>notes.png");
  await shoot(page, "refusal");
});
