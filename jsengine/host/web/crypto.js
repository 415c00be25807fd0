// https://w3c.github.io/webcrypto/#crypto-interface
// No random bytes are kept for later: each copy of a snapshot would hand out the same ones.
"use strict";
(host, load) => {
  const { INTERNAL, bytesOf, defineInterface, requireArguments, requireInternal, wrongType } = load("web/webidl");
  const { kindOf } = load("natives");
  const MOST_BYTES = 65536;
  const exceptions = () => load("web/exception");

  // https://www.rfc-editor.org/rfc/rfc9562#section-4: 32 digits with the version and the variant put in.
  function spellUUID(digits, version) {
    const variant = "89ab"[parseInt(digits[16], 16) & 3];
    const time = `${digits.slice(0, 8)}-${digits.slice(8, 12)}-${version}${digits.slice(13, 16)}`;
    return `${time}-${variant}${digits.slice(17, 20)}-${digits.slice(20)}`;
  }

  class Crypto {
    #brand;

    constructor(key = undefined) {
      requireInternal(key);
    }

    get subtle() {
      this.#brand;
      return load("web/subtle").subtle;
    }

    getRandomValues(array) {
      this.#brand;
      requireArguments(arguments.length, 1, "getRandomValues");
      if (!ArrayBuffer.isView(array)) throw wrongType("The argument of getRandomValues", "a typed array");
      if (kindOf(array) !== "TypedArray" || array[Symbol.toStringTag].startsWith("Float")) {
        throw new (exceptions().DOMException)("getRandomValues takes a typed array of integers", "TypeMismatchError");
      }
      if (array.byteLength > MOST_BYTES) {
        throw new (exceptions().QuotaExceededError)(`getRandomValues fills at most ${MOST_BYTES} bytes`);
      }
      host.fill(bytesOf(array));
      return array;
    }

    randomUUID() {
      this.#brand;
      return spellUUID(host.randomHex(16), 4);
    }
  }
  defineInterface(Crypto);

  return { Crypto, crypto: new Crypto(INTERNAL), fillRandomly: host.fill, randomHex: host.randomHex, spellUUID };
};
