// The modules in assets/web are built only now and then, so this holds them to a build of the sources as they are.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { gunzipSync } from "node:zlib";
import { Machine } from "../../../assets/web/machine.js";
import { Store } from "../../../assets/web/storage.js";
import { project, testRunner } from "./common.js";

const STALE = "a module in assets/web no longer behaves as its sources do: run ports/build web and ports/build web-library";
const [player, library] = ["player", "library"].map((name) => gunzipSync(fs.readFileSync(project(`assets/web/${name}.wasm.gz`))));
const fresh = testRunner();
const [ESCAPE, Z, S, L, CTRL, DOWN, BACKSPACE] = [41, 29, 22, 15, 224, 81, 42];
Date.now = () => 1_700_000_000_000;
Math.random = () => 0.25;

/** A checksum of all that a player shows, plays, says and stores while `drive` works it. */
async function behaviour(module, drive) {
  const hash = createHash("sha1");
  const store = new Store();
  const put = store.put.bind(store);
  store.put = (key, bytes) => (hash.update(key).update(bytes), put(key, bytes));
  const tell = (news, text, bytes) => hash.update(news + text).update(bytes);
  const machine = await Machine.load(module, { tell, show: (pixels) => hash.update(pixels), sound: (samples) => hash.update(samples), store });
  const tick = (count) => Array.from({ length: count }, () => (machine.calls.tick(true), machine.calls.flush()));
  const press = (...keys) => [true, false].forEach((isDown) => (keys.forEach((key) => machine.calls.key(key, isDown)), tick(3)));
  drive(machine, tick, press);
  return hash.digest("hex");
}

async function assertAlike(what, drive, stored = player) {
  assert.equal(await behaviour(stored, drive), await behaviour(fresh, drive), `${what}: ${STALE}`);
}

test("the stored modules have the functions of a fresh build, but for the test runner's", () => {
  const names = (...modules) => [...new Set(modules.flatMap((bytes) => WebAssembly.Module.exports(new WebAssembly.Module(bytes)).map((it) => it.name)))].sort();
  assert.deepEqual(names(player, library), names(fresh).filter((name) => !/^(headless|test)_/.test(name)), STALE);
});

test("the library finds games, and makes and takes backups, as a fresh build does", async () => {
  const carts = ["carts", "tests/states/every_kind"].flatMap((it) => fs.readdirSync(project(it)).map((name) => `${it}/${name}`));
  const drive = (machine) => {
    machine.pass("some", ...carts.flatMap((name) => [name, fs.readFileSync(project(name))])).add_games();
    machine.pass(fs.readFileSync(project("tests/saves/backup-1.zip"))).restore();
    machine.calls.holdings();
    machine.calls.back_up();
  };
  await assertAlike("the library", drive, library);
});

for (const folder of ["probes", "display", "sounds"]) {
  test(`it plays tests/${folder} as a fresh build does`, async () => {
    const carts = fs.readdirSync(project(`tests/${folder}`), { recursive: true }).filter((name) => name.endsWith(".p8"));
    assert.ok(carts.length > 5);
    for (const cart of carts) {
      await assertAlike(cart, (machine, tick) => {
        machine.pass("/").set_up(false, false, false);
        machine.pass("/", path.basename(cart), fs.readFileSync(project(`tests/${folder}/${cart}`))).play_exported();
        tick(90);
      });
    }
  });
}

test("its games, menus, states and saves are those of a fresh build", async () => {
  const games = ["carts/platformer.p8", "carts/shooter.p8", "carts/crown.p8", "tests/saves/0.1.0/quest.p8"];
  for (const game of games) {
    await assertAlike(game, (machine, tick, press) => {
      machine.pass("/").set_up(true, true, true);
      machine.pass(path.basename(game), fs.readFileSync(project(game))).play();
      for (let round = 0; round < 40; round++) {
        machine.pass(Uint8Array.of((round * 37) & 63, 0, 0, 0, 0, 0, 0, 0)).buttons();
        tick(8);
      }
      machine.pass(new Uint8Array(8)).buttons();
      for (const keys of [[CTRL, S], [Z], [CTRL, L], [Z], [BACKSPACE], [ESCAPE], [DOWN], [DOWN], [DOWN], [DOWN], [Z], [DOWN], [Z]]) press(...keys);
    });
  }
});
