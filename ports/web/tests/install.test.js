// Pages from zip files, on a static host.

import assert from "node:assert/strict";
import { COUNTER, bonk8, host, unzip, writeCart } from "./common.js";
import { PHONE, frames, inPage, pinBecomes, press, start, untilStored } from "./pages.js";

const isKept = (page) => page.waitForFunction(() => navigator.serviceWorker.controller !== null);

async function assertInstallable(page) {
  const session = await page.context().newCDPSession(page);
  assert.deepEqual((await session.send("Page.getAppManifest")).errors, []);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
}

function upload(version) {
  bonk8("export", writeCart("game.p8", `-- counter\npoke(0x5f84,${version})\n${COUNTER}`), "game.zip");
  unzip("game.zip", "game");
}

inPage("a game installs, a new upload replaces it and keeps the save, and it starts with no network", PHONE, async (page) => {
  upload(1);
  const { address, close } = await host();
  await start(page, `${address}/game/`);
  await Promise.all([isKept(page), pinBecomes(page, 2, 1)]);
  await assertInstallable(page);
  await page.keyboard.press("KeyZ");
  await untilStored(page, /counter.p8d/);

  upload(2);
  await start(page, `${address}/game/`);
  await Promise.all([pinBecomes(page, 4, 2), pinBecomes(page, 0, 1)]);
  await frames(page, 10);
  close();
  await start(page, `${address}/game/index.html?from=home`);
  await Promise.all([pinBecomes(page, 4, 2), pinBecomes(page, 0, 1)]);
});

inPage("the player installs, and plays its own carts with no network", PHONE, async (page) => {
  bonk8("export", "--web-player", "player.zip");
  unzip("player.zip", "player");
  const { address, close } = await host();
  await page.goto(`${address}/player/`);
  await isKept(page);
  await assertInstallable(page);
  await page.setInputFiles("#file", writeCart("counter.p8", COUNTER));
  await pinBecomes(page, 2, 1);
  close();
  await page.reload();
  await press(page, "Continue");
  await pinBecomes(page, 2, 1);
});
