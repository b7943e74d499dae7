// A game on the page: the player, its clock and its controls.

import { copy, openClipboard } from "./clipboard.js";
import { Clock } from "./clock.js";
import { download, element, part } from "./elements.js";
import { Gamepads } from "./gamepads.js";
import { listenToKeyboard } from "./keyboard.js";
import { PadLayouts } from "./layouts.js";
import { Machine } from "./machine.js";
import { Menu } from "./menu.js";
import { hasOwnDialog, openDialog, say, sayOnce, showMessage } from "./notices.js";
import { Display } from "./screen.js";
import { Speaker } from "./sound.js";
import { TouchPad } from "./touch.js";
import { Typing } from "./typing.js";
import { unpack } from "./unpack.js";

const PINS = 128;
/** What a tick tells. */
const STATUS = { hasGame: 1, readsMouse: 2, locksPointer: 4, hasWholePixels: 8, isFast: 16, hasChanges: 32 };
const SHORTCUTS = { menu: 0, fast: 1, screenshot: 2, gif: 3, help: 4 };
/** In milliseconds: from one try at a save that has failed to the next, and from keeping the place to doing so again. */
const [RETRY_INTERVAL, PLACE_INTERVAL] = [1000, 3000];

/** As in PICO-8's own pages, a script round the game may read and write these. */
const shared = /** @type {{pico8_gpio: number[], pico8_buttons: number[]}} */ (/** @type {unknown} */ (window));
shared.pico8_gpio ??= Array(PINS).fill(0);
shared.pico8_buttons ??= Array(8).fill(0);

/** The same for a folder and its index. */
export const pagePath = location.pathname.replace(/index\.html$/, "");
export const speaker = new Speaker(() => sayOnce("sound", "The game cannot make sound here."));
export const touchPad = new TouchPad(part("left"), part("right"));

export async function openLicences() {
  openDialog("Licences", element("pre", { tabindex: "0" }, new TextDecoder().decode(await unpack(part("packed-notices")))));
}

