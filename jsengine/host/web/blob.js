// https://w3c.github.io/FileAPI/#blob-section and #file-section. A blob's bytes never change, so slices share them.
"use strict";
(host, load) => {
  const {
    INTERNAL, bytesOf, defineInterface, isObject, requireArguments, toChoice, toDictionary, toSequence, toText,
    wrongType,
  } = load("web/webidl");
  const { decodeUtf8, encodeText } = load("natives");
  const UTF8 = 0;
  const CHUNK_BYTES = 1 << 16;
  const objectUrls = new Map();
  // The bytes of a blob, which the caller must not change or give to a script; null for anything else.
  let bytesOfBlob;

  function toType(value = "") {
    const type = `${value}`;
    return /[^ -~]/.test(type) ? "" : type.toLowerCase();
  }

  const toParts = (parts) => toSequence(parts, (part) => bytesOfBlob(part) ?? bytesOf(part) ?? `${part}`, "The parts");

  function joinBytes(parts) {
    const joined = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
    let size = 0;
    for (const part of parts) {
      if (part.length) joined.set(part, size);
      size += part.length;
    }
    return joined;
  }

  // Gives { bytes, type }. The line ending that is native to scripts is "\n" on every system.
  function contentOf(parts, options) {
    const { endings = "transparent" } = options;
    const isNative = toChoice(endings, ["transparent", "native"], "endings") === "native";
    const encode = (text) => encodeText(isNative ? text.replace(/\r\n?/g, "\n") : text, UTF8);
    const bytes = parts.length === 1 && typeof parts[0] === "string"
      ? encode(parts[0])
      : joinBytes(parts.map((part) => (typeof part === "string" ? encode(part) : part)));
    return { bytes, type: toType(options.type) };
  }

  // A [Clamp] long long, which rounds halves to even.
  function toOffset(value) {
    const number = +value || 0, rounded = Math.round(number);
    return rounded - number === 0.5 && rounded % 2 ? rounded - 1 : rounded;
  }

  // A source of chunks, as `byteStreamOf` takes one.
  function chunksOf(bytes) {
    let start = 0;
    return { read: () => (start < bytes.length ? bytes.slice(start, (start += CHUNK_BYTES)) : null), cancel() {} };
  }

  class Blob {
    #bytes;
    #type;

    constructor(parts = [], options = undefined) {
      const content = parts === INTERNAL ? options : contentOf(toParts(parts), toDictionary(options, "The options"));
      this.#bytes = content.bytes;
      this.#type = content.type;
    }

    static { bytesOfBlob = (value) => (isObject(value) && #bytes in value ? value.#bytes : null); }

    get size() { return this.#bytes.length; }
    get type() { return this.#type; }

    slice(start = 0, end = Infinity, type = "") {
      return newBlob(this.#bytes.subarray(toOffset(start), toOffset(end)), type);
    }

    stream() { return load("web/byte_stream").byteStreamOf(chunksOf(this.#bytes)); }
    async text() { return decodeUtf8(this.#bytes, true, false); }
    async arrayBuffer() { return this.#bytes.slice().buffer; }
    async bytes() { return this.#bytes.slice(); }
  }

  class File extends Blob {
    #name;
    #lastModified;

    constructor(parts, name, options = undefined) {
      requireArguments(arguments.length, 2, "File");
      if (parts !== INTERNAL) parts = toParts(parts);
      name = toText(name);
      options = toDictionary(options, "The options");
      super(INTERNAL, parts === INTERNAL ? options : contentOf(parts, options));
      const { lastModified } = options;
      this.#name = name;
      this.#lastModified = lastModified === undefined ? Date.now() : Math.trunc(lastModified) % 2 ** 63 || 0;
    }

    get name() { return this.#name; }
    get lastModified() { return this.#lastModified; }
  }

  // These two take the bytes as their own.
  const newBlob = (bytes, type) => new Blob(INTERNAL, { bytes, type: toType(type) });
  const newFile = (bytes, name, type, lastModified) =>
    new File(INTERNAL, name, { bytes, type: toType(type), lastModified });

  function createObjectUrl(blob) {
    if (bytesOfBlob(blob) === null) throw wrongType("The object", "an instance of Blob");
    const url = `blob:null/${load("web/crypto").crypto.randomUUID()}`;
    objectUrls.set(url, blob);
    return url;
  }

  defineInterface(Blob, ["size", "type"], { copy: (blob) => newBlob(bytesOfBlob(blob), blob.type) });
  defineInterface(File, ["size", "type", "name", "lastModified"], {
    copy: (file) => newFile(bytesOfBlob(file), file.name, file.type, file.lastModified),
  });
  return { Blob, File, bytesOfBlob, chunksOf, createObjectUrl, joinBytes, newBlob, newFile, objectUrls };
};
