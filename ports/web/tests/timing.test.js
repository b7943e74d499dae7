import assert from "node:assert/strict";
import test from "node:test";
import { Clock } from "../../../assets/web/clock.js";
import { SampleQueue } from "../../../assets/web/sound.js";

const jitter = (frame) => Math.sin(frame * 12.9898) * 1.5;

test("the game runs at its true speed on any display", () => {
  for (const rate of [30, 59.94, 60, 75, 120, 144, 240]) {
    const clock = new Clock();
    const ticks = Array.from({ length: Math.round(rate * 100) }, (_, frame) => clock.ticksAt((frame * 1000) / rate + jitter(frame)));
    assert.ok(Math.abs(ticks.reduce((sum, count) => sum + count) - 6000) <= 2, `${rate} Hz`);
    if (rate === 60) assert.ok(ticks.every((count) => count === 1));
  }
});

test("a stall is not made up for", () => {
  const clock = new Clock();
  assert.deepEqual([0, 60_000, 60_016.7].map((now) => clock.ticksAt(now)), [1, 4, 1]);
});

test("sound has no gap in ten minutes, with a device that is a little fast or slow", () => {
  for (const error of [0.995, 1, 1.005]) {
    const [queue, out] = [new SampleQueue(1), new Float32Array(128)];
    let [played, quietest, longest] = [0, 1, 0];
    for (let tick = 0; tick < 36_000; tick++) {
      queue.add(new Float32Array(367 + (tick % 2)).fill(1));
      for (; played < (tick + jitter(tick) / 4) * 367.5 * error; played += out.length) {
        queue.fill(out);
        if (tick > 10) quietest = Math.min(quietest, out[127]);
      }
      longest = Math.max(longest, queue.written - queue.read);
    }
    assert.ok(quietest === 1 && longest < 2200, `${error}: ${quietest}, ${longest} samples waiting`);
  }
});
