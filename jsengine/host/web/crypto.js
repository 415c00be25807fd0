// The random numbers of https://w3c.github.io/webcrypto/#crypto-interface
"use strict";
(host, load) => {
  const { DOMException } = load("web/exception");
  const MOST_BYTES = 65536;

  const crypto = {
    getRandomValues(array) {
      if (load("natives").kindOf(array) !== "TypedArray" || array[Symbol.toStringTag].startsWith("Float")) {
        throw new DOMException("getRandomValues takes a typed array of integers", "TypeMismatchError");
      }
      if (array.byteLength > MOST_BYTES) {
        throw new DOMException(`getRandomValues fills at most ${MOST_BYTES} bytes`, "QuotaExceededError");
      }
      host.fill(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
      return array;
    },

    randomUUID() {
      const bytes = new Uint8Array(16);
      host.fill(bytes);
      // The version and the variant: https://www.rfc-editor.org/rfc/rfc9562#section-5.4
      bytes[6] = (bytes[6] & 0x0f) | 0x40;
      bytes[8] = (bytes[8] & 0x3f) | 0x80;
      const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
      return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
    },
  };
  Object.defineProperty(crypto, Symbol.toStringTag, { value: "Crypto", configurable: true });
  return { crypto };
};
