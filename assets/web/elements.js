// Finding and making the page's elements. Text goes into the page only as text nodes.

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, string>} attributes
 */
export function button(label, action, attributes = {}) {
  const made = element("button", attributes, label);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} text */
export const capitalised = (text) => text.replace(/(?<=^|\. )[a-z]/g, (letter) => letter.toUpperCase());

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes.slice()]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
