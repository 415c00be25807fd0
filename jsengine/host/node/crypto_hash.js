// https://nodejs.org/api/crypto.html#class-hash and #class-hmac
"use strict";
(host, load) => {
  const { Hasher, findAlgorithm, hexAtOnce } = load("web/digests");
  const { toMessage, toSecret, output, hashNamed } = load("node/crypto_data");
  const { inheritWhenUsed, OPTIONS } = load("node/crypto_stream");
  const { encodeText, latin1ToBase64 } = load("natives");
  const { LATIN1 } = load("node/encodings");
  const errors = () => load("node/errors");
  // The Hasher, and null after the digest.
  const HASHER = Symbol("hasher");
  const ALGORITHM = Symbol("algorithm");
  const LENGTH = Symbol("output length");
  // Once a stream has ended, `digest` gives the same again.
  const RESULT = Symbol("result");

  function algorithmNamed(name) {
    if (typeof name !== "string") errors().check.string(name, "algorithm");
    const algorithm = findAlgorithm(name);
    if (!algorithm) throw Object.assign(new Error("Digest method not supported"), { code: "ERR_OSSL_EVP_UNSUPPORTED" });
    return algorithm;
  }

  function lengthFor(algorithm, length) {
    if (length === undefined) return undefined;
    if (errors().check.uint32(length, "options.outputLength") === algorithm.size || algorithm.isExtendable) return length;
    const message = `Output length ${length} is invalid for ${algorithm.name}, which does not support XOF`;
    throw errors().coded(Error, "ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH", message);
  }

  function openHasher(hash) {
    if (!hash[HASHER]) throw errors().coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
    return hash[HASHER];
  }

  let Buffer;

  function digestOf(hasher, length, encoding) {
    if (encoding === "hex") return hasher.hex(length);
    if (encoding === "base64") return latin1ToBase64(hasher.binary(length));
    if (encoding !== undefined) return output(hasher.bytes(length), encoding);
    return encodeText(hasher.binary(length), LATIN1, (Buffer ??= load("node/buffer").Buffer).prototype);
  }

  function Hash(name, options) {
    if (!(this instanceof Hash)) return new Hash(name, options);
    const algorithm = (this[ALGORITHM] = name instanceof Hash ? name[ALGORITHM] : algorithmNamed(name));
    this[HASHER] = name instanceof Hash ? openHasher(name).copy() : new Hasher(algorithm);
    this[LENGTH] = lengthFor(algorithm, options?.outputLength);
    this[OPTIONS] = options;
  }

  function Hmac(name, key, options) {
    if (!(this instanceof Hmac)) return new Hmac(name, key, options);
    if (typeof name !== "string") errors().check.string(name, "hmac");
    const secret = typeof key === "string" && !options?.encoding ? key : toSecret(key, "key", options?.encoding);
    this[HASHER] = new Hasher(findAlgorithm(name) ?? hashNamed(name), secret);
    this[OPTIONS] = options;
  }

  const shared = {
    update(data, encoding) {
      openHasher(this).update(toMessage(data, encoding));
      return this;
    },

    digest(encoding) {
      const hasher = this instanceof Hmac ? this[HASHER] : openHasher(this);
      this[HASHER] = null;
      if (encoding !== undefined) encoding = `${encoding}`;
      if (!hasher) return output(new Uint8Array(0), encoding);
      return this[RESULT] ? output(this[RESULT].slice(), encoding) : digestOf(hasher, this[LENGTH], encoding);
    },

    _transform(chunk, encoding, callback) {
      this[HASHER]?.update(toMessage(chunk, encoding));
      callback();
    },

    _flush(callback) {
      this[RESULT] = this[HASHER]?.bytes(this[LENGTH]);
      callback(null, this[RESULT] && output(this[RESULT].slice()));
    },
  };
  Object.assign(Hash.prototype, shared, { copy(options) { return new Hash(this, options); } });
  Object.assign(Hmac.prototype, shared);
  inheritWhenUsed(Hash);
  inheritWhenUsed(Hmac);

  function hash(name, data, options = "hex") {
    const algorithm = algorithmNamed(name);
    if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
      throw errors().ERR_INVALID_ARG_TYPE("input", ["Buffer", "TypedArray", "DataView", "string"], data);
    }
    const encoding = typeof options === "string" ? options : errors().check.object(options, "options").outputEncoding ?? "hex";
    if (encoding !== "hex" && encoding !== "buffer" && load("node/encodings").findEncoding(errors().check.string(encoding, "outputEncoding")) === undefined) {
      throw errors().ERR_INVALID_ARG_VALUE("outputEncoding", encoding);
    }
    if (options === "hex") return hexAtOnce(algorithm, toMessage(data));
    return digestOf(new Hasher(algorithm).update(toMessage(data)), lengthFor(algorithm, options.outputLength), encoding);
  }

  return { Hash, Hmac, hash };
};
