// The code's editor, the game beside it, and the debugger.

import assert from "node:assert/strict";
import fs from "node:fs";
import { assertUsable, fingers, frames, inPage, shoot, strike } from "../../web/tests/pages.js";
import { append, ask, click, clickPixel, code, downloaded, editor, find, LAPTOP, openCart, replace, says, shows, until, visit } from "./studio.js";

const WALKER = `x=0 ticks=0
function _update60()
 ticks+=1
 if (btnp(1)) x+=10
end
function _draw()
 cls(1)
 rectfill(x,0,x+9,9,8)
end`;

const line = (page, number) => page.locator(".cm-lineNumbers:visible .cm-gutterElement").getByText(String(number), { exact: true }).last();

inPage("completion, help, definitions and renaming reach across files", LAPTOP, async (page) => {
  await openCart(page, "function _draw()\n cls()\nend\n__gfx__\n77");
  await click(page, "A new file of code");
  await page.keyboard.type("shapes\n");
  await says(page, ".notice", "#include shapes.lua");
  await page.keyboard.type("-- draws a ball\nfunction ball()\ncircf");
  await says(page, ".cm-tooltip-autocomplete", "circfill");
  await shoot(page, "studio-completion");
  await frames(page, 10);
  await page.keyboard.type("\n(9,9,5,8)\nend");
  assert.equal(await code(page), "-- draws a ball\nfunction ball()\n circfill(9,9,5,8)\nend");

  await click(page, "game.p8");
  await replace(page, "cls()", "cls() ball()");
  await says(page, "#findings", "ball");
  await append(page, "\n#include shapes.lua");
  await shows(page, 9, 9, "ff004d");
  await page.waitForSelector("#findings button", { state: "detached" });
  const call = editor(page).getByText("ball", { exact: true });
  await call.hover();
  await says(page, ".cm-tooltip", "draws a ball");
  await call.click({ modifiers: ["Control"] });
  await says(page, ".cm-content:visible", "function ball");
  await page.keyboard.press("F2");
  await page.keyboard.type("dot\n");
  await click(page, "game.p8");
  await says(page, ".cm-content:visible", "cls() dot()");

  await click(page, "shapes.lua", "Files", "Rename shapes.lua");
  await page.keyboard.type("dots.lua\n");
  await says(page, "dialog li", "dots.lua");
  await click(page, "Close", "game.p8");
  await says(page, "#findings", "shapes.lua");

  await page.keyboard.press("Control+a");
  await page.keyboard.type("btn(");
  await click(page, "Glyph X");
  const saved = fs.readFileSync(await downloaded(page, "Save", "One cart"), "utf8");
  assert.ok(saved.endsWith("__lua__\nbtn(❎\n__gfx__\n77\n"), `the art is out of reach of "select all": ${saved}`);
});

inPage("a change brings the game back to the same moment, through an error too", LAPTOP, async (page) => {
  await openCart(page, WALKER);
  await page.click("#screen");
  for (let times = 0; times < 3; times++) await strike(page, "ArrowRight");
  await shows(page, 35, 5, "ff004d");
  const ticks = await ask(page, "ticks");
  await replace(page, "x+=10", "x+=20");
  await shows(page, 65, 5, "ff004d");
  await says(page, "#play", "Play");
  assert.equal(await ask(page, "ticks"), ticks);

  await click(page, "Play");
  await replace(page, "x+=20", "x+=20 +");
  await says(page, "#game-status.error", "game.p8:");
  await replace(page, "x+=20 +", "x+=step");
  await says(page, ".error-text", "global 'step'");
  await replace(page, "x+=step", "x+=30");
  await shows(page, 95, 5, "ff004d");
  assert.ok(Number(await ask(page, "ticks")) > ticks);
});

