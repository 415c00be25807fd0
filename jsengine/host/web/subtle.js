// https://w3c.github.io/webcrypto/#subtlecrypto-interface: what all algorithms share. They are in subtle_algorithms.js.
// A key's record has `material` (the bytes of a secret, or a description of web/keys.js), `algorithm`, `usages` and so on.
"use strict";
(host, load) => {
  const idl = load("web/webidl");
  const { INTERNAL, bytesOf, defineInterface, isObject, requireArguments, requireInternal, toChoice, toSequence } = idl;
  const { cryptoKeys } = load("web/key_brands");
  const { ALGORITHMS, refusal } = load("web/subtle_algorithms");
  const USAGES = ["encrypt", "decrypt", "sign", "verify", "deriveKey", "deriveBits", "wrapKey", "unwrapKey"];
  const FORMATS = ["raw", "spki", "pkcs8", "jwk"];
  const JWK_TEXTS = "alg crv d dp dq e k kty n p q qi use x y".split(" ");
  const upperCase = (name) => name.replace(/[a-z]/g, (letter) => letter.toUpperCase());
  const NAMES = new Map(Object.keys(ALGORITHMS).map((name) => [upperCase(name), name]));

  // The copies that scripts see and may change.
  const shown = new WeakMap();
  const copyOf = (value) =>
    value instanceof Uint8Array || Array.isArray(value) ? value.slice()
    : isObject(value) ? Object.fromEntries(Object.entries(value).map(([name, member]) => [name, copyOf(member)]))
    : value;

  function recordOf(key, what = "The key") {
    if (!cryptoKeys.has(key)) throw idl.wrongType(what, "a CryptoKey");
    return cryptoKeys.get(key);
  }

  class CryptoKey {
    constructor(key = undefined, record = undefined) {
      requireInternal(key);
      cryptoKeys.set(this, record);
      shown.set(this, { algorithm: copyOf(record.algorithm), usages: copyOf(record.usages) });
    }

    get type() { return recordOf(this).type; }
    get extractable() { return recordOf(this).extractable; }
    get algorithm() { return recordOf(this) && shown.get(this).algorithm; }
    get usages() { return recordOf(this) && shown.get(this).usages; }
  }
  const copy = (key) => new CryptoKey(INTERNAL, recordOf(key));
  defineInterface(CryptoKey, ["type", "extractable", "algorithm", "usages"], { copy });

  function newKey({ material, algorithm }, extractable, usages) {
    const type = material.type ?? "secret";
    if (type !== "public" && usages.length === 0) throw refusal("SyntaxError", "The key needs at least one usage");
    return new CryptoKey(INTERNAL, { type, material, algorithm, extractable, usages });
  }

  // Conversions

  function toBytes(value, what) {
    const bytes = bytesOf(value);
    if (!bytes) throw idl.wrongType(what, "an ArrayBuffer, a typed array or a DataView");
    return bytes;
  }

  const ranged = (most) => (value, what) => {
    const number = Math.trunc(value);
    if (!(number >= 0 && number <= most)) throw idl.typeError("ERR_OUT_OF_RANGE", `${what} must be from 0 to ${most}`);
    return number + 0;
  };
  const CONVERSIONS = {
    bytes: (value, what) => new Uint8Array(toBytes(value, what)),
    octet: ranged(0xff),
    short: ranged(0xffff),
    long: ranged(0xffffffff),
    text: (value) => `${value}`,
    key: recordOf,
    hash: (value) => normalize(value, "digest"),
  };

  // https://w3c.github.io/webcrypto/#algorithm-normalization-normalize-an-algorithm
  function normalize(given, operation) {
    if (!isObject(given)) given = { name: given === undefined ? "undefined" : given };
    const { name: spelling } = given;
    if (spelling === undefined) throw idl.typeError("ERR_MISSING_OPTION", "The algorithm needs a name");
    const name = NAMES.get(upperCase(`${spelling}`));
    const members = ALGORITHMS[name]?.parameters[operation];
    if (!members) throw refusal("NotSupportedError", `The algorithm ${spelling} is not known for ${operation}`);
    const algorithm = { name };
    for (const [member, type] of Object.entries(members)) {
      const value = given[member];
      if (value !== undefined) algorithm[member] = CONVERSIONS[type.replace("?", "")](value, `algorithm.${member}`);
      else if (!type.endsWith("?")) throw idl.typeError("ERR_MISSING_OPTION", `${name} needs algorithm.${member}`);
    }
    return algorithm;
  }

  function toUsages(given) {
    const usages = toSequence(given, (usage) => toChoice(usage, USAGES, "A usage"), "The usages");
    return USAGES.filter((usage) => usages.includes(usage));
  }

  function toJWK(given) {
    if (!isObject(given) || bytesOf(given)) throw idl.wrongType("A key in the format jwk", "an object");
    const jwk = {};
    for (const name of JWK_TEXTS) if (given[name] !== undefined) jwk[name] = `${given[name]}`;
    if (given.ext !== undefined) jwk.ext = !!given.ext;
    if (given.key_ops !== undefined) jwk.key_ops = toSequence(given.key_ops, String, "key_ops");
    return jwk;
  }

  const toArrayBuffer = (bytes) => (bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()).buffer;

  // Operations

  // Runs a step of the algorithm. What the libraries refuse becomes a DOMException of that `name`.
  function run(step, algorithm, operands, name = "OperationError") {
    try {
      return ALGORITHMS[algorithm.name][step](algorithm, ...operands);
    } catch (error) {
      throw /^ERR_(CRYPTO|OSSL|MISSING_PASSPHRASE)/.test(error?.code) ? refusal(name, error.message) : error;
    }
  }

  function checkUse(record, algorithm, usage) {
    if (record.algorithm.name !== algorithm.name) throw refusal("InvalidAccessError", `The key is not for ${algorithm.name}`);
    if (!record.usages.includes(usage)) throw refusal("InvalidAccessError", `The key's usages do not include ${usage}`);
    return record;
  }

  function useKey(operation, given, key, ...data) {
    const record = recordOf(key);
    data.forEach((each) => toBytes(each, "The data"));
    const algorithm = normalize(given, operation);
    return run(operation, algorithm, [checkUse(record, algorithm, operation), ...data.map((each) => bytesOf(each))]);
  }

  function checkUsages(usages, allowed, name) {
    const wrong = usages.find((usage) => !allowed.includes(usage));
    if (wrong) throw refusal("SyntaxError", `This ${name} key cannot be used to ${wrong}`);
  }

  function checkJWK(jwk, definition, extractable, usages) {
    const faults = [
      [jwk.kty !== definition.keyType, "kty"],
      [usages.length > 0 && jwk.use !== undefined && jwk.use !== definition.use, "use"],
      [jwk.key_ops && (new Set(jwk.key_ops).size < jwk.key_ops.length || usages.some((usage) => !jwk.key_ops.includes(usage))), "key_ops"],
      [jwk.ext === false && extractable, "ext"],
    ];
    const member = faults.find(([isWrong]) => isWrong)?.[1];
    if (member) throw refusal("DataError", `The key's "${member}" does not fit`);
  }

  function importRecord(format, data, algorithm, extractable, usages) {
    const definition = ALGORITHMS[algorithm.name];
    if (!definition.formats.includes(format)) throw refusal("NotSupportedError", `${algorithm.name} has no format ${format}`);
    const isPrivate = format === "pkcs8" || (format === "jwk" && data.d !== undefined);
    checkUsages(usages, definition.usages.secret ?? definition.usages[isPrivate ? "private" : "public"], algorithm.name);
    if (format === "jwk") checkJWK(data, definition, extractable, usages);
    return newKey(run("importKey", algorithm, [format, data, extractable], "DataError"), extractable, usages);
  }

  function exportRecord(format, record) {
    const definition = ALGORITHMS[record.algorithm.name];
    if (!definition.exportKey) throw refusal("NotSupportedError", `${record.algorithm.name} keys cannot be exported`);
    if (!record.extractable) throw refusal("InvalidAccessError", "The key is not extractable");
    if (!definition.formats.includes(format)) throw refusal("NotSupportedError", `${record.algorithm.name} has no format ${format}`);
    if (format !== "jwk" && (format === "pkcs8") !== (record.type === "private")) {
      throw refusal("InvalidAccessError", `A ${record.type} key has no format ${format}`);
    }
    const exported = run("exportKey", record.algorithm, [format, record.material]);
    return format === "jwk" ? { key_ops: [...record.usages], ext: true, ...exported } : exported;
  }

  function normalizeForWrapping(given, operation, fallback) {
    const name = NAMES.get(upperCase(`${isObject(given) ? given.name : given}`));
    return normalize(given, ALGORITHMS[name]?.parameters[operation] ? operation : fallback);
  }

  class SubtleCrypto {
    #brand;

    constructor(key = undefined) {
      requireInternal(key);
    }

    #need(given, count, method) {
      requireArguments(given, count, `SubtleCrypto.${method}`);
    }

    async encrypt(algorithm, key, data) {
      this.#need(arguments.length, 3, "encrypt");
      return toArrayBuffer(useKey("encrypt", algorithm, key, data));
    }

    async decrypt(algorithm, key, data) {
      this.#need(arguments.length, 3, "decrypt");
      return toArrayBuffer(useKey("decrypt", algorithm, key, data));
    }

    async sign(algorithm, key, data) {
      this.#need(arguments.length, 3, "sign");
      return toArrayBuffer(useKey("sign", algorithm, key, data));
    }

    async verify(algorithm, key, signature, data) {
      this.#need(arguments.length, 4, "verify");
      return useKey("verify", algorithm, key, signature, data);
    }

    async digest(algorithm, data) {
      this.#need(arguments.length, 2, "digest");
      toBytes(data, "The data");
      return toArrayBuffer(run("digest", normalize(algorithm, "digest"), [bytesOf(data)]));
    }

    async generateKey(algorithm, extractable, usages) {
      this.#need(arguments.length, 3, "generateKey");
      usages = toUsages(usages);
      algorithm = normalize(algorithm, "generateKey");
      const allowed = ALGORITHMS[algorithm.name].usages;
      checkUsages(usages, Object.values(allowed).flat(), algorithm.name);
      const made = run("generateKey", algorithm, []);
      if (allowed.secret) return newKey(made, !!extractable, usages);
      const [forPrivate, forPublic] = [allowed.private, allowed.public].map((own) => usages.filter((usage) => own.includes(usage)));
      const publicKey = newKey({ ...made, material: load("web/keys").publicOf(made.material) }, true, forPublic);
      return { publicKey, privateKey: newKey(made, !!extractable, forPrivate) };
    }

    async deriveKey(algorithm, baseKey, derivedType, extractable, usages) {
      this.#need(arguments.length, 5, "deriveKey");
      const record = recordOf(baseKey);
      usages = toUsages(usages);
      algorithm = normalize(algorithm, "deriveBits");
      const [forImport, forLength] = [normalize(derivedType, "importKey"), normalize(derivedType, "keyLength")];
      checkUse(record, algorithm, "deriveKey");
      const secret = await run("deriveBits", algorithm, [record, run("keyLength", forLength, [])]);
      return importRecord("raw", secret, forImport, !!extractable, usages);
    }

    async deriveBits(algorithm, baseKey, length = null) {
      this.#need(arguments.length, 2, "deriveBits");
      const record = recordOf(baseKey);
      if (length !== null) length >>>= 0;
      algorithm = normalize(algorithm, "deriveBits");
      return toArrayBuffer(await run("deriveBits", algorithm, [checkUse(record, algorithm, "deriveBits"), length]));
    }

    async importKey(format, data, algorithm, extractable, usages) {
      this.#need(arguments.length, 5, "importKey");
      format = toChoice(format, FORMATS, "The format");
      usages = toUsages(usages);
      algorithm = normalize(algorithm, "importKey");
      data = format === "jwk" ? toJWK(data) : CONVERSIONS.bytes(data, "The key");
      return importRecord(format, data, algorithm, !!extractable, usages);
    }

    async exportKey(format, key) {
      this.#need(arguments.length, 2, "exportKey");
      format = toChoice(format, FORMATS, "The format");
      const exported = exportRecord(format, recordOf(key));
      return format === "jwk" ? exported : exported.slice().buffer;
    }

    async wrapKey(format, key, wrappingKey, algorithm) {
      this.#need(arguments.length, 4, "wrapKey");
      format = toChoice(format, FORMATS, "The format");
      const [record, wrapper] = [recordOf(key), recordOf(wrappingKey)];
      algorithm = normalizeForWrapping(algorithm, "wrapKey", "encrypt");
      checkUse(wrapper, algorithm, "wrapKey");
      let bytes = exportRecord(format, record);
      if (format === "jwk") {
        // AES-KW takes only whole blocks of eight bytes.
        const text = JSON.stringify(bytes);
        bytes = load("natives").encodeText(algorithm.name === "AES-KW" ? text.padEnd(Math.ceil(text.length / 8) * 8) : text, 0);
      }
      return toArrayBuffer(run("encrypt", algorithm, [wrapper, bytes]));
    }

    async unwrapKey(format, wrapped, unwrappingKey, algorithm, keyAlgorithm, extractable, usages) {
      this.#need(arguments.length, 7, "unwrapKey");
      format = toChoice(format, FORMATS, "The format");
      toBytes(wrapped, "The wrapped key");
      const wrapper = recordOf(unwrappingKey);
      usages = toUsages(usages);
      algorithm = normalizeForWrapping(algorithm, "unwrapKey", "decrypt");
      keyAlgorithm = normalize(keyAlgorithm, "importKey");
      let data = run("decrypt", algorithm, [checkUse(wrapper, algorithm, "unwrapKey"), bytesOf(wrapped)]);
      if (format === "jwk") {
        try {
          data = toJWK(JSON.parse(load("natives").readText(data, 0, undefined, 0)));
        } catch {
          throw refusal("DataError", "The unwrapped key is no JSON Web Key");
        }
      }
      return importRecord(format, data, keyAlgorithm, !!extractable, usages);
    }
  }
  defineInterface(SubtleCrypto);

  // For `KeyObject.toCryptoKey`, which is synchronous.
  const importNow = (format, data, algorithm, extractable, usages) =>
    importRecord(format, data, normalize(algorithm, "importKey"), !!extractable, toUsages(usages));

  return { CryptoKey, SubtleCrypto, subtle: new SubtleCrypto(INTERNAL), importNow };
};
