// The exported page in a real Chromium.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { MIRROR, exported, folder, host, writeCart } from "./common.js";
import { PHONE, fingers, frames, inPage, picture, pin, pinBecomes, press, start, untilStored } from "./pages.js";

/** Listens to what reaches the speakers. The cart holds a C of 262 Hz. */
async function assertHums(page, address) {
  await page.addInitScript(() => {
    navigator.audioSession = { type: "auto" };
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (target) {
      if (target instanceof AudioDestinationNode) connect.call((window.source = this), (window.ear = new AnalyserNode(this.context)));
      return connect.call(this, target);
    };
  });
  await start(page, address);
  await page.waitForFunction(() => {
    const levels = new Float32Array(1024);
    window.ear?.getFloatFrequencyData(levels);
    return Math.abs((levels.indexOf(Math.max(...levels)) * 22050) / 2048 - 262) < 12 && Math.max(...levels) > -50;
  });
  assert.equal(await page.evaluate(() => navigator.audioSession.type), "playback");
  return page.evaluate(() => window.source.constructor.name);
}

inPage("the demo is small, waits for a key, and plays by keys", {}, async (page) => {
  await page.goto(exported("collide"));
  assert.ok(fs.statSync(path.join(folder, "collide.html")).size < 800_000);
  await frames(page, 10);
  const blank = await picture(page);
  await page.keyboard.press("KeyC");
  await page.waitForSelector("#start", { state: "hidden" });
  await frames(page, 10);
  const first = await picture(page);
  await page.keyboard.down("ArrowRight");
  await frames(page, 30);
  assert.equal(new Set([blank, first, await picture(page)]).size, 3);
});

inPage("keys, the mouse, the clipboard and the page's own arrays reach the cart", {}, async (page) => {
  await start(page, exported("mirror", MIRROR));
  await page.keyboard.down("ArrowUp");
  await page.keyboard.down("KeyZ");
  await pinBecomes(page, 0, 4 | 16);
  await page.evaluate(() => ([window.pico8_buttons[0], window.pico8_gpio[3]] = [1, 41]));
  await Promise.all([pinBecomes(page, 0, 1 | 4 | 16), pinBecomes(page, 2, 42)]);
  const { x, y, width } = await page.locator("#screen").boundingBox();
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
    navigator.getGamepads = () => [null, { index: 1, mapping: "standard", buttons, axes: [-1, 0, 0, 0] }];
  });
  await start(page, exported("lock", "poke(0x5f2d,5) function _update60() poke(0x5f80,btn()) end"));
  await pinBecomes(page, 0, 1 | 32);
  await page.click("#screen");
  await page.waitForFunction(() => document.pointerLockElement !== null);
});

inPage("a save survives a reload, and another game does not see it", {}, async (page) => {
  await start(page, exported("mirror", MIRROR));
  await page.keyboard.press("KeyX");
  await untilStored(page, /mirror.p8d/);
  await start(page, exported("other", `-- another\n${MIRROR}`));
  await pinBecomes(page, 7, 1);
  assert.equal(await page.evaluate(() => window.pico8_gpio[1]), 0);
  await start(page, `file://${folder}/mirror.html`);
  await pinBecomes(page, 1, 1);
});

inPage("sound reaches the output through a worklet", {}, async (page) => {
  assert.equal(await assertHums(page, exported("mirror", MIRROR)), "AudioWorkletNode");
});

inPage("and without one where the host refuses it", { expectsErrors: /Content Security Policy/ }, async (page) => {
  exported("mirror", MIRROR);
  const { address } = await host({ "content-security-policy": "script-src 'unsafe-inline' 'unsafe-eval'" });
  assert.equal(await assertHums(page, `${address}/mirror.html`), "ScriptProcessorNode");
});

inPage("a gamepad that the browser does not know has only its stick, until it has been set up", {}, async (page) => {
  await page.addInitScript(() => {
    window.pad = { index: 0, id: "odd pad", mapping: "", buttons: Array.from({ length: 12 }, () => ({ pressed: false })), axes: [0, 1, 3.29] };
    navigator.getGamepads = () => [window.pad];
  });
  const move = async (control, value) => {
    await page.evaluate(([it, value]) => (it < 12 ? (window.pad.buttons[it].pressed = value > 0) : (window.pad.axes[it - 12] = value)), [control, value]);
    await frames(page, 3);
  };
  await start(page, exported("mirror", MIRROR));
  await move(0, 1);
  await pinBecomes(page, 0, 8);
  await Promise.all([move(0, 0), move(13, 0)]);
  await press(page, "Set it up");
  // Its directions are a hat, on the third axis.
  for (const [control, value, rest] of [[14, 5 / 7, 3.29], [14, -3 / 7, 3.29], [14, -1, 3.29], [14, 1 / 7, 3.29], [7, 1, 0], [2, 1, 0], [11, 1, 0]]) {
    await move(control, value);
    await move(control, rest);
  }
  await untilStored(page, /pad-odd_pad/);
  await page.reload();
  await page.click("#start");
  await Promise.all([move(13, 0), move(14, 1), move(7, 1)]);
  await pinBecomes(page, 0, 1 | 4 | 16);
});

