// The decoders of https://encoding.spec.whatwg.org/ other than UTF-8 and UTF-16, in the form that encoding.js takes.
//
// Each multi-byte encoding has a reader, `(bytes, at, input) => point`, of the character that starts at a byte. It sets
// `input.length` to how many bytes that takes, unless it is one.
"use strict";
(host, load) => {
  const { decodeByTable, decodeUtf16 } = load("natives");
  // What a reader gives in place of a code point. An index has zero where it has no character.
  const MALFORMED = -1, UNFINISHED = -2, NOTHING = -3;
  const ESCAPE = 0x1b, HALFWIDTH_KATAKANA = 0xff61;
  const UNITS_PER_PIECE = 1 << 14;
  const tables = new Map();

  const within = (value, first, last) => value >= first && value <= last;
  const index = (name) => tables.getOrInsertComputed(name, () => new Uint32Array(host.index(name).buffer));

  // A trail that is ASCII and makes no character is read again on its own.
  function pair(point, trail, input) {
    if (point || trail >= 0x80) input.length = 2;
    return point || MALFORMED;
  }

  function gb18030Reader() {
    const pairs = index("gb18030");
    let quadruples;
    return (bytes, at, input) => {
      const lead = bytes[at], second = bytes[at + 1];
      if (lead <= 0x80) return lead === 0x80 ? 0x20ac : lead;
      if (lead === 0xff) return MALFORMED;
      if (second === undefined) return UNFINISHED;
      if (!within(second, 0x30, 0x39)) {
        const isTrail = within(second, 0x40, 0xfe) && second !== 0x7f;
        return pair(isTrail ? pairs[(lead - 0x81) * 190 + second - (second < 0x7f ? 0x40 : 0x41)] : 0, second, input);
      }
      const third = bytes[at + 2], fourth = bytes[at + 3];
      if (third === undefined) return UNFINISHED;
      if (!within(third, 0x81, 0xfe)) return MALFORMED;
      if (fourth === undefined) return UNFINISHED;
      if (!within(fourth, 0x30, 0x39)) return MALFORMED;
      input.length = 4;
      const pointer = (((lead - 0x81) * 10 + second - 0x30) * 126 + third - 0x81) * 10 + fourth - 0x30;
      if (within(pointer, 189000, 1237575)) return 0x10000 + pointer - 189000;
      return (quadruples ??= index("gb18030-ranges"))[pointer] || MALFORMED;
    };
  }

  function big5Reader() {
    const points = index("big5");
    // Four pointers stand for a letter and a combining mark.
    const ACCENTED = new Map([[1133, [0xca, 0x304]], [1135, [0xca, 0x30c]], [1164, [0xea, 0x304]], [1166, [0xea, 0x30c]]]);
    return (bytes, at, input) => {
      const lead = bytes[at], trail = bytes[at + 1];
      if (lead < 0x80) return lead;
      if (!within(lead, 0x81, 0xfe)) return MALFORMED;
      if (trail === undefined) return UNFINISHED;
      if (!within(trail, 0x40, 0x7e) && !within(trail, 0xa1, 0xfe)) return pair(0, trail, input);
      const pointer = (lead - 0x81) * 157 + trail - (trail < 0x7f ? 0x40 : 0x62);
      if (points[pointer] || !ACCENTED.has(pointer)) return pair(points[pointer], trail, input);
      input.mark = ACCENTED.get(pointer)[1];
      return pair(ACCENTED.get(pointer)[0], trail, input);
    };
  }

  function eucJpReader() {
    const common = index("jis0208");
    return (bytes, at, input) => {
      const lead = bytes[at], trail = bytes[at + 1];
      if (lead < 0x80) return lead;
      if (lead !== 0x8e && lead !== 0x8f && !within(lead, 0xa1, 0xfe)) return MALFORMED;
      if (trail === undefined) return UNFINISHED;
      if (lead === 0x8e) return pair(within(trail, 0xa1, 0xdf) ? HALFWIDTH_KATAKANA + trail - 0xa1 : 0, trail, input);
      if (!within(trail, 0xa1, 0xfe)) return pair(0, trail, input);
      if (lead !== 0x8f) return pair(common[(lead - 0xa1) * 94 + trail - 0xa1], trail, input);
      const last = bytes[at + 2];
      if (last === undefined) return UNFINISHED;
      input.length = last < 0x80 ? 2 : 3;
      return (within(last, 0xa1, 0xfe) && index("jis0212")[(trail - 0xa1) * 94 + last - 0xa1]) || MALFORMED;
    };
  }

  function shiftJisReader() {
    const points = index("jis0208");
    return (bytes, at, input) => {
      const lead = bytes[at], trail = bytes[at + 1];
      if (lead <= 0x80) return lead;
      if (within(lead, 0xa1, 0xdf)) return HALFWIDTH_KATAKANA + lead - 0xa1;
      if (lead === 0xa0 || lead > 0xfc) return MALFORMED;
      if (trail === undefined) return UNFINISHED;
      if (!within(trail, 0x40, 0xfc) || trail === 0x7f) return pair(0, trail, input);
      const pointer = (lead - (lead < 0xa0 ? 0x81 : 0xc1)) * 188 + trail - (trail < 0x7f ? 0x40 : 0x41);
      return pair(points[pointer], trail, input);
    };
  }

  function eucKrReader() {
    const points = index("euc-kr");
    return (bytes, at, input) => {
      const lead = bytes[at], trail = bytes[at + 1];
      if (lead < 0x80) return lead;
      if (!within(lead, 0x81, 0xfe)) return MALFORMED;
      if (trail === undefined) return UNFINISHED;
      return pair(within(trail, 0x41, 0xfe) ? points[(lead - 0x81) * 190 + trail - 0x41] : 0, trail, input);
    };
  }

  function iso2022JpReader() {
    const points = index("jis0208");
    const MODES = new Map([["(B", "ascii"], ["(J", "roman"], ["(I", "katakana"], ["$@", "kanji"], ["$B", "kanji"]]);
    let mode = "ascii", hasJustEscaped = false;

    function readEscape(first, second, input) {
      const isIntroducer = first === 0x24 || first === 0x28;
      if (!input.isFinal && (first === undefined || (isIntroducer && second === undefined))) return UNFINISHED;
      const chosen = MODES.get(String.fromCharCode(first, second)), isRepeated = hasJustEscaped;
      hasJustEscaped = chosen !== undefined;
      if (chosen === undefined) return MALFORMED;
      mode = chosen;
      input.length = 3;
      return isRepeated ? MALFORMED : NOTHING;
    }

    return (bytes, at, input) => {
      const lead = bytes[at], trail = bytes[at + 1];
      if (lead === ESCAPE) return readEscape(trail, bytes[at + 2], input);
      hasJustEscaped = false;
      if (mode === "katakana") return within(lead, 0x21, 0x5f) ? HALFWIDTH_KATAKANA + lead - 0x21 : MALFORMED;
      if (mode === "roman" && (lead === 0x5c || lead === 0x7e)) return lead === 0x5c ? 0xa5 : 0x203e;
      if (mode !== "kanji") return lead < 0x80 && lead !== 0x0e && lead !== 0x0f ? lead : MALFORMED;
      if (!within(lead, 0x21, 0x7e) || trail === ESCAPE) return MALFORMED;
      if (trail === undefined) return UNFINISHED;
      input.length = 2;
      return (within(trail, 0x21, 0x7e) && points[(lead - 0x21) * 94 + trail - 0x21]) || MALFORMED;
    };
  }

  const READERS = {
    "gbk": gb18030Reader, "gb18030": gb18030Reader, "big5": big5Reader, "euc-jp": eucJpReader,
    "shift_jis": shiftJisReader, "euc-kr": eucKrReader, "iso-2022-jp": iso2022JpReader,
  };

  const multiByteDecoder = (read) => (bytes, isFinal, isFatal) => {
    // A character takes at most two units.
    const units = new Uint16Array(Math.min(bytes.length, UNITS_PER_PIECE) + 2), input = { length: 1, mark: 0, isFinal };
    let text = "", count = 0, at = 0;
    for (; at < bytes.length; at += input.length) {
      input.length = 1;
      let point = read(bytes, at, input);
      if (point < 0) {
        if (point === NOTHING) continue;
        if (point === UNFINISHED && !isFinal) break;
        if (isFatal) return [null, 0];
        if (point === UNFINISHED) input.length = bytes.length - at;
        point = 0xfffd;
      } else if (point > 0xffff) {
        units[count++] = 0xd7c0 + (point >> 10);
        point = 0xdc00 + (point & 0x3ff);
      } else if (input.mark) {
        units[count++] = point;
        point = input.mark;
        input.mark = 0;
      }
      units[count++] = point;
      if (count >= UNITS_PER_PIECE) {
        text += decodeUtf16(units.subarray(0, count), false);
        count = 0;
      }
    }
    return [text + decodeUtf16(units.subarray(0, count), false), bytes.length - at];
  };

  const singleByteDecoder = (table) => (bytes, isFinal, isFatal) => {
    const text = decodeByTable(bytes, table);
    return [isFatal && text.includes("\ufffd") ? null : text, 0];
  };

  function newDecoder(encoding) {
    if (Object.hasOwn(READERS, encoding)) return multiByteDecoder(READERS[encoding]());
    return singleByteDecoder(tables.getOrInsertComputed(`bytes of ${encoding}`, () => host.characters(encoding)));
  }

  // No label is nearly so long, and the host is spared a text of any size.
  function findEncoding(label) {
    const trimmed = /^[\t\n\f\r ]*([!-~]{1,32})[\t\n\f\r ]*$/.exec(label)?.[1];
    return trimmed === undefined ? null : host.findEncoding(trimmed.toLowerCase());
  }

  return { findEncoding, newDecoder };
};
