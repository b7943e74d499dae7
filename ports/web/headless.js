#!/usr/bin/env node
// Takes the words of `bonk8 run CART --headless`, and runs the cart in the web player, so that whatever compares two
// builds can compare this one too. It needs `ports/build web-tests`, or BONK8_WASM to name such a module.

import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { Machine } from "../../assets/web/machine.js";
import { Store } from "../../assets/web/storage.js";

const text = /** @type {const} */ ({ type: "string" });
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { headless: { type: "boolean" }, seed: text, frames: text, input: text, hashes: text, wav: text, state: text, "save-state": text },
});
if ((flags.seed ?? "1") !== "1") throw new Error("the only seed is 1");

/**
 * The cart, and the files that it may include or load.
 * @param {string} cart
 * @returns {[string, Uint8Array][]}
 */
function filesRound(cart) {
  const [folder, first] = [path.dirname(cart), path.basename(cart)];
  /** @type {(name: string) => [string, Uint8Array]} */
  const read = (name) => [name.replaceAll(path.sep, "/"), fs.readFileSync(path.join(folder, name))];
  const isAlone = first.endsWith(".p8") && !/#include|load|__meta:sheet__|\b(ls|dir)\b/.test(fs.readFileSync(cart, "latin1"));
  const names = isAlone ? [] : /** @type {string[]} */ (fs.readdirSync(folder, { recursive: true }));
  const wanted = names.filter((name) => name !== first && /\.(p8|p8l|png|rom|lua|txt)$/i.test(name));
  return [first, ...wanted.filter((name) => fs.statSync(path.join(folder, name)).isFile())].map(read);
}

/** @param {Buffer} samples */
function wav(samples) {
  const head = Buffer.from("RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....", "latin1");
  for (const [at, number] of [[4, 36 + samples.length], [24, 22050], [28, 44100], [40, samples.length]]) head.writeUInt32LE(number, at);
  return Buffer.concat([head, samples]);
}

/** @param {string | undefined} file */
const contents = (file) => (file ? fs.readFileSync(file) : new Uint8Array());
/** @type {Buffer[]} */
const sound = [];
const module = fs.readFileSync(process.env.BONK8_WASM ?? new URL("../../target/ports/web-tests/bonk8_web.wasm", import.meta.url));
const machine = await Machine.load(module, {
  tell(news, words, bytes) {
    // eslint-disable-next-line no-control-regex -- the command line replaces these too
    if (news === "printed") process.stdout.write(words.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, "\ufffd") + "\n");
    if (news === "file" && flags["save-state"]) fs.writeFileSync(flags["save-state"], bytes);
    if (news === "error") {
      console.error(words);
      process.exitCode = 1;
    }
  },
  sound: (samples) => void sound.push(Buffer.from(samples.slice().buffer)),
  store: new Store(),
});

machine.pass(contents(flags.input), contents(flags.state), ...filesRound(positionals.at(-1) ?? "").flat());
if (machine.calls.headless_start()) {
  const frames = Number(flags.frames ?? 1800);
  const hashes = [];
  for (let ticks = 0, outcome = 0; hashes.length < frames && ticks < 2 * frames + 600 && outcome < 2; ticks++) {
    outcome = machine.calls.headless_step();
    if (outcome & 1) hashes.push((machine.calls.headless_hash() >>> 0).toString(16).padStart(8, "0") + "\n");
  }
  if (flags.hashes) fs.writeFileSync(flags.hashes, hashes.join(""));
  if (flags.wav) fs.writeFileSync(flags.wav, wav(Buffer.concat(sound)));
  if (flags["save-state"]) machine.calls.headless_state();
}
