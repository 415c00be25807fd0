// Version 15 of the format in which Node stores values, so that each reads what the other wrote.
// A value is a letter, its tag, and then its content. Counts are base-128 varints, and objects are numbered as they start.
"use strict";
(host, load) => {
  const { Buffer } = load("node/buffer");
  const { check } = load("node/errors");
  const { kindOf, internalSlots } = load("natives");
  const VERSION = 15;
  const HEADER = 0xff;
  const CONSTANTS = new Map([["_", undefined], ["0", null], ["T", true], ["F", false]]);
  const CONSTANT_TAGS = new Map([...CONSTANTS].map(([tag, value]) => [value, tag]));
  const ERRORS = { E: EvalError, R: RangeError, F: ReferenceError, S: SyntaxError, T: TypeError, U: URIError };
  const FLAG_BITS = { g: 1, i: 2, m: 4, y: 8, u: 16, s: 32, d: 128, v: 256 };
  // In the order of the numbers that Node gives them, each with the letter that V8 does.
  const VIEWS = [
    [Int8Array, "b"], [Uint8Array, "B"], [Uint8ClampedArray, "C"], [Int16Array, "w"], [Uint16Array, "W"],
    [Int32Array, "d"], [Uint32Array, "D"], [Float32Array, "f"], [Float64Array, "F"], [DataView, "?"], [Buffer, "B"],
    [BigInt64Array, "q"], [BigUint64Array, "Q"], [Float16Array, "h"],
  ];
  const viewIndexOf = (view) => VIEWS.findIndex(([View]) => View.name === view[Symbol.toStringTag]);
  const bytesOf = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
  // Up to this length, a loop copies text sooner than a call does.
  const SHORT_TEXT = 16;
  const keyOf = (name) => (name.charCodeAt(0) < 58 && String(name >>> 0) === name && name < 2 ** 32 - 1 ? Number(name) : name);
  const define = (owner, key, value, enumerable = true) =>
    Object.defineProperty(owner, key, { value, writable: true, enumerable, configurable: true });

  class Serializer {
    #bytes = Buffer.allocUnsafeSlow(256);
    #length = 0;
    #numbers = new Map();
    #transferred = new Map();
    #viewsAreHosts = false;

    // Where that many bytes go. It may replace #bytes.
    #reserve(count) {
      if (this.#length + count > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * (this.#length + count));
      return (this.#length += count) - count;
    }
    #byte(byte) {
      const at = this.#reserve(1);
      this.#bytes[at] = byte;
    }
    #count(number) {
      for (; number > 127; number = Math.floor(number / 128)) this.#byte(number % 128 | 128);
      this.#byte(number);
    }
    #tag(letter, first, second) {
      this.#byte(letter.charCodeAt(0));
      if (first !== undefined) this.#count(first);
      if (second !== undefined) this.#count(second);
    }
    writeHeader() { this.#tag(String.fromCharCode(HEADER), VERSION); }
    writeUint32(number) { this.#count(number >>> 0); }
    writeUint64(high, low) {
      let number = (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
      for (; number > 127n; number >>= 7n) this.#byte(Number(number & 127n) | 128);
      this.#byte(Number(number));
    }
    writeDouble(number) {
      const at = this.#reserve(8);
      this.#bytes.writeDoubleLE(number, at);
    }
    writeRawBytes(source) {
      const at = this.#reserve(check.bytes(source, "source").byteLength);
      this.#bytes.set(bytesOf(source), at);
    }
    releaseBuffer() {
      const bytes = this.#bytes.subarray(0, this.#length);
      [this.#bytes, this.#length] = [Buffer.allocUnsafeSlow(0), 0];
      return bytes;
    }
    transferArrayBuffer(id, buffer) { this.#transferred.set(buffer, id); }
    _setTreatArrayBufferViewsAsHostObjects(flag) { this.#viewsAreHosts = flag; }
    _getDataCloneError(message) { return new Error(message); }

    #string(text) {
      const isWide = /[^\0-\xff]/.test(text);
      const size = text.length << isWide;
      // Wide text starts at an even offset.
      if (isWide && (this.#length + Math.ceil(size.toString(2).length / 7)) % 2 === 0) this.#byte(0);
      this.#tag(isWide ? "c" : '"', size);
      const at = this.#reserve(size);
      if (isWide || size > SHORT_TEXT) this.#bytes.write(text, at, size, isWide ? "utf16le" : "latin1");
      else for (let index = 0; index < size; index++) this.#bytes[at + index] = text.charCodeAt(index);
    }
    #bigint(tag, value) {
      const digits = value === 0n ? "" : (value < 0n ? -value : value).toString(16);
      const bytes = Buffer.from(digits.padStart(Math.ceil(digits.length / 16) * 16, "0"), "hex").reverse();
      this.#tag(tag, bytes.length * 2 + (value < 0n));
      this.writeRawBytes(bytes);
    }
    #number(tag, number) {
      this.#tag(tag);
      this.writeDouble(number);
    }
    #refuse(value) {
      const shown = typeof value === "object" ? `#<${value.constructor?.name ?? "Object"}>` : String(value);
      throw this._getDataCloneError(`${shown} could not be cloned.`);
    }

    writeValue(value) {
      if (typeof value === "string") this.#string(value);
      else if (typeof value === "bigint") this.#bigint("Z", value);
      else if (typeof value === "number" && Object.is(value, value | 0)) this.#tag("I", ((value << 1) ^ (value >> 31)) >>> 0);
      else if (typeof value === "number") this.#number("N", value);
      else if (CONSTANT_TAGS.has(value)) this.#tag(CONSTANT_TAGS.get(value));
      else if (typeof value !== "object") this.#refuse(value);
      else if (this.#numbers.has(value)) this.#tag("^", this.#numbers.get(value));
      else this.#object(value, kindOf(value));
      return true;
    }
    #properties(owner, names) {
      for (const name of names) {
        this.writeValue(keyOf(name));
        this.writeValue(owner[name]);
      }
      return names.length;
    }
    #array(array) {
      const [names, length] = [Object.keys(array), array.length];
      const isDense = length === 0 || names[length - 1] === String(length - 1);
      this.#tag(isDense ? "A" : "a", length);
      if (isDense) for (let index = 0; index < length; index++) this.writeValue(array[index]);
      this.#tag(isDense ? "$" : "@", this.#properties(array, isDense ? names.slice(length) : names), length);
    }
    #collection(start, end, items) {
      this.#tag(start);
      for (const item of items) this.writeValue(item);
      this.#tag(end, items.length);
    }
    #error(error) {
      const letter = Object.keys(ERRORS).find((each) => ERRORS[each].name === error.name);
      const member = (tag, value) => (this.#tag(tag), this.writeValue(value));
      this.#tag("r");
      if (letter) this.#tag(letter);
      if (Object.hasOwn(error, "message")) member("m", `${error.message}`);
      if (typeof error.stack === "string") member("s", error.stack);
      if (Object.hasOwn(error, "cause")) member("c", error.cause);
      this.#tag(".");
    }
    #object(value, kind) {
      const isView = ArrayBuffer.isView(value);
      if (isView && !this.#viewsAreHosts) this.writeValue(value.buffer);
      this.#numbers.set(value, this.#numbers.size);
      if (isView && !this.#viewsAreHosts) {
        this.#tag("V", VIEWS[viewIndexOf(value)][1].charCodeAt(0), value.byteOffset);
        this.#count(value.byteLength);
        return this.#count(0);
      }
      if (isView) return this.#tag("\\"), this._writeHostObject(value);
      if (this.#transferred.has(value)) return this.#tag("t", this.#transferred.get(value));
      if (kind === "Object") return this.#tag("o"), this.#tag("{", this.#properties(value, Object.keys(value)));
      const [primitive] = internalSlots(value);
      switch (kind) {
        case "Array": return this.#array(value);
        case "Date": return this.#number("D", Date.prototype.getTime.call(value));
        case "Boolean": return this.#tag(primitive ? "y" : "x");
        case "Number": return this.#number("n", primitive);
        case "BigInt": return this.#bigint("z", primitive);
        case "String": return this.#tag("s"), this.#string(primitive);
        case "RegExp":
          this.#tag("R");
          this.#string(value.source);
          return this.#count([...value.flags].reduce((bits, flag) => bits | FLAG_BITS[flag], 0));
        case "Map": return this.#collection(";", ":", [...Map.prototype.entries.call(value)].flat());
        case "Set": return this.#collection("'", ",", [...Set.prototype.values.call(value)]);
        case "ArrayBuffer":
          this.#tag(...(value.resizable ? ["~", value.byteLength, value.maxByteLength] : ["B", value.byteLength]));
          return this.writeRawBytes(new Uint8Array(value));
        case "Error": return this.#error(value);
        default: this.#refuse(value);
      }
    }
  }

  class Deserializer {
    #bytes;
    #position = 0;
    #version = 0;
    #objects = [];
    #transferred = new Map();

    constructor(buffer) { this.#bytes = bytesOf((this.buffer = check.bytes(buffer))); }
    #fail() { throw new Error("Unable to deserialize cloned data."); }
    // Where that many bytes start.
    #skip(count) {
      if (count > this.#bytes.length - this.#position) this.#fail();
      return (this.#position += count) - count;
    }
    readRawBytes(count) { return this.#bytes.subarray(this.#skip(count), this.#position); }
    #text(encoding) { return this.#bytes.toString(encoding, this.#skip(this.#count()), this.#position); }
    #byte() { return this.#bytes[this.#position++] ?? this.#fail(); }
    #count() {
      for (let number = 0, scale = 1; scale <= 2 ** 35; scale *= 128) {
        const byte = this.#byte();
        number += (byte & 127) * scale;
        if (byte < 128) return number;
      }
      this.#fail();
    }
    // Skips padding, and takes the tag if it is that one.
    #accept(letter) {
      while (this.#bytes[this.#position] === 0) this.#position++;
      return this.#bytes[this.#position] === letter.charCodeAt(0) && ++this.#position > 0;
    }
    readHeader() {
      this.#version = this.#accept(String.fromCharCode(HEADER)) ? this.#count() : 0;
      if (this.#version >= 13 && this.#version <= VERSION) return true;
      throw new Error("Unable to deserialize cloned data due to invalid or unsupported version.");
    }
    getWireFormatVersion() { return this.#version; }
    readUint32() { return this.#count(); }
    readUint64() {
      let number = 0n;
      for (let shift = 0n, byte = 128; byte > 127 && shift < 64n; shift += 7n) number |= BigInt((byte = this.#byte()) & 127) << shift;
      return [Number(number >> 32n), Number(number & 0xffffffffn)];
    }
    readDouble() { return this.#bytes.readDoubleLE(this.#skip(8)); }
    transferArrayBuffer(id, buffer) { this.#transferred.set(id, buffer); }

    #bigint() {
      const head = this.#count();
      const magnitude = BigInt(`0x0${Buffer.from(this.readRawBytes(head >>> 1)).reverse().toString("hex")}`);
      return head & 1 ? -magnitude : magnitude;
    }
    #keep(object) { return this.#objects.push(object), object; }
    // Reads items up to the tag `end`, and then that many counts, which say nothing new.
    #until(end, counts, readItem) {
      while (!this.#accept(end)) readItem();
      while (counts-- > 0) this.#count();
    }
    #properties(owner, end, counts) {
      this.#until(end, counts, () => {
        const key = this.readValue(), value = this.readValue();
        if (key in owner) define(owner, key, value);
        else owner[key] = value;
      });
      return owner;
    }
    #denseArray() {
      const array = this.#keep([]);
      for (let index = 0, length = this.#count(); index < length; index++) {
        if (this.#accept("-")) array.length++;
        else array.push(this.readValue());
      }
      return this.#properties(array, "$", 2);
    }
    #arrayBuffer(isResizable) {
      const length = this.#count();
      const options = isResizable ? { maxByteLength: this.#count() } : undefined;
      const bytes = this.readRawBytes(length);
      const buffer = this.#keep(new ArrayBuffer(length, options));
      new Uint8Array(buffer).set(bytes);
      return buffer;
    }
    #view(buffer) {
      const letter = String.fromCharCode(this.#count());
      const [View] = VIEWS.find((view) => view[1] === letter) ?? this.#fail();
      const [offset, size] = [this.#count(), this.#count(), this.#version >= 14 && this.#count()];
      return this.#keep(new View(buffer, offset, size / (View.BYTES_PER_ELEMENT ?? 1)));
    }
    #error() {
      const letter = Object.keys(ERRORS).find((each) => this.#accept(each));
      const error = this.#keep(new (ERRORS[letter] ?? Error)());
      const members = [["m", "message"], ["s", "stack"], ["c", "cause"]];
      this.#until(".", 0, () => {
        const [, name] = members.find(([tag]) => this.#accept(tag)) ?? this.#fail();
        define(error, name, this.readValue(), false);
      });
      return error;
    }
    #hostObject() {
      const number = this.#objects.push(undefined) - 1;
      return (this.#objects[number] = this._readHostObject());
    }

    readValue() {
      const value = this.#tagged();
      return typeof value === "object" && kindOf(value) === "ArrayBuffer" && this.#accept("V") ? this.#view(value) : value;
    }
    #tagged() {
      this.#accept("\0");
      const tag = String.fromCharCode(this.#byte());
      let made;
      switch (tag) {
        case "I": return ((made = this.#count()) >>> 1) ^ -(made & 1);
        case "U": return this.#count();
        case "N": return this.readDouble();
        case "Z": return this.#bigint();
        case '"': return this.#text("latin1");
        case "c": return this.#text("utf16le");
        case "S": return this.#text("utf8");
        case "^": return this.#objects[this.#count()] ?? this.#fail();
        case "o": return this.#properties(this.#keep({}), "{", 1);
        case "A": return this.#denseArray();
        case "a": return this.#properties(Object.assign(this.#keep([]), { length: this.#count() }), "@", 2);
        case "D": return this.#keep(new Date(this.readDouble()));
        case "x": case "y": return this.#keep(Object(tag === "y"));
        case "n": return this.#keep(Object(this.readDouble()));
        case "z": return this.#keep(Object(this.#bigint()));
        case "s": return this.#keep(Object(this.readValue()));
        case "R":
          made = [this.readValue(), this.#count()];
          return this.#keep(new RegExp(made[0], Object.keys(FLAG_BITS).filter((flag) => made[1] & FLAG_BITS[flag]).join("")));
        case ";": return (made = this.#keep(new Map())), this.#until(":", 1, () => made.set(this.readValue(), this.readValue())), made;
        case "'": return (made = this.#keep(new Set())), this.#until(",", 1, () => made.add(this.readValue())), made;
        case "B": case "~": return this.#arrayBuffer(tag === "~");
        case "t": return this.#keep(this.#transferred.get(this.#count()) ?? this.#fail());
        case "r": return this.#error();
        case "\\": return this.#hostObject();
        default: return CONSTANTS.has(tag) ? CONSTANTS.get(tag) : this.#fail();
      }
    }
  }

  // These two write a view without the rest of its buffer, and keep a Buffer a Buffer.
  class DefaultSerializer extends Serializer {
    constructor() {
      super();
      this._setTreatArrayBufferViewsAsHostObjects(true);
    }
    _writeHostObject(view) {
      this.writeUint32(Buffer.isBuffer(view) ? VIEWS.findIndex(([View]) => View === Buffer) : viewIndexOf(view));
      this.writeUint32(view.byteLength);
      this.writeRawBytes(view);
    }
  }

  class DefaultDeserializer extends Deserializer {
    _readHostObject() {
      const [View] = VIEWS[this.readUint32()];
      const { buffer } = new Uint8Array(this.readRawBytes(this.readUint32()));
      return View === Buffer ? Buffer.from(buffer) : new View(buffer);
    }
  }

  return { DefaultDeserializer, DefaultSerializer, Deserializer, Serializer };
};