inPage("the debugger stops, steps both ways, goes along the timeline and knows what drew a pixel", LAPTOP, async (page) => {
  await openCart(page, WALKER);
  await line(page, 6).click();
  await says(page, ".stopped-line", "ticks+=1");
  const ticks = Number(await ask(page, "ticks"));
  await click(page, "Step over");
  await says(page, ".stopped-line", "btnp");
  assert.equal(await ask(page, "ticks"), `${ticks + 1}`);
  await click(page, "Step back");
  await says(page, ".stopped-line", "ticks+=1");
  await click(page, "Play");
  await until("the next frame", async () => (await ask(page, "ticks")) === `${ticks + 1}`);
  await click(page, "Run backwards");
  await page.waitForSelector(".stopped-line");
  await says(page, ".variable", `ticks ${ticks}`);
  assert.equal(await ask(page, "x=50"), "Done.");
  await line(page, 6).click();
  await click(page, "Play");
  await shows(page, 55, 5, "ff004d");
  await frames(page, 30);

  await click(page, "Pause");
  await clickPixel(page, "#screen", 55, 5);
  await says(page, "#clues", "rectfill(50,0,59,9,8)");
  await says(page, ".cm-activeLine", "rectfill");
  await assertUsable(page, "studio-debugger", 22);
  await page.locator("#timeline").press("Home");
  await says(page, "#frame", /Frame 1$/);
  await page.locator("#timeline").press("End");
  await shows(page, 55, 5, "ff004d");
});

inPage("an endless loop holds neither the page nor the tests, and a failed test opens in the debugger", LAPTOP, async (page) => {
  await openCart(page, "n=0\nfunction _update()\n n+=1\n while btn(1) do printh('again') end\nend\nfunction _draw() end");
  await click(page, "A new file of code");
  await page.keyboard.type("tests/all\n");
  await says(page, "#file-tabs", "tests/all.lua");
  await page.keyboard.insertText("function test_sum(game)\n game.step(3)\n game.equal(n,9)\nend\nfunction test_far(game)\n game.reach('n<-9999 and n>0')\nend");
  await click(page, "Tests", "Run the tests");
  await says(page, ".result.failed", "test_sum");
  await click(page, "Stop");
  await says(page, "#test-output", "Stopped.");
  await click(page, "Debug");
  await says(page, ".failed-line", "game.equal(n,9)");

  await click(page, "Restart");
  await page.keyboard.down("ArrowRight");
  await click(page, "Output");
  await page.keyboard.up("ArrowRight");
  await click(page, "game.p8");
  await replace(page, "btn(1)", "true");
  await says(page, "#log", "again");
  await click(page, "Pause");
  await says(page, ".stopped-line", "while true");
  await editor(page).focus();
  await find(page, "true");
  await page.keyboard.type("false");
  await click(page, "Restart");
  await says(page, "#frame", /Frame \d\d/);
});

inPage("a gamepad plays the game, and one that is unplugged lets go of its buttons", LAPTOP, async (page) => {
  await page.addInitScript(() => {
    window.pads = [];
    navigator.getGamepads = () => window.pads;
  });
  await openCart(page, "function _update() end function _draw() cls(btn(5) and 8 or 12) end");
  await shows(page, 64, 64, "29adff");
  await page.evaluate(() => window.pads.push({ index: 0, mapping: "standard", buttons: [{ pressed: false }, { pressed: true }], axes: [] }));
  await shows(page, 64, 64, "ff004d");
  await page.evaluate(() => window.pads.pop());
  await shows(page, 64, 64, "29adff");
});

inPage("the functions can be searched", LAPTOP, async (page) => {
  await openCart(page, WALKER);
  await click(page, "Help", "Functions");
  await page.getByLabel("Search the functions").fill("crushed");
  assert.match(await page.locator("#manual tr:visible").innerText(), /^hbpush\(/);
});

for (const viewport of [{ width: 820, height: 1180 }, { width: 1024, height: 768 }]) {
  inPage(`a tablet of ${viewport.width} pixels has room for it all, and a pad`, { viewport, hasTouch: true, isMobile: true }, async (page) => {
    await visit(page);
    await click(page, "A new game");
    await says(page, "#tokens", "tokens");
    const touch = await fingers(page);
    await touch("touchStart", 2);
    await frames(page, 20);
    await touch("touchEnd");
    assert.ok(Number(await ask(page, "hero.x")) > 60);
    await assertUsable(page, "studio-tablet", 22);
    await click(page, "Art and sound");
    await frames(page, 5);
    await shoot(page, `studio-tablet-art-${viewport.width}`);
  });
}
