// https://streams.spec.whatwg.org/#ws
//
// A write request has `resolve()` and `reject(reason)`.
"use strict";
(host, load) => {
  const {
    INTERNAL, defineInterface, isObject, requireInternal, toDictionary, wrongState, wrongThis, wrongType,
  } = load("web/webidl");
  const {
    FULFILLED, Latch, Queue, algorithmFor, defer, fulfilled, highWaterMarkOf, optionalCallback, rejected, resolvedWith,
    sizeAlgorithmOf, sizeOfOne, toStrategy,
  } = load("web/stream_support");
  const { whenSettled } = load("natives");
  const WRITABLE = "writable", CLOSED = "closed", ERRORING = "erroring", ERRORED = "errored";
  const CLOSE_SENTINEL = {};
  // The state behind a WritableStream; null for anything else.
  let stateOf;
  // A rejection, unless it is a writer, and has its stream if it `needsStream`.
  let refuseWriter;

  const locked = () => wrongState("WritableStream is locked");
  const released = () => wrongState("The writer has been released");

  // The stream and its controller are one to one, so they share this.
  class StreamState {
    status = WRITABLE;
    storedError = undefined;
    writer = null;
    queue = new Queue();
    highWaterMark;
    writeRequests = new Queue();
    writeInFlight = null;
    closeRequest = null;
    closeInFlight = null;
    pendingAbort = null;
    hasStarted = false;
    // Made when the signal is first asked for, or aborted.
    abortController = null;
    // For those who watch the stream without writing to it.
    ending = null;
    // The controller that the underlying sink is given.
    shell = null;

    constructor(writeAlgorithm, closeAlgorithm, abortAlgorithm, highWaterMark, sizeAlgorithm) {
      this.writeAlgorithm = writeAlgorithm;
      this.closeAlgorithm = closeAlgorithm;
      this.abortAlgorithm = abortAlgorithm;
      this.highWaterMark = highWaterMark;
      this.sizeAlgorithm = sizeAlgorithm;
      this.hasBackpressure = highWaterMark <= 0;
      this.onWritten = () => this.finishWrite();
      this.onWriteFailed = (reason) => this.failWrite(reason);
    }

    start(result) {
      whenSettled(isObject(result) ? resolvedWith(result) : FULFILLED, () => {
        this.hasStarted = true;
        this.advance();
      }, (reason) => {
        this.hasStarted = true;
        this.dealWithRejection(reason);
      });
    }

    get aborter() { return (this.abortController ??= new (load("web/abort").AbortController)()); }
    get isClosing() { return this.closeRequest !== null || this.closeInFlight !== null; }
    get isOver() { return this.status === CLOSED || this.status === ERRORED; }
    get desiredSize() { return this.highWaterMark - this.queue.totalSize; }

    clearAlgorithms() {
      this.writeAlgorithm = this.closeAlgorithm = this.abortAlgorithm = fulfilled;
      this.sizeAlgorithm = sizeOfOne;
    }

    abort(reason) {
      if (!this.isOver && this.shell !== null) this.aborter.abort(reason);
      if (this.isOver) return resolvedWith();
      if (this.pendingAbort !== null) return this.pendingAbort.deferred.promise;
      const wasErroring = this.status === ERRORING, deferred = defer();
      this.pendingAbort = { deferred, reason, wasErroring };
      if (!wasErroring) this.startErroring(reason);
      return deferred.promise;
    }

    close() {
      if (this.isOver || this.isClosing) return rejected(wrongState("WritableStream is closed"));
      const { promise } = (this.closeRequest = defer());
      if (this.hasBackpressure && this.status === WRITABLE) this.writer?.ready.resolve();
      this.queue.push(CLOSE_SENTINEL);
      this.advance();
      return promise;
    }

    error(reason) {
      if (this.status !== WRITABLE) return;
      this.clearAlgorithms();
      this.startErroring(reason);
    }

    dealWithRejection(reason) {
      if (this.status === WRITABLE) this.startErroring(reason);
      else this.finishErroring();
    }

    startErroring(reason) {
      this.status = ERRORING;
      this.storedError = reason;
      this.writer?.ready.reject(reason);
      if (this.writeInFlight === null && this.closeInFlight === null && this.hasStarted) this.finishErroring();
    }

    finishErroring() {
      const { storedError, pendingAbort } = this;
      this.status = ERRORED;
      this.queue = new Queue();
      while (this.writeRequests.length) this.writeRequests.shift().reject(storedError);
      this.pendingAbort = null;
      if (pendingAbort === null || pendingAbort.wasErroring) {
        pendingAbort?.deferred.reject(storedError);
        return this.rejectClosing();
      }
      const aborted = this.abortAlgorithm(pendingAbort.reason);
      this.clearAlgorithms();
      whenSettled(aborted, () => {
        pendingAbort.deferred.resolve();
        this.rejectClosing();
      }, (reason) => {
        pendingAbort.deferred.reject(reason);
        this.rejectClosing();
      });
    }

    rejectClosing() {
      this.closeRequest?.reject(this.storedError);
      this.closeRequest = null;
      this.ending?.reject(this.storedError);
      this.writer?.closed.reject(this.storedError);
    }

    updateBackpressure() {
      const hasBackpressure = this.desiredSize <= 0;
      if (this.isClosing || this.status !== WRITABLE || hasBackpressure === this.hasBackpressure) return;
      this.hasBackpressure = hasBackpressure;
      if (hasBackpressure) this.writer?.ready.reset();
      else this.writer?.becomeReady();
    }

    advance() {
      if (!this.hasStarted || this.writeInFlight !== null) return;
      if (this.status === ERRORING) return this.finishErroring();
      if (this.queue.length === 0) return;
      if (this.queue.peek() !== CLOSE_SENTINEL) {
        this.writeInFlight = this.writeRequests.shift();
        return whenSettled(this.writeAlgorithm(this.queue.peek(), this.shell), this.onWritten, this.onWriteFailed);
      }
      this.closeInFlight = this.closeRequest;
      this.closeRequest = null;
      this.queue.shift();
      const closed = this.closeAlgorithm();
      this.clearAlgorithms();
      whenSettled(closed, () => this.finishClose(), (reason) => this.failClose(reason));
    }

    finishWrite() {
      this.writeInFlight.resolve();
      this.writeInFlight = null;
      this.queue.shift();
      this.updateBackpressure();
      this.advance();
    }

    failWrite(reason) {
      if (this.status === WRITABLE) this.clearAlgorithms();
      this.writeInFlight.reject(reason);
      this.writeInFlight = null;
      this.dealWithRejection(reason);
    }

    finishClose() {
      this.closeInFlight.resolve();
      this.pendingAbort?.deferred.resolve();
      this.closeInFlight = this.pendingAbort = null;
      this.storedError = undefined;
      this.status = CLOSED;
      this.ending?.resolve();
      this.writer?.closed.resolve();
    }

    failClose(reason) {
      this.closeInFlight.reject(reason);
      this.pendingAbort?.deferred.reject(reason);
      this.closeInFlight = this.pendingAbort = null;
      this.dealWithRejection(reason);
    }
  }

  class WriterState {
    ready = new Latch();
    closed = new Latch();
    // What a pipe does when the stream wants more.
    onReady = null;

    constructor(stream) {
      if (stream.writer !== null) throw locked();
      this.stream = stream;
      stream.writer = this;
      const { status, storedError } = stream;
      if (status === ERRORING || status === ERRORED) this.ready.reject(storedError);
      else if (status === CLOSED || stream.isClosing || !stream.hasBackpressure) this.ready.resolve();
      if (status === CLOSED) this.closed.resolve();
      else if (status === ERRORED) this.closed.reject(storedError);
    }

    becomeReady() {
      this.ready.resolve();
      this.onReady?.();
    }

    write(chunk, request) {
      const { stream } = this;
      let size = 1;
      try {
        size = stream.sizeAlgorithm(chunk);
      } catch (error) {
        stream.error(error);
      }
      if (stream !== this.stream) return request.reject(released());
      if (stream.status !== ERRORED && (stream.isClosing || stream.status === CLOSED)) {
        return request.reject(wrongState("WritableStream is closed"));
      }
      if (stream.status !== WRITABLE) return request.reject(stream.storedError);
      stream.writeRequests.push(request);
      try {
        stream.queue.pushChecked(chunk, size);
      } catch (error) {
        return stream.error(error);
      }
      stream.updateBackpressure();
      stream.advance();
    }

    // Only a writer that a script holds needs the error, which is dear to make.
    release(isPublic = false) {
      if (this.stream === null) return;
      const error = isPublic ? released() : undefined;
      this.ready.reject(error);
      this.closed.reject(error);
      this.stream = this.stream.writer = null;
    }
  }

  function requireWritable(value, what) {
    const state = stateOf(value);
    if (state === null) throw wrongType(what, "an instance of WritableStream");
    return state;
  }

  class WritableStream {
    #state;

    constructor(sink = undefined, strategy = undefined) {
      if (sink === INTERNAL) {
        this.#state = strategy;
        return;
      }
      if (sink !== undefined && !isObject(sink)) throw wrongType("The sink", "an object");
      strategy = toStrategy(strategy);
      const members = toDictionary(sink);
      const algorithm = (name, count) => algorithmFor(optionalCallback(members[name], name), sink, count);
      const abort = algorithm("abort"), close = algorithm("close", 0), start = optionalCallback(members.start, "start");
      const { type } = members, write = algorithm("write", 2);
      if (type !== undefined) throw new RangeError("A sink cannot have a type");
      const state = new StreamState(write, close, abort, highWaterMarkOf(strategy, 1), sizeAlgorithmOf(strategy));
      this.#state = state;
      state.shell = new WritableStreamDefaultController(INTERNAL, state);
      state.start(start === undefined ? start : Reflect.apply(start, sink, [state.shell]));
    }

    static { stateOf = (value) => (isObject(value) && #state in value ? value.#state : null); }

    get locked() { return this.#state.writer !== null; }
    abort(reason = undefined) { return refuseStream(this) ?? this.#state.abort(reason); }
    close() { return refuseStream(this) ?? this.#state.close(); }

    getWriter() {
      this.#state;
      return new WritableStreamDefaultWriter(this);
    }
  }

  // A rejection, unless it is a stream that is not locked.
  function refuseStream(value) {
    const state = stateOf(value);
    return state === null ? rejected(wrongThis("WritableStream")) : state.writer === null ? null : rejected(locked());
  }

  class WritableStreamDefaultWriter {
    #state;

    constructor(stream) { this.#state = new WriterState(requireWritable(stream, "The stream")); }

    static {
      refuseWriter = (value, needsStream) => {
        if (!isObject(value) || !(#state in value)) return rejected(wrongThis("WritableStreamDefaultWriter"));
        return needsStream && value.#state.stream === null ? rejected(released()) : null;
      };
    }

    get closed() { return refuseWriter(this, false) ?? this.#state.closed.promise; }

    get desiredSize() {
      const { stream } = this.#state;
      if (stream === null) throw released();
      return stream.status === WRITABLE ? stream.desiredSize : stream.status === CLOSED ? 0 : null;
    }

    get ready() { return refuseWriter(this, false) ?? this.#state.ready.promise; }
    abort(reason = undefined) { return refuseWriter(this, true) ?? this.#state.stream.abort(reason); }
    close() { return refuseWriter(this, true) ?? this.#state.stream.close(); }
    releaseLock() { this.#state.release(true); }

    write(chunk = undefined) {
      const refusal = refuseWriter(this, true);
      if (refusal !== null) return refusal;
      const request = defer();
      this.#state.write(chunk, request);
      return request.promise;
    }
  }

  class WritableStreamDefaultController {
    #state;

    constructor(key = undefined, state = undefined) {
      requireInternal(key);
      this.#state = state;
    }

    get signal() { return this.#state.aborter.signal; }
    error(reason = undefined) { this.#state.error(reason); }
  }

  defineInterface(WritableStream, (stream) => [["locked", stream.locked], ["state", stateOf(stream).status]], {
    transfer: (stream) => load("web/transform_stream").transferWritable(stream),
  });
  defineInterface(WritableStreamDefaultWriter);
  defineInterface(WritableStreamDefaultController);
  return {
    CLOSED, ERRORED, ERRORING, StreamState, WRITABLE, WritableStream, WritableStreamDefaultController,
    WritableStreamDefaultWriter, WriterState, requireWritable, shellOf: (state) => new WritableStream(INTERNAL, state),
    stateOf,
  };
};
