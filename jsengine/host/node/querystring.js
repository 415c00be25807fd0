// https://nodejs.org/api/querystring.html
"use strict";
(host, load) => {
  const DEFAULT_MOST_KEYS = 1000;
  const ESCAPE = /%([0-9a-f]{2})/gi;

  // Node takes whatever follows a surrogate for its other half.
  const asPair = (units) => String.fromCharCode(0xd800 | (units.charCodeAt(0) & 0x3ff), 0xdc00 | (units.charCodeAt(1) & 0x3ff));

  function escape(value) {
    const text = typeof value === "object" ? String(value) : value + "";
    try {
      return encodeURIComponent(text.isWellFormed() ? text : text.replace(/[\ud800-\udfff][^]/g, asPair));
    } catch (error) {
      throw error instanceof URIError ? load("node/errors").coded(URIError, "ERR_INVALID_URI", "URI malformed") : error;
    }
  }

  function unescapeBuffer(text, decodesSpaces) {
    const spaced = decodesSpaces ? text.replaceAll("+", " ") : text;
    const bytes = spaced.replace(ESCAPE, (_, digits) => String.fromCharCode(parseInt(digits, 16)));
    return load("node/buffer").Buffer.from(bytes, "latin1");
  }

  function unescape(text, decodesSpaces) {
    try {
      return decodeURIComponent(text);
    } catch {
      return querystring.unescapeBuffer(text, decodesSpaces).toString();
    }
  }

  function spell(value) {
    if (typeof value === "number") return Number.isFinite(value) ? `${value}` : "";
    return typeof value === "string" || typeof value === "bigint" || typeof value === "boolean" ? `${value}` : "";
  }

  function stringify(object, separator, equals, options) {
    if (typeof object !== "object" || object === null) return "";
    const encode = typeof options?.encodeURIComponent === "function" ? options.encodeURIComponent : querystring.escape;
    const pairs = [];
    for (const key of Object.keys(object)) {
      const value = object[key];
      const start = encode(key) + (equals || "=");
      for (const item of Array.isArray(value) ? value : [value]) pairs.push(start + encode(spell(item)));
    }
    return pairs.join(separator || "&");
  }

  function decoderFor(options) {
    const decode = typeof options?.decodeURIComponent === "function" ? options.decodeURIComponent : querystring.unescape;
    if (decode === unescape) {
      return (text) => {
        if (text.includes("+")) text = text.replaceAll("+", " ");
        return text.includes("%") && text.search(ESCAPE) >= 0 ? unescape(text) : text;
      };
    }
    return (text) => {
      try {
        return text && decode(text.replaceAll("+", "%20"));
      } catch {
        return unescape(text.replaceAll("+", " "));
      }
    };
  }

  function parse(text, separator, equals, options) {
    const result = { __proto__: null };
    if (typeof text !== "string" || text === "") return result;
    const most = typeof options?.maxKeys === "number" ? options.maxKeys : DEFAULT_MOST_KEYS;
    const decode = decoderFor(options);
    separator = String(separator || "&");
    equals = String(equals || "=");
    for (const pair of separator ? text.split(separator, most > 0 && most < 2 ** 32 ? most : undefined) : [text]) {
      if (pair === "") continue;
      const middle = pair.indexOf(equals);
      const key = decode(middle < 0 ? pair : pair.slice(0, middle));
      const value = middle < 0 ? "" : decode(pair.slice(middle + equals.length));
      const earlier = result[key];
      if (earlier === undefined) result[key] = value;
      else if (Array.isArray(earlier)) earlier.push(value);
      else result[key] = [earlier, value];
    }
    return result;
  }

  // `escape` and `unescape` are read from here at each use, since programs may replace them.
  const querystring = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };
  return querystring;
};
