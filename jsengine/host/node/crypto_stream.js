// Hashes and ciphers are Transform streams, but few are used as such. So each gets its state as a stream only when
// something asks for it.
"use strict";
(host, load) => {
  const { Transform } = load("node/stream");
  // Where a constructor leaves the stream's options.
  const OPTIONS = Symbol("stream options");

  function inheritWhenUsed(Class) {
    load("node/stream_lifecycle").inherit(Class, Transform);
    const STATES = ["_readableState", "_writableState"];
    for (const name of STATES) {
      Object.defineProperty(Class.prototype, name, {
        configurable: true,
        get() {
          if (Object.hasOwn(this, "constructor")) return undefined;
          for (const each of STATES) this[each] = undefined;
          Transform.call(this, this[OPTIONS]);
          this._writableState.decodeStrings = false;
          return this[name];
        },
        set(value) {
          Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
        },
      });
    }
  }

  return { inheritWhenUsed, OPTIONS };
};
