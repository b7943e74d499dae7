// What the page tells the person, and asks them. All of it goes in as text.

import { button, element, part } from "../../../assets/web/elements.js";

const NOTICE_MS = 5000;

export const reasonOf = (cause: unknown): string => (cause instanceof Error ? cause.message || cause.name : String(cause));

/** In the dialog that is in front, if there is one, as all else is behind that. */
export function notify(text: string, { stays = false, isError = false } = {}): void {
  const home = [...document.querySelectorAll("dialog[open] .notices")].pop() ?? part("notices");
  const notice = element("p", { class: isError ? "notice error" : "notice", role: isError ? "alert" : "status" }, element("span", {}, text));
  notice.append(button("×", () => notice.remove(), { "aria-label": "Dismiss" }));
  home.replaceChildren(notice);
  if (!stays && !isError) setTimeout(() => notice.remove(), NOTICE_MS);
}

/** Does what the person has asked for, or says why not. */
export async function attempt(what: string, action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (cause) {
    // They have closed the browser's own dialog.
    if (cause instanceof DOMException && cause.name === "AbortError") return;
    notify(`Cannot ${what}: ${reasonOf(cause)}`, { isError: true });
  }
}

/** With null, it takes the warning away. */
export function warnOfStorage(cause: unknown): void {
  part("storage-warning").hidden = cause === null;
  const isFull = cause instanceof DOMException && cause.name === "QuotaExceededError";
  const trouble = isFull ? "This browser's storage is full" : `This browser will not store anything here (${reasonOf(cause)})`;
  if (cause !== null) part("storage-trouble").textContent = `${trouble}, so your work will be lost when you close this tab.`;
}

/** It is gone from the page once it has closed. */
export function openDialog(title: string, ...contents: Node[]): HTMLDialogElement {
  const dialog = element("dialog", { "aria-label": title });
  const head = element("div", { class: "head" }, element("h2", {}, title), button("Close", () => dialog.close()));
  dialog.append(head, element("div", { class: "notices" }), element("div", { class: "contents" }, ...contents));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

function form(title: string, yes: string, ...contents: Node[]): Promise<boolean> {
  const made = element("form", { method: "dialog" }, ...contents, element("button", { class: "primary", value: "yes" }, yes));
  const dialog = openDialog(title, made);
  dialog.classList.add("small");
  made.querySelector("input")?.select();
  made.querySelector("input")?.focus();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

export const confirm = (title: string, text: string, yes: string): Promise<boolean> => form(title, yes, element("p", {}, text));

export async function askForText(title: string, label: string, value: string, yes: string): Promise<string | null> {
  const input = element("input", { value, required: "", maxlength: "80", autocapitalize: "off", spellcheck: "false" });
  return (await form(title, yes, element("label", {}, label, input))) ? input.value.trim() : null;
}
