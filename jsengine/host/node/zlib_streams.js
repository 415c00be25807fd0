// The streams of https://nodejs.org/api/zlib.html. They stop converting while nobody reads, so a bomb fills no memory.
"use strict";
(host, load) => {
  const { Buffer } = load("node/buffer");
  const { Transform, finished } = load("node/stream");
  const { inherit, defineAccessors } = load("node/stream_lifecycle");
  const { nextTick, setImmediate } = load("web/timers");
  const { constants, CLASSES, numberIn, planFor } = load("node/zlib_options");
  const WORK = Symbol("work");
  // On an empty chunk that stands in the queue of writes for a flush.
  const FLUSH_KIND = Symbol("flush kind");
  const asBuffer = (bytes, start, end) => Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start);

  function ZlibBase(className, options) {
    const plan = planFor(className, options);
    Transform.call(this, { ...options, encoding: null, objectMode: false, writableObjectMode: false });
    // `resume` goes on with a chunk whose output the reader had no room for.
    this[WORK] = { plan, codec: plan.newCodec(), isUsed: false, resume: null };
    this._handle = { close: () => this[WORK].codec.close(), writeSync: (...values) => writeSync(this, ...values) };
    this._chunkSize = plan.chunkSize;
    this._outOffset = 0;
    this._finishFlushFlag = plan.finishFlush;
    this._level = plan.settings.level;
    this._strategy = plan.settings.strategy;
    this.bytesWritten = 0;
  }
  inherit(ZlibBase, Transform);

  function* convert(stream, chunk, flush) {
    const work = stream[WORK];
    const { codec, plan: { chunkSize } } = work;
    const before = codec.consumed;
    work.isUsed ||= chunk.length > 0 || flush !== constants.Z_NO_FLUSH;
    for (const piece of codec.push(chunk, flush)) {
      for (let at = 0; at < piece.length; at += chunkSize) yield asBuffer(piece, at, Math.min(at + chunkSize, piece.length));
    }
    stream.bytesWritten += codec.consumed - before;
  }

  // Not documented, but pngjs drives the codec with it. It leaves the room and the input that remain in `_writeState`.
  function writeSync(stream, flush, input, inputStart, inputLength, output, start, room) {
    const work = stream[WORK];
    const end = start + room;
    work.pieces ??= convert(stream, input.subarray(inputStart, inputStart + inputLength), flush);
    try {
      while (start < end && (work.piece ??= work.pieces.next().value)) {
        const count = work.piece.copy(output, start, 0, Math.min(work.piece.length, end - start));
        work.piece = count < work.piece.length ? work.piece.subarray(count) : undefined;
        start += count;
      }
    } catch (error) {
      stream._hadError = true;
      stream.emit("error", error);
    }
    if (start < end) work.pieces = undefined;
    stream._writeState = [end - start, 0];
  }

  function convertInTurn(stream, chunk, flush, callback) {
    const work = stream[WORK];
    const pieces = convert(stream, chunk, flush);
    // One piece ahead, so that the last need not wait for the reader.
    let next;
    function step() {
      try {
        next = pieces.next();
      } catch (error) {
        stream.destroy(error);
      }
    }
    function advance() {
      if (next === undefined && !stream.destroyed) step();
      while (!stream.destroyed && !next.done) {
        const hasRoom = stream.push(next.value);
        if (!stream.destroyed) step();
        if (!hasRoom && !stream.destroyed && !next.done) return void (work.resume = advance);
      }
      // What follows the end of the compressed data is ignored.
      if (!stream.destroyed && work.codec.hasExcess && !stream._readableState.ended) stream.push(null);
      callback();
    }
    setImmediate(advance);
  }

  Object.assign(ZlibBase.prototype, {
    _transform(chunk, encoding, callback) {
      const { plan } = this[WORK];
      const isLast = this.writableEnded && this.writableLength === chunk.length;
      convertInTurn(this, chunk, isLast ? plan.finishFlush : chunk[FLUSH_KIND] ?? plan.flush, callback);
    },

    _flush(callback) {
      convertInTurn(this, Buffer.alloc(0), this[WORK].plan.finishFlush, callback);
    },

    // With this, "finish" does not wait until the output has been read.
    _final(callback) {
      callback();
    },

    _read(size) {
      const { resume } = this[WORK];
      this[WORK].resume = null;
      if (resume) setImmediate(resume);
      Transform.prototype._read.call(this, size);
    },

    _destroy(error, callback) {
      this[WORK].codec.close();
      this._handle = null;
      callback(error);
    },

    // Not documented, but minizlib and others convert synchronously with it.
    _processChunk(chunk, kind, callback) {
      const flush = this[WORK].plan.flushNumber(kind, "flush");
      if (typeof callback === "function") return convertInTurn(this, chunk, flush, callback);
      return Buffer.concat([...convert(this, chunk, flush)]);
    },

    flush(kind, callback) {
      if (typeof kind === "function") [kind, callback] = [undefined, kind];
      const flush = this[WORK].plan.flushNumber(kind, "kind", constants.Z_FULL_FLUSH);
      if (!this.writableEnded) this.write(Object.assign(Buffer.alloc(0), { [FLUSH_KIND]: flush }), callback);
      else if (callback && this.writableFinished) nextTick(callback);
      else if (callback) this.once("end", callback);
    },

    // Python's zlib cannot change them once it has begun, so then they hold from the next `reset`.
    params(level, strategy, callback) {
      const work = this[WORK];
      level = numberIn(level, "level", constants.Z_MIN_LEVEL, constants.Z_MAX_LEVEL, this._level);
      strategy = numberIn(strategy, "strategy", constants.Z_DEFAULT_STRATEGY, constants.Z_FIXED, this._strategy);
      Object.assign(work.plan.settings, { level, strategy });
      Object.assign(this, { _level: level, _strategy: strategy });
      if (work.isUsed || this.writableLength > 0) return this.flush(constants.Z_SYNC_FLUSH, callback);
      this.reset();
      if (callback) nextTick(callback);
    },

    reset() {
      const work = this[WORK];
      work.codec.close();
      Object.assign(work, { codec: work.plan.newCodec(), isUsed: false });
    },

    close(callback) {
      if (callback) finished(this, callback);
      this.destroy();
    },
  });
  defineAccessors(ZlibBase.prototype, {
    _closed() { return !this._handle; },
    _outBuffer() { return (this[WORK].output ??= Buffer.alloc(this._chunkSize)); },
  });

  const classes = {};
  for (const name of Object.keys(CLASSES)) {
    function Class(options) {
      if (!(this instanceof Class)) return new Class(options);
      ZlibBase.call(this, name, options);
    }
    inherit(Class, ZlibBase);
    classes[name] = Object.defineProperty(Class, "name", { value: name });
  }
  return classes;
};
