// The manual at the side: the tutorial, the guide to collision, and every function.

import { element, part } from "../../../assets/web/elements.js";

type Topic = keyof typeof MANUAL;

function filterFunctions(words: string): void {
  for (const table of part("manual").querySelectorAll("table")) {
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) row.hidden = !row.textContent?.toLowerCase().includes(words.trim().toLowerCase());
    table.hidden = rows.every((row) => row.hidden);
    table.previousElementSibling?.toggleAttribute("hidden", table.hidden);
  }
}

/** With null, it closes. */
export function showHelp(topic: Topic | null): void {
  part("help").hidden = topic === null;
  part("toggle-help").ariaPressed = String(topic !== null);
  if (topic === null || part("manual").dataset.topic === topic) return;
  for (const tab of part("help-tabs").querySelectorAll("button")) tab.ariaPressed = String(tab.dataset.topic === topic);
  // This is the build's own HTML, and holds nothing of a person's.
  [part("manual").innerHTML, part("manual").dataset.topic, part("manual").scrollTop] = [MANUAL[topic], topic, 0];
  if (topic !== "functions") return;
  const search = element("input", { type: "search", placeholder: "Search, such as circle", "aria-label": "Search the functions" });
  search.addEventListener("input", () => filterFunctions(search.value));
  part("manual").querySelector("p")?.replaceWith(search);
}

export function setUpHelp(): void {
  part("toggle-help").addEventListener("click", () => showHelp(part("help").hidden ? ((part("manual").dataset.topic ?? "tutorial") as Topic) : null));
  for (const tab of part("help-tabs").querySelectorAll("button")) tab.addEventListener("click", () => showHelp(tab.dataset.topic as Topic));
}
