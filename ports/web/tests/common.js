import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const project = (name) => fileURLToPath(new URL(`../../../${name}`, import.meta.url));
export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "bonk8-web-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));

const program = process.env.BONK8 ?? project("target/debug/bonk8");
export const bonk8 = (...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
/** The player with its test runner, from `ports/build web-tests`. */
export const testRunner = () => fs.readFileSync(process.env.BONK8_WASM ?? project("target/ports/web-tests/bonk8_web.wasm"));
export const onPath = (name) => spawnSync("which", [name], { encoding: "utf8" }).stdout.trim();

export function writeCart(name, code) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), `pico-8 cartridge\nversion 43\n__lua__\n${code}\n`);
  return path.join(folder, name);
}

/** Gives the page's address. */
export function exported(name, code, ...flags) {
  bonk8("export", code ? writeCart(`${name}.p8`, code) : project(`carts/${name}.p8`), `${name}.html`, ...flags);
  return `file://${folder}/${name}.html`;
}

/** The address of the player for any cart. */
export function player() {
  if (!fs.existsSync(path.join(folder, "player.html"))) bonk8("export", "--web-player", "player.html");
  return `file://${folder}/player.html`;
}

/** Makes a zip file of files in the tests' folder. */
export function zipped(name, ...files) {
  execFileSync("zip", ["-qr", name, ...files], { cwd: folder });
  return path.join(folder, name);
}

export const unzip = (zip, into) => execFileSync("unzip", ["-qo", zip, "-d", into], { cwd: folder });

/** Serves the tests' folder as a static host would, until `close`. */
export async function host(headers = {}) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png", ".webmanifest": "application/manifest+json" };
  const server = http.createServer((request, response) => {
    const file = path.join(folder, new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html"));
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": types[path.extname(file)], "cache-control": "max-age=600", ...headers }).end(fs.readFileSync(file));
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done).unref());
  return { address: `http://127.0.0.1:${server.address().port}`, close: () => (server.close(), server.closeAllConnections()) };
}

/** Shows the buttons, the mouse and a save on its pins, and hums. */
export const MIRROR = `cartdata("mirror") poke(0x5f2d,1) printh("<b>hello</b>")
poke(0x3200,0x18,0x0e) poke(0x3241,16,0,1) sfx(0)
function _update60()
 if (btnp(5)) dset(0,dget(0)+1)
 poke(0x5f80,btn()&63,dget(0),@0x5f83+1) poke(0x5f84,stat(32),stat(34),#stat(4),1)
end`;

/** O raises a saved number, and X one that is only in memory. Its pins show both, that it runs, and its seconds. */
export const COUNTER = `cartdata("counter") presses=0
function _update60()
 if (btnp(4)) dset(0,dget(0)+1)
 if (btnp(5)) presses+=1
 poke(0x5f80,dget(0),presses,1,t())
end
function _draw() cls(1) print("\\^w\\^t"..presses,56,56,7) end`;
