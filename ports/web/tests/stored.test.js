// The player in assets/web is built only now and then, so this holds it to a build of the sources as they are.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { gunzipSync } from "node:zlib";
import { Machine } from "../../../assets/web/machine.js";
import { Saves } from "../../../assets/web/storage.js";
import { project, testRunner } from "./common.js";

const STALE = "assets/web/player.wasm.gz no longer behaves as its sources do: run ports/build web";
const modules = [gunzipSync(fs.readFileSync(project("assets/web/player.wasm.gz"))), testRunner()];
const [ESCAPE, ENTER, Z, S, L, CTRL, DOWN, BACKSPACE] = [41, 40, 29, 22, 15, 224, 81, 42];
Date.now = () => 1_700_000_000_000;
Math.random = () => 0.25;

/** A checksum of all that a player shows, plays, says and stores while `drive` works it. */
async function behaviour(module, drive) {
  const hash = createHash("sha1");
  const saves = new Saves(() => {});
  const store = saves.store.bind(saves);
  saves.store = (key, bytes) => (hash.update(key).update(bytes), store(key, bytes));
  const tell = (news, text, bytes) => hash.update(news + text).update(bytes);
  const machine = await Machine.load(module, { tell, show: (pixels) => hash.update(pixels), sound: (samples) => hash.update(samples), saves });
  machine.calls.set_up(true, true);
  const tick = (count) => Array.from({ length: count }, () => machine.calls.tick(true));
  const press = (...keys) => [true, false].forEach((isDown) => (keys.forEach((key) => machine.calls.key(key, isDown)), tick(3)));
  drive(machine, tick, press);
  return hash.digest("hex");
}

async function assertAlike(what, drive) {
  const [stored, fresh] = [await behaviour(modules[0], drive), await behaviour(modules[1], drive)];
  assert.equal(stored, fresh, `${what}: ${STALE}`);
}

test("the stored player has the functions of a fresh build, but for the test runner's", () => {
  const [stored, fresh] = modules.map((bytes) => WebAssembly.Module.exports(new WebAssembly.Module(bytes)).map((it) => it.name));
  assert.deepEqual(stored.sort(), fresh.filter((name) => !/^(headless|test)_/.test(name)).sort(), STALE);
});

for (const folder of ["probes", "display", "sounds"]) {
  test(`it plays tests/${folder} as a fresh build does`, async () => {
    const carts = fs.readdirSync(project(`tests/${folder}`), { recursive: true }).filter((name) => name.endsWith(".p8"));
    assert.ok(carts.length > 5);
    for (const cart of carts) {
      await assertAlike(cart, (machine, tick) => {
        machine.pass("/", path.basename(cart), fs.readFileSync(project(`tests/${folder}/${cart}`))).play();
        tick(90);
      });
    }
  });
}

test("its shelf, games, menus, states and saves are those of a fresh build", async () => {
  const games = ["carts/platformer.p8", "carts/shooter.p8", "carts/crown.p8", "tests/saves/0.1.0/quest.p8"];
  for (const game of games) {
    await assertAlike(game, (machine, tick, press) => {
      machine.pass(path.basename(game), fs.readFileSync(project(game))).shelve();
      press(ENTER);
      for (let round = 0; round < 40; round++) {
        machine.pass(Uint8Array.of((round * 37) & 63, 0, 0, 0, 0, 0, 0, 0)).buttons();
        tick(8);
      }
      machine.pass(new Uint8Array(8)).buttons();
      for (const keys of [[CTRL, S], [Z], [CTRL, L], [Z], [BACKSPACE], [ESCAPE], [DOWN], [DOWN], [DOWN], [DOWN], [Z], [DOWN], [Z]]) press(...keys);
    });
  }
});
