// https://nodejs.org/api/string_decoder.html
// Each write decodes all but the bytes of a last, unfinished character, which wait for the next one.
"use strict";
(host, load) => {
  const { readText, copyBytes } = load("natives");
  const { UTF8, UTF16, BASE64, BASE64URL, NAMES, encodingNumber, readChecked } = load("node/encodings");
  const errors = () => load("node/errors");
  const STATE = Symbol("state");
  const LONGEST_CHARACTER = 4;

  // It is no class because packages write `StringDecoder.call(this, encoding)`.
  function StringDecoder(name) {
    const encoding = name === undefined || name === null || name === "" ? UTF8 : encodingNumber(name);
    this.encoding = NAMES[encoding];
    this[STATE] = { encoding, held: new Uint8Array(LONGEST_CHARACTER), heldCount: 0 };
  }

  function stateOf(decoder) {
    if (!decoder?.[STATE]) throw errors().ERR_INVALID_THIS("StringDecoder");
    return decoder[STATE];
  }

  const utf8Length = (lead) => (lead >= 0xf8 ? 1 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1);

  function unfinishedCount(bytes, encoding, wereHeld) {
    const length = bytes.length;
    if (encoding === UTF8) {
      for (let count = 1; count < LONGEST_CHARACTER && count <= length; count++) {
        const byte = bytes[length - count];
        if ((byte & 0xc0) !== 0x80) return utf8Length(byte) > count ? count : 0;
      }
    } else if (encoding === UTF16) {
      const odd = length % 2;
      const endsInHighSurrogate = (bytes[length - odd - 1] & 0xfc) === 0xd8;
      return endsInHighSurrogate && (!odd || (length === 3 && wereHeld > 0)) ? odd + 2 : odd;
    }
    return encoding === BASE64 || encoding === BASE64URL ? length % 3 : 0;
  }

  function characterLength({ encoding, held, heldCount }) {
    if (heldCount === 0) return 0;
    return encoding === UTF8 ? utf8Length(held[0]) : encoding !== UTF16 ? 3 : heldCount > 1 ? 4 : 2;
  }

  Object.assign(StringDecoder.prototype, {
    write(chunk) {
      if (typeof chunk === "string") return chunk;
      if (!ArrayBuffer.isView(chunk)) errors().check.bytes(chunk, "buf");
      const state = stateOf(this);
      let bytes = chunk;
      if (state.heldCount > 0 || !(chunk instanceof Uint8Array)) {
        bytes = new Uint8Array(state.heldCount + chunk.byteLength);
        copyBytes(chunk, 0, undefined, bytes, copyBytes(state.held, 0, state.heldCount, bytes, 0));
      }
      state.heldCount = unfinishedCount(bytes, state.encoding, state.heldCount);
      const end = bytes.length - state.heldCount;
      if (state.heldCount > 0) copyBytes(bytes, end, undefined, state.held, 0);
      return readChecked(bytes, 0, end, state.encoding);
    },

    end(chunk) {
      const text = chunk === undefined ? "" : this.write(chunk);
      const state = stateOf(this);
      const rest = readText(state.held, 0, state.heldCount, state.encoding);
      state.heldCount = 0;
      return text + rest;
    },

    text(chunk, start) {
      stateOf(this).heldCount = 0;
      return this.write(chunk.slice(start));
    },
  });
  Object.defineProperties(StringDecoder.prototype, {
    lastChar: { configurable: true, get() { return load("node/buffer").Buffer.from(this[STATE].held.buffer); } },
    lastTotal: { configurable: true, get() { return characterLength(this[STATE]); } },
    lastNeed: { configurable: true, get() { return characterLength(this[STATE]) - this[STATE].heldCount; } },
  });

  return { StringDecoder };
};
