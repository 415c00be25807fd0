// https://nodejs.org/api/crypto.html#class-keyobject, and the many forms in which functions take a key.
// A KeyObject's material is the bytes of a secret, or a description of web/keys.js.
"use strict";
(host, load) => {
  const { bytesOf, compareBytes, readText } = load("natives");
  const { keyObjects, cryptoKeys } = load("web/key_brands");
  const { SOURCES, toBytes, wrongKeyType, output, deliverLater } = load("node/crypto_data");
  const { check, coded, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_THIS } = load("node/errors");
  const keys = () => load("web/keys");
  const LATIN1 = 1;
  const CURVES = "prime192v1 secp224r1 prime256v1 secp384r1 secp521r1 secp256k1 brainpoolP256r1 brainpoolP384r1 brainpoolP512r1";
  const CURVE_ALIASES = { __proto__: null, "P-192": "prime192v1", "P-224": "secp224r1" };
  const KINDS = ["rsa", "ec", "ed25519", "ed448", "x25519", "x448"];
  // The kind of key that each older encoding is for.
  const KIND_OF_ENCODING = { __proto__: null, pkcs1: "rsa", sec1: "ec" };
  const ENCODINGS = { public: ["spki", "pkcs1"], private: ["pkcs8", "pkcs1", "sec1"] };

  function materialOf(key) {
    if (!keyObjects.has(key)) throw ERR_INVALID_THIS("KeyObject");
    return keyObjects.get(key);
  }

  class KeyObject {
    constructor(type, material) {
      if (!["secret", "public", "private"].includes(type)) throw ERR_INVALID_ARG_VALUE("type", type);
      keyObjects.set(this, check.object(material, "handle"));
    }

    static from(key) {
      if (!cryptoKeys.has(key)) throw ERR_INVALID_ARG_TYPE("key", "CryptoKey", key);
      return newKeyObject(cryptoKeys.get(key).material);
    }

    get type() {
      return materialOf(this).type ?? "secret";
    }

    equals(other) {
      if (!keyObjects.has(other)) throw ERR_INVALID_ARG_TYPE("otherKeyObject", "KeyObject", other);
      const [mine, theirs] = [this, other].map(materialOf);
      if (mine.type !== theirs.type) return false;
      return mine.der ? compareBytes(mine.der, 0, undefined, theirs.der, 0, undefined) === 0 : load("web/digests").areEqual(mine, theirs);
    }

    toCryptoKey(algorithm, extractable, usages) {
      const material = materialOf(this);
      const format = { secret: "raw", public: "spki", private: "pkcs8" }[this.type];
      return load("web/subtle").importNow(format, material.der ?? material, algorithm, extractable, usages);
    }
  }
  Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: "KeyObject", configurable: true });

  class SecretKeyObject extends KeyObject {
    get symmetricKeySize() {
      return materialOf(this).length;
    }

    export(options = {}) {
      const format = check.oneOf(check.object(options, "options").format, "options.format", [undefined, "buffer", "jwk"]);
      const bytes = materialOf(this).slice();
      return format === "jwk" ? { kty: "oct", k: output(bytes, "base64url") } : output(bytes);
    }
  }

  class AsymmetricKeyObject extends KeyObject {
    get asymmetricKeyType() {
      return materialOf(this).kind;
    }

    get asymmetricKeyDetails() {
      const { type, kind, der, ...details } = materialOf(this);
      if (details.publicExponent) details.publicExponent = BigInt(`0x${details.publicExponent.toHex()}`);
      return details;
    }

    export(options) {
      const material = materialOf(this);
      return exporterFor(material, check.object(options, "options"), "options")(material);
    }
  }
  class PublicKeyObject extends AsymmetricKeyObject {}
  class PrivateKeyObject extends AsymmetricKeyObject {}

  function newKeyObject(material) {
    const type = material.type ?? "secret";
    return new { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject }[type](type, material);
  }

  // Checks the options at once, and returns the function that writes such a key.
  function exporterFor({ type: keyType, kind }, { format, type, cipher, passphrase, encoding }, name) {
    const incompatible = (what, why) => coded(Error, "ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS", `The selected key encoding ${what} ${why}.`);
    if (format === "jwk") {
      if (passphrase !== undefined) throw incompatible("jwk", "does not support encryption");
      return (key) => keys().toJWK(key);
    }
    if (format !== "pem" && format !== "der") throw ERR_INVALID_ARG_VALUE(`${name}.format`, format);
    if (!ENCODINGS[keyType].includes(type)) throw ERR_INVALID_ARG_VALUE(`${name}.type`, type);
    if ((KIND_OF_ENCODING[type] ?? kind) !== kind) {
      throw incompatible(type, `can only be used for ${KIND_OF_ENCODING[type].toUpperCase()} keys`);
    }
    let secret = null;
    if (keyType === "private" && (cipher !== undefined && cipher !== null || passphrase !== undefined)) {
      if (typeof cipher !== "string") throw ERR_INVALID_ARG_VALUE(`${name}.cipher`, cipher);
      if (format === "der" && type !== "pkcs8") throw incompatible(type, "does not support encryption");
      if (typeof passphrase !== "string" && !bytesOf(passphrase)) throw ERR_INVALID_ARG_VALUE(`${name}.passphrase`, passphrase);
      secret = toBytes(passphrase, "passphrase", encoding);
      if (secret.length === 0) throw ERR_INVALID_ARG_VALUE(`${name}.passphrase`, passphrase, "must not be empty");
      if (!load("node/crypto_cipher").getCipherInfo(cipher)) throw coded(Error, "ERR_CRYPTO_UNKNOWN_CIPHER", "Unknown cipher");
    }
    return (key) => output(keys().encode(key, type, format === "pem", secret), format === "pem" && "latin1");
  }

  // Reading keys

  function fromJWK(jwk, wantsPrivate) {
    check.oneOf(check.object(jwk, "key.key").kty, "key.kty", ["RSA", "EC", "OKP"]);
    const names = { RSA: ["n e", "d p q dp dq qi"], EC: ["crv x y", "d"], OKP: ["crv x", "d"] }[jwk.kty];
    const wanted = names.slice(0, wantsPrivate ? 2 : 1).join(" ").split(" ");
    const members = Object.fromEntries(wanted.map((name) => [name, check.string(jwk[name], `key.${name}`)]));
    try {
      return keys().fromJWK({ kty: jwk.kty, ...members });
    } catch (error) {
      throw error?.code === "ERR_CRYPTO_OPERATION_FAILED" ? coded(TypeError, "ERR_CRYPTO_INVALID_JWK", "Invalid JWK data") : error;
    }
  }

  function fromEncoding(bytes, { format = "pem", type, passphrase, encoding }, wantsPrivate) {
    const undecodable = () => coded(Error, "ERR_OSSL_UNSUPPORTED", "error:1E08010C:DECODER routines::unsupported");
    if (format !== "pem" && format !== "der") throw ERR_INVALID_ARG_VALUE("options.format", format);
    const allowed = wantsPrivate ? ENCODINGS.private : [...ENCODINGS.private, "spki"];
    if ((format === "der" || type !== undefined) && !allowed.includes(type)) throw ERR_INVALID_ARG_VALUE("options.type", type);
    const text = format === "pem" ? readText(bytes, 0, undefined, LATIN1) : "";
    // jsonwebtoken tries each secret as a key first, and that must need no extra.
    if (format === "pem" && !text.includes("-----BEGIN ")) throw undecodable();
    const secret = passphrase === undefined ? null : toBytes(passphrase, "key.passphrase", encoding);
    const isPublic = format === "pem" ? /-----BEGIN (CERTIFICATE|(RSA )?PUBLIC KEY)/.test(text) : type === "spki" || type === "pkcs1";
    for (const attempt of isPublic && !wantsPrivate ? ["public", "private"] : ["private"]) {
      try {
        return keys().decode(bytes, attempt, format === "pem", secret);
      } catch (error) {
        if (error?.code !== "ERR_CRYPTO_OPERATION_FAILED" || / at most /.test(error.message)) throw error;
      }
    }
    throw undecodable();
  }

  // The description for any form of key. Where a public key is wanted, it may still be a private one.
  function asymmetricKey(given, wantsPrivate) {
    const isBare = (value) => typeof value === "string" || bytesOf(value) || keyObjects.has(value) || cryptoKeys.has(value);
    const options = isBare(given) || typeof given !== "object" || given === null ? { key: given } : given;
    const { key, format, encoding } = options;
    const material = keyObjects.get(key) ?? cryptoKeys.get(key)?.material;
    if (material) {
      if (material.type === "private" || (material.type && !wantsPrivate)) return material;
      throw wrongKeyType(material.type ?? "secret", wantsPrivate ? "private" : "private or public");
    }
    if (format === "jwk") return fromJWK(key, wantsPrivate);
    if (!isBare(key)) throw ERR_INVALID_ARG_TYPE(options === given ? "key.key" : "key", [...SOURCES, "KeyObject", "CryptoKey"], key);
    return fromEncoding(toBytes(key, "key", encoding), options, wantsPrivate);
  }

  function createPublicKey(given) {
    if (keyObjects.has(given) && given.type !== "private") throw wrongKeyType(given.type, "private");
    const key = asymmetricKey(given, false);
    return newKeyObject(keys().publicOf(key));
  }

  function createPrivateKey(given) {
    if (keyObjects.has(given)) throw ERR_INVALID_ARG_TYPE("key", SOURCES, given);
    return newKeyObject(asymmetricKey(given, true));
  }

  const createSecretKey = (key, encoding) => newKeyObject(new Uint8Array(toBytes(key, "key", encoding)));

  // Making keys

  function curveNamed(name) {
    const curve = keys().WEB_CURVES[name] ?? CURVE_ALIASES[name] ?? name;
    if (!CURVES.split(" ").includes(curve)) throw coded(TypeError, "ERR_CRYPTO_INVALID_CURVE", "Invalid EC curve name");
    return curve;
  }

  // These two check the arguments, and return the function that does the work.

  function pairMaker(kind, options) {
    if (!KINDS.includes(check.string(kind, "type"))) throw ERR_INVALID_ARG_VALUE("type", kind, "must be a supported key type");
    if (options !== undefined || kind === "rsa" || kind === "ec") check.object(options, "options");
    const [writePublic, writePrivate] = ["public", "private"].map((type) => {
      const name = `options.${type}KeyEncoding`;
      const encoding = options?.[`${type}KeyEncoding`] ?? null;
      if (typeof encoding !== "object") throw ERR_INVALID_ARG_VALUE(name, encoding);
      return encoding ? exporterFor({ type, kind }, encoding, name) : newKeyObject;
    });
    const settings = {};
    if (kind === "ec") settings.curve = curveNamed(check.string(options.namedCurve, "options.namedCurve"));
    if (kind === "rsa") settings.bits = check.uint32(options.modulusLength, "options.modulusLength");
    if (kind === "rsa") settings.exponent = check.uint32(options.publicExponent ?? 0x10001, "options.publicExponent");
    return () => {
      const key = keys().generate(kind, settings);
      return { publicKey: writePublic(keys().publicOf(key)), privateKey: writePrivate(key) };
    };
  }

  function secretMaker(type, options) {
    if (!["hmac", "aes"].includes(check.string(type, "type"))) throw ERR_INVALID_ARG_VALUE("type", type, "must be a supported key type");
    const { length } = check.object(options, "options");
    if (type === "aes") check.oneOf(length, "options.length", [128, 192, 256]);
    else check.int32(length, "options.length", 8);
    return () => newKeyObject(load("node/crypto").randomFillSync(new Uint8Array(length >> 3)));
  }

  function generateKeyPair(kind, options, callback) {
    if (typeof options === "function") [options, callback] = [undefined, options];
    const make = pairMaker(kind, options);
    deliverLater(callback, () => Object.values(make()));
  }

  function generateKey(type, options, callback) {
    const make = secretMaker(type, options);
    deliverLater(callback, () => [make()]);
  }

  return {
    KeyObject, asymmetricKey, curveNamed, createPublicKey, createPrivateKey, createSecretKey, generateKeyPair, generateKey,
    generateKeyPairSync: (kind, options) => pairMaker(kind, options)(),
    generateKeySync: (type, options) => secretMaker(type, options)(),
    getCurves: () => CURVES.split(" ").sort(),
  };
};
