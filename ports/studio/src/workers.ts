// Work that may take long runs in a worker, so that it never holds the page and can be stopped at any moment.

import type { Changes, Files } from "./files.ts";

export type ToWorker = { module: WebAssembly.Module; files: Files } | { changes: Changes } | { command: string[] } | { language: string };
export type FromWorker = Outcome | { printed: string } | { language: string } | { failure: string };

/** With all the files as the command left them. */
export interface Outcome {
  hasPassed: boolean;
  files: Files;
}

const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

/** It sees only `files`, and ends at the signal. Gives a function that sends it an order. */
export function startWorker(module: WebAssembly.Module, files: Files, signal: AbortSignal, hear: (message: FromWorker) => void) {
  const worker = new Worker(script);
  const send = (order: ToWorker): void => worker.postMessage(order);
  worker.addEventListener("message", ({ data }: MessageEvent<FromWorker>) => hear(data), { signal });
  worker.addEventListener("error", (event) => hear({ failure: event.message || "this browser would not start a worker" }), { signal });
  signal.addEventListener("abort", () => worker.terminate());
  send({ module, files });
  return send;
}

/** Runs `bonk8 WORDS...` on a copy of some files. Gives null if it is stopped. */
export function runCommand(module: WebAssembly.Module, files: Files, command: string[], signal: AbortSignal, print: (text: string) => void) {
  const over = new AbortController();
  return new Promise<Outcome | null>((resolve, reject) => {
    signal.addEventListener("abort", () => resolve(null), { signal: over.signal });
    const send = startWorker(module, files, over.signal, (message) => {
      if ("printed" in message) print(message.printed);
      else if ("failure" in message) reject(new Error(message.failure));
      else if ("files" in message) resolve(message);
    });
    send({ command });
  }).finally(() => over.abort());
}
