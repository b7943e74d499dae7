// The packed extension in a real VS Code: code-server, in Chromium, with the game's window on a virtual display.
// With SCREENSHOT set to a path, it takes the manual's picture.

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const path = require("node:path");
const { test } = require("node:test");
const { chromium } = require("playwright-core");

const { BONK8, GAME, folderWith } = require("./common");

const SETTINGS = {
  "security.workspace.trust.enabled": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "editor.minimap.enabled": false,
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
};

/** Gives its address. */
function startServer(t, home) {
  const folders = ["--user-data-dir", home, "--extensions-dir", path.join(home, "extensions"), "--config", path.join(home, "config.yaml")];
  const env = { ...process.env, XDG_DATA_HOME: home, XDG_CONFIG_HOME: home, EXTENSIONS_GALLERY: "{}" };
  // Without VSCODE_CLI, it takes PATH from a login shell.
  Object.assign(env, { PATH: `${path.dirname(BONK8)}:${process.env.PATH}`, VSCODE_CLI: "1" });
  execFileSync("code-server", [...folders, "--install-extension", path.join(__dirname, "../out/bonk8.vsix")], { env });
  const offline = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn("code-server", [...folders, ...offline, "--auth", "none", "--bind-addr", "127.0.0.1:0"], { env, detached: true });
  t.after(() => process.kill(-server.pid, "SIGKILL"));
  return new Promise((resolve, reject) => {
    server.on("exit", reject);
    server.stdout.on("data", (line) => String(line).match(/http:\/\/127\.0\.0\.1:\d+/)?.forEach(resolve));
  });
}

test("F5 stops at a breakpoint, steps back and shows a value", { timeout: 300_000 }, async (t) => {
  const files = Object.fromEntries(Object.entries(GAME).map(([name, text]) => [`my walker/${name}`, text]));
  // The server must end before its folder goes.
  const later = [];
  t.after(() => later.reverse().forEach((step) => step()));
  const scope = { after: (step) => later.push(step) };
  const folder = folderWith(scope, { ...files, "home/User/settings.json": JSON.stringify(SETTINGS) });
  const address = await startServer(scope, path.join(folder, "home"));
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 } });
  page.setDefaultTimeout(120_000);
  await page.goto(`${address}/?folder=${encodeURIComponent(path.join(folder, "my walker"))}`);

  await page.getByRole("treeitem", { name: "game.p8" }).dblclick();
  await page.getByText(/of 8192 tokens/).waitFor();
  await page.locator(".view-line", { hasText: "coresume" }).getByText("film").click();
  await page.keyboard.press("F9");
  await page.keyboard.press("F5");
  const stoppedAt = (place) => page.locator(".debug-call-stack .stack-frame", { hasText: place }).waitFor();
  await stoppedAt("15:2");
  assert.match(execFileSync("xwininfo", ["-root", "-tree"], { encoding: "utf8" }), /game - stopped in frame 1/);

  const variables = page.locator(".debug-variables");
  await page.getByRole("button", { name: /^Watch Section/ }).click();
  await variables.getByText("Globals").click();
  await variables.getByText("x=10,").waitFor();
  await page.keyboard.press("F5");
  await variables.getByText("x=12,").waitFor();
  await page.getByRole("button", { name: /^Step Back/ }).click();
  await stoppedAt("14:2");
  await variables.getByText("x=10,").waitFor();
  await variables.getByText(/^hero/).click();
  await variables.getByText('"♥ ひ"', { exact: true }).waitFor();
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
});
