// One HTTP request and its response, for `fetch` and Node's `http`. The host checks the origin.
//
// Bodies cross in pieces, in both directions only as fast as they are taken. What the host holds meanwhile is
// matched by ballast here, so that it counts against the memory limit.
"use strict";
(host, load) => {
  const { markHandled } = load("natives");
  const PIECE_BYTES = 1 << 16;
  const REQUEST_OVERHEAD = 1 << 13;
  const NO_BYTES = new Uint8Array(0);

  // The number in a Content-Length, or null.
  const declaredLength = (value) => (/^\d{1,15}$/.test(value) ? +value : null);

  function mostReadAhead(pairs, received) {
    const length = declaredLength(pairs.find(([name]) => name.toLowerCase() === "content-length")?.[1]);
    return length === null || length < received ? 3 * PIECE_BYTES : Math.min(length - received, 3 * PIECE_BYTES);
  }

  class Exchange {
    #remote;
    #ballast;
    // What came with the head.
    #early = NO_BYTES;
    #hasEnded = false;
    #outcome = Promise.withResolvers();
    isCancelled = false;
    failure = undefined;
    // The promise of { status, statusText, version, pairs, isDecoded }. A failure has Node's `code`.
    head;

    // `content` is all the body; or the length of what will be written, or null if that is not known.
    constructor(url, method, pairs, content, isForFetch) {
      const bytes = typeof content === "object" ? content : null, length = bytes?.length ?? content;
      const inline = bytes !== null && length <= PIECE_BYTES ? bytes : length === 0 ? NO_BYTES : null;
      const size = pairs.reduce((sum, [name, value]) => sum + name.length + value.length + 128, url.length);
      this.#ballast = new ArrayBuffer(REQUEST_OVERHEAD + 2 * size + (inline?.length ?? 2 * PIECE_BYTES));
      this.#remote = host.open(url, method, pairs, inline, length, isForFetch);
      this.head = this.#outcome.promise;
      markHandled(this.#receiveHead());
      if (inline === null && bytes !== null) markHandled(this.write(bytes).then(() => this.end()));
    }

    async #receiveHead() {
      try {
        const { early, hasEnded, ...head } = await this.#remote.head();
        if (this.isCancelled) return;
        this.#early = early;
        if (hasEnded) this.#finish();
        else this.#ballast = this.#ballast.transfer(this.#ballast.byteLength + mostReadAhead(head.pairs, early.length));
        this.#outcome.resolve(head);
      } catch (error) {
        this.cancel(error);
      }
    }

    #finish() {
      this.#hasEnded = true;
      this.#remote?.close();
      this.#ballast?.transfer(0);
      this.#remote = this.#ballast = null;
    }

    // Settles once the host has taken the bytes. False if the exchange is over, and wants no more.
    async write(bytes) {
      for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
        if (!(await this.#remote?.write(bytes.subarray(start, start + PIECE_BYTES)))) return false;
      }
      return !this.#hasEnded;
    }

    async end() { await this.#remote?.write(null); }

    // The whole body, if it came with the head; else null.
    takeWhole() { return this.#hasEnded ? this.#early : null; }

    async read() {
      let chunk = this.#early;
      this.#early = NO_BYTES;
      try {
        if (chunk.length === 0 && !this.#hasEnded) chunk = await this.#remote.read();
      } catch (error) {
        this.cancel(error);
      }
      if (this.isCancelled) throw this.failure;
      if (chunk.length) return chunk;
      this.#finish();
      return null;
    }

    cancel(reason = undefined) {
      if (this.isCancelled) return;
      this.isCancelled = true;
      this.failure = reason;
      this.#early = NO_BYTES;
      this.#finish();
      this.#outcome.reject(reason);
    }
  }

  return { Exchange, declaredLength };
};
