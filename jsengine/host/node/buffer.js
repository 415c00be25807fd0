// https://nodejs.org/api/buffer.html. The work on bytes and text is native; this has the arguments' many forms.
// Small buffers are cut from a shared pool, as the documentation says, which spares each an ArrayBuffer of its own.
// The pool is pinned, or transferring one buffer would empty the others.
"use strict";
(host, load) => {
  const natives = load("natives");
  const { byteLength: textLength, encodeText, writeText, readText, newBytes, zeroedBytes, kindOf } = natives;
  const { indexOfBytes, compareBytes, copyBytes } = natives;
  const { UTF8, LATIN1, ASCII, UTF16, BASE64, BASE64URL, HEX, findEncoding, encodingNumber } = load("node/encodings");
  const { MAX_STRING_LENGTH, readChecked } = load("node/encodings");
  const errors = () => load("node/errors");
  const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
  const MOST_BYTES_PER_CHARACTER = 3;
  const POOL_ALIGNMENT = 8;
  const BYTES = ["Buffer", "Uint8Array"];
  const typedArrayName = Object.getOwnPropertyDescriptor(
    Object.getPrototypeOf(Uint8Array.prototype),
    Symbol.toStringTag,
  ).get;
  const { fill: fillBytes, indexOf: indexOfByte } = Uint8Array.prototype;
  let inspectedBytes = 50;

  const isBytes = (value) => value instanceof Uint8Array || typedArrayName.call(value) === "Uint8Array";
  const isArrayBuffer = (value) => kindOf(value)?.endsWith("ArrayBuffer") === true;

  function checkBytes(value, name) {
    if (!isBytes(value)) throw errors().ERR_INVALID_ARG_TYPE(name, BYTES, value);
  }

  function checkOffset(value, name, most = MAX_LENGTH) {
    const isValid = typeof value === "number" && (value | 0) === value && value >= 0 && value <= most;
    return isValid ? value : errors().check.integer(value, name, 0, most);
  }

  function checkSize(size) {
    if (!(typeof size === "number" && size >= 0 && size <= MAX_LENGTH)) errors().check.number(size, "size", 0, MAX_LENGTH);
    return Math.trunc(size);
  }

  // An index as `slice` takes it: from the end if negative, and never outside.
  function clampIndex(index, length) {
    index = Math.trunc(index) || 0;
    return index < 0 ? Math.max(length + index, 0) : Math.min(index, length);
  }

  // Making buffers

  let hasWarned = false;

  function warnOfConstructor() {
    const caller = load("node/call_sites").callSites(Buffer, 1)[0]?.getFileName?.();
    if (hasWarned || /[\\/]node_modules[\\/]/.test(caller)) return;
    hasWarned = true;
    const advice = "Buffer() is deprecated due to security and usability issues. " +
      "Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.";
    load("node/process").emitWarning(advice, "DeprecationWarning", "DEP0005");
  }

  function Buffer(value, encodingOrOffset, length) {
    if (!hasWarned) warnOfConstructor();
    if (typeof value !== "number") return from(value, encodingOrOffset, length);
    if (typeof encodingOrOffset === "string") throw errors().ERR_INVALID_ARG_TYPE("string", "string", value);
    return alloc(value);
  }

  // What `map`, `filter` and the other methods of typed arrays make their results with.
  class Species extends Uint8Array {}
  const prototype = Species.prototype;
  prototype.constructor = Buffer;
  Buffer.prototype = prototype;
  Object.setPrototypeOf(Buffer, Uint8Array);
  Object.defineProperty(Buffer, Symbol.species, { value: Species, configurable: true });

  let pool = null;
  let poolBytes = new Uint8Array(0);
  let poolUsed = 0;

  // Whether the pool has room for that many bytes, after it has been replaced if need be.
  function reserve(size) {
    if (size >= Buffer.poolSize >>> 1) return false;
    if (poolUsed + size > poolBytes.length) {
      poolBytes = new Uint8Array((pool = natives.pinBuffer(new ArrayBuffer(Buffer.poolSize))));
      poolUsed = 0;
    }
    return true;
  }

  function cutFromPool(size) {
    const buffer = newBytes(prototype, pool, poolUsed, size);
    poolUsed += (size + POOL_ALIGNMENT - 1) & -POOL_ALIGNMENT;
    return buffer;
  }

  const allocateAlone = (size) => zeroedBytes(prototype, size);
  const allocate = (size) => (size > 0 && reserve(size) ? cutFromPool(size) : allocateAlone(size));

  function fromText(text, encoding) {
    const most = text.length * MOST_BYTES_PER_CHARACTER;
    if (most === 0 || !reserve(most)) return encodeText(text, encoding, prototype);
    return cutFromPool(writeText(poolBytes, text, poolUsed, poolUsed + most, encoding));
  }

  function fromItems(items) {
    if (!(items.length > 0)) return allocateAlone(0);
    const buffer = allocate(Math.trunc(items.length));
    buffer.set(items);
    return buffer;
  }

  function overArrayBuffer(arrayBuffer, start, length) {
    start = +start || 0;
    const room = arrayBuffer.byteLength - start;
    if (room < 0) throw errors().ERR_BUFFER_OUT_OF_BOUNDS("offset");
    if (length === undefined) return new Species(arrayBuffer, start);
    length = Math.max(+length || 0, 0);
    if (length > room) throw errors().ERR_BUFFER_OUT_OF_BOUNDS("length");
    return newBytes(prototype, arrayBuffer, Math.trunc(start), Math.trunc(length));
  }

  function from(value, encodingOrOffset, length) {
    if (typeof value === "string") {
      const isNamed = typeof encodingOrOffset === "string" && encodingOrOffset !== "";
      return fromText(value, isNamed ? encodingNumber(encodingOrOffset) : UTF8);
    }
    if (typeof value === "object" && value !== null) {
      if (value instanceof Uint8Array || Array.isArray(value)) return fromItems(value);
      if (isArrayBuffer(value)) return overArrayBuffer(value, encodingOrOffset, length);
      const inner = value.valueOf?.();
      if (inner !== value && inner !== null && (typeof inner === "string" || typeof inner === "object")) {
        return from(inner, encodingOrOffset, length);
      }
      if (value.length !== undefined || isArrayBuffer(value.buffer)) {
        return fromItems(typeof value.length === "number" ? value : []);
      }
      if (value.type === "Buffer" && Array.isArray(value.data)) return fromItems(value.data);
      const primitive = typeof value[Symbol.toPrimitive] === "function" ? value[Symbol.toPrimitive]("string") : null;
      if (typeof primitive === "string") return from(primitive, encodingOrOffset);
    }
    const accepted = ["string", "Buffer", "ArrayBuffer", "Array", "Array-like Object"];
    throw errors().ERR_INVALID_ARG_TYPE("first argument", accepted, value);
  }

  function alloc(size, filler, encoding) {
    const buffer = allocateAlone(checkSize(size));
    return filler === undefined || filler === 0 || size === 0 ? buffer : fill(buffer, filler, 0, buffer.length, encoding);
  }

  function compare(first, second) {
    checkBytes(first, "buf1");
    checkBytes(second, "buf2");
    return compareBytes(first, 0, first.length, second, 0, second.length);
  }

  function byteLength(value, encoding) {
    if (typeof value === "string") return textLength(value, (encoding && findEncoding(encoding)) || UTF8);
    if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
    throw errors().ERR_INVALID_ARG_TYPE("string", ["string", "Buffer", "ArrayBuffer"], value);
  }

  function concat(list, length) {
    if (!Array.isArray(list)) errors().check.array(list, "list");
    if (list.length === 0) return allocateAlone(0);
    if (length !== undefined) checkOffset(length, "length");
    let total = 0;
    for (let index = 0; index < list.length; index++) {
      if (!isBytes(list[index])) checkBytes(list[index], `list[${index}]`);
      total += list[index].byteLength;
    }
    const joined = allocate(length ?? total);
    let used = 0;
    for (let index = 0; index < list.length; index++) used += copyBytes(list[index], 0, undefined, joined, used);
    if (used < joined.length) fillBytes.call(joined, 0, used);
    return joined;
  }

  function copyBytesFrom(view, start = 0, length = undefined) {
    if (kindOf(view) !== "TypedArray") throw errors().ERR_INVALID_ARG_TYPE("view", "TypedArray", view);
    start = Math.min(checkOffset(start, "offset"), view.length);
    length = Math.min(length === undefined ? Infinity : checkOffset(length, "length"), view.length - start);
    const copy = allocate(length * view.BYTES_PER_ELEMENT);
    copyBytes(view, start * view.BYTES_PER_ELEMENT, undefined, copy, 0);
    return copy;
  }

  Object.assign(Buffer, {
    poolSize: 65536,
    from,
    copyBytesFrom,
    of: (...items) => new Species(items),
    alloc,
    // Packages also call these with `new`.
    allocUnsafe: function (size) { return allocate(checkSize(size)); },
    allocUnsafeSlow: function (size) { return allocateAlone(checkSize(size)); },
    isBuffer: (value) => value instanceof Buffer,
    compare,
    isEncoding: (name) => typeof name === "string" && findEncoding(name) !== undefined,
    concat,
    byteLength,
  });

  // Filling, searching and swapping

  function patternOf(filler, encoding) {
    if (typeof filler !== "string") return ArrayBuffer.isView(filler) ? filler : null;
    if (encoding !== undefined && encoding !== null && typeof encoding !== "string") {
      errors().check.string(encoding, "encoding");
    }
    const pattern = encodeText(filler, encoding ? encodingNumber(encoding) : UTF8);
    return filler === "" ? Uint8Array.of(0) : pattern;
  }

  function fill(buffer, filler, start, end, encoding) {
    if (typeof filler === "number" && start === undefined) return fillBytes.call(buffer, filler);
    if (typeof filler === "string" && (start === undefined || typeof start === "string")) {
      [start, end, encoding] = [undefined, undefined, start];
    } else if (typeof filler === "string" && typeof end === "string") {
      [end, encoding] = [undefined, end];
    }
    const pattern = typeof filler === "number" ? null : patternOf(filler, encoding);
    end = start === undefined || end === undefined ? buffer.length : end;
    start = start === undefined ? 0 : checkOffset(start, "offset");
    if (start >= checkOffset(end, "end", buffer.length)) return buffer;
    if (end > buffer.byteLength) throw errors().ERR_BUFFER_OUT_OF_BOUNDS();
    if (pattern === null) return fillBytes.call(buffer, filler, start, end);
    if (pattern.byteLength === 0) throw errors().ERR_INVALID_ARG_VALUE("value", filler);
    let filled = copyBytes(pattern, 0, end - start, buffer, start);
    while (filled > 0 && start + filled < end) {
      filled += copyBytes(buffer, start, start + Math.min(filled, end - start - filled), buffer, start + filled);
    }
    return buffer;
  }

  function search(buffer, sought, start, encoding, goesBack) {
    if (!(buffer instanceof Uint8Array)) errors().check.bytes(buffer);
    if (typeof sought === "number" && start === undefined && !goesBack) return indexOfByte.call(buffer, sought & 0xff);
    if (typeof start === "string") [start, encoding] = [undefined, start];
    const length = buffer.byteLength;
    start = Math.trunc(+start);
    if (start !== start) start = goesBack ? length : 0;
    if (start < 0) start += length;
    if (typeof sought === "number") {
      if (!goesBack) return indexOfByte.call(buffer, sought & 0xff, Math.max(start, 0));
      return start < 0 ? -1 : Uint8Array.prototype.lastIndexOf.call(buffer, sought & 0xff, start);
    }
    let needle = sought;
    if (typeof sought === "string") needle = encodeText(sought, encoding === undefined ? UTF8 : encodingNumber(encoding));
    else if (!isBytes(sought)) throw errors().ERR_INVALID_ARG_TYPE("value", ["number", "string", ...BYTES], sought);
    if (needle.length === 0) return Math.min(Math.max(start, 0), length);
    if (goesBack ? start < 0 : start > length) return -1;
    start = Math.min(Math.max(start, 0), length);
    if (encoding === undefined || findEncoding(encoding) !== UTF16) return indexOfBytes(buffer, needle, start, goesBack);
    // Two-byte text is searched by whole code units.
    const unitsOf = (bytes) => readText(bytes, 0, undefined, UTF16);
    if (needle.length < 2) return -1;
    const found = unitsOf(buffer)[goesBack ? "lastIndexOf" : "indexOf"](unitsOf(needle), start >>> 1);
    return found < 0 ? -1 : found * 2;
  }

  function swap(buffer, width) {
    const length = buffer.length;
    if (length % width !== 0) throw errors().ERR_INVALID_BUFFER_SIZE(`${width * 8}-bits`);
    for (let start = 0; start < length; start += width) {
      for (let low = start, high = start + width - 1; low < high; low++, high--) {
        const byte = buffer[low];
        buffer[low] = buffer[high];
        buffer[high] = byte;
      }
    }
    return buffer;
  }

  // Text

  function toString(encoding, start, end) {
    const length = this.length;
    start = start > 0 ? Math.trunc(start) : 0;
    end = end === undefined || end > length ? length : Math.trunc(end) || 0;
    if (end <= start) return "";
    return readChecked(this, start, end, encoding === undefined ? UTF8 : encodingNumber(encoding));
  }

  function write(text, start, length, encoding) {
    if (typeof start === "string" && length === undefined) [start, encoding] = [undefined, start];
    else if (typeof length === "string") [length, encoding] = [undefined, length];
    const size = this.length;
    const end = start === undefined || length === undefined ? size : start + length;
    start = start === undefined ? 0 : checkOffset(start, "offset", size);
    if (length !== undefined) checkOffset(length, "length", size);
    const number = encoding ? encodingNumber(encoding) : UTF8;
    if (typeof text !== "string") throw errors().coded(TypeError, "ERR_INVALID_ARG_TYPE", "argument must be a string");
    return writeText(this, text, start, end, number);
  }

  // Such as `utf8Slice` and `hexWrite`: they are not documented, but packages call them for speed.
  const CODECS = { utf8: UTF8, latin1: LATIN1, ascii: ASCII, ucs2: UTF16, base64: BASE64, base64url: BASE64URL, hex: HEX };
  for (const name in CODECS) {
    const encoding = CODECS[name];
    prototype[`${name}Slice`] = function (start = 0, end = this.length) {
      if (start < 0 || start > this.length) throw errors().ERR_BUFFER_OUT_OF_BOUNDS();
      if (end < 0 || end > this.length) throw errors().coded(RangeError, "ERR_OUT_OF_RANGE", "Index out of range");
      return readChecked(this, +start, +end, encoding);
    };
    prototype[`${name}Write`] = function (text, start = 0, length = this.length - start) {
      if (start < 0 || start > this.length) throw errors().ERR_BUFFER_OUT_OF_BOUNDS("offset");
      if (length < 0 || (encoding <= ASCII && length > this.length - start)) throw errors().ERR_BUFFER_OUT_OF_BOUNDS("length");
      return writeText(this, text, +start, +start + +length, encoding);
    };
  }

  function subarray(start, end) {
    const length = this.length;
    start = clampIndex(start, length);
    end = end === undefined ? length : clampIndex(end, length);
    return newBytes(prototype, this.buffer, this.byteOffset + start, Math.max(end - start, 0));
  }

  function inspect(depth, options) {
    const extra = this.length - inspectedBytes;
    const parts = Array.from(subarray.call(this, 0, inspectedBytes), (byte) => byte.toString(16).padStart(2, "0"));
    if (extra > 0) parts.push(`... ${extra} more byte${extra > 1 ? "s" : ""}`);
    const properties = options ? load("web/inspect").showNamedProperties(this, options) : "";
    return `<${this.constructor?.name || "Buffer"} ${[parts.join(" "), properties].filter(Boolean).join(", ")}>`;
  }

  const isOffset = (value) => value === undefined || (typeof value === "number" && value >= 0);

  function nonNegative(value, name) {
    value = Math.floor(value) || 0;
    if (value < 0) throw errors().ERR_OUT_OF_RANGE(name, ">= 0", value);
    return value;
  }

  Object.assign(prototype, load("node/buffer_numbers"), {
    toString,
    toLocaleString: toString,
    write,
    subarray,
    inspect,
    [Symbol.for("nodejs.util.inspect.custom")]: inspect,

    slice(start, end) {
      return this.subarray(start, end);
    },

    copy(target, targetStart, start, end) {
      const areOffsetsPlain = isOffset(targetStart) && isOffset(start) && isOffset(end) && !(start > this.length);
      if (areOffsetsPlain && this instanceof Uint8Array && target instanceof Uint8Array) {
        return copyBytes(this, start, end, target, targetStart);
      }
      if (!ArrayBuffer.isView(this)) throw errors().ERR_INVALID_ARG_TYPE("source", BYTES, this);
      if (!ArrayBuffer.isView(target)) throw errors().ERR_INVALID_ARG_TYPE("target", BYTES, target);
      targetStart = nonNegative(targetStart, "targetStart");
      start = Math.floor(start) || 0;
      if (start < 0 || start > this.byteLength) {
        throw errors().ERR_OUT_OF_RANGE("sourceStart", `>= 0 && <= ${this.byteLength}`, start);
      }
      return copyBytes(this, start, end === undefined ? end : nonNegative(end, "sourceEnd"), target, targetStart);
    },

    equals(other) {
      checkBytes(other, "otherBuffer");
      return this.length === other.length && compareBytes(this, 0, this.length, other, 0, other.length) === 0;
    },

    compare(target, targetStart = 0, targetEnd = target?.length, start = 0, end = this.length) {
      checkBytes(target, "target");
      checkOffset(targetStart, "targetStart");
      checkOffset(targetEnd, "targetEnd", target.length);
      checkOffset(start, "sourceStart");
      checkOffset(end, "sourceEnd", this.length);
      return compareBytes(this, start, Math.max(start, end), target, targetStart, Math.max(targetStart, targetEnd));
    },

    indexOf(sought, start, encoding) { return search(this, sought, start, encoding, false); },
    lastIndexOf: function lastIndexOf(sought, start, encoding) { return search(this, sought, start, encoding, true); },
    includes(sought, start, encoding) { return search(this, sought, start, encoding, false) !== -1; },
    fill(filler, start, end, encoding) { return fill(this, filler, start, end, encoding); },
    swap16() { return swap(this, 2); },
    swap32() { return swap(this, 4); },
    swap64() { return swap(this, 8); },
    toJSON() { return { type: "Buffer", data: Array.from(this) }; },
  });
  Object.defineProperties(prototype, {
    parent: { enumerable: true, get() { return this instanceof Buffer ? this.buffer : undefined; } },
    offset: { enumerable: true, get() { return this instanceof Buffer ? this.byteOffset : undefined; } },
  });

  // The module's other members

  function contentOf(input) {
    if (kindOf(input) !== "TypedArray" && !isArrayBuffer(input)) {
      throw errors().ERR_INVALID_ARG_TYPE("input", ["ArrayBuffer", "Buffer", "TypedArray"], input);
    }
    if ((input.buffer ?? input).detached) throw errors().ERR_INVALID_STATE("Cannot validate on a detached buffer");
    return input;
  }

  function transcode(source, fromName, toName) {
    checkBytes(source, "source");
    const [fromEncoding, toEncoding] = [findEncoding(fromName), findEncoding(toName)];
    if (!(fromEncoding <= UTF16 && toEncoding <= UTF16)) {
      const code = "U_ILLEGAL_ARGUMENT_ERROR";
      throw Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno: 1 });
    }
    const text = readText(source, 0, undefined, fromEncoding);
    const unwritable = toEncoding === ASCII ? /[^\0-\x7f]/gu : toEncoding === LATIN1 ? /[^\0-\xff]/gu : null;
    return fromText(unwritable ? text.replace(unwritable, "?") : text, toEncoding);
  }

  return {
    Buffer,
    transcode,
    isUtf8: (input) => natives.isUtf8(contentOf(input)),
    isAscii: (input) => natives.isAscii(contentOf(input)),
    kMaxLength: MAX_LENGTH,
    kStringMaxLength: MAX_STRING_LENGTH,
    constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
    get INSPECT_MAX_BYTES() { return inspectedBytes; },
    set INSPECT_MAX_BYTES(count) { inspectedBytes = errors().check.number(count, "INSPECT_MAX_BYTES", 0); },
    get atob() { return load("web/encoding").atob; },
    get btoa() { return load("web/encoding").btoa; },
    resolveObjectURL: (url) => load("web/blob").objectUrls.get(`${url}`),
    get Blob() { return load("web/blob").Blob; },
    get File() { return load("web/blob").File; },
  };
};
