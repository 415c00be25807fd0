// https://nodejs.org/api/crypto.html#class-cipheriv and #class-decipheriv
"use strict";
(host, load) => {
  const { Cipher } = load("web/ciphers");
  const { toBytes, toMessage, toSecret, output } = load("node/crypto_data");
  const { inheritWhenUsed, OPTIONS } = load("node/crypto_stream");
  const { check, coded, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = load("node/errors");
  const STATE = Symbol("state");
  const FULL_TAG = 16;
  const GCM_TAG_LENGTHS = [4, 8, 12, 13, 14, 15, 16];

  const ciphers = new Map();
  function define(names, family, mode, keyLength, ivLength, blockSize = 1) {
    for (const name of names) ciphers.set(name, { name: names[0], family, mode, keyLength, ivLength, blockSize });
  }
  for (const bits of [128, 192, 256]) {
    define([`aes-${bits}-cbc`, `aes${bits}`], "aes", "cbc", bits / 8, 16, 16);
    define([`aes-${bits}-ecb`], "aes", "ecb", bits / 8, 0, 16);
    define([`id-aes${bits}-gcm`, `aes-${bits}-gcm`], "aes", "gcm", bits / 8, 12);
    define([`id-aes${bits}-wrap`, `aes${bits}-wrap`], "aes", "wrap", bits / 8, 8, 8);
    for (const mode of ["ctr", "cfb", "cfb8", "ofb"]) define([`aes-${bits}-${mode}`], "aes", mode, bits / 8, 16);
  }
  define(["des-ede3-cbc", "des3"], "des-ede3", "cbc", 24, 8, 8);
  define(["des-ede3", "des-ede3-ecb"], "des-ede3", "ecb", 24, 0, 8);
  define(["chacha20"], "chacha20", "", 32, 16);
  define(["chacha20-poly1305"], "chacha20", "poly1305", 32, 12);

  const wrongState = (operation) => coded(Error, "ERR_CRYPTO_INVALID_STATE", `Invalid state for operation ${operation}`);

  function checkTagLength(length, mode) {
    if (mode === "gcm" ? GCM_TAG_LENGTHS.includes(length) : length >= 1 && length <= FULL_TAG) return length;
    throw coded(TypeError, "ERR_CRYPTO_INVALID_AUTH_TAG", `Invalid authentication tag length: ${length}`);
  }

  function initialize(stream, encrypts, name, key, iv, options) {
    const kind = ciphers.get(check.string(name, "cipher").toLowerCase());
    key = toSecret(key, "key", options?.encoding);
    iv = iv === null ? new Uint8Array(0) : toBytes(iv, "iv");
    if (!kind) throw coded(Error, "ERR_CRYPTO_UNKNOWN_CIPHER", "Unknown cipher");
    if (kind.mode === "gcm" ? iv.length === 0 : iv.length !== kind.ivLength) {
      throw coded(TypeError, "ERR_CRYPTO_INVALID_IV", "Invalid initialization vector");
    }
    if (key.length !== kind.keyLength) throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
    const tagLength = options?.authTagLength ?? FULL_TAG;
    if (tagLength !== tagLength >>> 0) throw ERR_INVALID_ARG_VALUE("options.authTagLength", tagLength);
    const authenticates = kind.mode === "gcm" || kind.mode === "poly1305";
    if (authenticates) checkTagLength(tagLength, kind.mode);
    const cipher = new Cipher(kind.family, kind.mode, key, iv, encrypts);
    stream[STATE] = { cipher, authenticates, tagLength, decoder: null, hasData: false, isFinal: false };
    stream[OPTIONS] = options;
  }

  // Text goes through one decoder, since a character or a group of base64 may span two results.
  function spell(state, bytes, encoding, isLast) {
    if (!encoding || encoding === "buffer") return output(bytes);
    const decoder = new (load("node/string_decoder").StringDecoder)(encoding);
    state.decoder ??= decoder;
    if (state.decoder.encoding !== decoder.encoding) {
      throw ERR_INVALID_ARG_VALUE("outputEncoding", encoding, `cannot be changed from '${state.decoder.encoding}'`);
    }
    return isLast ? state.decoder.end(bytes) : state.decoder.write(bytes);
  }

  const shared = {
    update(data, inputEncoding, outputEncoding) {
      const state = this[STATE];
      const bytes = toBytes(toMessage(data, inputEncoding), "data");
      if (state.isFinal) throw new Error("Trying to add data in unsupported state");
      state.hasData = true;
      return spell(state, state.cipher.update(bytes), outputEncoding, false);
    },

    final(encoding) {
      const state = this[STATE];
      if (state.isFinal) throw coded(Error, "ERR_CRYPTO_INVALID_STATE", "Invalid state");
      state.isFinal = true;
      return spell(state, state.cipher.final(), encoding, true);
    },

    setAutoPadding(hasPadding = true) {
      if (this[STATE].isFinal) throw wrongState("setAutoPadding");
      this[STATE].cipher.hasPadding = !!hasPadding;
      return this;
    },

    setAAD(data, options) {
      const { cipher, authenticates, hasData, isFinal } = this[STATE];
      const bytes = toBytes(data, "aadbuf", options?.encoding);
      if (!authenticates || hasData || isFinal) throw wrongState("setAAD");
      cipher.authenticate(bytes);
      return this;
    },

    _transform(chunk, encoding, callback) {
      callback(null, this.update(chunk, encoding));
    },

    _flush(callback) {
      try {
        this.push(this.final());
      } catch (error) {
        return void callback(error);
      }
      callback();
    },
  };

  function Cipheriv(name, key, iv, options) {
    if (!(this instanceof Cipheriv)) return new Cipheriv(name, key, iv, options);
    initialize(this, true, name, key, iv, options);
  }
  Object.assign(Cipheriv.prototype, shared, {
    getAuthTag() {
      const { cipher, authenticates, tagLength, isFinal } = this[STATE];
      if (!authenticates || !isFinal) throw wrongState("getAuthTag");
      return output(cipher.tag.slice(0, tagLength));
    },
  });

  function Decipheriv(name, key, iv, options) {
    if (!(this instanceof Decipheriv)) return new Decipheriv(name, key, iv, options);
    initialize(this, false, name, key, iv, options);
  }
  Object.assign(Decipheriv.prototype, shared, {
    // A tag that is shorter than `authTagLength` says would be easier to forge.
    setAuthTag(tag, encoding) {
      const { cipher, authenticates, tagLength, isFinal } = this[STATE];
      const bytes = toBytes(tag, "buffer", encoding);
      if (!authenticates || isFinal || cipher.tag.length > 0) throw wrongState("setAuthTag");
      if (bytes.length !== tagLength) {
        throw coded(TypeError, "ERR_CRYPTO_INVALID_AUTH_TAG", `Invalid authentication tag length: ${bytes.length}`);
      }
      cipher.tag = bytes.slice();
      return this;
    },
  });
  inheritWhenUsed(Cipheriv);
  inheritWhenUsed(Decipheriv);

  function getCipherInfo(name, options = {}) {
    if (typeof name !== "string" && typeof name !== "number") throw ERR_INVALID_ARG_TYPE("nameOrNid", ["string", "number"], name);
    const kind = ciphers.get(`${name}`.toLowerCase());
    const { keyLength = kind?.keyLength, ivLength = kind?.ivLength } = check.object(options, "options");
    if (!kind || check.uint32(keyLength, "options.keyLength") !== kind.keyLength) return undefined;
    if (check.uint32(ivLength, "options.ivLength") !== kind.ivLength && kind.mode !== "gcm") return undefined;
    const mode = kind.family === "chacha20" ? "stream" : kind.mode.replace("8", "");
    return { mode, name: kind.name, blockSize: kind.blockSize, ...(ivLength > 0 && { ivLength }), keyLength };
  }

  return { Cipheriv, Decipheriv, getCipherInfo, getCiphers: () => [...ciphers.keys()].sort() };
};
