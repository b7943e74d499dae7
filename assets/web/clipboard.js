// The clipboard, and a way round it for where a page is denied it.

import { button, element } from "./elements.js";
import { openDialog, sayOnce } from "./notices.js";

let latestCopy = "";

/** @param {string} text What the game has for the clipboard. */
export async function copy(text) {
  // With the focus elsewhere, the person is working with the clipboard themselves.
  if (text === latestCopy || !document.hasFocus()) return;
  latestCopy = text;
  try {
    await navigator.clipboard.writeText(text);
    sayOnce("copied", "The game has put some text on the clipboard.");
  } catch {
    sayOnce("copied", "The game has some text for you, but may not use the clipboard here.", ["Show it", () => openClipboard()]);
  }
}

/**
 * Text can be copied from a box and pasted into one anywhere, and on a phone too.
 * @param {(text: string) => void} [paste] Hands text to the game.
 */
export function openClipboard(paste) {
  const copied = element("textarea", { readonly: "" }, latestCopy);
  const pasted = element("textarea");
  const give = button("Give it to the game", () => (paste?.(pasted.value), dialog.close()));
  const dialog = openDialog(
    "Clipboard",
    ...(latestCopy ? [element("label", {}, "Copy the game's text from here:", copied)] : []),
    ...(paste ? [element("label", {}, "Paste text for the game here:", pasted), give] : []),
  );
  (latestCopy ? copied : pasted).focus();
  copied.select();
}
