// The only script that a page has as plain text. It unpacks the real one, which is then less than half as large.

import { unpack } from "./unpack.js";

// Nothing would hear a click until that script takes this off.
document.body.inert = true;
unpack(/** @type {Element} */ (document.getElementById("packed-script"))).then(
  (bytes) => document.body.append(Object.assign(document.createElement("script"), { type: "module", text: new TextDecoder().decode(bytes) })),
  (error) => document.body.replaceChildren(`This browser cannot play the game: ${error.message}`),
);
