// https://nodejs.org/api/punycode.html, on Python's codec.
"use strict";
(host, load) => {
  const convertLabels = (text, convert) =>
    text.replace(/[^@]*$/, (domain) => domain.split(/[.\u3002\uff0e\uff61]/).map(convert).join("."));
  const encode = (text) => host.encode(`${text}`);

  function decode(text) {
    const decoded = host.decode(`${text}`);
    if (decoded === null) throw new RangeError("Invalid input");
    return decoded;
  }

  return {
    version: "2.1.0",
    ucs2: {
      decode: (text) => Array.from(text, (character) => character.codePointAt(0)),
      encode: (points) => points.map((point) => String.fromCodePoint(point)).join(""),
    },
    decode,
    encode,
    toASCII: (text) => convertLabels(text, (label) => (/[^\0-\x7f]/.test(label) ? `xn--${encode(label)}` : label)),
    toUnicode: (text) => convertLabels(text, (label) => (label.startsWith("xn--") ? decode(label.slice(4).toLowerCase()) : label)),
  };
};
