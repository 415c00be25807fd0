// The methods of Buffer that read and write numbers, such as `readUInt32BE`.
// The common widths are each spelled out, so that the optimizer sees small functions with feedback of their own.
"use strict";
(host, load) => {
  const errors = () => load("node/errors");
  const MOST_INTEGER_BYTES = 6;
  // Floats and BigInts pass through here.
  const scratch = new DataView(new ArrayBuffer(8));

  function refuseOffset(offset, last, name = "offset", first = 0) {
    const { check, ERR_OUT_OF_RANGE, ERR_BUFFER_OUT_OF_BOUNDS } = errors();
    check.number(offset, name);
    if (Math.floor(offset) !== offset) throw ERR_OUT_OF_RANGE(name, "an integer", offset);
    throw last < 0 ? ERR_BUFFER_OUT_OF_BOUNDS() : ERR_OUT_OF_RANGE(name, `>= ${first} and <= ${last}`, offset);
  }

  function need(bytes, offset, width) {
    if (typeof offset !== "number" || bytes[offset] === undefined || bytes[offset + width - 1] === undefined) {
      refuseOffset(offset, bytes.length - width);
    }
  }

  function refuseValue(value, least, most, width) {
    const suffix = typeof least === "bigint" ? "n" : "";
    const power = (bits) => `2${suffix} ** ${bits}${suffix}`;
    const range = width <= 4 ? `>= ${least} and <= ${most}`
      : least < 0 ? `>= -(${power(width * 8 - 1)}) and < ${power(width * 8 - 1)}`
      : `>= 0${suffix} and < ${power(width * 8)}`;
    throw errors().ERR_OUT_OF_RANGE("value", range, value);
  }

  function within(value, least, most, width) {
    if (value < least || value > most) refuseValue(value, least, most, width);
    return value;
  }

  function get8(bytes, at) {
    need(bytes, at, 1);
    return bytes[at];
  }

  function getLittle16(bytes, at) {
    need(bytes, at, 2);
    return bytes[at] | (bytes[at + 1] << 8);
  }

  function getBig16(bytes, at) {
    need(bytes, at, 2);
    return (bytes[at] << 8) | bytes[at + 1];
  }

  function getLittle32(bytes, at) {
    need(bytes, at, 4);
    return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  }

  function getBig32(bytes, at) {
    need(bytes, at, 4);
    return (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
  }

  function put8(bytes, value, at) {
    need(bytes, at, 1);
    bytes[at] = value;
    return at + 1;
  }

  function put16(bytes, value, at, isLittle) {
    need(bytes, at, 2);
    bytes[isLittle ? at : at + 1] = value;
    bytes[isLittle ? at + 1 : at] = value >> 8;
    return at + 2;
  }

  function put32(bytes, value, at, isLittle) {
    need(bytes, at, 4);
    bytes[isLittle ? at : at + 3] = value;
    bytes[isLittle ? at + 1 : at + 2] = value >> 8;
    bytes[isLittle ? at + 2 : at + 1] = value >> 16;
    bytes[isLittle ? at + 3 : at] = value >> 24;
    return at + 4;
  }

  function toScratch(bytes, at, width) {
    need(bytes, at, width);
    scratch.setInt32(0, getLittle32(bytes, at), true);
    if (width === 8) scratch.setInt32(4, getLittle32(bytes, at + 4), true);
    return scratch;
  }

  function fromScratch(bytes, at, width) {
    need(bytes, at, width);
    const next = put32(bytes, scratch.getInt32(0, true), at, true);
    return width === 8 ? put32(bytes, scratch.getInt32(4, true), next, true) : next;
  }

  function putFloat(bytes, value, at, isLittle) {
    scratch.setFloat32(0, +value, isLittle);
    return fromScratch(bytes, at, 4);
  }

  function putDouble(bytes, value, at, isLittle) {
    scratch.setFloat64(0, +value, isLittle);
    return fromScratch(bytes, at, 8);
  }

  function putBigInt(bytes, value, at, isSigned, isLittle) {
    if (isSigned) within(value, -0x8000000000000000n, 0x7fffffffffffffffn, 8);
    else within(value, 0n, 0xffffffffffffffffn, 8);
    scratch.setBigInt64(0, value & 0xffffffffffffffffn, isLittle);
    return fromScratch(bytes, at, 8);
  }

  function checkWidth(width) {
    if (!(Number.isInteger(width) && width >= 1 && width <= MOST_INTEGER_BYTES)) {
      refuseOffset(width, MOST_INTEGER_BYTES, "byteLength", 1);
    }
  }

  function getInteger(bytes, at, width, isSigned, isLittle) {
    if (at === undefined) refuseOffset(at);
    checkWidth(width);
    need(bytes, at, width);
    let value = 0;
    for (let index = 0; index < width; index++) value = value * 256 + bytes[at + (isLittle ? width - 1 - index : index)];
    return isSigned && value >= 256 ** width / 2 ? value - 256 ** width : value;
  }

  function putInteger(bytes, value, at, width, isSigned, isLittle) {
    checkWidth(width);
    const least = isSigned ? -(256 ** width) / 2 : 0;
    value = Math.trunc(within(+value, least, least + 256 ** width - 1, width));
    need(bytes, at, width);
    for (let index = 0; index < width; index++, value = Math.floor(value / 256)) {
      bytes[at + (isLittle ? index : width - 1 - index)] = value;
    }
    return at + width;
  }

  const methods = {
    readUInt8(at = 0) { return get8(this, at); },
    readInt8(at = 0) { return (get8(this, at) << 24) >> 24; },
    readUInt16LE(at = 0) { return getLittle16(this, at); },
    readUInt16BE(at = 0) { return getBig16(this, at); },
    readInt16LE(at = 0) { return (getLittle16(this, at) << 16) >> 16; },
    readInt16BE(at = 0) { return (getBig16(this, at) << 16) >> 16; },
    readUInt32LE(at = 0) { return getLittle32(this, at) >>> 0; },
    readUInt32BE(at = 0) { return getBig32(this, at) >>> 0; },
    readInt32LE(at = 0) { return getLittle32(this, at); },
    readInt32BE(at = 0) { return getBig32(this, at); },
    readUIntLE(at, width) { return getInteger(this, at, width, false, true); },
    readUIntBE(at, width) { return getInteger(this, at, width, false, false); },
    readIntLE(at, width) { return getInteger(this, at, width, true, true); },
    readIntBE(at, width) { return getInteger(this, at, width, true, false); },
    readFloatLE(at = 0) { return toScratch(this, at, 4).getFloat32(0, true); },
    readFloatBE(at = 0) { return toScratch(this, at, 4).getFloat32(0, false); },
    readDoubleLE(at = 0) { return toScratch(this, at, 8).getFloat64(0, true); },
    readDoubleBE(at = 0) { return toScratch(this, at, 8).getFloat64(0, false); },
    readBigUInt64LE(at = 0) { return toScratch(this, at, 8).getBigUint64(0, true); },
    readBigUInt64BE(at = 0) { return toScratch(this, at, 8).getBigUint64(0, false); },
    readBigInt64LE(at = 0) { return toScratch(this, at, 8).getBigInt64(0, true); },
    readBigInt64BE(at = 0) { return toScratch(this, at, 8).getBigInt64(0, false); },

    writeUInt8(value, at = 0) { return put8(this, within(+value, 0, 0xff, 1), at); },
    writeInt8(value, at = 0) { return put8(this, within(+value, -0x80, 0x7f, 1), at); },
    writeUInt16LE(value, at = 0) { return put16(this, within(+value, 0, 0xffff, 2), at, true); },
    writeUInt16BE(value, at = 0) { return put16(this, within(+value, 0, 0xffff, 2), at, false); },
    writeInt16LE(value, at = 0) { return put16(this, within(+value, -0x8000, 0x7fff, 2), at, true); },
    writeInt16BE(value, at = 0) { return put16(this, within(+value, -0x8000, 0x7fff, 2), at, false); },
    writeUInt32LE(value, at = 0) { return put32(this, within(+value, 0, 0xffffffff, 4) | 0, at, true); },
    writeUInt32BE(value, at = 0) { return put32(this, within(+value, 0, 0xffffffff, 4) | 0, at, false); },
    writeInt32LE(value, at = 0) { return put32(this, within(+value, -0x80000000, 0x7fffffff, 4), at, true); },
    writeInt32BE(value, at = 0) { return put32(this, within(+value, -0x80000000, 0x7fffffff, 4), at, false); },
    writeUIntLE(value, at, width) { return putInteger(this, value, at, width, false, true); },
    writeUIntBE(value, at, width) { return putInteger(this, value, at, width, false, false); },
    writeIntLE(value, at, width) { return putInteger(this, value, at, width, true, true); },
    writeIntBE(value, at, width) { return putInteger(this, value, at, width, true, false); },
    writeFloatLE(value, at = 0) { return putFloat(this, value, at, true); },
    writeFloatBE(value, at = 0) { return putFloat(this, value, at, false); },
    writeDoubleLE(value, at = 0) { return putDouble(this, value, at, true); },
    writeDoubleBE(value, at = 0) { return putDouble(this, value, at, false); },
    writeBigUInt64LE(value, at = 0) { return putBigInt(this, value, at, false, true); },
    writeBigUInt64BE(value, at = 0) { return putBigInt(this, value, at, false, false); },
    writeBigInt64LE(value, at = 0) { return putBigInt(this, value, at, true, true); },
    writeBigInt64BE(value, at = 0) { return putBigInt(this, value, at, true, false); },
  };
  for (const name of Object.keys(methods)) methods[name.replace("UInt", "Uint")] = methods[name];
  return methods;
};
