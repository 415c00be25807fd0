// What readable and writable streams share: construction, failure and destruction. A duplex has a state for each side,
// and these go through both together. Packages read the states' fields, so those have the names that they expect.
"use strict";
(host, load) => {
  const EventEmitter = load("node/events");
  const { Buffer } = load("node/buffer");
  const { nextTick } = load("web/timers");
  const errors = () => load("node/errors");
  const { StreamEvents, emitData } = EventEmitter[Symbol.for("jsengine.streams")];
  // Holds what `destroy` was given while `_construct` was still under way.
  const POSTPONED = Symbol("postponed destruction");
  const defaultMarks = { bytes: 64 * 1024, objects: 16 };

  const getDefaultHighWaterMark = (isObjectMode) => (isObjectMode ? defaultMarks.objects : defaultMarks.bytes);

  function setDefaultHighWaterMark(isObjectMode, mark) {
    defaultMarks[isObjectMode ? "objects" : "bytes"] = errors().check.integer(mark, "value", 0);
  }

  // A Buffer for a string or view, or else null.
  function toBuffer(chunk, encoding) {
    if (chunk instanceof Buffer) return chunk;
    if (typeof chunk === "string") return Buffer.from(chunk, encoding);
    return ArrayBuffer.isView(chunk) ? Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength) : null;
  }

  const notAChunk = (value) =>
    errors().ERR_INVALID_ARG_TYPE("chunk", ["string", "Buffer", "TypedArray", "DataView"], value);

  function checkEncoding(name) {
    if (name === "utf8" || (typeof name === "string" && load("node/encodings").findEncoding(name) !== undefined)) return name;
    throw errors().ERR_UNKNOWN_ENCODING(name);
  }

  const NAMES = {
    readable: { objectMode: "readableObjectMode", mark: "readableHighWaterMark" },
    writable: { objectMode: "writableObjectMode", mark: "writableHighWaterMark" },
  };

  // Sets the fields that both states have. `side` is "readable" or "writable" in a duplex, where options may be per side.
  function initializeState(state, options, side) {
    state.objectMode = !!(options?.objectMode || (side && options?.[NAMES[side].objectMode]));
    const isForBoth = !side || (options?.highWaterMark ?? null) !== null;
    const markName = isForBoth ? "highWaterMark" : NAMES[side].mark;
    const mark = (isForBoth ? options?.highWaterMark : options?.[markName]) ?? getDefaultHighWaterMark(state.objectMode);
    if (!(Number.isInteger(mark) && mark >= 0)) {
      throw errors().ERR_INVALID_ARG_VALUE(`options.${side ? NAMES[side].mark : markName}`, mark);
    }
    state.highWaterMark = mark;
    state.defaultEncoding = checkEncoding(options?.defaultEncoding ?? "utf8");
    state.emitClose = options?.emitClose !== false;
    state.autoDestroy = options?.autoDestroy !== false;
    state.length = 0;
    state.sync = true;
    revive(state);
  }

  function revive(state) {
    state.constructed = true;
    state.destroyed = state.closed = state.closeEmitted = state.errorEmitted = false;
    state.errored = null;
  }

  const statesOf = (stream) => [stream._writableState, stream._readableState].filter(Boolean);
  const isDestroyed = (stream) => !!(stream._writableState?.destroyed || stream._readableState?.destroyed);

  function inBoth(stream, change) {
    if (stream._writableState) change(stream._writableState);
    if (stream._readableState) change(stream._readableState);
  }

  function recordError(stream, error) {
    if (error) for (const state of statesOf(stream)) state.errored ||= error;
  }

  function announceError(stream, error) {
    if (stream._writableState?.errorEmitted || stream._readableState?.errorEmitted) return;
    inBoth(stream, (state) => (state.errorEmitted = true));
    stream.emit("error", error);
  }

  function announceClose(stream, error) {
    if (error) announceError(stream, error);
    inBoth(stream, (state) => (state.closeEmitted = true));
    if (stream._writableState?.emitClose || stream._readableState?.emitClose) stream.emit("close");
  }

  function tearDown(stream, reason, callback) {
    let isDone = false;
    function done(error) {
      if (isDone) return;
      isDone = true;
      recordError(stream, error);
      inBoth(stream, (state) => (state.closed = true));
      if (typeof callback === "function") callback(error);
      nextTick(announceClose, stream, error);
    }
    try {
      stream._destroy(reason || null, done);
    } catch (error) {
      done(error);
    }
  }

  function destroy(error, callback) {
    if (isDestroyed(this)) {
      if (typeof callback === "function") callback();
      return this;
    }
    recordError(this, error);
    inBoth(this, (state) => (state.destroyed = true));
    if ((this._writableState ?? this._readableState).constructed === false) this[POSTPONED] = { error, callback };
    else tearDown(this, error, callback);
    return this;
  }

  function undestroy() {
    for (const state of statesOf(this)) {
      revive(state);
      state.reopen();
    }
  }

  // Destroys the stream with the error or, if it does not destroy itself, only reports it.
  function fail(stream, error, isDeferred) {
    if (isDestroyed(stream)) return;
    if (stream._readableState?.autoDestroy || stream._writableState?.autoDestroy) return void stream.destroy(error);
    if (!error) return;
    recordError(stream, error);
    if (isDeferred) nextTick(announceError, stream, error);
    else announceError(stream, error);
  }

  function combineErrors(inner, outer) {
    if (!inner || !outer || inner === outer) return inner || outer;
    return Object.assign(new AggregateError([outer, inner], outer.message), { code: outer.code });
  }

  function construct(stream) {
    let isDone = false;
    function conclude(error) {
      if (isDone) return fail(stream, error ?? errors().ERR_MULTIPLE_CALLBACK());
      isDone = true;
      inBoth(stream, (state) => (state.constructed = true));
      const postponed = stream[POSTPONED];
      if (postponed) tearDown(stream, combineErrors(error, postponed.error), postponed.callback);
      else if (error) fail(stream, error, true);
      else for (const state of statesOf(stream).reverse()) state.start();
    }
    try {
      stream._construct((error) => nextTick(conclude, error));
    } catch (error) {
      nextTick(conclude, error);
    }
  }

  // The last step of each constructor. `hooks` names the options that may stand for methods, as `read` does for `_read`.
  function adoptHooks(stream, { read, write, writev, final, destroy, construct }, isReadable, isWritable) {
    if (isReadable && typeof read === "function") stream._read = read;
    if (isWritable && typeof write === "function") stream._write = write;
    if (isWritable && typeof writev === "function") stream._writev = writev;
    if (isWritable && typeof final === "function") stream._final = final;
    if (typeof destroy === "function") stream._destroy = destroy;
    if (typeof construct === "function") stream._construct = construct;
  }

  function initializeStream(stream, options, isReadable, isWritable) {
    if (options) adoptHooks(stream, options, isReadable, isWritable);
    if (stream._events === undefined) {
      stream._events = new StreamEvents();
      stream._eventsCount = 0;
    }
    Stream.call(stream, options);
    if (typeof stream._construct === "function") {
      const isScheduled = statesOf(stream).some((state) => !state.constructed);
      inBoth(stream, (state) => (state.constructed = false));
      if (!isScheduled) nextTick(construct, stream);
    }
    if (options?.signal) load("node/stream_finished").addAbortSignal(options.signal, stream);
  }

  // Defines getters on the prototype, and setters where a pair is given.
  function defineAccessors(prototype, accessors) {
    for (const name in accessors) {
      const [get, set] = typeof accessors[name] === "function" ? [accessors[name]] : accessors[name];
      Object.defineProperty(prototype, name, { get, set, configurable: true });
    }
  }

  function inherit(Class, Parent) {
    Object.setPrototypeOf(Class.prototype, Parent.prototype);
    Object.setPrototypeOf(Class, Parent);
  }

  function prependListener(emitter, type, listener) {
    if (typeof emitter.prependListener === "function") return void emitter.prependListener(type, listener);
    const others = emitter._events?.[type];
    if (others) emitter._events[type] = [listener, others].flat();
    else emitter.on(type, listener);
  }

  // The base of all streams, and by itself the oldest kind: an emitter of "data" and "end".
  function Stream(options) {
    EventEmitter.call(this, options);
  }
  inherit(Stream, EventEmitter);

  Stream.prototype.pipe = function pipe(target, options) {
    let isOver = !!target._isStdio || options?.end === false;
    const finishBy = (action) => () => {
      if (!isOver) action();
      isOver = true;
      unlink();
    };
    const onError = (error) => {
      unlink();
      if (this.listenerCount?.("error") === 0 && target.listenerCount?.("error") === 0) this.emit("error", error);
    };
    const links = [
      [this, "data", (chunk) => target.writable && target.write(chunk) === false && this.pause?.()],
      [target, "drain", () => this.readable && this.resume?.()],
      [this, "end", finishBy(() => target.end())],
      [this, "close", finishBy(() => target.destroy?.())],
      [target, "close", () => unlink()],
      [this, "error", onError],
      [target, "error", onError],
    ];
    const unlink = () => links.forEach(([emitter, type, listener]) => emitter.removeListener(type, listener));
    for (const [emitter, type, listener] of links) {
      if (type === "error") prependListener(emitter, type, listener);
      else emitter.on(type, listener);
    }
    target.emit("pipe", this);
    return target;
  };

  // Methods of both Readable and Writable.
  const sharedMethods = {
    _undestroy: undestroy,

    _destroy(error, callback) {
      callback(error);
    },

    [EventEmitter.captureRejectionSymbol](error) {
      this.destroy(error);
    },

    async [Symbol.asyncDispose]() {
      const isComplete = this._readableState ? this.readableEnded : this.writableFinished;
      const reason = this.destroyed || isComplete ? null : new (errors().AbortError)();
      if (!this.destroyed) this.destroy(reason);
      const outcome = await new Promise((resolve) => load("node/stream_finished").finished(this, resolve));
      if (outcome && outcome !== reason) throw outcome;
    },
  };

  return {
    Stream, emitData, sharedMethods, initializeState, initializeStream, destroy, fail, combineErrors, toBuffer,
    notAChunk, checkEncoding, defineAccessors, inherit, prependListener, getDefaultHighWaterMark, setDefaultHighWaterMark,
  };
};
