// The main things, in Firefox and WebKitGTK. Each is driven through W3C WebDriver, on a display of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { COUNTER, bonk8, exported, folder, host, onPath, player, unzip, writeCart } from "./common.js";

const BROWSERS = {
  Firefox: {
    driver: process.env.GECKODRIVER ?? "geckodriver",
    capabilities: { "moz:firefoxOptions": { binary: onPath("firefox-esr") || onPath("firefox"), args: ["-headless"] } },
  },
  WebKit: { driver: "WebKitWebDriver", capabilities: {} },
};

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function patiently(attempt) {
  for (let tries = 0; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === 300) throw error;
      await sleep(100);
    }
  }
}

for (const [name, { driver, capabilities }] of Object.entries(BROWSERS)) {
  describe(`in ${name}`, { timeout: 400_000 }, () => {
    let [running, session, address] = [null, "", ""];
    async function command(name, body, method = body ? "POST" : "GET") {
      const response = await fetch(`${session}${name}`, { method, headers: { "content-type": "application/json" }, body: body && JSON.stringify(body) });
      const { value } = await response.json();
      if (!response.ok) throw new Error(`${name} ${JSON.stringify(body)}: ${value.error} ${value.message}`);
      return value;
    }
    const visit = (url) => command("/url", { url });
    const run = (script) => command("/execute/sync", { script: `return ${script}`, args: [] });
    const holds = (script) => patiently(async () => assert.ok(await run(script), script));
    const find = async (value) => Object.values(await command("/element", { using: "xpath", value }))[0];
    const press = async (...labels) => {
      for (const label of labels) await patiently(async () => command(`/element/${await find(`//button[contains(., "${label}")][not(ancestor::*[@hidden])]`)}/click`, {}));
    };
    const key = (value) => command("/actions", { actions: [{ type: "key", id: "keys", actions: [{ type: "keyDown", value }, { type: "pause", duration: 80 }, { type: "keyUp", value }] }] });
    const shoot = async (what) => process.env.BONK8_SHOTS && fs.writeFileSync(path.join(process.env.BONK8_SHOTS, `${name}-${what}.png`), await command("/screenshot"), "base64");

    before(async () => {
      const port = await freePort();
      const env = { ...process.env, HOME: folder, XDG_DATA_HOME: folder, XDG_CACHE_HOME: folder };
      running = spawn("xvfb-run", ["-a", "-s", "-screen 0 1280x900x24 -nolisten tcp", driver, `--port=${port}`], { env, stdio: "ignore", detached: true });
      session = `http://127.0.0.1:${port}`;
      await patiently(() => command("/status"));
      session += `/session/${(await command("/session", { capabilities: { alwaysMatch: capabilities } })).sessionId}`;
      ({ address } = await host());
    });
    after(async () => {
      await command("", undefined, "DELETE").catch(() => {});
      process.kill(-running.pid);
    });

    test("a page plays, saves, and has its menu and its states", async () => {
      exported("counter", COUNTER, "--states");
      for (const visits of [1, 2]) {
        await visit(`${address}/counter.html`);
        await press("to play");
        await holds("pico8_gpio[2] === 1");
        await key("z");
        await holds(`pico8_gpio[0] === ${visits}`);
        await sleep(500);
      }
      await press("Menu");
      await holds("document.querySelector('#menu').open");
      await shoot("menu");
      await press("Save state", "Slot 1");
      await holds("!document.querySelector('#menu').open");
      await key("x");
      await holds("pico8_gpio[1] === 1");
      await press("Menu", "Load state", "Slot 1");
      await holds("pico8_gpio[1] === 0");
    });

    test("an error is shown, with a way on", async () => {
      exported("falls", "function _update60() poke(0x5f80,t()) if (btn(5)) fall()\nend");
      await visit(`${address}/falls.html`);
      await press("to play");
      await holds("pico8_gpio[0] > 1");
      await key("x");
      await holds("document.querySelector('#note').textContent.includes('falls.p8 line 4') && document.querySelector('#rows button:enabled')");
      await press("Start again");
      await holds("!document.querySelector('#menu').open");
    });

    test("the player keeps a cart and its place", async () => {
      player();
      await visit(`${address}/player.html`);
      await holds("document.querySelector('#games img')");
      await command(`/element/${await find("//input[@id='file']")}/value`, { text: writeCart("mine.p8", `-- mine\n${COUNTER.replace("counter", "mine")}`) });
      await holds("pico8_gpio[2] === 1");
      await key("x");
      await holds("pico8_gpio[1] === 1 && pico8_gpio[3] > 6");
      await visit("about:blank");
      await visit(`${address}/player.html`);
      await holds("document.querySelector('#continue button') && document.querySelector('#games img')");
      await shoot("shelf");
      await press("Continue");
      await holds("pico8_gpio[1] === 1");
    });

    test("a page from a zip file starts with no network", async () => {
      bonk8("export", writeCart("offline.p8", COUNTER), "offline.zip");
      unzip("offline.zip", "offline");
      const site = await host();
      await visit(`${site.address}/offline/`);
      await holds("navigator.serviceWorker.controller !== null");
      site.close();
      await visit(`${site.address}/offline/index.html`);
      await press("to play");
      await holds("pico8_gpio[2] === 1");
    });
  });
}
