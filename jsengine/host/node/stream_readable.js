// https://nodejs.org/api/stream.html#readable-streams
// The state does the work. It reaches the stream only through what a subclass may replace: `read`, `_read` and `emit`.
"use strict";
(host, load) => {
  const { Queue } = load("node/queue");
  const { Buffer } = load("node/buffer");
  const { nextTick } = load("web/timers");
  const lifecycle = load("node/stream_lifecycle");
  const { Stream, emitData, fail, toBuffer } = lifecycle;
  const errors = () => load("node/errors");
  const HIGHEST_MARK = 2 ** 30;

  const announceReadable = (state) => state.announceReadable();
  const readAhead = (state) => state.readAhead();
  const announceEnd = (state) => state.announceEnd();
  const startFlowing = (state) => state.startFlowing();
  const newDecoder = (encoding) => new (load("node/string_decoder").StringDecoder)(encoding);

  class ReadableState {
    #stream;
    #chunks = new Queue();

    constructor(options, stream, isDuplex) {
      this.#stream = stream;
      lifecycle.initializeState(this, options, isDuplex ? "readable" : "");
      this.readable = true;
      this.flowing = this.paused = null;
      this.ended = this.endEmitted = this.dataEmitted = false;
      this.reading = this.readingMore = this.resumeScheduled = false;
      this.needReadable = this.emittedReadable = this.readableListening = false;
      this.pipes = [];
      // The targets whose "drain" is awaited: null, the one target, or a Set once there have been several.
      this.awaitDrainWriters = null;
      this.decoder = options?.encoding ? newDecoder(options.encoding) : null;
      this.encoding = options?.encoding || null;
    }

    get buffer() { return this.#chunks.toArray(); }
    get pipesCount() { return this.pipes.length; }
    get hasRoom() { return !this.ended && (this.length < this.highWaterMark || this.length === 0); }

    start() {
      if (this.needReadable) this.scheduleReadAhead();
    }

    reopen() {
      this.reading = false;
      this.ended = this.endEmitted = this.readable === false;
    }

    decodeAs(encoding) {
      this.decoder = newDecoder(encoding);
      this.encoding = this.decoder.encoding;
      const text = this.#chunks.drain().map((chunk) => this.decoder.write(chunk)).join("");
      if (text) this.#chunks.push(text);
      this.length = text.length;
    }

    // Taking chunks in

    #refuse(error) {
      fail(this.#stream, error);
      return false;
    }

    append(chunk, encoding) {
      if (chunk === null) return this.#receiveEnd();
      if (!this.objectMode) {
        const isDecoded = typeof chunk === "string" && (encoding || this.defaultEncoding) === this.encoding;
        if (!isDecoded && chunk !== undefined) {
          const bytes = toBuffer(chunk, encoding || this.defaultEncoding);
          if (bytes === null) return this.#refuse(lifecycle.notAChunk(chunk));
          chunk = bytes;
        }
        if (chunk === undefined || chunk.length === 0) return this.#receiveNothing();
      }
      if (this.ended) return this.#refuse(errors().ERR_STREAM_PUSH_AFTER_EOF());
      if (this.destroyed || this.errored) return false;
      if (this.decoder !== null && typeof chunk !== "string") {
        chunk = this.decoder.write(chunk);
        if (chunk === "" && !this.objectMode) return this.#receiveNothing();
      }
      this.reading = false;
      return this.#accept(chunk, false);
    }

    prepend(chunk, encoding) {
      if (chunk === null) return this.#receiveEnd();
      if (!this.objectMode) {
        const isText = typeof chunk === "string" && this.encoding !== null;
        if (chunk !== undefined && !(isText && (encoding || this.defaultEncoding) === this.encoding)) {
          const bytes = toBuffer(chunk, encoding || this.defaultEncoding);
          if (bytes === null) return this.#refuse(lifecycle.notAChunk(chunk));
          chunk = isText ? bytes.toString(this.encoding) : bytes;
        }
        if (chunk === undefined || chunk.length === 0) return this.hasRoom;
      }
      if (this.endEmitted) return this.#refuse(errors().ERR_STREAM_UNSHIFT_AFTER_END_EVENT());
      return !this.destroyed && !this.errored && this.#accept(chunk, true);
    }

    #accept(chunk, isFirst) {
      if (this.flowing && !this.sync && this.length === 0 && this.#stream._events.data !== undefined) {
        this.#deliver(chunk);
      } else {
        this.length += this.objectMode ? 1 : chunk.length;
        if (isFirst) this.#chunks.unshift(chunk);
        else this.#chunks.push(chunk);
        if (this.needReadable) this.scheduleReadable();
      }
      this.scheduleReadAhead();
      return this.hasRoom;
    }

    #receiveNothing() {
      this.reading = false;
      this.scheduleReadAhead();
      return this.hasRoom;
    }

    #receiveEnd() {
      this.reading = false;
      if (this.ended) return false;
      const rest = this.decoder?.end();
      if (rest) {
        this.#chunks.push(rest);
        this.length += this.objectMode ? 1 : rest.length;
      }
      this.ended = true;
      if (this.sync) {
        this.scheduleReadable();
      } else {
        this.needReadable = false;
        this.emittedReadable = true;
        this.announceReadable();
      }
      return false;
    }

    // Handing them out

    #deliver(chunk) {
      if (this.awaitDrainWriters !== null) this.stopAwaitingDrain();
      this.dataEmitted = true;
      emitData(this.#stream, chunk);
    }

    stopAwaitingDrain() {
      if (this.awaitDrainWriters instanceof Set) this.awaitDrainWriters.clear();
      else this.awaitDrainWriters = null;
    }

    // How much a request for `size`, or for anything if that is undefined, can be given now.
    #available(size) {
      if ((size !== undefined && size <= 0) || (this.length === 0 && this.ended)) return 0;
      if (this.objectMode) return 1;
      if (size === undefined) return this.flowing && this.length > 0 ? this.#chunks.peek().length : this.length;
      return size <= this.length ? size : this.ended ? this.length : 0;
    }

    #take(count) {
      const chunks = this.#chunks;
      if (this.length === 0) return null;
      if (this.objectMode || count === chunks.peek().length) return chunks.shift();
      const parts = [];
      for (let missing = count; missing > 0 && chunks.length > 0; missing -= parts.at(-1).length) {
        const first = chunks.peek();
        if (first.length <= missing) {
          parts.push(chunks.shift());
        } else {
          parts.push(first.slice(0, missing));
          chunks.replaceFirst(first.slice(missing));
        }
      }
      return parts.length === 1 ? parts[0] : this.decoder ? parts.join("") : Buffer.concat(parts);
    }

    #raiseMarkFor(size) {
      if (size > HIGHEST_MARK) throw errors().ERR_OUT_OF_RANGE("size", "<= 1GiB", size);
      this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
    }

    #askSource() {
      this.reading = this.sync = true;
      if (this.length === 0) this.needReadable = true;
      try {
        this.#stream._read(this.highWaterMark);
      } catch (error) {
        fail(this.#stream, error);
      }
      this.sync = false;
    }

    read(size) {
      if (size !== undefined && size > this.highWaterMark) this.#raiseMarkFor(size);
      if (size !== 0) {
        this.emittedReadable = false;
      } else if (this.needReadable && (this.ended || (this.length > 0 && this.length >= this.highWaterMark))) {
        // There is nothing to fetch, so only the listeners need to hear.
        if (this.length === 0) this.#scheduleEnd();
        else this.scheduleReadable();
        return null;
      }
      let count = this.#available(size);
      if (count === 0 && this.ended) {
        if (this.length === 0) this.#scheduleEnd();
        return null;
      }
      const isLow = this.needReadable || this.length === 0 || this.length - count < this.highWaterMark;
      if (isLow && !this.ended && !this.reading && !this.destroyed && !this.errored && this.constructed) {
        this.#askSource();
        if (!this.reading) count = this.#available(size);
      }
      const chunk = count > 0 ? this.#take(count) : null;
      if (chunk !== null) this.length -= count;
      else if (this.length <= this.highWaterMark) this.needReadable = true;
      if (this.length === 0) {
        if (!this.ended) this.needReadable = true;
        else if (size !== (chunk === null ? 0 : count)) this.#scheduleEnd();
      }
      if (chunk !== null && !this.errorEmitted && !this.closeEmitted) this.#deliver(chunk);
      return chunk;
    }

    flow() {
      const stream = this.#stream;
      while (this.flowing && stream.read() !== null);
    }

    // What happens in later ticks

    scheduleReadable() {
      this.needReadable = false;
      if (this.emittedReadable) return;
      this.emittedReadable = true;
      nextTick(announceReadable, this);
    }

    announceReadable() {
      if (!this.destroyed && !this.errored && (this.length > 0 || this.ended)) {
        this.#stream.emit("readable");
        this.emittedReadable = false;
      }
      this.needReadable ||= !this.flowing && !this.ended && this.length <= this.highWaterMark;
      this.flow();
    }

    scheduleReadAhead() {
      if (this.readingMore || this.reading || !this.constructed) return;
      this.readingMore = true;
      nextTick(readAhead, this);
    }

    readAhead() {
      let before = -1;
      while (this.length !== before && !this.ended && !this.reading) {
        before = this.length;
        if (before >= this.highWaterMark && !(this.flowing && before === 0)) break;
        this.#stream.read(0);
      }
      this.readingMore = false;
    }

    startFlowing() {
      if (!this.reading) this.#stream.read(0);
      this.resumeScheduled = false;
      this.#stream.emit("resume");
      this.flow();
      if (this.flowing && !this.reading) this.#stream.read(0);
    }

    #scheduleEnd() {
      if (!this.endEmitted) nextTick(announceEnd, this);
    }

    announceEnd() {
      // A chunk may have been put back meanwhile.
      if (this.errored || this.closeEmitted || this.endEmitted || this.length > 0) return;
      const stream = this.#stream;
      const other = stream._writableState;
      this.endEmitted = true;
      stream.emit("end");
      if (stream.writable && stream.allowHalfOpen === false) {
        nextTick(() => stream.writable && !stream.writableEnded && !stream.destroyed && stream.end());
      } else if (this.autoDestroy && (!other || (other.autoDestroy && (other.finished || other.writable === false)))) {
        stream.destroy();
      }
    }

    watchReadable() {
      if (this.endEmitted || this.readableListening) return;
      this.readableListening = this.needReadable = true;
      this.flowing = this.emittedReadable = false;
      if (this.length > 0) this.scheduleReadable();
      else if (!this.reading) nextTick(() => this.#stream.read(0));
    }

    reviewListeners() {
      this.readableListening = this.#stream.listenerCount("readable") > 0;
      if (this.resumeScheduled && this.paused === false) this.flowing = true;
      else if (this.#stream.listenerCount("data") > 0) this.#stream.resume();
      else if (!this.readableListening) this.flowing = null;
    }
  }

  // One connection that `pipe` has made. It ends when its target emits "unpipe" for its source.
  function connect(source, target, endsTarget) {
    const state = source._readableState;
    let isOpen = true;
    let hearsDrain = false;
    const unpipe = () => source.unpipe(target);
    const onEnd = endsTarget ? () => target.end() : unpipe;

    function onDrain() {
      const awaited = state.awaitDrainWriters;
      if (awaited === target) state.awaitDrainWriters = null;
      else if (awaited instanceof Set) awaited.delete(target);
      if ((!state.awaitDrainWriters || state.awaitDrainWriters.size === 0) && source.listenerCount("data")) source.resume();
    }

    function awaitDrain() {
      if (isOpen) {
        if (state.pipes.length === 1 && state.pipes[0] === target) state.awaitDrainWriters = target;
        else if (state.pipes.includes(target)) state.awaitDrainWriters.add(target);
        source.pause();
      }
      if (!hearsDrain) target.on("drain", onDrain);
      hearsDrain = true;
    }

    function onData(chunk) {
      try {
        if (target.write(chunk) === false) awaitDrain();
      } catch (error) {
        target.destroy(error);
      }
    }

    function onError(error) {
      unpipe();
      target.removeListener("error", onError);
      if (target.listenerCount?.("error") !== 0) return;
      const targetState = target._writableState ?? target._readableState;
      if (targetState && !targetState.errorEmitted) fail(target, error);
      else target.emit("error", error);
    }

    // The same pair may be connected twice, and one "unpipe" undoes only one connection.
    function onUnpipe(stream, notice) {
      if (stream !== source || notice?.hasUnpiped !== false) return;
      notice.hasUnpiped = true;
      isOpen = false;
      target.removeListener("close", unpipe);
      target.removeListener("finish", unpipe);
      if (hearsDrain) target.removeListener("drain", onDrain);
      target.removeListener("error", onError);
      target.removeListener("unpipe", onUnpipe);
      source.removeListener("end", onEnd);
      source.removeListener("data", onData);
      // The source may be waiting for this very target, which will now never tell it to go on.
      if (hearsDrain && state.awaitDrainWriters && target._writableState?.needDrain !== false) onDrain();
    }

    if (state.endEmitted) nextTick(onEnd);
    else source.once("end", onEnd);
    target.on("unpipe", onUnpipe);
    source.on("data", onData);
    lifecycle.prependListener(target, "error", onError);
    target.once("close", unpipe);
    target.once("finish", unpipe);
    target.emit("pipe", source);
    if (target.writableNeedDrain === true) awaitDrain();
    else if (!state.flowing) source.resume();
  }

  function Readable(options) {
    if (!(this instanceof Readable)) return new Readable(options);
    this._readableState = new ReadableState(options, this, false);
    lifecycle.initializeStream(this, options, true, false);
  }
  lifecycle.inherit(Readable, Stream);

  const iteration = () => load("node/stream_iteration");

  function afterRemoval(stream, type) {
    if (type === "readable" || type === undefined) nextTick(() => stream._readableState.reviewListeners());
    return stream;
  }

  Object.assign(Readable.prototype, lifecycle.sharedMethods, {
    destroy: lifecycle.destroy,

    push(chunk, encoding) {
      return this._readableState.append(chunk, encoding);
    },

    unshift(chunk, encoding) {
      return this._readableState.prepend(chunk, encoding);
    },

    read(size) {
      if (size !== undefined && !Number.isInteger(size)) size = parseInt(size, 10);
      return this._readableState.read(size !== size ? undefined : size);
    },

    _read() {
      throw errors().ERR_METHOD_NOT_IMPLEMENTED("_read()");
    },

    setEncoding(encoding) {
      this._readableState.decodeAs(encoding);
      return this;
    },

    isPaused() {
      return this._readableState.paused === true || this._readableState.flowing === false;
    },

    pause() {
      const state = this._readableState;
      if (state.flowing !== false) {
        state.flowing = false;
        this.emit("pause");
      }
      state.paused = true;
      return this;
    },

    resume() {
      const state = this._readableState;
      if (!state.flowing) {
        state.flowing = !state.readableListening;
        if (!state.resumeScheduled) nextTick(startFlowing, state);
        state.resumeScheduled = true;
      }
      state.paused = false;
      return this;
    },

    pipe(target, options) {
      const state = this._readableState;
      if (state.pipes.length === 1 && !(state.awaitDrainWriters instanceof Set)) {
        state.awaitDrainWriters = new Set(state.awaitDrainWriters ? [state.awaitDrainWriters] : []);
      }
      state.pipes.push(target);
      connect(this, target, options?.end !== false && !target?._isStdio);
      return target;
    },

    unpipe(target) {
      const { pipes } = this._readableState;
      const index = target ? pipes.indexOf(target) : 0;
      if (index < 0 || pipes.length === 0) return this;
      const removed = pipes.splice(index, target ? 1 : Infinity);
      if (pipes.length === 0) this.pause();
      for (const each of removed) each.emit("unpipe", this, { hasUnpiped: false });
      return this;
    },

    on(type, listener) {
      Stream.prototype.on.call(this, type, listener);
      const state = this._readableState;
      if (type === "data") {
        state.readableListening ||= this.listenerCount("readable") > 0;
        if (state.flowing !== false) this.resume();
      } else if (type === "readable") {
        state.watchReadable();
      }
      return this;
    },

    removeListener(type, listener) {
      return afterRemoval(Stream.prototype.removeListener.call(this, type, listener), type);
    },

    removeAllListeners(...types) {
      return afterRemoval(Stream.prototype.removeAllListeners.apply(this, types), types[0]);
    },

    wrap(source) {
      return iteration().feedFromEmitter(this, source);
    },

    iterator(options) {
      return iteration().iterate(this, options === undefined ? {} : errors().check.object(options, "options"));
    },

    [Symbol.asyncIterator]() {
      return iteration().iterate(this, {});
    },
  });
  Readable.prototype.addListener = Readable.prototype.on;
  Readable.prototype.off = Readable.prototype.removeListener;

  for (const name of "compose drop every filter find flatMap forEach map reduce some take toArray".split(" ")) {
    const { [name]: value } = { [name](first, ...rest) { return load("node/stream_operators")[name](this, first, ...rest); } };
    Object.defineProperty(Readable.prototype, name, { value, writable: true, configurable: true });
  }

  const field = (name, fallback) => function () { return this._readableState ? this._readableState[name] : fallback; };
  const setter = (name, convert) => function (value) { if (this._readableState) this._readableState[name] = convert(value); };
  const same = (value) => value;
  lifecycle.defineAccessors(Readable.prototype, {
    readable: [
      function () {
        const state = this._readableState;
        return !!state && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted;
      },
      setter("readable", Boolean),
    ],
    readableAborted() {
      const state = this._readableState;
      return state.readable !== false && !!(state.destroyed || state.errored) && !state.endEmitted;
    },
    readableBuffer: field("buffer"),
    readableDidRead: field("dataEmitted"),
    readableEncoding: field("encoding", null),
    readableEnded: field("endEmitted", false),
    readableFlowing: [field("flowing"), setter("flowing", same)],
    readableHighWaterMark: field("highWaterMark"),
    readableLength: field("length"),
    readableObjectMode: field("objectMode", false),
    closed: field("closed", false),
    errored: field("errored", null),
    destroyed: [field("destroyed", false), setter("destroyed", same)],
  });

  return Object.assign(Readable, {
    ReadableState,
    from: (iterable, options) => iteration().from(Readable, iterable, options),
    fromWeb: (stream, options) => load("node/stream_adapters").readableFromWeb(stream, options),
    toWeb: (stream, options) => load("node/stream_adapters").readableToWeb(stream, options),
    wrap(source, options) {
      function destroy(error, callback) {
        load("node/stream_finished").destroyStream(source, error);
        callback(error);
      }
      const objectMode = source.readableObjectMode ?? source.objectMode ?? true;
      return new Readable({ objectMode, ...options, destroy }).wrap(source);
    },
  });
};
