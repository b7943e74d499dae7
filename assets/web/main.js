// The page. `bonk8 export` joins these modules into one script, by leaving out their imports and the word `export`.

import { Clock } from "./clock.js";
import { Gamepads } from "./gamepads.js";
import { listenToKeyboard } from "./keyboard.js";
import { Machine } from "./machine.js";
import { Display } from "./screen.js";
import { Speaker } from "./sound.js";
import { Saves } from "./storage.js";
import { TouchPad } from "./touch.js";
import { unpack } from "./unpack.js";

const PINS = 128;
/** More than any game's zip file may be. */
const LARGEST_FILE = 128 << 20;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const isPlayer = document.body.classList.contains("player");
/** As in PICO-8's own pages, a script round the game may read and write these. */
const shared = /** @type {{pico8_gpio: number[], pico8_buttons: number[]}} */ (/** @type {unknown} */ (window));
shared.pico8_gpio ??= Array(PINS).fill(0);
shared.pico8_buttons ??= Array(8).fill(0);

const display = new Display(/** @type {HTMLCanvasElement} */ (part("screen")), part("room"));
const speaker = new Speaker();
const saves = new Saves(() => say("This page may not store anything here, so saves last only until it is closed."));
const touchPad = new TouchPad(part("left"), part("right"));

/** @param {string} text */
function say(text) {
  part("words").textContent = text;
  part("message").hidden = text === "";
}

function toggleFullscreen() {
  const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
  change?.catch(() => say("This page may not fill the screen here."));
}

