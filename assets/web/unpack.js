// The files that a page holds within itself.

/** @param {string} text As `base_85` in studio/page.rs writes it. */
function fromBase85(text) {
  const bytes = new DataView(new ArrayBuffer(Math.ceil(text.length / 5) * 4));
  for (let start = 0; start < text.length; start += 5) {
    let number = 0;
    for (const character of text.slice(start, start + 5).padEnd(5, "}")) {
      number = number * 85 + character.charCodeAt(0) - (character > "<" ? 41 : 40);
    }
    bytes.setUint32((start / 5) * 4, number);
  }
  return new Uint8Array(bytes.buffer, 0, Math.floor((text.length * 4) / 5));
}

/** @param {Element} element One that holds a file, compressed and in base 85. */
export async function unpack(element) {
  const stream = new Blob([fromBase85(element.textContent ?? "")]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
