import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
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
  fs.writeFileSync(path.join(folder, name), `pico-8 cartridge\nversion 43\n__lua__\n${code}\n`);
  return path.join(folder, name);
}

/** Gives the page's address. */
export function exported(name, code, ...flags) {
  bonk8("export", code ? writeCart(`${name}.p8`, code) : project(`carts/${name}.p8`), `${name}.html`, ...flags);
  return `file://${folder}/${name}.html`;
}
