// https://nodejs.org/api/crypto.html: the module, and its random numbers. Every other part loads when it is first used.
"use strict";
(host, load) => {
  const { bytesOf } = load("natives");
  const errors = () => load("node/errors");
  const MOST_RANDOM_BYTES = 2 ** 31 - 1;
  const RANDOM_INTEGERS = 2 ** 48;
  const BYTE_SOURCES = ["ArrayBuffer", "Buffer", "TypedArray", "DataView"];

  // A function that gives the script's exports, and asks the host for them only once.
  function part(script) {
    let exports;
    return () => (exports ??= load(script));
  }
  const [web, buffer, digests] = ["web/crypto", "node/buffer", "web/digests"].map(part);
  const [data, hashes, ciphers, keys, signatures, derivation] =
    ["data", "hash", "cipher", "keys", "signatures", "derivation"].map((name) => part(`node/crypto_${name}`));

  function checkCount(value, name, most) {
    if (typeof value === "number" && value >= 0 && value <= most) return Math.trunc(value);
    throw errors().ERR_OUT_OF_RANGE(name, `>= 0 && <= ${most}`, errors().check.number(value, name));
  }

  // The bytes that `randomFill` is to fill. `offset` and `size` count elements.
  function regionOf(target, offset = 0, size = undefined) {
    const bytes = bytesOf(target);
    if (!bytes) throw errors().ERR_INVALID_ARG_TYPE("buf", ["ArrayBuffer", "ArrayBufferView"], target);
    const inBytes = (count) => (typeof count === "number" ? count * (target.BYTES_PER_ELEMENT ?? 1) : count);
    const start = checkCount(inBytes(offset), "offset", Math.min(bytes.length, MOST_RANDOM_BYTES));
    const end = size === undefined ? bytes.length : start + checkCount(inBytes(size), "size", MOST_RANDOM_BYTES);
    if (end > bytes.length) throw errors().ERR_OUT_OF_RANGE("size + offset", `<= ${bytes.length}`, end);
    return bytes.subarray(start, end);
  }

  function randomFillSync(target, offset, size) {
    web().fillRandomly(regionOf(target, offset, size));
    return target;
  }

  function randomFill(target, ...rest) {
    const count = rest.findIndex((value) => typeof value === "function");
    const region = regionOf(target, ...rest.slice(0, count < 0 ? 2 : count));
    data().deliverLater(rest[count < 0 ? 2 : count], () => (web().fillRandomly(region), [target]));
  }

  function randomBytes(size, callback) {
    const bytes = buffer().Buffer.alloc(checkCount(size, "size", MOST_RANDOM_BYTES));
    if (callback !== undefined) return randomFill(bytes, 0, bytes.length, callback);
    web().fillRandomly(bytes);
    return bytes;
  }

  function randomInt(least, end, callback) {
    const hasLeast = end !== undefined && typeof end !== "function";
    if (!hasLeast) [least, end, callback] = [0, least, end];
    for (const [name, value] of [["min", least], ["max", end]]) {
      if (!Number.isSafeInteger(value)) throw errors().ERR_INVALID_ARG_TYPE(name, "a safe integer", value);
    }
    const range = end - least;
    if (range <= 0) throw errors().ERR_OUT_OF_RANGE("max", `greater than the value of "min" (${least})`, end);
    if (range >= RANDOM_INTEGERS) throw errors().ERR_OUT_OF_RANGE(hasLeast ? "max - min" : "max", `<= ${RANDOM_INTEGERS - 1}`, range);
    let drawn;
    // Numbers past the last whole multiple of the range would favour its start.
    do drawn = parseInt(web().randomHex(6), 16);
    while (drawn >= RANDOM_INTEGERS - (RANDOM_INTEGERS % range));
    const result = least + (drawn % range);
    return callback === undefined ? result : data().deliverLater(callback, () => [result]);
  }

  function checkUUIDOptions(options) {
    if (options === undefined) return;
    errors().check.boolean(errors().check.object(options, "options").disableEntropyCache ?? false, "options.disableEntropyCache");
  }

  function timingSafeEqual(first, second) {
    const [one, other] = [first, second].map((value, index) => {
      if (!bytesOf(value)) throw errors().ERR_INVALID_ARG_TYPE(`buf${index + 1}`, BYTE_SOURCES, value);
      return bytesOf(value);
    });
    if (one.length === other.length) return digests().areEqual(one, other);
    throw errors().coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  }

  const crypto = {
    randomBytes, randomFill, randomFillSync, randomInt, timingSafeEqual,
    randomUUID: (options) => (checkUUIDOptions(options), web().crypto.randomUUID()),
    randomUUIDv7(options) {
      checkUUIDOptions(options);
      return web().spellUUID(Date.now().toString(16).padStart(12, "0") + web().randomHex(10), 7);
    },
    getRandomValues: (array) => web().crypto.getRandomValues(array),
    createHash: (name, options) => new (hashes().Hash)(name, options),
    createHmac: (name, key, options) => new (hashes().Hmac)(name, key, options),
    createCipheriv: (name, key, iv, options) => new (ciphers().Cipheriv)(name, key, iv, options),
    createDecipheriv: (name, key, iv, options) => new (ciphers().Decipheriv)(name, key, iv, options),
    createSign: (name, options) => new (signatures().Sign)(name, options),
    createVerify: (name, options) => new (signatures().Verify)(name, options),
    createECDH: (curve) => new (signatures().ECDH)(curve),
    getHashes: () => digests().algorithmNames().sort(),
    getFips: () => 0,
    constants: load("node/system_constants").crypto,
  };

  // Classes load their script when they are read, and functions only when they are called.
  const MEMBERS = [
    [hashes, "Hash Hmac hash"],
    [ciphers, "Cipheriv Decipheriv getCipherInfo getCiphers"],
    [keys, "KeyObject createPublicKey createPrivateKey createSecretKey getCurves"],
    [keys, "generateKey generateKeySync generateKeyPair generateKeyPairSync"],
    [signatures, "Sign Verify ECDH sign verify diffieHellman publicEncrypt privateDecrypt privateEncrypt publicDecrypt"],
    [derivation, "pbkdf2 pbkdf2Sync scrypt scryptSync hkdf hkdfSync"],
  ];
  const lazy = { webcrypto: () => web().crypto, subtle: () => web().crypto.subtle };
  for (const [script, names] of MEMBERS) {
    for (const name of names.split(" ")) {
      if (name[0] < "a") lazy[name] = () => script()[name];
      else Object.assign(crypto, { [name]: (...values) => script()[name](...values) });
    }
  }
  // Packages import these by name without calling them.
  const ABSENT = "createDiffieHellman createDiffieHellmanGroup getDiffieHellman DiffieHellman DiffieHellmanGroup " +
    "X509Certificate Certificate generatePrime generatePrimeSync checkPrime checkPrimeSync setEngine setFips";
  for (const name of ABSENT.split(" ")) {
    crypto[name] = function () { throw errors().ERR_FEATURE_UNAVAILABLE_ON_PLATFORM(`crypto.${name}`); };
  }
  crypto.generateKeyPair[Symbol.for("jsengine.promisify.names")] = ["publicKey", "privateKey"];
  for (const name of ["pseudoRandomBytes", "prng", "rng"]) {
    Object.defineProperty(crypto, name, { value: randomBytes, writable: true, configurable: true });
  }
  return load("node/lazy").defineLazily(crypto, lazy);
};
