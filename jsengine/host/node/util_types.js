// https://nodejs.org/api/util.html#utiltypes. These look at what an object is, not at what it inherits from.
"use strict";
(host, load) => {
  const { kindOf, functionTypeOf } = load("natives");
  const KINDS = {
    isArgumentsObject: "Arguments", isArrayBuffer: "ArrayBuffer", isBigIntObject: "BigInt", isBooleanObject: "Boolean",
    isDataView: "DataView", isDate: "Date", isGeneratorObject: "Generator", isMap: "Map", isMapIterator: "MapIterator",
    isModuleNamespaceObject: "Module", isNativeError: "Error", isNumberObject: "Number", isPromise: "Promise",
    isProxy: "Proxy", isRegExp: "RegExp", isSet: "Set", isSetIterator: "SetIterator",
    isSharedArrayBuffer: "SharedArrayBuffer", isStringObject: "String", isSymbolObject: "Symbol",
    isTypedArray: "TypedArray", isWeakMap: "WeakMap", isWeakSet: "WeakSet",
  };
  const ELEMENTS = "Uint8 Uint8Clamped Uint16 Uint32 Int8 Int16 Int32 Float16 Float32 Float64 BigInt64 BigUint64";
  const BOXES = ["String", "Number", "Boolean", "Symbol", "BigInt"];
  const { get: typedArrayName } = Object.getOwnPropertyDescriptor(
    Object.getPrototypeOf(Uint8Array.prototype),
    Symbol.toStringTag,
  );
  const isKeyOf = (script, test) => (value) => kindOf(value) === "Object" && load(script)[test](value);

  const types = {
    isAnyArrayBuffer: (value) => types.isArrayBuffer(value) || types.isSharedArrayBuffer(value),
    isArrayBufferView: ArrayBuffer.isView,
    isAsyncFunction: (value) => functionTypeOf(value).startsWith("Async"),
    isGeneratorFunction: (value) => functionTypeOf(value).includes("Generator"),
    isBoxedPrimitive: (value) => BOXES.includes(kindOf(value)),
    isExternal: () => false,
    isKeyObject: isKeyOf("web/key_brands", "isKeyObject"),
    isCryptoKey: isKeyOf("web/key_brands", "isCryptoKey"),
  };
  for (const [name, kind] of Object.entries(KINDS)) types[name] = (value) => kindOf(value) === kind;
  for (const element of ELEMENTS.split(" ")) {
    const name = `${element}Array`;
    types[`is${name}`] = (value) => typedArrayName.call(value) === name;
  }
  return types;
};
