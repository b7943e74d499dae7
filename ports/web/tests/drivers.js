// Drives Firefox and WebKitGTK through W3C WebDriver, each on a display of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { folder, onPath } from "./common.js";

export const BROWSERS = {
  Firefox: {
    driver: process.env.GECKODRIVER ?? "geckodriver",
    capabilities: { "moz:firefoxOptions": { binary: onPath("firefox-esr") || onPath("firefox"), args: ["-headless"], prefs: { "browser.download.folderList": 2, "browser.download.dir": folder } } },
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

export async function patiently(attempt) {
  for (let tries = 0; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === 300) throw error;
      await sleep(100);
    }
  }
}

/** Has a browser open for the tests of the suite that calls this. */
export function drive(name) {
  const { driver, capabilities } = BROWSERS[name];
  let [running, session] = [null, ""];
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
  });
  after(async () => {
    await command("", undefined, "DELETE").catch(() => {});
    process.kill(-running.pid);
  });

  return { command, visit, run, holds, find, press, key, shoot };
}
