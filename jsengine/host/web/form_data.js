// https://xhr.spec.whatwg.org/#interface-formdata, and its encoding as multipart/form-data (RFC 7578).
"use strict";
(host, load) => {
  const { defineInterface, definePairIterator, isObject, requireArguments, toText, wrongType } = load("web/webidl");
  const { File, bytesOfBlob, joinBytes, newFile } = load("web/blob");
  const { decodePercents, decodeUtf8, encodeText, indexOfBytes, parseQuery, readText } = load("natives");
  const UTF8 = 0, LATIN1 = 1, BASE64 = 4;
  let listOf, isFormData;

  // https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#create-an-entry
  function toEntryValue(value, filename, argumentCount) {
    const bytes = bytesOfBlob(value);
    if (bytes === null && argumentCount > 2) throw wrongType("A value with a file name", "an instance of Blob");
    if (bytes === null) return toText(value);
    if (filename === undefined && value instanceof File) return value;
    return newFile(bytes, filename === undefined ? "blob" : filename, value.type, value.lastModified);
  }

  class FormData {
    // Names and values by turns.
    #list = [];

    constructor(form = undefined) {
      if (form !== undefined) throw wrongType("The form", "undefined, since there is no DOM");
    }

    static {
      listOf = (form) => form.#list;
      isFormData = (value) => isObject(value) && #list in value;
    }

    #indexOf(name) { return this.#list.findIndex((item, index) => index % 2 === 0 && item === name); }

    #removeFrom(start, name) {
      this.#list = this.#list.filter((item, index, list) => index < start || list[index & ~1] !== name);
    }

    append(name, value, filename = undefined) {
      requireArguments(arguments.length, 2, "append");
      this.#list.push(toText(name), toEntryValue(value, filename, arguments.length));
    }

    delete(name) {
      requireArguments(arguments.length, 1, "delete");
      this.#removeFrom(0, toText(name));
    }

    get(name) {
      requireArguments(arguments.length, 1, "get");
      const index = this.#indexOf(toText(name));
      return index < 0 ? null : this.#list[index + 1];
    }

    getAll(name) {
      requireArguments(arguments.length, 1, "getAll");
      name = toText(name);
      return this.#list.filter((item, index, list) => index % 2 === 1 && list[index - 1] === name);
    }

    has(name) {
      requireArguments(arguments.length, 1, "has");
      return this.#indexOf(toText(name)) >= 0;
    }

    set(name, value, filename = undefined) {
      requireArguments(arguments.length, 2, "set");
      name = toText(name);
      value = toEntryValue(value, filename, arguments.length);
      const index = this.#indexOf(name);
      if (index < 0) return void this.#list.push(name, value);
      this.#list[index + 1] = value;
      this.#removeFrom(index + 2, name);
    }
  }

  const withCrLf = (text) => text.replace(/\r\n?|\n/g, "\r\n");
  const quote = (text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;

  // https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#multipart-form-data
  function encodeMultipart(form) {
    const boundary = `----formdata-${load("web/crypto").crypto.randomUUID()}`, list = listOf(form), parts = [];
    for (let index = 0; index < list.length; index += 2) {
      const value = list[index + 1];
      const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quote(withCrLf(list[index]))}`;
      if (typeof value === "string") {
        parts.push(`${head}\r\n\r\n${withCrLf(value)}\r\n`);
      } else {
        const type = `Content-Type: ${value.type || "application/octet-stream"}`;
        parts.push(`${head}; filename=${quote(value.name)}\r\n${type}\r\n\r\n`, bytesOfBlob(value), "\r\n");
      }
    }
    parts.push(`--${boundary}--\r\n`);
    const bytes = joinBytes(parts.map((part) => (typeof part === "string" ? encodeText(part, UTF8) : part)));
    return { bytes, type: `multipart/form-data; boundary=${boundary}` };
  }

  const malformed = (why) => new TypeError(`Failed to parse body as FormData: ${why}`);

  function dispositionOf(header) {
    if (!/^form-data\s*;/i.test(header)) throw malformed("a part has no Content-Disposition of form-data");
    const parameters = new Map();
    for (const [, name, quoted, bare] of header.matchAll(/;\s*([\w*-]+)=(?:"([^"]*)"|([^;\s]*))/g)) {
      parameters.set(name.toLowerCase(), (quoted ?? bare).replace(/%(?:22|0A|0D)/g, decodeURIComponent));
    }
    const extended = /^utf-8'[^']*'(.*)/is.exec(parameters.get("filename*") ?? "");
    if (extended) parameters.set("filename", readText(encodeText(decodePercents(extended[1]), LATIN1)));
    if (!parameters.has("name")) throw malformed("a part has no name");
    return parameters;
  }

  function addPart(list, part) {
    const split = indexOfBytes(part, encodeText("\r\n\r\n", UTF8), 0, false), headers = new Map();
    if (split < 0) throw malformed("a part's headers do not end");
    for (const line of readText(part, 0, split, UTF8).split("\r\n")) {
      const colon = line.indexOf(":");
      if (colon > 0) headers.set(line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim());
    }
    const disposition = dispositionOf(headers.get("content-disposition") ?? ""), filename = disposition.get("filename");
    let bytes = part.subarray(split + 4);
    if (headers.get("content-transfer-encoding") === "base64") bytes = encodeText(readText(bytes), BASE64);
    const type = headers.get("content-type") ?? "text/plain";
    list.push(disposition.get("name"), filename === undefined ? decodeUtf8(bytes) : newFile(bytes, filename, type));
  }

  // The form's files share the bytes.
  function parseMultipart(bytes, boundary) {
    if (!boundary) throw malformed("the Content-Type has no boundary");
    const form = new FormData(), delimiter = encodeText(`\r\n--${boundary}`, LATIN1);
    let start = indexOfBytes(bytes, delimiter.subarray(2), 0, false);
    if (start < 0) throw malformed("it has no boundary");
    for (start += delimiter.length - 2; readText(bytes, start, start + 2, LATIN1) !== "--"; ) {
      const end = indexOfBytes(bytes, delimiter, start, false);
      if (end < 0) throw malformed("it has no final boundary");
      addPart(listOf(form), bytes.subarray(start, end));
      start = end + delimiter.length;
    }
    return form;
  }

  function parseUrlEncoded(bytes) {
    const form = new FormData();
    for (const item of parseQuery(decodeUtf8(bytes))) listOf(form).push(item);
    return form;
  }

  defineInterface(FormData, (form) =>
    Array.from(Map.groupBy(form, ([name]) => name), ([name, pairs]) =>
      [name, pairs.length > 1 ? pairs.map((pair) => pair[1]) : pairs[0][1]]));
  definePairIterator(FormData, listOf);
  return { FormData, encodeMultipart, isFormData, parseMultipart, parseUrlEncoded };
};
