// Keys and the pointer, for the game's canvas and the art's. Each hears the keys only while it has the focus.

import { USAGES } from "../../../assets/web/keyboard.js";
import type { Signals } from "./machine.ts";

/** The wheel's pixels that count for a notch. */
const NOTCH = 60;

/** Whether a key is the browser's or the page's: reloading, its tabs and zoom, moving the focus, or the debugger's. */
function isThePages({ code, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return /^(Tab|F5|F8|F10|F11|F12)$/.test(code) || ((ctrlKey || metaKey) && /^(Key[LNQTW]|Minus|Equal|Digit0|Enter)$/.test(code));
}

/** A key's place, and the place that its letter has on a US keyboard. Command is taken for Ctrl. */
function usagesOf({ code, key }: KeyboardEvent): [number, number] | null {
  const place = USAGES.get(code.replace("Meta", "Control"));
  return place === undefined ? null : [place, USAGES.get(`Key${key.toUpperCase()}`) ?? place];
}

/** Where a pointer is, on a canvas that shows so many pixels across. */
export function pixelAt(canvas: HTMLCanvasElement, across: number, { clientX, clientY }: MouseEvent): [number, number] {
  const { left, top, width } = canvas.getBoundingClientRect();
  return [Math.floor(((clientX - left) * across) / width), Math.floor(((clientY - top) * across) / width)];
}

export function listenTo(canvas: HTMLCanvasElement, across: () => number, signals: () => Signals, signal: AbortSignal): void {
  const on = <Type extends keyof HTMLElementEventMap>(type: Type, listener: (event: HTMLElementEventMap[Type]) => void) =>
    canvas.addEventListener(type, listener, { signal });
  on("keydown", (event) => {
    const [usages, isCommand] = [usagesOf(event), (event.ctrlKey && !event.altKey) || event.metaKey];
    if (isThePages(event)) return;
    if (usages) signals().labelled_key(...usages, true);
    if ([...event.key].length === 1 && !isCommand) signals().text(event.key.codePointAt(0) ?? 0);
    // Only the browser's own paste tells the page what is on the clipboard.
    if (!(isCommand && event.key === "v")) event.preventDefault();
  });
  on("keyup", (event) => {
    const usages = usagesOf(event);
    if (usages) signals().labelled_key(...usages, false);
    // A Mac reports no release of a key that went up under Command.
    if (event.key === "Meta") signals().lose_focus();
  });
  on("blur", () => signals().lose_focus());

  let [held, turned] = [0, 0];
  const follow = (event: PointerEvent) => {
    signals().pointer_at(...pixelAt(canvas, across(), event));
    // In the order of the module's buttons: left, middle, right.
    [1, 4, 2].forEach((bit, index) => (event.buttons ^ held) & bit && signals().click(index, (event.buttons & bit) !== 0));
    held = event.buttons;
  };
  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    canvas.focus();
    follow(event);
  });
  for (const type of ["pointermove", "pointerup", "pointercancel"] as const) on(type, follow);
  on("contextmenu", (event) => event.preventDefault());
  on("wheel", (event) => {
    event.preventDefault();
    turned -= event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : Math.sign(event.deltaY) * NOTCH;
    if (Math.abs(turned) < NOTCH) return;
    signals().wheel(Math.sign(turned));
    turned = 0;
  });
}

/** Draws rows of RGBA pixels, and gives the canvas their size. */
export function paint(canvas: HTMLCanvasElement, pixels: Uint8ClampedArray<ArrayBuffer>, width: number): void {
  const picture = new ImageData(pixels, width);
  if (canvas.width !== width || canvas.height !== picture.height) [canvas.width, canvas.height] = [width, picture.height];
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
}
