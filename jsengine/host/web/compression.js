// https://compression.spec.whatwg.org/
//
// Output is made only as fast as it is read, so a small chunk that inflates to gigabytes takes no more memory than any.
"use strict";
(host, load) => {
  const { bytesOf, defineInterface, toChoice, wrongType } = load("web/webidl");
  const { Codec, FINISH } = load("web/codec");
  const { createTransform } = load("web/transform_stream");
  const { kindOf } = load("natives");
  const FORMATS = ["deflate", "deflate-raw", "gzip", "brotli"];
  // Brotli's own default, 11, is fifty times as slow for a tenth less.
  const OPTIONS = { quality: 5 };
  // So many chunks may wait, which lets a script write and close before it starts to read.
  const MOST_QUEUED_CHUNKS = 16;

  function createSides(format, compresses) {
    const codec = new Codec(toChoice(format, FORMATS, "The format"), compresses, OPTIONS);

    async function convert(bytes, flush, stream) {
      try {
        for (const chunk of codec.push(bytes, flush)) {
          stream.enqueue(chunk);
          if (stream.hasBackpressure && flush !== FINISH) await stream.nextChange;
        }
        if (codec.hasExcess) throw new TypeError("There is more data after the end of the compressed stream");
        if (flush === FINISH) codec.close();
      } catch (error) {
        codec.close();
        throw error.errno ? Object.assign(new TypeError(error.message, { cause: error }), { code: error.code }) : error;
      }
    }

    return createTransform((chunk, stream) => {
      const bytes = bytesOf(chunk);
      if (bytes === null || kindOf(bytes.buffer) !== "ArrayBuffer") {
        throw wrongType("A chunk", "an ArrayBuffer or a view of one");
      }
      return convert(bytes, 0, stream);
    }, (stream) => convert(new Uint8Array(0), FINISH, stream), () => codec.close(), MOST_QUEUED_CHUNKS);
  }

  class CompressionStream {
    #sides;

    constructor(format) { this.#sides = createSides(format, true); }
    get readable() { return this.#sides.readable; }
    get writable() { return this.#sides.writable; }
  }

  class DecompressionStream {
    #sides;

    constructor(format) { this.#sides = createSides(format, false); }
    get readable() { return this.#sides.readable; }
    get writable() { return this.#sides.writable; }
  }

  defineInterface(CompressionStream, ["readable", "writable"]);
  defineInterface(DecompressionStream, ["readable", "writable"]);
  return { CompressionStream, DecompressionStream };
};
