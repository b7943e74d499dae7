// The only script that the page has as plain text. It unpacks the real one.

import { element, part } from "../../../assets/web/elements.js";
import { unpack } from "../../../assets/web/unpack.js";

async function load(): Promise<void> {
  document.head.append(element("script", {}, new TextDecoder().decode(await unpack(part("packed-script")))));
}

load().catch((cause: unknown) => {
  part("loading").textContent = `The studio cannot start. It needs a browser of 2023 or later, and all of this file. (${String(cause)})`;
});
