// https://nodejs.org/api/stream.html#writable-streams
// One write at a time is with `_write`; the others wait. A caller's callback never runs before its `write` has returned.
"use strict";
(host, load) => {
  const { Queue } = load("node/queue");
  const { nextTick } = load("web/timers");
  const lifecycle = load("node/stream_lifecycle");
  const { Stream, fail, toBuffer, checkEncoding } = lifecycle;
  const errors = () => load("node/errors");

  const ignore = () => {};
  const acknowledgeBatch = (state, batch) => state.acknowledgeBatch(batch);

  class WritableState {
    #stream;
    #waiting = new Queue();
    #isFlushing = false;
    // Writes that were done at once and share a callback are acknowledged in one tick.
    #batch = null;
    // The callbacks given to `end`.
    #finishCallbacks = [];

    constructor(options, stream, isDuplex) {
      this.#stream = stream;
      lifecycle.initializeState(this, options, isDuplex ? "writable" : "");
      this.decodeStrings = options?.decodeStrings !== false;
      this.writable = undefined;
      this.writing = this.needDrain = false;
      this.ending = this.ended = this.finalCalled = this.prefinished = this.finished = false;
      this.corked = this.pendingcb = this.writelen = 0;
      this.writecb = null;
      this.onwrite = (error) => this.#afterWrite(error);
    }

    get bufferedRequestCount() { return this.#waiting.length; }
    get buffered() { return this.#waiting.toArray(); }
    getBuffer() { return this.buffered; }

    start() {
      if (!this.writing) this.flush();
      if (this.ending) this.finishIfDone(false);
    }

    reopen() {
      this.finalCalled = this.prefinished = false;
      this.ending = this.ended = this.finished = this.writable === false;
    }

    // Whether the caller may go on writing, or the error if the stream takes no more.
    write(chunk, encoding, callback) {
      if (chunk === null) throw errors().ERR_STREAM_NULL_VALUES();
      if (!this.objectMode) {
        if (!encoding) encoding = this.defaultEncoding;
        else if (encoding !== "buffer") checkEncoding(encoding);
        if (typeof chunk !== "string" || this.decodeStrings) {
          const bytes = toBuffer(chunk, encoding);
          if (bytes === null) throw lifecycle.notAChunk(chunk);
          chunk = bytes;
          encoding = "buffer";
        }
      }
      if (this.ending || this.destroyed) {
        const error = this.ending ? errors().ERR_STREAM_WRITE_AFTER_END() : errors().ERR_STREAM_DESTROYED("write");
        nextTick(callback, error);
        fail(this.#stream, error, true);
        return error;
      }
      const size = this.objectMode ? 1 : chunk.length;
      this.pendingcb++;
      this.length += size;
      if (this.writing || this.corked > 0 || this.errored || !this.constructed) {
        this.#waiting.push({ chunk, encoding, callback });
      } else {
        this.#begin(size, callback);
        this.#stream._write(chunk, encoding, this.onwrite);
        this.sync = false;
      }
      const hasRoom = this.length < this.highWaterMark || this.length === 0;
      if (!hasRoom) this.needDrain = true;
      return hasRoom && !this.errored && !this.destroyed;
    }

    #begin(size, callback) {
      this.writelen = size;
      this.writecb = callback;
      this.writing = this.sync = true;
    }

    #afterWrite(error) {
      const callback = this.writecb;
      if (callback === null) return fail(this.#stream, errors().ERR_MULTIPLE_CALLBACK());
      const wasAtOnce = this.sync;
      this.writing = false;
      this.writecb = null;
      this.length -= this.writelen;
      this.writelen = 0;
      if (error) {
        this.errored ||= error;
        if (this.#stream._readableState) this.#stream._readableState.errored ||= error;
        return wasAtOnce ? nextTick(() => this.#reject(error, callback)) : this.#reject(error, callback);
      }
      if (this.#waiting.length > 0) this.flush();
      if (!wasAtOnce) {
        this.#acknowledge(callback, 1);
      } else if (this.#batch !== null && this.#batch.callback === callback) {
        this.#batch.count++;
      } else if (callback !== ignore || this.destroyed || (this.needDrain && this.length === 0)) {
        this.#batch = { callback, count: 1 };
        nextTick(acknowledgeBatch, this, this.#batch);
      } else {
        this.pendingcb--;
        if (this.ending) this.finishIfDone(true);
      }
    }

    acknowledgeBatch(batch) {
      if (this.#batch === batch) this.#batch = null;
      this.#acknowledge(batch.callback, batch.count);
    }

    #acknowledge(callback, count) {
      if (this.needDrain && this.length === 0 && !this.ending && !this.destroyed) {
        this.needDrain = false;
        this.#stream.emit("drain");
      }
      for (; count > 0; count--) {
        this.pendingcb--;
        callback(null);
      }
      if (this.destroyed) this.abandonWaiting();
      if (this.ending) this.finishIfDone(true);
    }

    #reject(error, callback) {
      this.pendingcb--;
      callback(error);
      this.abandonWaiting();
      fail(this.#stream, error);
    }

    get hasCallbacksWaiting() {
      return this.#waiting.length > 0 || this.#finishCallbacks.length > 0;
    }

    abandonWaiting() {
      if (this.writing) return;
      for (const { chunk, callback } of this.#waiting.drain()) {
        this.length -= this.objectMode ? 1 : chunk.length;
        callback(this.errored ?? errors().ERR_STREAM_DESTROYED("write"));
      }
      if (this.#finishCallbacks.length > 0) this.#tellFinished(this.errored ?? errors().ERR_STREAM_DESTROYED("end"));
    }

    #tellFinished(outcome) {
      for (const callback of this.#finishCallbacks.splice(0)) callback(outcome);
    }

    flush() {
      if (this.corked > 0 || this.#isFlushing || this.destroyed || !this.constructed) return;
      const stream = this.#stream;
      this.#isFlushing = true;
      if (this.#waiting.length > 1 && stream._writev) {
        const writes = this.#waiting.drain();
        const callbacks = writes.map((write) => write.callback).filter((callback) => callback !== ignore);
        writes.allBuffers = writes.every((write) => write.encoding === "buffer");
        this.pendingcb -= writes.length - 1;
        this.#begin(this.length, callbacks.length ? (error) => callbacks.forEach((callback) => callback(error)) : ignore);
        stream._writev(writes, this.onwrite);
        this.sync = false;
      }
      while (this.#waiting.length > 0 && !this.writing) {
        const { chunk, encoding, callback } = this.#waiting.shift();
        this.#begin(this.objectMode ? 1 : chunk.length, callback);
        if (this.destroyed) this.onwrite(errors().ERR_STREAM_DESTROYED("write"));
        else stream._write(chunk, encoding, this.onwrite);
        this.sync = false;
      }
      this.#isFlushing = false;
    }

    // Finishing

    // `error` is that of the last write, if it was refused.
    end(error, callback) {
      if (!error && !this.ending && !this.errored) {
        this.ending = true;
        this.finishIfDone(true);
        this.ended = true;
      } else if (!error && callback && (this.finished || this.destroyed)) {
        error = this.finished ? errors().ERR_STREAM_ALREADY_FINISHED("end") : errors().ERR_STREAM_DESTROYED("end");
      }
      if (!callback) return;
      if (error || this.errored || this.finished) nextTick(callback, error || this.errored);
      else if (this.destroyed) nextTick(callback, errors().ERR_STREAM_DESTROYED("end"));
      else this.#finishCallbacks.push(callback);
    }

    get #isDone() {
      return this.ending && this.constructed && this.length === 0 && this.#waiting.length === 0 && !this.writing &&
        !this.finished && !this.destroyed && !this.errored && !this.errorEmitted && !this.closeEmitted;
    }

    finishIfDone(isDeferred) {
      if (!this.#isDone) return;
      if (!this.prefinished && !this.finalCalled) {
        this.finalCalled = true;
        if (typeof this.#stream._final === "function") this.#runFinal();
        else this.#prefinish();
      }
      if (this.pendingcb > 0) return;
      if (isDeferred) this.#scheduleFinish();
      else if (this.#isDone) this.#finish();
    }

    #prefinish() {
      this.prefinished = true;
      this.#stream.emit("prefinish");
    }

    #runFinal() {
      let isOver = false;
      const done = (error) => {
        if (isOver) return fail(this.#stream, error ?? errors().ERR_MULTIPLE_CALLBACK());
        isOver = true;
        this.pendingcb--;
        if (error) {
          this.#tellFinished(error);
          fail(this.#stream, error, this.sync);
        } else if (this.#isDone) {
          this.#prefinish();
          this.#scheduleFinish(true);
        }
      };
      this.sync = true;
      this.pendingcb++;
      try {
        this.#stream._final(done);
      } catch (error) {
        done(error);
      }
      this.sync = false;
    }

    // Once `_final` has succeeded, the stream finishes even if it is destroyed before the next tick.
    #scheduleFinish(isCertain) {
      this.pendingcb++;
      nextTick(() => {
        this.pendingcb--;
        if (isCertain || this.#isDone) this.#finish();
      });
    }

    #finish() {
      const stream = this.#stream;
      const other = stream._readableState;
      this.finished = true;
      this.#tellFinished(null);
      stream.emit("finish");
      if (this.autoDestroy && (!other || (other.autoDestroy && (other.endEmitted || other.readable === false)))) {
        stream.destroy();
      }
    }
  }

  function Writable(options) {
    if (!(this instanceof Writable)) return new Writable(options);
    this._writableState = new WritableState(options, this, false);
    lifecycle.initializeStream(this, options, false, true);
  }
  lifecycle.inherit(Writable, Stream);

  // A duplex inherits from Readable alone, and is writable all the same.
  Object.defineProperty(Writable, Symbol.hasInstance, {
    value(candidate) {
      if (Function.prototype[Symbol.hasInstance].call(this, candidate)) return true;
      return this === Writable && candidate?._writableState instanceof WritableState;
    },
  });

  Object.assign(Writable.prototype, lifecycle.sharedMethods, {
    _writev: null,

    _write(chunk, encoding, callback) {
      if (!this._writev) throw errors().ERR_METHOD_NOT_IMPLEMENTED("_write()");
      this._writev([{ chunk, encoding }], callback);
    },

    write(chunk, encoding, callback) {
      if (typeof encoding === "function") return this._writableState.write(chunk, null, encoding) === true;
      return this._writableState.write(chunk, encoding, typeof callback === "function" ? callback : ignore) === true;
    },

    end(chunk, encoding, callback) {
      const state = this._writableState;
      if (typeof chunk === "function") [chunk, callback] = [null, chunk];
      else if (typeof encoding === "function") [encoding, callback] = [null, encoding];
      const outcome = chunk === undefined || chunk === null ? true : state.write(chunk, encoding, ignore);
      if (state.corked > 0) {
        state.corked = 1;
        this.uncork();
      }
      state.end(typeof outcome === "boolean" ? null : outcome, typeof callback === "function" ? callback : null);
      return this;
    },

    cork() {
      this._writableState.corked++;
    },

    uncork() {
      const state = this._writableState;
      if (state.corked === 0) return;
      state.corked--;
      if (!state.writing) state.flush();
    },

    setDefaultEncoding(encoding) {
      this._writableState.defaultEncoding = checkEncoding(typeof encoding === "string" ? encoding.toLowerCase() : encoding);
      return this;
    },

    pipe() {
      fail(this, errors().ERR_STREAM_CANNOT_PIPE());
    },

    destroy(error, callback) {
      const state = this._writableState;
      if (!state.destroyed && state.hasCallbacksWaiting) nextTick(() => state.abandonWaiting());
      return lifecycle.destroy.call(this, error, callback);
    },
  });

  const field = (name, fallback) => function () { return this._writableState ? this._writableState[name] : fallback; };
  const setter = (name) => function (value) { if (this._writableState) this._writableState[name] = !!value; };
  const isOpen = (state) => !!state && !state.destroyed && !state.ending;
  lifecycle.defineAccessors(Writable.prototype, {
    writable: [
      function () {
        const state = this._writableState;
        return isOpen(state) && state.writable !== false && !state.errored && !state.ended;
      },
      setter("writable"),
    ],
    writableAborted() {
      const state = this._writableState;
      return state.writable !== false && !!(state.destroyed || state.errored) && !state.finished;
    },
    writableNeedDrain() {
      return isOpen(this._writableState) && this._writableState.needDrain;
    },
    writableBuffer: field("buffered"),
    writableCorked: field("corked", 0),
    writableEnded: field("ending", false),
    writableFinished: field("finished", false),
    writableHighWaterMark: field("highWaterMark"),
    writableLength: field("length"),
    writableObjectMode: field("objectMode", false),
    closed: field("closed", false),
    errored: field("errored", null),
    destroyed: [field("destroyed", false), setter("destroyed")],
  });

  return Object.assign(Writable, {
    WritableState,
    fromWeb: (stream, options) => load("node/stream_adapters").writableFromWeb(stream, options),
    toWeb: (stream) => load("node/stream_adapters").writableToWeb(stream),
  });
};
