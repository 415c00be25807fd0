// A compressor or decompressor whose work comes in short steps, between which the limits are checked.
"use strict";
(host) => {
  const NO_FLUSH = 0, FINISH = 4;
  const NO_BYTES = new Uint8Array(0);
  const KIB = 1024, MIB = 1024 * KIB;
  // The most of a dictionary that deflate can refer to; zlib needs it all only for its checksum.
  const LONGEST_DICTIONARY = MIB;

  // What the libraries keep for a stream. The windows of brotli and zstd fill only as the data pass through them.
  function weightOf(format, compresses, bytesPassed) {
    if (format === "brotli" && compresses) return 2 * MIB + Math.min(4 * bytesPassed, 48 * MIB);
    if (format === "brotli") return 64 * KIB + Math.min(bytesPassed, 4 * MIB);
    if (format === "zstd") return (compresses ? 2 * MIB : 192 * KIB) + Math.min(bytesPassed, 8 * MIB);
    return compresses ? 272 * KIB : 48 * KIB;
  }

  class Codec {
    #format;
    #compresses;
    #options;
    #step = null;
    // Memory that stands in the meter for the host's, and is never touched.
    #ballast = null;
    #weight = 0;
    #given = 0;
    #made = 0;
    #unused = 0;
    #isClosed = false;
    ended = false;

    constructor(format, compresses, options = {}) {
      const { level, windowBits, memLevel, strategy, dictionary, manyMembers, quality, mode, lgwin } = options;
      if (dictionary?.length > LONGEST_DICTIONARY) throw new RangeError("A dictionary may have at most 1 MiB");
      this.#format = format;
      this.#compresses = compresses;
      this.#options = {
        __proto__: null, level, windowBits, memLevel, strategy, dictionary, manyMembers, quality, mode, lgwin,
      };
    }

    get consumed() { return this.#given - this.#unused; }
    // Whether any input came after the end.
    get hasExcess() { return this.#unused > 0; }

    #charge() {
      const weight = weightOf(this.#format, this.#compresses, this.#compresses ? this.#given : this.#made);
      if (weight <= this.#weight) return;
      this.#ballast = { buffer: new ArrayBuffer(weight - this.#weight), next: this.#ballast };
      this.#weight = weight;
    }

    #takeStep(piece, flush, isAll) {
      if (this.#step !== null) return this.#step(piece, flush);
      const outcome = host.start(this.#format, this.#compresses, this.#options, piece, flush, isAll);
      this.#step = outcome[4];
      return outcome;
    }

    // `isAll` promises that this is the only push. Most such inputs take one step, and leave nothing with the host.
    *push(bytes, flush = NO_FLUSH, isAll = false) {
      this.#isClosed = false;
      if (this.#compresses && this.ended) return;
      let start = 0;
      do {
        let piece = bytes.length <= 64 * KIB ? bytes : bytes.subarray(start, start + 64 * KIB), output, hasMore;
        start += 64 * KIB;
        this.#given += piece.length;
        do {
          if (this.#isClosed) return;
          const outcome = start < bytes.length ? this.#takeStep(piece, NO_FLUSH, false) : this.#takeStep(piece, flush, isAll);
          ({ 0: output, 1: hasMore, 2: this.ended, 3: this.#unused } = outcome);
          piece = NO_BYTES;
          this.#made += output.length;
          if (this.#step !== null) this.#charge();
          if (output.length) yield output;
        } while (hasMore);
      } while (start < bytes.length);
      if (flush === FINISH && !this.ended) {
        throw Object.assign(new Error("unexpected end of file"), { errno: -5, code: "Z_BUF_ERROR" });
      }
    }

    close() {
      for (let part = this.#ballast; part; part = part.next) part.buffer.transfer(0);
      this.#step = this.#ballast = null;
      this.#weight = 0;
      this.#isClosed = true;
    }
  }

  return { Codec, FINISH };
};
