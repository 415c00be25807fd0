// https://fetch.spec.whatwg.org/#headers-class, and the MIME types that headers hold.
"use strict";
(host, load) => {
  const {
    defineInterface, definePairIterator, isObject, requireArguments, toByteString, toPairs, wrongType,
  } = load("web/webidl");
  const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
  // `wireHeaders` gives [name, value] pairs as they are sent; `copyHeaders` keeps whether they are immutable.
  let listOf, wireHeaders, copyHeaders, freezeHeaders;

  const isSpace = (unit) => unit === 0x20 || unit === 0x09 || unit === 0x0a || unit === 0x0d;

  // A pattern for the end of a text would take quadratic time.
  function trimSpace(text) {
    let start = 0, end = text.length;
    while (start < end && isSpace(text.charCodeAt(start))) start++;
    while (start < end && isSpace(text.charCodeAt(end - 1))) end--;
    return text.slice(start, end);
  }

  function keyOf(name) {
    if (!TOKEN.test(name)) throw new TypeError(`"${name}" is an invalid header name`);
    return name.toLowerCase();
  }

  function toValue(value) {
    const text = trimSpace(`${value}`);
    if (/[\0\n\r\u0100-\uffff]/.test(text)) throw new TypeError(`${JSON.stringify(text)} is an invalid header value`);
    return text;
  }

  class Headers {
    // From each name in lower case, to the name as it was first spelled and all its values joined.
    #entries = new Map();
    #cookies = [];
    // Names and values by turns, in the order of iteration; null when that is out of date.
    #sorted = null;
    #isImmutable = false;

    constructor(init = undefined) {
      if (init === undefined) return;
      if (!isObject(init)) throw wrongType("The headers", "an object or an iterable of pairs");
      const pairs = #entries in init && init[Symbol.iterator] === entries
        ? wireHeaders(init)
        : toPairs(init, (item) => toByteString(item, "A header"), "Header");
      for (const [name, value] of pairs) this.#append(name, value);
    }

    static {
      wireHeaders = (headers) =>
        [...headers.#entries].flatMap(([key, { name }]) => headers.#valuesOf(key).map((value) => [name, value]));
      listOf = (headers) =>
        (headers.#sorted ??= [...headers.#entries.keys()].sort().flatMap((key) =>
          headers.#valuesOf(key).flatMap((value) => [key, value])));
      freezeHeaders = (headers) => ((headers.#isImmutable = true), headers);
      copyHeaders = (headers) => {
        const copy = new Headers(headers);
        copy.#isImmutable = headers.#isImmutable;
        return copy;
      };
    }

    #valuesOf(key) { return key === "set-cookie" ? this.#cookies : [this.#entries.get(key).value]; }

    #prepareToChange(name) {
      const key = keyOf(name);
      if (this.#isImmutable) throw new TypeError("These headers are immutable; change a copy, `new Headers(headers)`");
      this.#sorted = null;
      return key;
    }

    #append(name, value) {
      value = toValue(value);
      const key = this.#prepareToChange(name), entry = this.#entries.get(key);
      if (entry === undefined) this.#entries.set(key, { name, value });
      else entry.value += `${key === "cookie" ? ";" : ","} ${value}`;
      if (key === "set-cookie") this.#cookies.push(value);
    }

    append(name, value) {
      requireArguments(arguments.length, 2, "append");
      this.#append(`${name}`, value);
    }

    delete(name) {
      requireArguments(arguments.length, 1, "delete");
      const key = this.#prepareToChange(`${name}`);
      this.#entries.delete(key);
      if (key === "set-cookie") this.#cookies = [];
    }

    get(name) {
      requireArguments(arguments.length, 1, "get");
      return this.#entries.get(keyOf(`${name}`))?.value ?? null;
    }

    getSetCookie() { return [...this.#cookies]; }

    has(name) {
      requireArguments(arguments.length, 1, "has");
      return this.#entries.has(keyOf(`${name}`));
    }

    set(name, value) {
      requireArguments(arguments.length, 2, "set");
      name = `${name}`;
      value = toValue(value);
      const key = this.#prepareToChange(name);
      this.#entries.set(key, { name, value });
      if (key === "set-cookie") this.#cookies = [value];
    }
  }

  // https://mimesniff.spec.whatwg.org/#parsing-a-mime-type: { essence, parameters }, or null.
  function parseMimeType(text) {
    text = trimSpace(text);
    const end = `${text};`.indexOf(";"), essence = trimSpace(text.slice(0, end)), sides = essence.split("/");
    if (sides.length !== 2 || !sides.every((side) => TOKEN.test(side))) return null;
    const parameters = new Map(), PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\[^]?)*)[^;]*|([^;]*)))?/gy;
    for (const [, name, quoted, bare = ""] of text.slice(end).matchAll(PARAMETER)) {
      const value = quoted?.replace(/\\([^])/g, "$1") ?? trimSpace(`.${bare}`).slice(1);
      if ((quoted === undefined && value === "") || !TOKEN.test(name) || /[^\t -~\x80-\xff]/.test(value)) continue;
      parameters.getOrInsert(name.toLowerCase(), value);
    }
    return { essence: essence.toLowerCase(), parameters };
  }

  function serializeMimeType({ essence, parameters }) {
    const spell = (value) => (TOKEN.test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`);
    return essence + Array.from(parameters, ([name, value]) => `;${name}=${spell(value)}`).join("");
  }

  // https://fetch.spec.whatwg.org/#concept-header-extract-mime-type
  function mimeTypeOf(headers) {
    let chosen = null;
    for (const [value] of (headers.get("content-type") ?? "").matchAll(/(?:"(?:[^"\\]|\\[^]?)*"?|[^",])+/g)) {
      const type = parseMimeType(value), charset = chosen?.parameters.get("charset");
      if (type === null || type.essence === "*/*") continue;
      if (type.essence === chosen?.essence && charset !== undefined) type.parameters.getOrInsert("charset", charset);
      chosen = type;
    }
    return chosen;
  }

  defineInterface(Headers, (headers) => wireHeaders(headers).map(([name]) => [name, headers.get(name)]));
  definePairIterator(Headers, listOf);
  const { entries } = Headers.prototype;
  return {
    Headers, TOKEN, copyHeaders, freezeHeaders, mimeTypeOf, parseMimeType, serializeMimeType, trimSpace, wireHeaders,
  };
};
