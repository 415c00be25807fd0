// What Node's crypto does with pairs of keys: signing, RSA encryption, and agreeing on a secret.
"use strict";
(host, load) => {
  const keys = load("web/keys");
  const { Hasher } = load("web/digests");
  const { toBytes, toMessage, output, hashNamed, deliverLater } = load("node/crypto_data");
  const { inheritWhenUsed, OPTIONS } = load("node/crypto_stream");
  const { asymmetricKey, curveNamed } = load("node/crypto_keys");
  const { check, coded, ERR_INVALID_ARG_VALUE } = load("node/errors");
  const STATE = Symbol("state");
  const unsupported = () => coded(Error, "ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported crypto operation");

  // `given` is the key as the caller gave it, which may carry options.
  function signingOptions(given, key, hash) {
    const { padding, saltLength, dsaEncoding = "der" } = given;
    for (const [name, value] of Object.entries({ padding, saltLength })) {
      if (value !== undefined && value !== (value | 0)) throw ERR_INVALID_ARG_VALUE(`options.${name}`, value);
    }
    if (dsaEncoding !== "der" && dsaEncoding !== "ieee-p1363") throw ERR_INVALID_ARG_VALUE("options.dsaEncoding", dsaEncoding);
    if (key.kind.startsWith("x") || (hash && keys.signsWholeMessages(key))) throw unsupported();
    if (!hash && !keys.signsWholeMessages(key)) hash = hashNamed("sha256");
    return { hash, padding, saltLength, isFlat: dsaEncoding !== "der" };
  }

  function signingKey(given) {
    if (!given) throw coded(Error, "ERR_CRYPTO_SIGN_KEY_REQUIRED", "No key provided to sign");
    return asymmetricKey(given, true);
  }

  const optionalHash = (name) => (name === undefined || name === null ? undefined : hashNamed(check.string(name, "algorithm")));
  const nowOrLater = (work, callback) => (callback === undefined ? work() : deliverLater(callback, () => [work()]));

  function sign(algorithm, data, given, callback) {
    const [hash, message, key] = [optionalHash(algorithm), toBytes(data, "data"), signingKey(given)];
    const options = signingOptions(given, key, hash);
    return nowOrLater(() => output(keys.sign(key, message, options)), callback);
  }

  function verify(algorithm, data, given, signature, callback) {
    const [hash, message, key] = [optionalHash(algorithm), toBytes(data, "data"), asymmetricKey(given, false)];
    const [options, bytes] = [signingOptions(given, key, hash), toBytes(signature, "signature")];
    return nowOrLater(() => keys.verify(key, message, bytes, options), callback);
  }

  function streamingClass(name, methods) {
    function Class(algorithm, options) {
      if (!(this instanceof Class)) return new Class(algorithm, options);
      const hash = hashNamed(check.string(algorithm, "algorithm"));
      this[STATE] = { hash, hasher: new Hasher(hash) };
      this[OPTIONS] = { ...options, readable: false };
    }
    Object.assign(Class.prototype, methods, {
      update(data, encoding) {
        stateOf(this).hasher.update(toMessage(data, encoding));
        return this;
      },
      _write(chunk, encoding, callback) {
        this.update(chunk, encoding);
        callback();
      },
      _final: null,
      push() {},
    });
    inheritWhenUsed(Class);
    return Object.defineProperty(Class, "name", { value: name });
  }

  function stateOf(signer) {
    if (!signer[STATE]) throw coded(Error, "ERR_CRYPTO_INVALID_STATE", "Not initialised");
    return signer[STATE];
  }

  // The Hasher, which can be used only this once, and the options.
  function conclude(signer, given, key) {
    const { hash, hasher } = stateOf(signer);
    const options = signingOptions(given, key, hash);
    signer[STATE] = null;
    return [hasher, options];
  }

  const Sign = streamingClass("Sign", {
    sign(given, encoding) {
      const key = signingKey(given);
      return output(keys.sign(key, ...conclude(this, given, key)), encoding);
    },
  });

  const Verify = streamingClass("Verify", {
    verify(given, signature, encoding) {
      const [key, bytes] = [asymmetricKey(given, false), toBytes(signature, "signature", encoding)];
      const [hasher, options] = conclude(this, given, key);
      return keys.verify(key, hasher, bytes, options);
    },
  });

  // RSA encryption

  function rsaOperation(wantsPrivate, defaultPadding, operate) {
    return (given, data) => {
      const key = asymmetricKey(given, wantsPrivate);
      const { padding = defaultPadding, oaepHash = "sha1", oaepLabel, encoding } = given;
      const hash = hashNamed(check.string(oaepHash, "key.oaepHash"));
      const label = oaepLabel === undefined ? null : toBytes(oaepLabel, "key.oaepLabel", encoding);
      if (key.kind !== "rsa" || (defaultPadding === keys.PKCS1_PADDING && padding !== defaultPadding)) throw unsupported();
      return output(operate(key, toBytes(data, "buffer", encoding), { padding, hash, label }));
    };
  }

  // Agreement

  function diffieHellman(options, callback) {
    const { privateKey, publicKey } = check.object(options, "options");
    const [own, other] = [asymmetricKey(privateKey, true), keys.publicOf(asymmetricKey(publicKey, false))];
    if (own.kind !== other.kind || !/^(ec|x)/.test(own.kind)) {
      throw coded(Error, "ERR_CRYPTO_INCOMPATIBLE_KEY", `Incompatible key types for Diffie-Hellman: ${own.kind} and ${other.kind}`);
    }
    return nowOrLater(() => output(keys.agree(own, other)), callback);
  }

  function decodePoint(bytes, type, curve, code, message) {
    try {
      return keys.decodePoint(bytes, type, "ec", curve);
    } catch (error) {
      throw error?.code === "ERR_CRYPTO_OPERATION_FAILED" ? coded(Error, code, message) : error;
    }
  }

  function encodePoint(key, encoding, format = "uncompressed") {
    if (!["uncompressed", "compressed", "hybrid"].includes(format)) {
      throw coded(TypeError, "ERR_CRYPTO_ECDH_INVALID_FORMAT", `Invalid ECDH format: ${format}`);
    }
    const point = keys.encode(keys.publicOf(key), format === "compressed" ? format : "raw");
    if (format === "hybrid") point[0] = 6 | (point.at(-1) & 1);
    return output(point, encoding);
  }

  function ECDH(curve) {
    if (!(this instanceof ECDH)) return new ECDH(curve);
    this[STATE] = { curve: curveNamed(check.string(curve, "curve")), key: null };
  }

  function ownKey(party, what) {
    if (!party[STATE].key) throw coded(Error, "ERR_CRYPTO_OPERATION_FAILED", `Failed to get ECDH ${what} key`);
    return party[STATE].key;
  }

  const publicPoint = (point, encoding, curve) => decodePoint(
    toBytes(point, "key", encoding), "public", curve, "ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY", "Public key is not valid for specified curve",
  );

  Object.assign(ECDH.prototype, {
    generateKeys(encoding, format) {
      this[STATE].key = keys.generate("ec", this[STATE]);
      return this.getPublicKey(encoding, format);
    },
    getPublicKey(encoding, format) {
      return encodePoint(ownKey(this, "public"), encoding, format);
    },
    getPrivateKey(encoding) {
      return output(keys.encode(ownKey(this, "private"), "raw"), encoding);
    },
    setPrivateKey(key, encoding) {
      const message = "Private key is not valid for specified curve.";
      this[STATE].key = decodePoint(toBytes(key, "key", encoding), "private", this[STATE].curve, "ERR_CRYPTO_INVALID_KEYTYPE", message);
      return this;
    },
    computeSecret(point, inputEncoding, outputEncoding) {
      return output(keys.agree(ownKey(this, "private"), publicPoint(point, inputEncoding, this[STATE].curve)), outputEncoding);
    },
  });
  ECDH.convertKey = (point, curve, inputEncoding, outputEncoding, format) =>
    encodePoint(publicPoint(point, inputEncoding, curveNamed(check.string(curve, "curve"))), outputEncoding, format);

  return {
    Sign, Verify, ECDH, sign, verify, diffieHellman,
    publicEncrypt: rsaOperation(false, keys.OAEP_PADDING, keys.encrypt),
    privateDecrypt: rsaOperation(true, keys.OAEP_PADDING, keys.decrypt),
    privateEncrypt: rsaOperation(true, keys.PKCS1_PADDING, (key, data) => keys.sign(key, data, {})),
    publicDecrypt: rsaOperation(false, keys.PKCS1_PADDING, (key, data, options) => keys.decrypt(keys.publicOf(key), data, options)),
  };
};
