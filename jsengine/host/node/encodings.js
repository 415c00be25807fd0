// The names of Buffer's character encodings, and the numbers by which the native codecs know them.
"use strict";
(host, load) => {
  const { readText } = load("natives");
  const MAX_STRING_LENGTH = 2 ** 29 - 24;
  const UTF8 = 0, LATIN1 = 1, ASCII = 2, UTF16 = 3, BASE64 = 4, BASE64URL = 5, HEX = 6;
  const NAMES = ["utf8", "latin1", "ascii", "utf16le", "base64", "base64url", "hex"];

  function numberOfExactName(name) {
    switch (name) {
      case "utf8": case "utf-8": return UTF8;
      case "hex": return HEX;
      case "base64": return BASE64;
      case "latin1": case "binary": return LATIN1;
      case "ascii": return ASCII;
      case "base64url": return BASE64URL;
      case "utf16le": case "utf-16le": case "ucs2": case "ucs-2": return UTF16;
      default: return undefined;
    }
  }

  const findEncoding = (name) => numberOfExactName(name) ?? numberOfExactName(`${name}`.toLowerCase());

  function encodingNumber(name) {
    const number = findEncoding(name);
    if (number === undefined) throw load("node/errors").ERR_UNKNOWN_ENCODING(name);
    return number;
  }

  // Text of the bytes in that range, which may be more than a string can hold.
  function readChecked(bytes, start, end, encoding) {
    if (end - start > MAX_STRING_LENGTH * (encoding === UTF16 ? 2 : 1)) {
      const message = `Cannot create a string longer than 0x${MAX_STRING_LENGTH.toString(16)} characters`;
      throw load("node/errors").coded(Error, "ERR_STRING_TOO_LONG", message);
    }
    return readText(bytes, start, end, encoding);
  }

  return { MAX_STRING_LENGTH, readChecked, UTF8, LATIN1, ASCII, UTF16, BASE64, BASE64URL, HEX, NAMES, findEncoding, encodingNumber };
};
