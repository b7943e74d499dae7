// What the dialogs are made of.

import { button, element } from "../../../../assets/web/elements.js";

export const dateOf = (time: number): string => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A wide button, with a line that says what it does. */
export function choice(title: string, about: string, action: () => unknown, picture: string | null = null): HTMLElement {
  const made = button("", action, { class: "choice" });
  made.append(...(picture ? [element("img", { src: picture, alt: "" })] : []), element("b", {}, title), " ", element("small", {}, about));
  return made;
}

/** Resolves only if the person chooses something. */
export function chooseFiles(): Promise<File[]> {
  const input = element("input", { type: "file", multiple: "" });
  input.click();
  return new Promise((resolve) => input.addEventListener("change", () => resolve([...(input.files ?? [])])));
}
