// Symmetric ciphers with their padding, for both `crypto.subtle` and Node's crypto.
"use strict";
(host, load) => {
  const STEP_BYTES = 2 ** 20;
  const STATE_BYTES = 4096;
  const NO_BYTES = new Uint8Array(0);
  const failure = (code, message) => Object.assign(new Error(message), { code });

  function join(...parts) {
    const filled = parts.filter((part) => part.length > 0);
    if (filled.length === 1) return filled[0];
    const whole = new Uint8Array(filled.reduce((sum, part) => sum + part.length, 0));
    filled.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
    return whole;
  }

  class Cipher {
    // What the host needs to start, and its function while the work is under way. A snapshot cannot hold that.
    #settings;
    #started = null;
    // Stands in the memory meter for the state that Python keeps.
    #ballast = new ArrayBuffer(STATE_BYTES);
    #encrypts;
    // 1 for the modes that need no whole blocks.
    #blockSize;
    // An unfinished block or, in decrypting, the last block, which may turn out to be padding.
    #held = NO_BYTES;
    hasPadding = true;
    // The authentication tag: set it before the `final` of a decryption, and read it after that of an encryption.
    tag = NO_BYTES;

    constructor(family, mode, key, iv, encrypts) {
      this.#settings = [family, mode, new Uint8Array(key), new Uint8Array(iv), encrypts];
      this.#encrypts = encrypts;
      this.#blockSize = mode !== "cbc" && mode !== "ecb" ? 1 : family === "aes" ? 16 : 8;
    }

    #control(action, data) {
      return (this.#started ??= host.start(...this.#settings))(action, data);
    }

    #inSteps(action, data) {
      const parts = [];
      for (let at = 0; at < data.length; at += STEP_BYTES) parts.push(this.#control(action, data.subarray(at, at + STEP_BYTES)));
      return parts;
    }

    authenticate(data) {
      this.#inSteps("authenticate", data);
    }

    update(data) {
      data = join(this.#held, data);
      const mayEndInPadding = !this.#encrypts && this.hasPadding && this.#blockSize > 1;
      const end = Math.max(data.length - (data.length % this.#blockSize || (mayEndInPadding ? this.#blockSize : 0)), 0);
      this.#held = new Uint8Array(data.subarray(end));
      return join(...this.#inSteps("update", data.subarray(0, end)));
    }

    // https://www.rfc-editor.org/rfc/rfc5652#section-6.3
    #lastBlock() {
      const size = this.#blockSize;
      const isPadded = this.hasPadding && size > 1;
      const missing = size - this.#held.length;
      if (isPadded && this.#encrypts) return this.#control("update", join(this.#held, new Uint8Array(missing).fill(missing)));
      if (isPadded ? missing !== 0 : this.#held.length % size !== 0) {
        throw failure("ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH", "error:1C80006B:Provider routines::wrong final block length");
      }
      const block = join(...this.#inSteps("update", this.#held));
      if (!isPadded) return block;
      const count = block[size - 1];
      // Every byte is looked at, whichever is wrong.
      const faults = block.reduce((sum, byte, index) => sum | (index >= size - count ? byte ^ count : 0), 0);
      if (faults || count === 0 || count > size) throw failure("ERR_OSSL_BAD_DECRYPT", "error:1C800064:Provider routines::bad decrypt");
      return block.slice(0, size - count);
    }

    final() {
      try {
        const rest = this.#lastBlock();
        this.tag = this.#control("final", this.tag);
        return rest;
      } finally {
        this.#started = this.#settings = null;
      }
    }
  }

  return { Cipher, join };
};