async function toggleFullscreen() {
  try {
    await (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
  } catch {
    sayOnce("fullscreen", "The game may not fill the screen here.");
  }
}

export class Game {
  /** Called when the person leaves the game for the shelf. */
  onLeave = () => {};
  #status = STATUS.hasWholePixels;
  #isFlushing = false;
  #nextFlush = 0;
  #nextPlace = 0;
  #hasDownloaded = false;
  /** @type {[name: string, bytes: Uint8Array]} */
  #latestFile = ["", new Uint8Array()];

  /** @param {import("./storage.js").Store} store */
  static async load(store) {
    const display = new Display(/** @type {HTMLCanvasElement} */ (part("screen")), part("room"));
    const module = await unpack(part("packed-player"));
    /** @type {Game | undefined} */
    let game;
    /** @type {import("./machine.js").Host["tell"]} */
    const tell = (news, text, bytes) => (game ? game.#tell(news, text, bytes) : say("error", text));
    const host = { tell, show: display.show.bind(display), sound: speaker.play.bind(speaker), store };
    const [machine] = await Promise.all([Machine.load(module, host), store.sync()]);
    machine.pass(pagePath).set_up(...["states", "prompt", "player"].map((name) => document.body.classList.contains(name)));
    return (game = new Game(machine, store, display));
  }

  /**
   * @param {Machine} machine
   * @param {import("./storage.js").Store} store
   * @param {Display} display
   */
  constructor(machine, store, display) {
    this.machine = machine;
    this.store = store;
    this.display = display;
    this.layouts = new PadLayouts(store);
    this.gamepads = new Gamepads(this.layouts);
    this.typing = new Typing(/** @type {HTMLInputElement} */ (part("typing")));
    this.menu = new Menu(machine.calls, () => machine.calls.shortcut(SHORTCUTS.menu));
    listenToKeyboard(machine, () => this.#isTicking(), () => this.menu.waitsForKey);
    display.listenToMouse(machine.calls);
    this.#listenToTools();
    store.onNews = () => this.#flush(performance.now());
    // A phone may end a hidden page with no word.
    document.addEventListener("visibilitychange", () => document.hidden && this.#putAway());
    addEventListener("pagehide", () => this.#putAway());
    document.addEventListener("fullscreenchange", () => machine.calls.set_fullscreen(document.fullscreenElement !== null));

    const clock = new Clock();
    /** A hidden page gets no frames, and so pauses. @param {number} now */
    const frame = (now) => {
      this.#runFrame(clock.ticksAt(now), now);
      requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  get isOpen() {
    return (this.#status & STATUS.hasGame) !== 0;
  }

  get takesFiles() {
    return (this.#status & STATUS.readsMouse) !== 0;
  }

  /** Sets going the game that the player has just been given. */
  begin() {
    this.#status |= STATUS.hasGame;
    this.#hasDownloaded = false;
    touchPad.release();
    this.machine.calls.lose_focus();
    window.focus();
    this.display.canvas.focus();
  }

  /** Keeps the game's place, and ends it. */
  leave() {
    this.machine.calls.leave();
    this.#tick(true);
  }

  #isTicking() {
    return this.isOpen && !hasOwnDialog();
  }

  /**
   * @param {number} ticks
   * @param {number} now
   */
  #runFrame(ticks, now) {
    if (this.#isTicking()) this.gamepads.poll(/** @type {import("./gamepads.js").PadListener} */ (this.machine.calls));
    else speaker.pause();
    for (; ticks > 0 && this.#isTicking(); ticks--) this.#tick(ticks === 1);
    if (this.isOpen && now > this.#nextPlace && !this.store.trouble) {
      this.#nextPlace = now + PLACE_INTERVAL;
      this.machine.calls.keep_place();
    }
    if ((this.#status & STATUS.hasChanges || this.store.hasChanges) && now >= this.#nextFlush) this.#flush(now);
  }

  /**
   * Runs a tick with the page's own pins and buttons.
   * @param {boolean} isShown
   */
  #tick(isShown) {
    const { machine } = this;
    machine.pass(Uint8Array.from({ length: PINS }, (_, pin) => shared.pico8_gpio[pin])).set_pins();
    const buttons = Uint8Array.from({ length: 8 }, (_, player) => shared.pico8_buttons[player]);
    buttons[0] |= touchPad.take();
    machine.pass(buttons).buttons();
    this.typing.send(machine.calls);
    const status = machine.calls.tick(isShown);
    // Only changes are written, for pages that watch the array.
    const at = machine.calls.pins();
    machine.bytes(at, at && PINS).slice().forEach((value, pin) => value !== (shared.pico8_gpio[pin] & 255) && (shared.pico8_gpio[pin] = value));

    const changes = status ^ this.#status;
    this.#status = status;
    if ((changes & ~STATUS.hasChanges) === 0) return;
    this.display.follow(this.takesFiles, (status & STATUS.locksPointer) !== 0, (status & STATUS.hasWholePixels) !== 0);
    part("fast").setAttribute("aria-pressed", String((status & STATUS.isFast) !== 0));
    if (!this.menu.dialog.open) part("keyboard").hidden = !this.takesFiles;
    if (!this.isOpen) this.#afterGame();
  }

  #afterGame() {
    showMessage("");
    say("capture", "");
    this.onLeave();
  }

  /** @param {number} now */
  async #flush(now) {
    if (this.#isFlushing) return;
    this.#isFlushing = true;
    this.#status &= ~STATUS.hasChanges;
    await this.store.sync(this.machine.calls.flush);
    this.#nextFlush = this.store.trouble ? now + RETRY_INTERVAL : 0;
    this.#isFlushing = false;
  }

  #putAway() {
    speaker.pause();
    this.machine.calls.keep_place();
    this.machine.calls.flush();
    this.store.writeAtOnce();
  }

  /** @type {import("./machine.js").Host["tell"]} */
  #tell(news, text, bytes) {
    if (news === "printed") console.log("%s", text);
    if (news === "notice") console.info("%s", text);
    if (news === "error") say("error", text);
    if (news === "message") showMessage(text);
    if (news === "fullscreen") toggleFullscreen();
    if (news === "copied") copy(text);
    if (news === "file") download(text, bytes);
    if (news === "cartsFile") this.#offer(text, bytes.slice());
    if (news === "menu") {
      touchPad.release();
      part("pad").hidden = !this.layouts.unknownPad();
      const pictures = bytes.slice();
      // Moving the focus calls the player, which must first finish its tick.
      queueMicrotask(() => this.menu.show(text, pictures));
    }
  }

  /**
   * A cart may make a file on every frame, so only its first is downloaded unasked.
   * @param {string} name
   * @param {Uint8Array} bytes
   */
  #offer(name, bytes) {
    if (!this.#hasDownloaded) download(name, bytes);
    else if (!document.getElementById("notice-capture")) say("capture", "The game has made another file.", ["Download the latest", () => download(...this.#latestFile)]);
    this.#hasDownloaded = true;
    this.#latestFile = [name, bytes];
  }

  #listenToTools() {
    const { calls } = this.machine;
    /** @type {Record<string, () => unknown>} */
    const actions = {
      pause: () => calls.shortcut(SHORTCUTS.menu),
      fast: () => calls.shortcut(SHORTCUTS.fast),
      screenshot: () => calls.shortcut(SHORTCUTS.screenshot),
      gif: () => calls.shortcut(SHORTCUTS.gif),
      help: () => calls.shortcut(SHORTCUTS.help),
      keyboard: () => this.typing.toggle(),
      clipboard: () => openClipboard((text) => this.machine.pass(text).paste()),
      pad: () => [this.layouts.unknownPad()].forEach((pad) => pad && this.layouts.setUp(pad)),
      fullscreen: toggleFullscreen,
      licences: openLicences,
    };
    for (const [id, action] of Object.entries(actions)) part(id).addEventListener("click", action);
    // A click leaves the focus with the game, or Enter would press the button again.
    part("tools").addEventListener("mousedown", (event) => event.preventDefault());
    part("fullscreen").hidden = !document.fullscreenEnabled;

    const rewind = part("rewind");
    rewind.addEventListener("pointerdown", ({ pointerId }) => (rewind.setPointerCapture(pointerId), calls.rewind(true)));
    rewind.addEventListener("keydown", ({ key }) => /^(Enter| )$/.test(key) && calls.rewind(true));
    for (const ending of ["lostpointercapture", "keyup", "blur"]) rewind.addEventListener(ending, () => calls.rewind(false));
    rewind.addEventListener("contextmenu", (event) => event.preventDefault());
  }
}
