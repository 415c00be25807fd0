// Asymmetric keys, for both `crypto.subtle` and Node's crypto. A key is a description, as key_operations.py makes it:
// `type` ("public" or "private"), `kind` ("rsa", "ec", "ed25519" and so on), `der`, and its sizes or `namedCurve`.
"use strict";
(host, load) => {
  const PKCS1_PADDING = 1, OAEP_PADDING = 4, PSS_PADDING = 6;
  const SALT_AUTOMATIC = -2;
  // Edwards curves sign the message itself and not its hash, in one call that nothing can interrupt.
  const LONGEST_WHOLE_MESSAGE = 2 ** 26;
  const JWK_MEMBERS = ["kty", "crv", "x", "y", "n", "e", "d", "p", "q", "dp", "dq", "qi"];
  const WEB_CURVES = { __proto__: null, "P-256": "prime256v1", "P-384": "secp384r1", "P-521": "secp521r1" };

  const use = (operation, { der, type }, details) => host.perform(operation, { der, type, ...details });
  const signsWholeMessages = (key) => key.kind.startsWith("ed");

  // `message` is bytes, or a Hasher that has been fed them. Without a `hash`, it is signed as it is.
  function signingDetails(key, message, { hash, padding = PKCS1_PADDING, saltLength = SALT_AUTOMATIC, isFlat = false }) {
    if (hash && ArrayBuffer.isView(message)) message = new (load("web/digests").Hasher)(hash).update(message);
    const data = hash ? message.bytes() : message;
    if (data.length > LONGEST_WHOLE_MESSAGE) throw new RangeError(`${key.kind} signs at most ${LONGEST_WHOLE_MESSAGE} bytes`);
    return { data, hash: hash?.name ?? null, scheme: padding, salt: saltLength, is_flat: isFlat };
  }

  const cipherDetails = (data, { hash, padding = OAEP_PADDING, label = null }) => ({ data, scheme: padding, hash: hash.name, label });

  return {
    PKCS1_PADDING, OAEP_PADDING, PSS_PADDING, WEB_CURVES, JWK_MEMBERS, signsWholeMessages,
    decode: (data, type, isPem = false, passphrase = null) => host.perform("decode", { data, type, is_pem: isPem, passphrase }),
    decodePoint: (data, type, kind, curve = null) => host.perform("decode_point", { data, type, kind, curve }),
    // `format` is "spki", "pkcs8", "pkcs1", "sec1", "raw" or "compressed".
    encode: (key, format, isPem = false, passphrase = null) => use("encode", key, { format, is_pem: isPem, passphrase }),
    fromJWK: (jwk) => host.perform("from_jwk", Object.fromEntries(JWK_MEMBERS.map((name) => [name, jwk[name] ?? null]))),
    toJWK: (key) => use("to_jwk", key),
    publicOf: (key) => (key.type === "public" ? key : use("public_of", key)),
    generate: (kind, { curve = null, bits = 0, exponent = 0 }) => host.perform("generate", { kind, curve, bits, exponent }),
    sign: (key, message, options) => use("sign", key, signingDetails(key, message, options)),
    verify: (key, message, signature, options) => use("verify", key, { ...signingDetails(key, message, options), signature }),
    encrypt: (key, data, options) => use("encrypt", key, cipherDetails(data, options)),
    decrypt: (key, data, options) => use("decrypt", key, cipherDetails(data, options)),
    agree: (privateKey, publicKey) => use("agree", privateKey, { other: publicKey.der }),
  };
};
