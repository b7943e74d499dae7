// Keys, by their places on the keyboard, and the clipboard.

/** @type {(prefix: string, names: string) => string[]} */
const named = (prefix, names) => names.split(" ").map((name) => prefix + name);

/** Runs of the web's names for keys, each after the USB usage of its first. */
const KEY_RUNS = /** @type {[number, string[]][]} */ ([
  [4, named("Key", "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z")],
  [30, named("Digit", "1 2 3 4 5 6 7 8 9 0")],
  [40, named("", "Enter Escape Backspace Tab Space Minus Equal BracketLeft BracketRight Backslash")],
  [51, named("", "Semicolon Quote Backquote Comma Period Slash CapsLock")],
  [58, named("F", "1 2 3 4 5 6 7 8 9 10")],
  [73, named("", "Insert Home PageUp Delete End PageDown ArrowRight ArrowLeft ArrowDown ArrowUp")],
  [84, named("Numpad", "Divide Multiply Subtract Add Enter 1 2 3 4 5 6 7 8 9 0 Decimal")],
  [224, named("", "ControlLeft ShiftLeft AltLeft MetaLeft ControlRight ShiftRight AltRight MetaRight")],
]);
export const USAGES = new Map(KEY_RUNS.flatMap(([first, names]) => names.map((name, index) => [name, first + index])));

/**
 * Whether a key is the browser's: reloading, pasting, its tabs and zoom, moving the focus, or pressing what has that.
 * @param {KeyboardEvent} event
 */
function isTheBrowsers({ code, ctrlKey, metaKey, altKey, target }) {
  const presses = target instanceof HTMLButtonElement && !altKey && /^(Enter|NumpadEnter|Space)$/.test(code);
  const withCtrl = ctrlKey && !altKey && /^(Key[LNQRTVW]|Minus|Equal|Digit0)$/.test(code);
  return code === "F5" || code === "Tab" || metaKey || withCtrl || presses;
}

/**
 * @param {import("./machine.js").Machine} machine
 * @param {() => boolean} isListening
 * @param {() => boolean} waitsForKey
 */
export function listenToKeyboard(machine, isListening, waitsForKey) {
  /** A key stays the game's, or the page's, for as long as it is held: a menu may open or close meanwhile. @type {Set<string>} */
  const gamesKeys = new Set();
  addEventListener("keydown", (event) => {
    const usage = USAGES.get(event.code);
    if (!isListening()) return;
    if (!event.repeat) gamesKeys[!isTheBrowsers(event) || (waitsForKey() && event.code !== "Tab") ? "add" : "delete"](event.code);
    if (!gamesKeys.has(event.code)) return;
    // A text box tells of what it takes in its own way.
    if (usage === undefined && event.target instanceof HTMLInputElement) return;
    if (usage !== undefined) machine.calls.key(usage, true);
    if ([...event.key].length === 1) machine.calls.text(event.key.codePointAt(0) ?? 0);
    // Arrows and the space bar would scroll the page round the game.
    if (usage !== undefined) event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    // A Mac reports no release of a key that went up under Command.
    if (event.key === "Meta") machine.calls.lose_focus();
    machine.calls.key(USAGES.get(event.code) ?? 0, false);
  });
  addEventListener("paste", (event) => {
    if (!isListening()) return;
    event.preventDefault();
    machine.pass(event.clipboardData?.getData("text") ?? "").paste();
  });
  addEventListener("blur", () => machine.calls.lose_focus());
}
