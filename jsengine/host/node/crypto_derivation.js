// Keys from passwords and secrets: PBKDF2, scrypt and HKDF, with Node's arguments.
"use strict";
(host, load) => {
  const digests = load("web/digests");
  const { toBytes, toSecret, output, hashNamed, deliverLater } = load("node/crypto_data");
  const { check, coded, ERR_OUT_OF_RANGE, ERR_INCOMPATIBLE_OPTION_PAIR } = load("node/errors");
  const MOST_INFO_BYTES = 1024;
  const DEFAULT_SCRYPT_MEMORY = 32 * 2 ** 20;
  // The caller may change its bytes before asynchronous work begins.
  const copied = (value, name) => toBytes(value, name).slice();

  // Each of these checks the arguments, and returns the work: `(mayAwait) => bytes`.

  function planPBKDF2(password, salt, rounds, length, digest) {
    check.string(digest, "digest");
    const inputs = [copied(password, "password"), copied(salt, "salt")];
    const sizes = [check.int32(rounds, "iterations", 1), check.int32(length, "keylen", 0)];
    const hash = hashNamed(digest);
    return (mayAwait) => digests.pbkdf2(hash, ...inputs, ...sizes, mayAwait);
  }

  function planScrypt(password, salt, length, options = {}) {
    const inputs = [copied(password, "password"), copied(salt, "salt")];
    check.int32(length, "keylen", 0);
    function setting(name, alias, fallback) {
      if (options[name] !== undefined && options[alias] !== undefined) throw ERR_INCOMPATIBLE_OPTION_PAIR(name, alias);
      const given = options[name] === undefined ? alias : name;
      return (options[given] !== undefined && check.uint32(options[given], given)) || fallback;
    }
    const [N, r, p] = [setting("N", "cost", 16384), setting("r", "blockSize", 8), setting("p", "parallelization", 1)];
    const mostMemory = check.integer(options.maxmem ?? 0, "maxmem", 0) || DEFAULT_SCRYPT_MEMORY;
    const isValid = N > 1 && (N & (N - 1)) === 0 && N < 2 ** (16 * r) && r * p < 2 ** 30;
    if (!isValid || 128 * r * (N + 2 + p) > mostMemory) {
      const message = `Invalid scrypt params${isValid ? ": memory limit exceeded" : ""}`;
      throw coded(RangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", message);
    }
    return (mayAwait) => digests.scrypt(...inputs, { N, r, p }, length, mayAwait);
  }

  function planHKDF(digest, secret, salt, info, length) {
    check.string(digest, "digest");
    const inputs = [toSecret(secret, "ikm").slice(), copied(salt, "salt"), copied(info, "info")];
    check.integer(length, "length", 0);
    if (inputs[2].length > MOST_INFO_BYTES) {
      throw ERR_OUT_OF_RANGE("info", `must not contain more than ${MOST_INFO_BYTES} bytes`, inputs[2].length);
    }
    const derived = digests.hkdf(hashNamed(digest), ...inputs, length);
    if (!derived) throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
    return () => derived;
  }

  const later = (work, callback, convert = output) => deliverLater(callback, async () => [convert(await work(true))]);

  return {
    pbkdf2Sync: (...values) => output(planPBKDF2(...values)(false)),
    scryptSync: (...values) => output(planScrypt(...values)(false)),
    hkdfSync: (...values) => planHKDF(...values)().buffer,

    pbkdf2(password, salt, rounds, length, digest, callback) {
      later(planPBKDF2(password, salt, rounds, length, typeof digest === "function" ? undefined : digest), callback);
    },

    scrypt(password, salt, length, options, callback) {
      if (callback === undefined) [options, callback] = [undefined, options];
      later(planScrypt(password, salt, length, options), callback);
    },

    hkdf(digest, secret, salt, info, length, callback) {
      later(planHKDF(digest, secret, salt, info, length), callback, (bytes) => bytes.buffer);
    },
  };
};