inPage("a tap on the pad starts the game and is no press, and a touch that is cancelled lets go", PHONE, async (page) => {
  await page.goto(exported("mirror", MIRROR));
  const touch = await fingers(page);
  await touch("touchStart", 32);
  await touch("touchEnd");
  await pinBecomes(page, 7, 1);
  await frames(page, 10);
  assert.equal(await pin(page, 1), 0);
  await touch("touchStart", "#screen");
  await pinBecomes(page, 5, 1);
  await touch("touchCancel");
  await pinBecomes(page, 5, 0);
});

inPage("a phone's own keyboard types to a cart that reads one, even as it rewrites a word", PHONE, async (page) => {
  await start(page, exported("typed", "poke(0x5f2d,1) n=0 function _update60() while stat(30) do poke(0x5f80+n,ord((stat(31)))) n+=1 end end"));
  await press(page, "Keyboard");
  const session = await page.context().newCDPSession(page);
  await session.send("Input.imeSetComposition", { text: "teh", selectionStart: 3, selectionEnd: 3 });
  await session.send("Input.insertText", { text: "the" });
  await page.keyboard.press("Digit1", { delay: 0 }).then(() => frames(page, 15));
  const typed = await page.evaluate(() => String.fromCharCode(...window.pico8_gpio.slice(0, 9)));
  assert.equal(typed.replace("1", ""), "teh\b\bhe\0");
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
    const [game, ...sides] = await Promise.all(["#screen", "#left", "#right"].map((name) => page.locator(name).boundingBox()));
    assert.ok(sides.every((side) => side.y >= game.y + game.height || side.x >= game.x + game.width || side.x + side.width <= game.x));
    const scale = (game.width * PHONE.deviceScaleFactor) / 128;
    assert.ok(Math.abs(scale - Math.round(scale)) < 0.01 && Math.round(scale) >= 6, `the scale is ${scale}`);
  }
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
  await frame.getByLabel("Close this notice").tap();
  await (await fingers(page, frame))("touchStart", 32);
  await pinBecomes(frame, 1, 2);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

inPage("an error and a title stay text, and a game's other carts come along", {}, async (page) => {
  writeCart("second.p8", "assert(collided({x=0,y=0,hb={0,0,1,1}},{x=9,y=0,hb={0,0,1,1}}),'<img src=x> fell')");
  await start(page, exported("first", "-- </title><script>x()</script>{{player}}\nload('second')"));
  await page.waitForSelector("text=<img src=x> fell");
  assert.equal(await page.title(), "</title><script>x()</script>{{player}}");
});

inPage("where the clipboard is denied, text goes out and in through a box", PHONE, async (page) => {
  await page.addInitScript(() => (navigator.clipboard.writeText = () => Promise.reject(new Error("denied"))));
  await start(page, exported("clip", "function _update60() printh('<i>code '..t(),'@clip') end"));
  await press(page, "Show it");
  assert.match(await page.inputValue("textarea"), /^<i>code/);
  await press(page, "Close");
  await frames(page, 20);
  assert.equal(await page.locator(".notice").count(), 0);

  await start(page, exported("mirror", MIRROR));
  await press(page, "Menu", "Clipboard");
  await page.fill("textarea", "seven..");
  await press(page, "Give it to the game", "Continue");
  await pinBecomes(page, 6, 7);
});

inPage("no sound, no full screen and Safari's frames are each said once", PHONE, async (page) => {
  await page.addInitScript(() => {
    window.AudioContext = undefined;
    Element.prototype.requestFullscreen = () => Promise.reject(new Error("denied"));
    Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
  });
  exported("mirror", MIRROR);
  const [{ address }, other] = [await host(), await host()];
  const frameTag = `<iframe src="${other.address}/mirror.html" style="width:100%;height:620px;border:0"></iframe>`;
  fs.writeFileSync(path.join(folder, "site.html"), `<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><body style="margin:0">${frameTag}`);
  await page.goto(`${address}/site.html`);
  const frame = page.frames()[1];
  await frame.tap("#start");
  await pinBecomes(frame, 7, 1);
  for (let round = 0; round < 2; round++) {
    await page.keyboard.press("KeyX", { delay: 50 });
    await page.keyboard.press("Alt+Enter", { delay: 50 });
    await pinBecomes(frame, 1, round + 1);
    for (const text of round === 0 ? ["cannot make sound", "may not fill the screen", "Safari forgets"] : []) {
      await frame.locator(".notice", { hasText: text }).getByLabel("Close").tap();
    }
  }
  await frames(frame, 20);
  assert.equal(await frame.locator(".notice").count(), 0);
});

inPage("a cart that takes a picture on every frame downloads one, and offers the rest", {}, async (page) => {
  let downloads = 0;
  page.on("download", () => downloads++);
  await start(page, exported("flood", "function _update60() extcmd'screen' end"));
  await frames(page, 60);
  assert.equal(downloads, 1);
  await Promise.all([page.waitForEvent("download"), press(page, "Download the latest")]);
});
