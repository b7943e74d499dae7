// The main steps, in Firefox.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { bonk8, folder, unzip } from "../../web/tests/common.js";
import { drive, patiently } from "../../web/tests/drivers.js";
import { address } from "./studio.js";

const [CONTROL, END, ENTER] = ["\ue009", "\ue010", "\ue007"];

describe("in Firefox", { timeout: 400_000 }, () => {
  const { command, visit, run, holds, find, press, key, shoot } = drive("Firefox");
  const act = (type, parameters, actions) => command("/actions", { actions: [{ type, id: type === "key" ? "keys" : type, parameters, actions }] });
  const taps = (text) => [...text].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]);
  const type = (text, held) => act("key", undefined, held ? [{ type: "keyDown", value: held }, ...taps(text), { type: "keyUp", value: held }] : taps(text));
  const clickOn = async (xpath) => patiently(async () => command(`/element/${await find(xpath)}/click`, {}));
  const reads = (selector, text) => holds(`document.querySelector("${selector}")?.textContent.includes("${text}")`);
  const isRed = () => holds("document.querySelector('#screen').getContext('2d').getImageData(64, 20, 1, 1).data[0] === 255");
  const sprite = () => run("document.querySelector('#screen').getContext('2d').getImageData(0, 0, 8, 8).data.join()");
  const arrived = (name) => patiently(() => assert.ok(fs.statSync(path.join(folder, name)).size > 0 && !fs.existsSync(path.join(folder, `${name}.part`))));

  test("a game is changed, drawn on, debugged, tested, kept and exported", async () => {
    await visit(address());
    await press("A new game");
    await reads("#tokens", "of 8192");
    await clickOn("//*[@aria-label='main.lua']");
    await type(END, CONTROL);
    await type(`function _draw() cls(8) spr(1,0,0) end${ENTER}`);
    await isRed();

    await press("Art and sound");
    const { x, y } = await command(`/element/${await find("//*[@id='art-canvas']")}/rect`);
    const stroke = [{ type: "pointerMove", x: Math.round(x + 60), y: Math.round(y + 240) }, { type: "pointerDown", button: 0 }, { type: "pause", duration: 100 }, { type: "pointerUp", button: 0 }];
    const unpainted = await sprite();
    await act("pointer", { pointerType: "mouse" }, stroke);
    // New art begins the timeline anew, and only a frame that was drawn after that can be asked about.
    await patiently(async () => assert.notEqual(await sprite(), unpainted));
    await shoot("studio-art");
    await press("Pause");
    await clickOn("//*[@id='screen']");
    await reads("#clues", "cls(8)");
    await shoot("studio-debugger");
    await press("Play", "Tests", "Run the tests");
    await reads("#test-output", "3 tests passed");

    await holds("document.querySelector('#kept').dataset.state === 'kept'");
    await command("/refresh", {});
    await isRed();
    await press("Save", "The whole project");
    await arrived("hop.zip");
    await press("Close", "Share", "A web page");
    await arrived("hop.html");
    unzip("hop.zip", "desktop");
    assert.ok(!fs.readFileSync(path.join(folder, "desktop/hop/sheet.png")).equals(fs.readFileSync(new URL("../../../assets/starter/sheet.png", import.meta.url))));
    bonk8("export", "desktop/hop/hop.p8", "desktop.html");
    assert.ok(fs.readFileSync(path.join(folder, "desktop.html")).equals(fs.readFileSync(path.join(folder, "hop.html"))));
    await visit(`file://${folder}/hop.html`);
    await press("to play");
    await key("x");
    await isRed();
  });
});
