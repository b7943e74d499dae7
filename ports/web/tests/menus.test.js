// An exported page's menus, tools and manners, by touch and by keys.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { COUNTER, exported, folder } from "./common.js";
import { DESKTOP, PHONE, SIDEWAYS, assertUsable, fingers, frames, inPage, pin, pinBecomes, press, start, untilStored } from "./pages.js";

const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.textContent.slice(0, 20));

async function tapPad(page, bit) {
  const touch = await fingers(page);
  await touch("touchStart", bit);
  await touch("touchEnd");
  await frames(page, 4);
}

for (const screen of [PHONE, SIDEWAYS, DESKTOP]) {
  inPage(`each page of the menu can be used at ${screen.viewport.width} pixels`, screen, async (page) => {
    await page.goto(exported("platformer", null, "--states"));
    await assertUsable(page, "start");
    await press(page, ".*to play");
    await frames(page, 20);
    await assertUsable(page, "game");
    const pages = { menu: ["Menu"], slots: ["Save state", "Slot 2", "Menu", "Load state"], saves: ["Back", "Saves and copies"], options: ["Back", "Options"], controls: ["Controls"] };
    for (const [name, buttons] of Object.entries({ ...pages, licences: ["Back", "Back", "Licences"] })) {
      await press(page, ...buttons);
      await assertUsable(page, name);
    }
  });
}

for (const screen of [PHONE, SIDEWAYS]) {
  inPage(`slots, undo, rewind, fast-forward and pictures work by touch at ${screen.viewport.width} pixels`, screen, async (page) => {
    await start(page, exported("counter", COUNTER, "--states"));
    await pinBecomes(page, 2, 1);
    await tapPad(page, 32);
    await press(page, "Menu", "Save state", "Slot 3");
    await tapPad(page, 32);
    await pinBecomes(page, 1, 2);
    await press(page, "Menu", "Load state", "Slot 3");
    await pinBecomes(page, 1, 1);
    await press(page, "Menu", "Undo the load");
    await pinBecomes(page, 1, 2);

    const touch = await fingers(page);
    await touch("touchStart", "#rewind");
    await page.waitForSelector("text=as far back as it goes");
    await touch("touchEnd");
    await pinBecomes(page, 1, 0);
    await press(page, "Fast");
    assert.equal(await page.getAttribute("#fast", "aria-pressed"), "true");
    const before = await pin(page, 3);
    await frames(page, 60);
    assert.ok((await pin(page, 3)) >= before + 3);
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Picture")]);
    assert.equal(download.suggestedFilename(), "counter_0.png");
  });

  inPage(`an error names its include, and there is a way on, at ${screen.viewport.width} pixels`, screen, async (page) => {
    fs.mkdirSync(path.join(folder, "lib"), { recursive: true });
    fs.writeFileSync(path.join(folder, "lib/fall.lua"), "\n\nfunction fall()\n return nothing.x -- <img src=x>\nend");
    const code = "function _update60() poke(0x5f80,t(),1) if (btn(5)) fall()\nend\n#include lib/fall.lua";
    await start(page, exported("falls", code, "--states"));
    await pinBecomes(page, 0, 4);
    await tapPad(page, 32);
    await page.waitForSelector("#note >> text=/fall.lua line 4:\\s+return nothing.x -- <img src=x>/");
    await page.waitForSelector("#rows button:enabled");
    await assertUsable(page, "error");
    await press(page, "Go back three seconds", "Continue");
    await pinBecomes(page, 0, 3);
    await tapPad(page, 32);
    await press(page, "Start again");
    await pinBecomes(page, 0, 0);
  });
}

inPage("the pad and the tools stay out of a phone's notch", SIDEWAYS, async (page) => {
  await (await page.context().newCDPSession(page)).send("Emulation.setSafeAreaInsetsOverride", { insets: { left: 47, right: 47, bottom: 21 } });
  await start(page, exported("counter", COUNTER, "--states"));
  for (const step of ["playing", "menu"]) {
    if (step === "menu") await press(page, "Menu");
    const boxes = await page.locator("#console button:visible, #screen, dialog[open]").evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    assert.deepEqual(boxes.filter(({ left, right, bottom }) => left < 47 || right > 844 - 47 || bottom > 390 - 21), []);
  }
});

inPage("options are kept, for that page alone", PHONE, async (page) => {
  const [address, other] = [exported("counter", COUNTER), exported("another", COUNTER)];
  const side = async () => (await page.locator("#screen").boundingBox()).width;
  await start(page, address);
  await press(page, "Menu", "Volume: less", "Volume: less", "Options", "Scaling", "Controls", "O ");
  await page.keyboard.press("Space", { delay: 50 });
  await page.waitForSelector("text=space");
  await untilStored(page, /^pages\//);
  await frames(page, 10);

  await start(page, address);
  await pinBecomes(page, 2, 1);
  await page.keyboard.press("Space");
  await pinBecomes(page, 0, 1);
  assert.equal(await side(), 360);
  await press(page, "Menu");
  await page.waitForSelector("text=6 of 8");
  await start(page, other);
  await press(page, "Menu");
  await page.waitForSelector("text=8 of 8");
  assert.ok((await side()) < 360);
});

inPage("a pad's button is given another job", {}, async (page) => {
  await page.addInitScript(() => {
    window.pad = { index: 0, mapping: "standard", buttons: Array.from({ length: 16 }, () => ({ pressed: false })), axes: [] };
    navigator.getGamepads = () => [window.pad];
  });
  const tap = async (button) => {
    for (const pressed of [true, false]) await page.evaluate(([button, pressed]) => (window.pad.buttons[button].pressed = pressed), [button, pressed]).then(() => frames(page, 4));
  };
  await start(page, exported("counter", COUNTER));
  await tap(9);
  await press(page, "Options", "Controls", "Player 1's keys: less", "X ");
  await tap(8);
  await press(page, "Back", "Back", "Continue");
  await tap(8);
  await pinBecomes(page, 1, 1);
});

inPage("keys work the menu, Tab leaves the game, and the game waits behind a dialog", DESKTOP, async (page) => {
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name).then(() => frames(page, 4));
  };
  await start(page, exported("ticks", "function _update60() poke(0x5f80,@0x5f80+1) end"));
  await keys("Tab");
  assert.equal(await focused(page), "pause");
  assert.equal(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "solid");
  await keys("Shift+Tab", "Enter");
  assert.equal(await focused(page), "Continue");
  await keys("ArrowDown", "Tab", "ArrowLeft");
  assert.equal(await focused(page), "Volume7 of 8");
  await keys("ArrowDown", "Enter");
  assert.equal(await page.textContent("#heading"), "Options");
  await keys("Escape");

  await press(page, "Licences");
  await page.waitForSelector("dialog >> text=Lua.org");
  const before = await pin(page, 0);
  await keys("KeyZ", "Escape");
  assert.deepEqual([await pin(page, 0), await page.locator("dialog[open]").count()], [before, 1]);
  await keys("Escape");
  assert.notEqual(await pin(page, 0), before);
  assert.equal(await focused(page), "screen");
});

inPage("the help lists neither the browser's keys nor an author's tools", DESKTOP, async (page) => {
  await start(page, exported("counter", COUNTER, "--states"));
  await page.keyboard.press("F1");
  await page.waitForSelector("text=ctrl+s");
  await assertUsable(page, "help");
  assert.doesNotMatch(await page.textContent("#rows"), /ctrl\+[lr0qe7p]|f[2-5]/);
});
