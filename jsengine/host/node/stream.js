// https://nodejs.org/api/stream.html: the module, and the streams that have two sides.
"use strict";
(host, load) => {
  const lifecycle = load("node/stream_lifecycle");
  const Readable = load("node/stream_readable");
  const Writable = load("node/stream_writable");
  const { nextTick } = load("web/timers");
  const { Stream, inherit } = lifecycle;
  // The callback of a write that waits until the readable side wants more.
  const HELD = Symbol("held callback");

  function Duplex(options) {
    if (!(this instanceof Duplex)) return new Duplex(options);
    this._readableState = new Readable.ReadableState(options, this, true);
    this._writableState = new Writable.WritableState(options, this, true);
    this.allowHalfOpen = options?.allowHalfOpen !== false;
    for (const side of ["readable", "writable"]) {
      if (options?.[side] !== false) continue;
      this[`_${side}State`][side] = false;
      this[`_${side}State`].reopen();
    }
    lifecycle.initializeStream(this, options, true, true);
  }
  inherit(Duplex, Readable);

  for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
    if (!(name in Duplex.prototype) || name === "destroy") Object.defineProperty(Duplex.prototype, name, property);
  }
  lifecycle.defineAccessors(Duplex.prototype, {
    destroyed: [
      function () {
        return !!(this._readableState?.destroyed && this._writableState?.destroyed);
      },
      function (value) {
        if (this._readableState && this._writableState) this._readableState.destroyed = this._writableState.destroyed = value;
      },
    ],
  });
  Object.assign(Duplex, {
    from: (source) => load("node/stream_composition").duplexFrom(source, "body"),
    fromWeb: (pair, options) => load("node/stream_adapters").duplexFromWeb(pair, options),
    toWeb: (stream, options) => load("node/stream_adapters").duplexToWeb(stream, options),
  });

  // Without a callback when a subclass has a `_final` of its own, which has then run already.
  function flushAndEnd(callback) {
    const end = (error, rest) => {
      if (error) return void (callback ? callback(error) : this.destroy(error));
      if (rest !== undefined && rest !== null) this.push(rest);
      this.push(null);
      callback?.();
    };
    if (typeof this._flush === "function" && !this.destroyed) this._flush(end);
    else end();
  }

  function onPrefinish() {
    if (this._final !== flushAndEnd) flushAndEnd.call(this);
  }

  function Transform(options) {
    if (!(this instanceof Transform)) return new Transform(options);
    // If nothing may wait on the readable side, nothing should pile up on the other.
    if ((options?.highWaterMark ?? options?.readableHighWaterMark) === 0) {
      const writableHighWaterMark = options.writableHighWaterMark || 0;
      options = { ...options, highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark };
    }
    Duplex.call(this, options);
    this._readableState.sync = false;
    this[HELD] = null;
    if (typeof options?.transform === "function") this._transform = options.transform;
    if (typeof options?.flush === "function") this._flush = options.flush;
    this.on("prefinish", onPrefinish);
  }
  inherit(Transform, Duplex);

  Object.assign(Transform.prototype, {
    _final: flushAndEnd,

    _transform() {
      throw load("node/errors").ERR_METHOD_NOT_IMPLEMENTED("_transform()");
    },

    _write(chunk, encoding, callback) {
      const output = this._readableState;
      const before = output.length;
      this._transform(chunk, encoding, (error, result) => {
        if (error) return void callback(error);
        if (result !== undefined && result !== null) this.push(result);
        // An early end gets a tick in which to be heard before more is written.
        if (output.ended) nextTick(callback);
        else if (this._writableState.ended || output.length === before || output.length < output.highWaterMark) callback();
        else this[HELD] = callback;
      });
    },

    _read() {
      const callback = this[HELD];
      this[HELD] = null;
      callback?.();
    },
  });

  function PassThrough(options) {
    if (!(this instanceof PassThrough)) return new PassThrough(options);
    Transform.call(this, options);
  }
  inherit(PassThrough, Transform);
  PassThrough.prototype._transform = function _transform(chunk, encoding, callback) {
    callback(null, chunk);
  };

  function duplexPair(options) {
    const sides = [0, 1].map((index) => Object.assign(new Duplex(options), {
      _read: Transform.prototype._read,
      _write(chunk, encoding, callback) {
        if (chunk.length === 0) return nextTick(callback);
        sides[1 - index][HELD] = callback;
        sides[1 - index].push(chunk);
      },
      _final(callback) {
        sides[1 - index].on("end", callback).push(null);
      },
    }));
    return sides;
  }

  // A function of another script, which loads at the first call.
  function forwarded(script, name) {
    const { [name]: forward } = { [name]: (...values) => load(script)[name](...values) };
    return forward;
  }

  Object.assign(Stream, {
    Stream, Readable, Writable, Duplex, Transform, PassThrough, duplexPair,
    pipeline: forwarded("node/stream_pipeline", "pipeline"),
    compose: forwarded("node/stream_composition", "compose"),
    destroy: forwarded("node/stream_finished", "destroyStream"),
    getDefaultHighWaterMark: lifecycle.getDefaultHighWaterMark,
    setDefaultHighWaterMark: lifecycle.setDefaultHighWaterMark,
    _isArrayBufferView: ArrayBuffer.isView,
    _isUint8Array: (value) => value instanceof Uint8Array,
    _uint8ArrayToBuffer: lifecycle.toBuffer,
  });
  for (const name of "finished addAbortSignal isDestroyed isDisturbed isErrored isReadable isWritable".split(" ")) {
    Stream[name] = forwarded("node/stream_finished", name);
  }
  for (const name of ["finished", "pipeline"]) {
    const get = () => load("node/stream_promises")[name];
    Object.defineProperty(Stream[name], Symbol.for("nodejs.util.promisify.custom"), { get, enumerable: true });
  }
  const get = () => load("node/stream_promises");
  return Object.defineProperty(Stream, "promises", { get, enumerable: true, configurable: true });
};
