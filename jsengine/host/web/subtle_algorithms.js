// The algorithms of https://w3c.github.io/webcrypto/#algorithm-overview, each with the steps that are its own.
// `parameters` gives, for each operation that it has, the members that subtle.js reads from the caller's dictionary.
"use strict";
(host, load) => {
  const { encodeText, readText } = load("natives");
  const digests = load("web/digests");
  const keys = () => load("web/keys");
  const BASE64URL = 5;
  const AES_LENGTHS = [128, 192, 256];
  const GCM_TAG_LENGTHS = [32, 64, 96, 104, 112, 120, 128];
  const NO_BYTES = new Uint8Array(0);
  const ENCRYPTING = ["encrypt", "decrypt", "wrapKey", "unwrapKey"];
  const DERIVING = ["deriveKey", "deriveBits"];
  const SIGNING = { use: "sig", usages: { public: ["verify"], private: ["sign"] } };
  const AGREEING = { use: "enc", usages: { public: [], private: DERIVING } };

  const refusal = (name, message) => new (load("web/exception").DOMException)(message, name);
  const hashOf = (algorithm) => digests.findAlgorithm(algorithm.hash.name);
  const hashBits = (algorithm) => algorithm.hash.name.slice("SHA-".length);

  function demand(condition, name, message) {
    if (!condition) throw refusal(name, message);
  }

  function firstBits(bytes, length) {
    if (length === null) return bytes;
    demand(length <= bytes.length * 8, "OperationError", "The secret is shorter than the length asked for");
    const kept = bytes.slice(0, Math.ceil(length / 8));
    if (length % 8) kept[kept.length - 1] &= 0xff00 >> length % 8;
    return kept;
  }

  function checkName(jwk, ...names) {
    demand(jwk.alg === undefined || names.includes(jwk.alg), "DataError", `The key's "alg" does not fit`);
  }

  // Secret keys

  function randomBits(length) {
    const bytes = new Uint8Array(Math.ceil(length / 8));
    load("web/crypto").fillRandomly(bytes);
    return firstBits(bytes, length);
  }

  // `describe(algorithm, bits)` checks the length and gives the key's algorithm, of which `jwkName` gives the "alg".
  function secretKeys(use, usages, describe, jwkName) {
    return {
      use,
      usages: { secret: usages },
      keyType: "oct",
      formats: ["raw", "jwk"],
      importKey(given, format, data) {
        demand(format === "raw" || data.k !== undefined, "DataError", 'The key has no "k"');
        const material = format === "raw" ? data : encodeText(data.k, BASE64URL);
        const algorithm = describe(given, material.length * 8);
        if (format === "jwk") checkName(data, jwkName(algorithm));
        return { material, algorithm };
      },
      exportKey: (algorithm, format, material) =>
        format === "raw" ? material : { kty: "oct", k: readText(material, 0, undefined, BASE64URL), alg: jwkName(algorithm) },
    };
  }

  function aes(mode, members, crypt) {
    function describe({ name }, length, failure = "DataError") {
      demand(AES_LENGTHS.includes(length), failure, "An AES key has 128, 192 or 256 bits");
      return { name, length };
    }
    const wraps = mode === "KW";
    const using = wraps ? { wrapKey: {}, unwrapKey: {} } : { encrypt: members, decrypt: members };
    return {
      ...secretKeys("enc", ENCRYPTING.slice(wraps ? 2 : 0), describe, ({ length }) => `A${length}${mode}`),
      parameters: { ...using, generateKey: { length: "short" }, keyLength: { length: "short" }, importKey: {} },
      keyLength: (given) => describe(given, given.length, "OperationError").length,
      generateKey: (given) => ({ algorithm: describe(given, given.length, "OperationError"), material: randomBits(given.length) }),
      encrypt: (algorithm, key, data) => crypt(algorithm, key.material, data, true),
      decrypt: (algorithm, key, data) => crypt(algorithm, key.material, data, false),
    };
  }

  const join = (...parts) => load("web/ciphers").join(...parts);
  const newCipher = (...details) => new (load("web/ciphers").Cipher)("aes", ...details);
  const convertWhole = (cipher, data) => join(cipher.update(data), cipher.final());

  function cryptCBC({ iv }, key, data, encrypts) {
    demand(iv.length === 16, "OperationError", "algorithm.iv must have 16 bytes");
    return convertWhole(newCipher("cbc", key, iv, encrypts), data);
  }

  // Only the last `length` bits of the counter count, and they wrap around.
  function cryptCTR({ counter, length }, key, data, encrypts) {
    demand(counter.length === 16, "OperationError", "algorithm.counter must have 16 bytes");
    demand(length > 0 && length <= 128, "OperationError", "algorithm.length must be from 1 to 128");
    const period = 1n << BigInt(length);
    const value = BigInt(`0x${counter.toHex()}`);
    demand(Math.ceil(data.length / 16) <= period, "OperationError", "The data is so long that the counter would repeat");
    const untilWrap = Number(period - (value % period)) * 16;
    const first = convertWhole(newCipher("ctr", key, counter, encrypts), data.subarray(0, untilWrap));
    if (data.length <= untilWrap) return first;
    const wrapped = Uint8Array.fromHex((value - (value % period)).toString(16).padStart(32, "0"));
    return join(first, convertWhole(newCipher("ctr", key, wrapped, encrypts), data.subarray(untilWrap)));
  }

  function cryptGCM({ iv, additionalData = NO_BYTES, tagLength = 128 }, key, data, encrypts) {
    demand(GCM_TAG_LENGTHS.includes(tagLength), "OperationError", `${tagLength} is no valid algorithm.tagLength`);
    const end = encrypts ? data.length : data.length - tagLength / 8;
    demand(end >= 0, "OperationError", "The data is shorter than its tag");
    const cipher = newCipher("gcm", key, iv, encrypts);
    cipher.authenticate(additionalData);
    cipher.tag = data.subarray(end);
    return join(convertWhole(cipher, data.subarray(0, end)), cipher.tag.subarray(0, tagLength / 8));
  }

  function cryptKW(algorithm, key, data, encrypts) {
    demand(data.length > 0, "OperationError", "There is no key to wrap or unwrap");
    return convertWhole(newCipher("wrap", key, new Uint8Array(8).fill(0xa6), encrypts), data);
  }

  function describeHMAC({ name, hash, length }, bits) {
    length ??= bits;
    demand(bits > 0 && length <= bits && length > bits - 8, "DataError", "The key is empty, or not of algorithm.length");
    return { name, hash, length };
  }

  const HMAC_MEMBERS = { hash: "hash", length: "long?" };
  const HMAC = {
    ...secretKeys("sig", ["sign", "verify"], describeHMAC, (algorithm) => `HS${hashBits(algorithm)}`),
    parameters: { sign: {}, verify: {}, generateKey: HMAC_MEMBERS, importKey: HMAC_MEMBERS, keyLength: HMAC_MEMBERS },
    keyLength(given) {
      if (given.length === 0) throw new TypeError("algorithm.length must not be 0");
      return given.length ?? hashOf(given).blockSize * 8;
    },
    generateKey(given) {
      demand(given.length !== 0, "OperationError", "algorithm.length must not be 0");
      const length = HMAC.keyLength(given);
      return { material: randomBits(length), algorithm: describeHMAC(given, length) };
    },
    sign: (_, key, data) => new digests.Hasher(hashOf(key.algorithm), key.material).update(data).bytes(),
    verify: (_, key, signature, data) => digests.areEqual(HMAC.sign(_, key, data), signature),
  };

  function derivation(members, derive) {
    return {
      usages: { secret: DERIVING },
      formats: ["raw"],
      parameters: { deriveBits: { hash: "hash", ...members }, importKey: {}, keyLength: {} },
      keyLength: () => null,
      importKey(algorithm, format, material, extractable) {
        demand(!extractable, "SyntaxError", `${algorithm.name} keys cannot be extractable`);
        return { material, algorithm };
      },
      deriveBits(algorithm, key, length) {
        demand(length !== null && length % 8 === 0, "OperationError", "The length must be a multiple of 8");
        return derive(algorithm, key.material, length / 8);
      },
    };
  }

  const HKDF = derivation({ info: "bytes", salt: "bytes" }, (algorithm, secret, length) => {
    const derived = digests.hkdf(hashOf(algorithm), secret, algorithm.salt, algorithm.info, length);
    demand(derived, "OperationError", "The length is more than HKDF can give");
    return derived;
  });

  const PBKDF2 = derivation({ iterations: "long", salt: "bytes" }, (algorithm, password, length) => {
    demand(algorithm.iterations > 0, "OperationError", "algorithm.iterations must not be 0");
    return digests.pbkdf2(hashOf(algorithm), password, algorithm.salt, algorithm.iterations, length, true);
  });

  // Pairs of keys

  // `describe(algorithm, material)` checks a key and gives its algorithm. `jwkNames` gives the values that "alg" may
  // have, of which the first is written.
  function keyPairs(kind, keyType, describe, settingsOf, jwkNames) {
    function read(given, format, data) {
      if (format === "jwk") return keys().fromJWK(data);
      if (format === "raw") return keys().decodePoint(data, "public", kind, settingsOf(given).curve);
      const key = keys().decode(data, format === "pkcs8" ? "private" : "public");
      // The library also reads PKCS #1 and SEC 1, whose second value is no sequence that names the algorithm.
      const start = data[1] & 0x80 ? 2 + (data[1] & 0x7f) : 2;
      demand(data[format === "pkcs8" ? start + 3 : start] === 0x30, "DataError", `The key is not in the format ${format}`);
      return key;
    }
    return {
      keyType,
      formats: ["spki", "pkcs8", "jwk", ...(kind === "rsa" ? [] : ["raw"])],
      generateKey(given) {
        const material = keys().generate(kind, settingsOf(given));
        return { material, algorithm: describe(given, material) };
      },
      importKey(given, format, data) {
        if (kind === "ec") settingsOf(given);
        const material = read(given, format, data);
        demand(material.kind === kind, "DataError", `The key is not for ${given.name}`);
        const algorithm = describe(given, material);
        if (format === "jwk" && jwkNames) checkName(data, ...jwkNames(algorithm));
        return { material, algorithm };
      },
      exportKey(algorithm, format, material) {
        if (format !== "jwk") return format === "raw" ? keys().encode(material, format) : material.der;
        return { ...keys().toJWK(material), ...(jwkNames && kind !== "ec" && { alg: jwkNames(algorithm)[0] }) };
      },
    };
  }

  function rsa(purpose, operations, jwkName) {
    const describe = ({ name, hash }, { modulusLength, publicExponent }) => ({ name, modulusLength, publicExponent, hash });
    function settingsOf({ modulusLength: bits, publicExponent }) {
      return { bits, exponent: Math.min(publicExponent.reduce((sum, byte) => sum * 256 + byte, 0), 2 ** 31 - 1) };
    }
    const generateKey = { modulusLength: "long", publicExponent: "bytes", hash: "hash" };
    return {
      ...keyPairs("rsa", "RSA", describe, settingsOf, (algorithm) => [jwkName(hashBits(algorithm))]),
      ...purpose,
      parameters: { ...operations, generateKey, importKey: { hash: "hash" } },
    };
  }

  function ellipticCurve(purpose, operations, jwkNames) {
    function settingsOf({ namedCurve }) {
      demand(namedCurve in keys().WEB_CURVES, "NotSupportedError", `The curve ${namedCurve} is not supported`);
      return { curve: keys().WEB_CURVES[namedCurve] };
    }
    function describe(given, material) {
      demand(material.namedCurve === settingsOf(given).curve, "DataError", `The key is not on the curve ${given.namedCurve}`);
      return given;
    }
    const members = { namedCurve: "text" };
    return {
      ...keyPairs("ec", "EC", describe, settingsOf, jwkNames),
      ...purpose,
      parameters: { ...operations, generateKey: members, importKey: members },
    };
  }

  function fixedCurve(name, purpose, operations, jwkNames) {
    return {
      ...keyPairs(name.toLowerCase(), "OKP", (given) => given, () => ({}), jwkNames),
      ...purpose,
      parameters: { ...operations, generateKey: {}, importKey: {} },
    };
  }

  // `optionsOf(algorithm, key)` gives those of web/keys.js.
  const signing = (optionsOf) => ({
    ...SIGNING,
    sign: (algorithm, key, data) => keys().sign(key.material, data, optionsOf(algorithm, key)),
    verify: (algorithm, key, signature, data) => keys().verify(key.material, data, signature, optionsOf(algorithm, key)),
  });
  const signingWith = (members) => ({ sign: members, verify: members });

  const oaepOptions = ({ label }, key) => ({ hash: hashOf(key.algorithm), label });
  const OAEP = {
    use: "enc",
    usages: { public: ["encrypt", "wrapKey"], private: ["decrypt", "unwrapKey"] },
    encrypt: (algorithm, key, data) => keys().encrypt(key.material, data, oaepOptions(algorithm, key)),
    decrypt: (algorithm, key, data) => keys().decrypt(key.material, data, oaepOptions(algorithm, key)),
  };

  const AGREEMENT = {
    ...AGREEING,
    deriveBits({ public: other }, key, length) {
      const isAlike = ["name", "namedCurve"].every((member) => other.algorithm[member] === key.algorithm[member]);
      demand(other.type === "public" && isAlike, "InvalidAccessError", "algorithm.public must be a public key of the same kind");
      return firstBits(keys().agree(key.material, other.material), length);
    },
  };
  const WITH_PUBLIC_KEY = { deriveBits: { public: "key" } };

  const DIGEST = {
    parameters: { digest: {} },
    digest: ({ name }, data) => new digests.Hasher(digests.findAlgorithm(name)).update(data).bytes(),
  };

  const ALGORITHMS = {
    __proto__: null,
    "SHA-1": DIGEST,
    "SHA-256": DIGEST,
    "SHA-384": DIGEST,
    "SHA-512": DIGEST,
    HMAC,
    HKDF,
    PBKDF2,
    "AES-CBC": aes("CBC", { iv: "bytes" }, cryptCBC),
    "AES-CTR": aes("CTR", { counter: "bytes", length: "octet" }, cryptCTR),
    "AES-GCM": aes("GCM", { additionalData: "bytes?", iv: "bytes", tagLength: "octet?" }, cryptGCM),
    "AES-KW": aes("KW", {}, cryptKW),
    "RSASSA-PKCS1-v1_5": rsa(signing((_, key) => ({ hash: hashOf(key.algorithm) })), signingWith({}), (bits) => `RS${bits}`),
    "RSA-PSS": rsa(
      signing(({ saltLength }, key) => ({ hash: hashOf(key.algorithm), padding: keys().PSS_PADDING, saltLength })),
      signingWith({ saltLength: "long" }),
      (bits) => `PS${bits}`,
    ),
    "RSA-OAEP": rsa(
      OAEP,
      { encrypt: { label: "bytes?" }, decrypt: { label: "bytes?" } },
      (bits) => (bits === "1" ? "RSA-OAEP" : `RSA-OAEP-${bits}`),
    ),
    ECDSA: ellipticCurve(
      signing((algorithm) => ({ hash: hashOf(algorithm), isFlat: true })),
      signingWith({ hash: "hash" }),
      ({ namedCurve }) => [namedCurve.replace("P-", "ES").replace("521", "512")],
    ),
    ECDH: ellipticCurve(AGREEMENT, WITH_PUBLIC_KEY),
    Ed25519: fixedCurve("Ed25519", signing(() => ({})), signingWith({}), () => ["Ed25519", "EdDSA"]),
    Ed448: fixedCurve("Ed448", signing(() => ({})), signingWith({}), () => ["Ed448", "EdDSA"]),
    X25519: fixedCurve("X25519", AGREEMENT, WITH_PUBLIC_KEY),
    X448: fixedCurve("X448", AGREEMENT, WITH_PUBLIC_KEY),
  };

  return { ALGORITHMS, refusal };
};
