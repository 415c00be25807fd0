// Hashes, HMAC and key derivation, for both `crypto.subtle` and Node's crypto.
// A short message is gathered here and hashed in one call. That is fastest, and a snapshot can hold it half fed.
"use strict";
(host, load) => {
  const { encodeText, readText, copyBytes, byteLength } = load("natives");
  const UTF8 = 0, LATIN1 = 1, HEX = 6;
  const MOST_GATHERED = 2 ** 16;
  const STATE_BYTES = 2048;
  const MOST_HKDF_BLOCKS = 255;
  const NO_BYTES = new Uint8Array(0);

  // `name` is hashlib's. Every Python has those that are `usual`; the others depend on its OpenSSL.
  const algorithms = new Map();
  function define(name, size, blockSize, isUsual, ...aliases) {
    const algorithm = { name, size, blockSize, isUsual, isExtendable: name.startsWith("shake") };
    for (const alias of aliases) algorithms.set(alias, algorithm);
  }
  define("md5", 16, 64, true, "md5");
  define("sha1", 20, 64, true, "sha1", "sha-1");
  for (const bits of [224, 256, 384, 512]) {
    define(`sha${bits}`, bits / 8, bits > 256 ? 128 : 64, true, `sha${bits}`, `sha-${bits}`, `sha2-${bits}`);
    define(`sha3_${bits}`, bits / 8, 200 - bits / 4, true, `sha3-${bits}`);
  }
  define("blake2b", 64, 128, true, "blake2b512");
  define("blake2s", 32, 64, true, "blake2s256");
  define("shake_128", 16, 168, false, "shake128", "shake-128");
  define("shake_256", 32, 136, false, "shake256", "shake-256");
  define("sha512_224", 28, 128, false, "sha512-224", "sha512/224", "sha-512/224");
  define("sha512_256", 32, 128, false, "sha512-256", "sha512/256", "sha-512/256");
  define("ripemd160", 20, 64, false, "ripemd160", "rmd160", "ripemd");
  define("sm3", 32, 64, false, "sm3");

  // OpenSSL also knows each hash by the names of the signatures that use it.
  function findAlgorithm(name) {
    const algorithm = algorithms.get(name) ??
      algorithms.get(name.toLowerCase().replace(/^(rsa-|ecdsa-with-|dsa-)|withrsa(encryption)?$/g, ""));
    return algorithm && (algorithm.isUsual || host.isAvailable(algorithm.name)) ? algorithm : undefined;
  }

  // Data is text, which is taken as UTF-8, or a Uint8Array. This gives its bytes as a Latin-1 string.
  function toBinary(data) {
    if (typeof data !== "string") return readText(data, 0, undefined, LATIN1);
    return byteLength(data, UTF8) === data.length ? data : readText(encodeText(data, UTF8), 0, undefined, LATIN1);
  }

  // With a `key`, it is an HMAC.
  class Hasher {
    #algorithm;
    #key;
    // What has not yet gone to Python.
    #gathered = "";
    #control = null;
    // Stands in the memory meter for the state that Python keeps.
    #ballast = null;

    constructor(algorithm, key = null) {
      this.#algorithm = algorithm;
      this.#key = key === null ? null : key.length > algorithm.blockSize ? new Hasher(algorithm).update(key).binary() : toBinary(key);
    }

    #adopt(control) {
      this.#control = control;
      this.#ballast = new ArrayBuffer(STATE_BYTES);
    }

    #handOver() {
      if (this.#control === null) this.#adopt(host.start(this.#algorithm.name, this.#key));
      if (this.#gathered) this.#control("update", this.#gathered);
      this.#gathered = "";
      return this.#control;
    }

    update(data) {
      if (data.length >= MOST_GATHERED) this.#handOver()("update", typeof data === "string" ? encodeText(data, UTF8) : data);
      else if ((this.#gathered += toBinary(data)).length > MOST_GATHERED) this.#handOver();
      return this;
    }

    copy() {
      const copy = new Hasher(this.#algorithm);
      copy.#key = this.#key;
      copy.#gathered = this.#gathered;
      if (this.#control !== null) copy.#adopt(this.#control("copy", null));
      return copy;
    }

    // The digest's bytes as a Latin-1 string.
    binary(length = this.#algorithm.size) {
      if (this.#control === null && !this.#algorithm.isExtendable) {
        return host.digest(this.#algorithm.name, this.#key, this.#gathered, false);
      }
      return toBinary(withMemory(length, () => this.#handOver()("digest", length)));
    }

    hex(length) {
      if (this.#control !== null || this.#algorithm.isExtendable) return readText(this.bytes(length), 0, undefined, HEX);
      return host.digest(this.#algorithm.name, this.#key, this.#gathered, true);
    }

    bytes(length) { return encodeText(this.binary(length), LATIN1); }
  }

  function hexAtOnce(algorithm, data) {
    if (data.length >= MOST_GATHERED || algorithm.isExtendable) return new Hasher(algorithm).update(data).hex();
    return host.digest(algorithm.name, null, toBinary(data), true);
  }

  // Counts memory that Python is about to take against the limit, until the work's result or promise has settled.
  function withMemory(size, work) {
    const ballast = new ArrayBuffer(size);
    const release = () => void ballast.transfer(0);
    const result = work();
    return result instanceof Promise ? result.finally(release) : (release(), result);
  }

  // These two give bytes or, if they `mayAwait` and are slow, a promise of them.

  function pbkdf2(algorithm, password, salt, rounds, length, mayAwait) {
    if (length === 0) return new Uint8Array(0);
    return withMemory(length, () => host.pbkdf2(algorithm.name, password, salt, rounds, length, mayAwait));
  }

  function scrypt(password, salt, { N, r, p }, length, mayAwait) {
    if (length === 0) return new Uint8Array(0);
    return withMemory(128 * r * (N + p) + length, () => host.scrypt(password, salt, N, r, p, length, mayAwait));
  }

  // https://www.rfc-editor.org/rfc/rfc5869#section-2. Null if that is more than it can give.
  function hkdf(algorithm, secret, salt, info, length) {
    if (length > MOST_HKDF_BLOCKS * algorithm.size) return null;
    const key = new Hasher(algorithm, salt).update(secret).bytes();
    const result = new Uint8Array(length);
    for (let made = 0, number = 1, block = NO_BYTES; made < length; number++) {
      block = new Hasher(algorithm, key).update(block).update(info).update(Uint8Array.of(number)).bytes();
      made += copyBytes(block, 0, undefined, result, made);
    }
    return result;
  }

  const algorithmNames = () => [...algorithms.keys()].filter((name) => !/^sha(2|ke)?-|\//.test(name) && findAlgorithm(name));

  return { Hasher, hexAtOnce, findAlgorithm, algorithmNames, pbkdf2, scrypt, hkdf, areEqual: host.areEqual };
};
