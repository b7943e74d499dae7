// The canvas, as large as its room allows, and the mouse on it.

const SIDE = 128;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Uint8Array} pixels
 */
export function paint(canvas, pixels) {
  const colours = new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.length);
  canvas.getContext("2d", { alpha: false })?.putImageData(new ImageData(/** @type {ImageDataArray} */ (colours), SIDE, SIDE), 0, 0);
}

export class Display {
  #wantsLock = false;
  #hasWholePixels = true;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} room What it is centred in.
   */
  constructor(canvas, room) {
    this.canvas = canvas;
    this.room = room;
    new ResizeObserver(() => this.fit()).observe(room);
    this.#followPixelRatio();
  }

  /** It changes with the zoom, and from one monitor to the next. */
  #followPixelRatio() {
    this.fit();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => this.#followPixelRatio(), { once: true });
  }

  fit() {
    const most = Math.floor(Math.min(this.room.clientWidth, this.room.clientHeight) * devicePixelRatio) / SIDE;
    const scale = (this.#hasWholePixels && Math.floor(most)) || most;
    this.room.style.setProperty("--side", `${(SIDE * scale) / devicePixelRatio}px`);
  }

  /** @param {Uint8Array} pixels */
  show(pixels) {
    paint(this.canvas, pixels);
  }

  /**
   * Does as the cart and the options wish.
   * @param {boolean} hidesPointer
   * @param {boolean} locksPointer
   * @param {boolean} hasWholePixels
   */
  follow(hidesPointer, locksPointer, hasWholePixels) {
    this.canvas.classList.toggle("own-pointer", hidesPointer);
    [this.#wantsLock, this.#hasWholePixels] = [locksPointer, hasWholePixels];
    if (!locksPointer && document.pointerLockElement) document.exitPointerLock();
    this.fit();
  }

  /** @param {import("./machine.js").Calls} calls */
  listenToMouse(calls) {
    const { canvas } = this;
    /** @param {MouseEvent} event */
    const point = ({ clientX, clientY, movementX, movementY }) => {
      const { left, top, width } = canvas.getBoundingClientRect();
      if (document.pointerLockElement) calls.pointer_by(movementX, movementY);
      else calls.pointer_at(...[clientX - left, clientY - top].map((length) => Math.floor((length * canvas.width) / width)));
    };
    /** @type {(event: MouseEvent, isDown: boolean) => void} */
    const click = (event, isDown) => {
      point(event);
      calls.click(event.button, isDown);
    };
    // Pointer events tell only of a mouse's first button to go down, so they serve only for fingers and pens.
    canvas.addEventListener("pointerdown", (event) => event.pointerType !== "mouse" && click(event, true));
    canvas.addEventListener("pointermove", (event) => event.pointerType !== "mouse" && point(event));
    canvas.addEventListener("pointerup", (event) => event.pointerType !== "mouse" && click(event, false));
    canvas.addEventListener("pointercancel", () => calls.click(0, false));
    canvas.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    canvas.addEventListener("mousedown", (event) => {
      click(event, true);
      // A frame may be denied the lock, and the game then has the plain pointer.
      if (this.#wantsLock && !document.pointerLockElement) Promise.resolve(canvas.requestPointerLock()).catch(() => {});
    });
    addEventListener("mousemove", point);
    addEventListener("mouseup", (event) => calls.click(event.button, false));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    /** @param {WheelEvent} event */
    const turn = (event) => {
      calls.wheel(-Math.sign(event.deltaY));
      event.preventDefault();
    };
    canvas.addEventListener("wheel", turn, { passive: false });
  }
}
