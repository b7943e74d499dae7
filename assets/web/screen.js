// The canvas, at a whole number of the screen's pixels to each of the console's, and the mouse on it.

export class Display {
  #wantsLock = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} room What it is centred in.
   */
  constructor(canvas, room) {
    this.canvas = canvas;
    this.room = room;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    /** @type {(width: number, height: number) => void} */
    this.onResize = () => {};
    new ResizeObserver(() => this.fit()).observe(room);
    this.#followPixelRatio();
  }

  /** It changes with the zoom, and from one monitor to the next. */
  #followPixelRatio() {
    this.fit();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => this.#followPixelRatio(), { once: true });
  }

  fit() {
    const { canvas, room } = this;
    const [width, height] = [room.clientWidth, room.clientHeight].map((length) => Math.floor(length * devicePixelRatio));
    const most = Math.min(width / canvas.width, height / canvas.height);
    const scale = (Math.floor(most) || most) / devicePixelRatio;
    room.style.setProperty("--width", `${canvas.width * scale}px`);
    room.style.setProperty("--height", `${canvas.height * scale}px`);
    this.onResize(width, height);
  }

  /**
   * @param {Uint8ClampedArray} pixels
   * @param {number} width
   * @param {number} height
   */
  show(pixels, width, height) {
    if (this.canvas.width !== width || this.canvas.height !== height) {
      Object.assign(this.canvas, { width, height });
      this.fit();
    }
    this.context.putImageData(new ImageData(/** @type {ImageDataArray} */ (pixels), width, height), 0, 0);
  }

  /** @param {number} wishes 1 to hide the pointer, plus 2 to lock it. */
  setPointer(wishes) {
    this.canvas.classList.toggle("own-pointer", (wishes & 1) !== 0);
    this.#wantsLock = (wishes & 2) !== 0;
    if (!this.#wantsLock && document.pointerLockElement) document.exitPointerLock();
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
