// Holds the WebAssembly build to the native one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { Machine } from "../../../assets/web/machine.js";
import { bonk8, folder, project, testRunner } from "./common.js";

const web = (...words) => execFileSync(project("ports/web/headless.js"), words, { cwd: folder, encoding: "utf8" });
const read = (name) => fs.readFileSync(path.resolve(folder, name));

test("every probe prints what PICO-8 printed", async () => {
  let printed = "";
  const tell = (news, text) => (printed += news === "printed" ? `${text}\n` : "");
  const machine = await Machine.load(testRunner(), { tell, sound() {} });
  const probes = fs.readdirSync(project("tests/probes"), { recursive: true }).filter((name) => name.endsWith(".p8"));
  assert.ok(probes.length > 280);
  for (const probe of probes.map((name) => project(`tests/probes/${name}`))) {
    printed = "";
    assert.ok(machine.pass(read(project("tests/play.txt")), "", path.basename(probe), read(probe)).headless_start(), probe);
    for (let [ticks, flips, outcome] = [0, 0, 0]; flips < 120 && ticks < 840 && outcome < 2; ticks++) {
      outcome = machine.calls.headless_step();
      flips += outcome & 1;
    }
    assert.equal(printed, read(probe.replace(/p8$/, "out")).toString(), probe);
  }
});

test("a replay from the desktop gives the same frames and samples", () => {
  for (const game of ["platformer", "shooter"]) {
    const words = ["run", project(`carts/${game}.p8`), "--headless", "--frames", "400"];
    bonk8(...words, "--input", project(`tests/games/${game}.txt`), "--record", "r.txt", "--hashes", "a", "--wav", "a.wav");
    web(...words, "--input", "r.txt", "--hashes", "b", "--wav", "b.wav");
    assert.ok(read("a").length === 400 * 9 && read("a").equals(read("b")) && read("a.wav").equals(read("b.wav")), game);
  }
});

test("a state goes from the desktop to the web and back", () => {
  const cart = project("tests/states/everywhere.p8");
  const parts = [bonk8, web, bonk8, web].map((run, part) =>
    run("run", cart, "--headless", "--frames", part < 3 ? "33" : "999", "--save-state", "s", ...(part ? ["--state", "s"] : [])),
  );
  assert.equal(parts.join(""), read(cart.replace(/p8$/, "out")).toString());
  assert.ok(parts.every((part) => part !== ""));
});
