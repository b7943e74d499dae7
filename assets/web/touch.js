// The pad on a touch screen. Each finger counts for wherever it is now, so a thumb can slide and roll.

const [LEFT, RIGHT, UP, DOWN] = [1, 2, 4, 8];
/** A thumb on the cross holds a direction when it is within this many degrees of it, so straight is easier than aslant. */
const SPREAD = Math.cos((60 * Math.PI) / 180);

/**
 * Where a finger is from the middle of an element, in halves of its width.
 * @param {Element} element
 * @param {PointerEvent} finger
 */
function offsetFrom(element, { clientX, clientY }) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [(2 * (clientX - left) - width) / width, (2 * (clientY - top) - height) / width];
}

export class TouchPad {
  /** The buttons under each finger. @type {Map<number, number>} */
  #fingers = new Map();
  #tapped = 0;

  /** @param {HTMLElement[]} sides The cross's, and the buttons'. */
  constructor(...sides) {
    this.parts = sides.flatMap((side) => [...side.querySelectorAll("[data-bit]")]);
    for (const side of sides) {
      /** @param {PointerEvent} finger */
      const follow = (finger) => this.#place(finger.pointerId, TouchPad.#buttonsUnder(side, finger));
      side.addEventListener("pointerdown", (finger) => {
        side.setPointerCapture(finger.pointerId);
        follow(finger);
      });
      side.addEventListener("pointermove", (finger) => this.#fingers.has(finger.pointerId) && follow(finger));
      side.addEventListener("lostpointercapture", (finger) => this.#place(finger.pointerId, null));
      side.addEventListener("contextmenu", (event) => event.preventDefault());
      // Or two quick taps would zoom, on some phones.
      side.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    }
  }

  /** What is held, and what was tapped since the previous call. */
  take() {
    const buttons = this.#held() | this.#tapped;
    this.#tapped = 0;
    return buttons;
  }

  /** Forgets the fingers that are down, and their taps. */
  release() {
    for (const finger of this.#fingers.keys()) this.#place(finger, null);
    this.#tapped = 0;
  }

  #held() {
    return [...this.#fingers.values()].reduce((all, buttons) => all | buttons, 0);
  }

  /**
   * @param {number} finger
   * @param {number | null} buttons Null once it has lifted.
   */
  #place(finger, buttons) {
    this.#tapped |= (buttons ?? 0) & ~this.#held();
    if (buttons === null) this.#fingers.delete(finger);
    else this.#fingers.set(finger, buttons);
    for (const part of this.parts) part.classList.toggle("held", (this.#held() & Number(part.getAttribute("data-bit"))) !== 0);
  }

  /**
   * @param {HTMLElement} side
   * @param {PointerEvent} finger
   */
  static #buttonsUnder(side, finger) {
    const cross = side.querySelector(".cross");
    if (cross) {
      const [x, y] = offsetFrom(cross, finger);
      const reach = Math.max(Math.hypot(x, y) * SPREAD, 0.15);
      return (x < -reach ? LEFT : x > reach ? RIGHT : 0) | (y < -reach ? UP : y > reach ? DOWN : 0);
    }
    // The buttons reach beyond their edges, so that a thumb between O and X holds both.
    const near = [...side.querySelectorAll("[data-bit]")].filter((part) => Math.hypot(...offsetFrom(part, finger)) < 1.4);
    return near.reduce((all, part) => all | Number(part.getAttribute("data-bit")), 0);
  }
}
