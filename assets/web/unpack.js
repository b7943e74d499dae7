// The files that a page holds within itself.

const [FIRST_DIGIT, LESS_THAN] = [35, 60];

/** @param {string} text As `base_91` in studio/page/mod.rs writes it. */
function fromBase91(text) {
  const [bytes, digits] = [new Uint8Array(parseInt(text)), new TextEncoder().encode(text.slice(text.indexOf(":") + 1))];
  const digit = (/** @type {number} */ at) => digits[at] - FIRST_DIGIT - Number(digits[at] > LESS_THAN);
  for (let [at, length, bits, count] = [0, 0, 0, 0]; length < bytes.length; count -= 8, bits >>= 8) {
    if (count < 8) {
      bits |= (digit(at++) + 91 * digit(at++)) << count;
      count += 13;
    }
    bytes[length++] = bits;
  }
  return bytes;
}

/** @param {Element} element One that holds bytes in base 91. A Blob of them would go to another process and back. */
export const streamOf = (element) => /** @type {ReadableStream<Uint8Array<ArrayBuffer>>} */ (new Response(fromBase91(element.textContent ?? "")).body);

/** @param {Element} element One that holds a file, compressed and in base 91. */
export async function unpack(element) {
  const stream = streamOf(element).pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