/** @type {import("./machine.js").Surroundings["tell"]} */
function tell(news, text, bytes) {
  if (news === "printed") console.log("%s", text);
  if (news === "notice") console.info("%s", text);
  if (news === "error") say(text);
  if (news === "fullscreen") toggleFullscreen();
  // With the focus elsewhere, the person is working with the clipboard themselves.
  if (news === "copied" && document.hasFocus()) {
    const said = ["The game has put some text on the clipboard.", "The game may not use the clipboard here."];
    navigator.clipboard?.writeText(text).then(() => say(said[0]), () => say(said[1]));
  }
  if (news === "file") {
    const href = URL.createObjectURL(new Blob([bytes.slice()]));
    Object.assign(document.createElement("a"), { href, download: text }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

/**
 * Runs a tick with the page's own pins and buttons.
 * @param {Machine} machine
 * @param {boolean} isShown
 */
function tick(machine, isShown) {
  machine.pass(Uint8Array.from({ length: PINS }, (_, pin) => shared.pico8_gpio[pin])).set_pins();
  const buttons = Uint8Array.from({ length: 8 }, (_, player) => shared.pico8_buttons[player]);
  buttons[0] |= touchPad.take();
  machine.pass(buttons).buttons();
  display.setPointer(machine.calls.tick(isShown));
  // Only changes are written, for pages that watch the array.
  const at = machine.calls.pins();
  machine.bytes(at, at && PINS).slice().forEach((value, pin) => value !== (shared.pico8_gpio[pin] & 255) && (shared.pico8_gpio[pin] = value));
}

/** @param {Machine} machine */
function keepRunning(machine) {
  const [clock, gamepads] = [new Clock(), new Gamepads()];
  /** A hidden page gets no frames, and so pauses. @param {number} now */
  const frame = (now) => {
    gamepads.poll(machine.calls);
    for (let ticks = clock.ticksAt(now); ticks > 0; ticks--) tick(machine, ticks === 1);
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
  document.addEventListener("visibilitychange", () => speaker.play(new Int16Array(), 0));
}

/**
 * @param {Machine} machine
 * @param {File[]} files
 */
async function openFiles(machine, files) {
  // Of several, a playlist starts the game, or else the first cart by name.
  const rank = (/** @type {File} */ { name }) => (/\.m3u$/i.test(name) ? 0 : /\.(p8|p8\.png|rom|zip)$/i.test(name) ? 1 : 2);
  files.sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, "en", { numeric: true }));
  const tooLarge = files.find((file) => file.size > LARGEST_FILE);
  if (tooLarge) return say(`${tooLarge.name} is too large to be a game.`);
  const contents = await Promise.all(files.map(async (file) => new Uint8Array(await file.arrayBuffer())));
  if (files.length === 0) return;
  say("");
  if (isPlayer) machine.pass(...files.flatMap((file, index) => [file.name, contents[index]])).open_chosen();
  else machine.pass(contents[0]).drop_file();
}

/** Resolves at the first click, key or chosen file. */
function firstGesture() {
  return new Promise((begin) => {
    part("start").addEventListener("click", begin);
    addEventListener("drop", begin);
    part("file").addEventListener("change", begin);
    addEventListener("keydown", (event) => {
      if (part("start").hidden || event.ctrlKey || event.metaKey || /^(Tab|F\d+|Shift|Alt)$/.test(event.key)) return;
      if (event.target instanceof HTMLElement && event.target.closest("#tools, dialog")) return;
      event.preventDefault();
      begin(null);
    });
  });
}

/** @param {Promise<Machine>} loading */
function listenToPage(loading) {
  const chooser = /** @type {HTMLInputElement} */ (part("file"));
  /** @param {FileList | null | undefined} list */
  const take = (list) => {
    const files = [...(list ?? [])];
    loading.then((machine) => openFiles(machine, files)).catch((error) => say(`That cannot be read: ${error.message}`));
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files);
  });
  chooser.addEventListener("change", () => {
    take(chooser.files);
    chooser.value = "";
  });
  /** @type {Record<string, () => unknown>} */
  const actions = {
    open: () => chooser.click(),
    fullscreen: toggleFullscreen,
    dismiss: () => say(""),
    async licences() {
      part("notices").textContent = new TextDecoder().decode(await unpack(part("packed-notices")));
      /** @type {HTMLDialogElement} */ (part("small-print")).showModal();
    },
  };
  for (const [id, action] of Object.entries(actions)) {
    part(id).addEventListener("click", () => {
      // Or Enter would press it again, and not pause the game.
      part(id).blur();
      action();
    });
  }
  part("fullscreen").hidden = !document.fullscreenEnabled;
  document.body.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
  addEventListener("touchend", () => document.body.classList.add("touch"));
  // A phone may take the sound away at any time, and gives it back only at a gesture.
  for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => speaker.wake().catch(() => {}));
}

async function load() {
  const machine = await Machine.load(await unpack(part("packed-player")), {
    tell,
    show: (pixels, width, height) => display.show(pixels, width, height),
    sound: (samples, gain) => speaker.play(samples, gain),
    saves,
  });
  machine.calls.set_up(document.body.classList.contains("states"), isPlayer || document.body.classList.contains("prompt"));
  // A picture of a new size is fitted during a tick, when the player cannot be called.
  display.onResize = (width, height) => queueMicrotask(() => machine.calls.resize(width, height));
  display.fit();
  const carts = [...document.querySelectorAll("script[data-cart]")];
  const files = await Promise.all(carts.map(async (cart) => [cart.getAttribute("data-cart") ?? "", await unpack(cart)]));
  if (isPlayer) machine.pass(...files.flat()).shelve();
  else machine.pass(location.pathname, ...files.flat()).play();
  return machine;
}

async function main() {
  // The label is the icon too. With no icon at all in the page, a browser would ask the server for one.
  document.querySelector("link")?.setAttribute("href", document.querySelector("img")?.src ?? "data:,");
  const loading = load();
  listenToPage(loading);
  const [machine] = await Promise.all([loading, firstGesture()]);
  part("start").hidden = true;
  part("start").blur();
  window.focus();
  listenToKeyboard(machine);
  display.listenToMouse(machine.calls);
  keepRunning(machine);
}

main().catch((error) => say(`This browser cannot play the game: ${error.message}`));
