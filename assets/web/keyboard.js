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
const USAGES = new Map(KEY_RUNS.flatMap(([first, names]) => names.map((name, index) => [name, first + index])));

/**
 * Whether a key is the browser's: reloading, pasting, its tabs and zoom, or moving among the page's own buttons.
 * @param {KeyboardEvent} event
 */
function isTheBrowsers({ code, ctrlKey, metaKey, altKey, target }) {
  const onControl = target instanceof HTMLElement && target.closest("button, dialog") !== null;
  const withCtrl = ctrlKey && !altKey && /^(Key[LNRTVW]|Minus|Equal|Digit0|Tab)$/.test(code);
  return code === "F5" || metaKey || withCtrl || (onControl && /^(Enter|Space|Tab|Escape)$/.test(code));
}

/** @param {import("./machine.js").Machine} machine */
export function listenToKeyboard(machine) {
  addEventListener("keydown", (event) => {
    const usage = USAGES.get(event.code);
    if (isTheBrowsers(event)) return;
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
  addEventListener("paste", (event) => machine.pass(event.clipboardData?.getData("text") ?? "").paste());
  addEventListener("blur", () => machine.calls.lose_focus());
}
