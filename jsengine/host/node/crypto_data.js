// The forms in which Node's crypto takes and gives bytes.
"use strict";
(host, load) => {
  const { bytesOf, encodeText, readText } = load("natives");
  const { UTF8, findEncoding, encodingNumber } = load("node/encodings");
  const errors = () => load("node/errors");
  const SOURCES = ["string", "ArrayBuffer", "Buffer", "TypedArray", "DataView"];

  function toBytes(value, name, encoding) {
    if (typeof value === "string") return encodeText(value, encoding && encoding !== "buffer" ? encodingNumber(encoding) : UTF8);
    const bytes = bytesOf(value);
    if (!bytes) throw errors().ERR_INVALID_ARG_TYPE(name, SOURCES, value);
    return bytes;
  }

  // What `update` takes. Text in UTF-8 stays text.
  function toMessage(data, encoding) {
    if (typeof data === "string") {
      const number = encoding === undefined ? UTF8 : findEncoding(encoding) ?? UTF8;
      if (encoding === "hex" && data.length % 2) {
        throw errors().ERR_INVALID_ARG_VALUE("encoding", encoding, `is invalid for data of length ${data.length}`);
      }
      return number === UTF8 ? data : encodeText(data, number);
    }
    if (ArrayBuffer.isView(data)) return data instanceof Uint8Array ? data : bytesOf(data);
    throw errors().ERR_INVALID_ARG_TYPE("data", SOURCES.toSpliced(1, 1), data);
  }

  // Also the bytes of a secret KeyObject or CryptoKey.
  function toSecret(key, name, encoding) {
    if (typeof key === "string" || bytesOf(key)) return toBytes(key, name, encoding);
    const { keyObjects, cryptoKeys } = load("web/key_brands");
    const material = keyObjects.get(key) ?? cryptoKeys.get(key)?.material;
    if (!material) throw errors().ERR_INVALID_ARG_TYPE(name, [...SOURCES, "KeyObject", "CryptoKey"], key);
    if (material.type) throw wrongKeyType(material.type, "secret");
    return material;
  }

  const wrongKeyType = (type, expected) =>
    errors().coded(TypeError, "ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE", `Invalid key object type ${type}, expected ${expected}.`);

  let Buffer;

  // A Buffer, or text if the encoding is a known one.
  function output(bytes, encoding) {
    const number = encoding ? findEncoding(encoding) : undefined;
    if (number !== undefined) return readText(bytes, 0, undefined, number);
    return (Buffer ??= load("node/buffer").Buffer).from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  function hashNamed(name) {
    const algorithm = load("web/digests").findAlgorithm(name);
    if (!algorithm) throw errors().coded(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${name}`);
    return algorithm;
  }

  // Gives the result of `work`, which may be a promise, to a callback in a later turn.
  function deliverLater(callback, work) {
    const { setImmediate, nextTick } = load("web/timers");
    if (typeof callback !== "function") errors().check.function(callback, "callback");
    const succeed = (results) => nextTick(callback, null, ...results);
    setImmediate(() => new Promise((resolve) => resolve(work())).then(succeed, (error) => nextTick(callback, error)));
  }

  return { SOURCES, toBytes, toMessage, toSecret, wrongKeyType, output, hashNamed, deliverLater };
};
