// https://encoding.spec.whatwg.org/#api and https://html.spec.whatwg.org/multipage/webappapis.html#atob
"use strict";
(host, load) => {
  const { DOMException, defineInterface } = load("web/exception");
  const { kindOf } = load("natives");
  const NO_BYTES = new Uint8Array(0);

  // A view of a buffer's or view's bytes; null for anything else.
  function bytesOf(source) {
    if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
    return kindOf(source)?.endsWith("ArrayBuffer") ? new Uint8Array(source) : null;
  }

  const utf8Length = (point) => (point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4);

  class TextEncoder {
    get encoding() { return "utf-8"; }

    encode(text = "") { return host.encode(`${text}`.toWellFormed()); }

    encodeInto(text, destination) {
      text = `${text}`;
      if (!(destination instanceof Uint8Array)) throw new TypeError("encodeInto writes into a Uint8Array");
      let read = 0, written = 0;
      while (read < text.length) {
        const size = utf8Length(text.codePointAt(read));
        if (written + size > destination.length) break;
        written += size;
        read += size === 4 ? 2 : 1;
      }
      destination.set(host.encode(text.slice(0, read).toWellFormed()));
      return { read, written };
    }
  }

  class TextDecoder {
    #encoding;
    #fatal;
    #ignoreBOM;
    #unfinished = NO_BYTES;
    #hasStarted = false;

    constructor(label = "utf-8", options = undefined) {
      this.#encoding = host.findEncoding(`${label}`);
      if (this.#encoding === null) throw new RangeError(`The "${label}" encoding is not supported`);
      this.#fatal = !!options?.fatal;
      this.#ignoreBOM = !!options?.ignoreBOM;
    }

    get encoding() { return this.#encoding; }
    get fatal() { return this.#fatal; }
    get ignoreBOM() { return this.#ignoreBOM; }

    decode(source = NO_BYTES, options = undefined) {
      let bytes = bytesOf(source);
      if (!bytes) throw new TypeError("decode takes an ArrayBuffer or a view of one");
      if (this.#unfinished.length) {
        const joined = new Uint8Array(this.#unfinished.length + bytes.length);
        joined.set(this.#unfinished);
        joined.set(bytes, this.#unfinished.length);
        bytes = joined;
      }
      const isFinal = !options?.stream;
      const dropsMark = !this.#hasStarted && !this.#ignoreBOM && this.#encoding.startsWith("utf");
      const [text, unfinished] = host.decode(bytes, this.#encoding, this.#fatal, isFinal) ?? [null, 0];
      this.#unfinished = unfinished ? bytes.slice(-unfinished) : NO_BYTES;
      this.#hasStarted = !isFinal && (this.#hasStarted || !!text);
      if (text === null) throw new TypeError(`The encoded data was not valid for encoding ${this.#encoding}`);
      return dropsMark && text.startsWith("\ufeff") ? text.slice(1) : text;
    }
  }

  // No limit can interrupt the host, so it gets long texts in pieces, each of whole groups of bytes and of digits.
  const BASE64_PIECE = 12 << 16;

  function convertInPieces(convert, text) {
    let result = "";
    for (let start = 0; start < text.length; start += BASE64_PIECE) {
      const piece = convert(text.slice(start, start + BASE64_PIECE));
      if (piece === null) return null;
      result += piece;
    }
    return result;
  }

  function fromLongBase64(text) {
    const digits = text.replace(/[\t\n\f\r ]+/g, ""), padding = digits.indexOf("=");
    if (padding >= 0 && (padding < digits.length - 2 || digits.length % 4)) return null;
    return convertInPieces(host.fromBase64, digits);
  }

  const toLongBase64 = (text) => convertInPieces(host.toBase64, text);

  function convertBase64(convert, convertLong, values) {
    if (!values.length) throw new TypeError("1 argument required, but only 0 present");
    const text = `${values[0]}`, result = text.length > BASE64_PIECE ? convertLong(text) : convert(text);
    if (result === null) throw new DOMException("Invalid character", "InvalidCharacterError");
    return result;
  }

  defineInterface(TextEncoder, ["encoding"]);
  defineInterface(TextDecoder, ["encoding", "fatal", "ignoreBOM"]);
  return {
    TextEncoder,
    TextDecoder,
    atob: (...values) => convertBase64(host.fromBase64, fromLongBase64, values),
    btoa: (...values) => convertBase64(host.toBase64, toLongBase64, values),
    bytesOf,
  };
};
