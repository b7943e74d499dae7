// Runs the language server or one command, away from the page's own thread. workers.ts is the other side.

import { Machine } from "./machine.ts";
import type { FromWorker, ToWorker } from "./workers.ts";

const post = (message: FromWorker): void => postMessage(message);

let machine: Machine;
let findingsDue: number | undefined;

function exchange(messages: unknown[]): void {
  for (const answer of machine.call("language", messages)) post({ language: JSON.stringify(answer) });
}

async function obey(order: ToWorker): Promise<void> {
  if ("module" in order) {
    machine = await Machine.start(order.module, order.files, (printed) => post({ printed }));
  } else if ("changes" in order) {
    machine.write(order.changes);
  } else if ("command" in order) {
    post({ hasPassed: machine.call("command", order.command), files: machine.read() });
  } else {
    exchange([JSON.parse(order.language)]);
    // Messages that are waiting come before this, so only the latest text is checked.
    clearTimeout(findingsDue);
    findingsDue = setTimeout(() => inTurn(() => exchange([])));
  }
}

let queue = Promise.resolve();

function inTurn(work: () => void | Promise<void>): void {
  queue = queue.then(work).catch((cause: unknown) => post({ failure: String(cause) }));
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => inTurn(() => obey(data)));
