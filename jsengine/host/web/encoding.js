// https://encoding.spec.whatwg.org/#api and https://html.spec.whatwg.org/multipage/webappapis.html#atob
//
// A decoder is `(bytes, isFinal, isFatal) => [text, unfinished]`: the text is null at a fatal error, and the
// `unfinished` last bytes are given to it again in front of the next ones.
"use strict";
(host, load) => {
  const { defineInterface, requireArguments, toDictionary, typeError, wrongType } = load("web/webidl");
  const {
    base64ToLatin1, bytesOf, decodeUtf8, decodeUtf16, encodeInto, encodeText, latin1ToBase64, unfinishedUtf8,
  } = load("natives");
  const UTF8 = 0;
  const NO_BYTES = new Uint8Array(0);

  class TextEncoder {
    #encoding = "utf-8";

    get encoding() { return this.#encoding; }

    encode(text = "") {
      this.#encoding;
      return encodeText(`${text}`, UTF8);
    }

    encodeInto(text, destination) {
      this.#encoding;
      return encodeInto(`${text}`, destination);
    }
  }

  function utf8Decoder(bytes, isFinal, isFatal) {
    const unfinished = isFinal ? 0 : unfinishedUtf8(bytes);
    return [decodeUtf8(unfinished ? bytes.subarray(0, -unfinished) : bytes, false, isFatal), unfinished];
  }

  const utf16Decoder = (isBigEndian) => (bytes, isFinal, isFatal) => {
    let text = decodeUtf16(bytes, isBigEndian), unfinished = bytes.length % 2;
    if ((text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800) {
      text = text.slice(0, -1);
      unfinished += 2;
    }
    const isCutShort = isFinal && unfinished > 0;
    if (isFatal && (isCutShort || !text.isWellFormed())) return [null, 0];
    return isCutShort ? [`${text.toWellFormed()}\ufffd`, 0] : [text.toWellFormed(), unfinished];
  };

  function newDecoder(encoding) {
    if (encoding === "utf-8") return utf8Decoder;
    if (encoding.startsWith("utf-16")) return utf16Decoder(encoding === "utf-16be");
    return load("web/legacy_encodings").newDecoder(encoding);
  }

  function findEncoding(label) {
    if (label === "utf-8" || label === "utf8" || label === "UTF-8") return "utf-8";
    const encoding = load("web/legacy_encodings").findEncoding(label);
    if (encoding !== null) return encoding;
    const error = new RangeError(`The "${label}" encoding is not supported`);
    throw Object.assign(error, { code: "ERR_ENCODING_NOT_SUPPORTED" });
  }

  const malformed = (encoding) =>
    typeError("ERR_ENCODING_INVALID_ENCODED_DATA", `The encoded data was not valid for encoding ${encoding}`);

  class TextDecoder {
    #encoding;
    #fatal;
    #ignoreBOM;
    // Null unless a stream is under way.
    #decoder = null;
    #unfinished = NO_BYTES;
    #dropsMark = false;

    constructor(label = "utf-8", options = undefined) {
      label = `${label}`;
      options = toDictionary(options, "The options");
      this.#fatal = !!options.fatal;
      this.#ignoreBOM = !!options.ignoreBOM;
      this.#encoding = findEncoding(label);
    }

    get encoding() { return this.#encoding; }
    get fatal() { return this.#fatal; }
    get ignoreBOM() { return this.#ignoreBOM; }

    decode(source = NO_BYTES, options = undefined) {
      const isFinal = options === undefined || !toDictionary(options, "The options").stream;
      const text = isFinal && this.#decoder === null && this.#encoding === "utf-8" && ArrayBuffer.isView(source)
        ? decodeUtf8(source, !this.#ignoreBOM, this.#fatal)
        : this.#decodePart(bytesOf(source), isFinal);
      if (text === null) throw malformed(this.#encoding);
      return text;
    }

    #decodePart(bytes, isFinal) {
      if (bytes === null) throw wrongType("The input", "an ArrayBuffer or a view of one");
      if (this.#decoder === null) {
        this.#decoder = newDecoder(this.#encoding);
        this.#dropsMark = !this.#ignoreBOM && this.#encoding.startsWith("utf");
      }
      if (this.#unfinished.length) {
        const joined = new Uint8Array(this.#unfinished.length + bytes.length);
        joined.set(this.#unfinished);
        joined.set(bytes, this.#unfinished.length);
        bytes = joined;
      }
      const { 0: text, 1: unfinished } = this.#decoder(bytes, isFinal, this.#fatal);
      this.#unfinished = unfinished && !isFinal ? bytes.slice(-unfinished) : NO_BYTES;
      if (isFinal) this.#decoder = null;
      if (!text || !this.#dropsMark) return text;
      this.#dropsMark = false;
      return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
    }
  }

  const invalidCharacter = (message) => new (load("web/exception").DOMException)(message, "InvalidCharacterError");

  const { atob, btoa } = {
    atob(data) {
      requireArguments(arguments.length, 1, "atob");
      const digits = `${data}`;
      try {
        return base64ToLatin1(digits);
      } catch (error) {
        throw error instanceof SyntaxError ? invalidCharacter(error.message) : error;
      }
    },

    btoa(data) {
      requireArguments(arguments.length, 1, "btoa");
      const digits = latin1ToBase64(`${data}`);
      if (digits === null) throw invalidCharacter("Invalid character");
      return digits;
    },
  };

  defineInterface(TextEncoder, ["encoding"]);
  defineInterface(TextDecoder, ["encoding", "fatal", "ignoreBOM"]);
  return { TextEncoder, TextDecoder, atob, btoa, bytesOf };
};
