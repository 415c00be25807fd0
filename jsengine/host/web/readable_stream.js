// https://streams.spec.whatwg.org/#rs-class, with its default reader and controller.
//
// A read request has `chunk(value)`, `close(value)` and `error(reason)`, and exactly one of them is called.
"use strict";
(host, load) => {
  const {
    INTERNAL, defineHidden, defineInterface, defineTag, isObject, requireInternal, toChoice, toCount, toDictionary,
    typeError, wrongState, wrongThis, wrongType,
  } = load("web/webidl");
  const {
    FULFILLED, Latch, Queue, algorithmFor, defer, fulfilled, highWaterMarkOf, ignore, optionalCallback, rejected,
    resolvedWith, sizeAlgorithmOf, sizeOfOne, toStrategy,
  } = load("web/stream_support");
  const { markHandled, whenSettled } = load("natives");
  const { apply } = Reflect;
  const READABLE = "readable", CLOSED = "closed", ERRORED = "errored";
  // The state behind a ReadableStream; null for anything else.
  let stateOf;

  class StreamState {
    status = READABLE;
    storedError = undefined;
    isDisturbed = false;
    reader = null;
    controller = null;
    // For those who watch the stream without reading it.
    ending = null;

    get requestCount() { return this.reader === null ? 0 : this.reader.requests.length; }

    cancel(reason) {
      this.isDisturbed = true;
      if (this.status === CLOSED) return resolvedWith();
      if (this.status === ERRORED) return rejected(this.storedError);
      this.close();
      this.reader?.closeRequests();
      const { promise, resolve, reject } = defer();
      whenSettled(this.controller.cancel(reason), () => resolve(), reject);
      return promise;
    }

    close() {
      this.status = CLOSED;
      this.ending?.resolve();
      this.reader?.closed.resolve();
      if (this.reader?.isDefault) this.reader.closeRequests();
    }

    error(reason) {
      this.status = ERRORED;
      this.storedError = reason;
      this.ending?.reject(reason);
      this.reader?.closed.reject(reason);
      this.reader?.failRequests(reason);
    }
  }

  class ReaderState {
    requests = new Queue();
    closed = new Latch();

    constructor(stream, isDefault) {
      if (stream.reader !== null) throw wrongState("ReadableStream is locked");
      this.stream = stream;
      this.isDefault = isDefault;
      stream.reader = this;
      if (stream.status === CLOSED) this.closed.resolve();
      else if (stream.status === ERRORED) this.closed.reject(stream.storedError);
    }

    takeRequests() {
      const { requests } = this;
      if (requests.length) this.requests = new Queue();
      return requests.first;
    }

    closeRequests() { for (let link = this.takeRequests(); link; link = link.next) link.value.close(undefined); }
    failRequests(reason) { for (let link = this.takeRequests(); link; link = link.next) link.value.error(reason); }

    read(request) {
      const { stream } = this;
      stream.isDisturbed = true;
      if (stream.status === READABLE) stream.controller.pull(request);
      else if (stream.status === CLOSED) request.close(undefined);
      else request.error(stream.storedError);
    }

    cancel(reason) { return this.stream === null ? rejected(released()) : this.stream.cancel(reason); }

    // The promise of the next result, if a chunk is waiting; else null.
    readAtOnce() {
      const { stream } = this, { controller } = stream;
      if (stream.status !== READABLE || !controller.hasChunk) return null;
      stream.isDisturbed = true;
      return resolvedWith({ value: controller.takeChunk(), done: false });
    }

    // Only a reader that a script holds needs the error, which is dear to make.
    release(isPublic = false) {
      const { stream } = this;
      if (stream === null) return;
      const error = isPublic || this.requests.length ? released() : undefined;
      this.closed.reject(error);
      stream.controller.release();
      stream.reader = this.stream = null;
      this.failRequests(error);
    }
  }

  const released = () => wrongState("The reader has been released");

  class PromisedRead {
    constructor() { this.deferred = defer(); }
    chunk(value) { this.deferred.resolve({ value, done: false }); }
    close(value) { this.deferred.resolve({ value, done: true }); }
    error(reason) { this.deferred.reject(reason); }
  }

  // What the default controller and the byte controller share.
  class ControllerState {
    queue = new Queue();
    highWaterMark;
    hasStarted = false;
    isCloseRequested = false;
    isPulling = false;
    pullsAgain = false;
    // The object that the underlying source is given.
    shell = null;

    constructor(stream, pullAlgorithm, cancelAlgorithm, highWaterMark) {
      this.stream = stream;
      this.pullAlgorithm = pullAlgorithm;
      this.cancelAlgorithm = cancelAlgorithm;
      this.highWaterMark = highWaterMark;
      this.fail = (reason) => this.error(reason);
      this.finishPull = () => {
        this.isPulling = false;
        if (!this.pullsAgain) return;
        this.pullsAgain = false;
        this.pullIfNeeded();
      };
      stream.controller = this;
    }

    start(result) {
      whenSettled(isObject(result) ? resolvedWith(result) : FULFILLED, () => {
        this.hasStarted = true;
        this.pullIfNeeded();
      }, this.fail);
    }

    get isOpen() { return !this.isCloseRequested && this.stream.status === READABLE; }

    get desiredSize() {
      const { status } = this.stream;
      return status === READABLE ? this.highWaterMark - this.queue.totalSize : status === CLOSED ? 0 : null;
    }

    get wantsChunks() {
      if (!this.isOpen || !this.hasStarted) return false;
      return this.stream.requestCount > 0 || this.highWaterMark > this.queue.totalSize;
    }

    requireOpen() {
      if (!this.isOpen) throw wrongState("Controller is already closed");
    }

    pullIfNeeded() {
      if (!this.wantsChunks) return;
      if (this.isPulling) {
        this.pullsAgain = true;
      } else {
        this.isPulling = true;
        whenSettled(this.pullAlgorithm(this.shell), this.finishPull, this.fail);
      }
    }

    afterDequeue() {
      if (this.isCloseRequested && this.queue.length === 0) this.finishClosing();
      else this.pullIfNeeded();
    }

    finishClosing() {
      this.clearAlgorithms();
      this.stream.close();
    }

    clearAlgorithms() { this.pullAlgorithm = this.cancelAlgorithm = fulfilled; }
    clearQueue() { this.queue = new Queue(); }
    release() {}

    error(reason) {
      if (this.stream.status !== READABLE) return;
      this.clearQueue();
      this.clearAlgorithms();
      this.stream.error(reason);
    }

    cancel(reason) {
      this.clearQueue();
      const result = this.cancelAlgorithm(reason);
      this.clearAlgorithms();
      return result;
    }
  }

  class DefaultControllerState extends ControllerState {
    sizeAlgorithm = sizeOfOne;

    get hasChunk() { return this.queue.length > 0; }

    takeChunk() {
      const chunk = this.queue.shift();
      this.afterDequeue();
      return chunk;
    }

    pull(request) {
      if (this.hasChunk) return request.chunk(this.takeChunk());
      this.stream.reader.requests.push(request);
      this.pullIfNeeded();
    }

    enqueue(chunk) {
      if (!this.isOpen) return;
      if (this.stream.requestCount > 0) {
        this.stream.reader.requests.shift().chunk(chunk);
      } else {
        try {
          const size = this.sizeAlgorithm(chunk);
          this.queue.pushChecked(chunk, size);
        } catch (error) {
          this.error(error);
          throw error;
        }
      }
      this.pullIfNeeded();
    }

    close() {
      if (!this.isOpen) return;
      this.isCloseRequested = true;
      if (this.queue.length === 0) this.finishClosing();
    }
  }

  // The state of a stream that the engine feeds. `started` is what a source's `start` would return.
  function createReadable(started, pullAlgorithm, cancelAlgorithm, highWaterMark = 1, sizeAlgorithm = sizeOfOne) {
    const controller = new DefaultControllerState(new StreamState(), pullAlgorithm, cancelAlgorithm, highWaterMark);
    controller.sizeAlgorithm = sizeAlgorithm;
    controller.start(started);
    return controller.stream;
  }

  const shellOf = (state) => new ReadableStream(INTERNAL, state);

  function setUpFromSource(stream, source, strategy) {
    if (source !== undefined && !isObject(source)) throw wrongType("The source", "an object");
    strategy = toStrategy(strategy);
    const members = toDictionary(source), chunkSize = members.autoAllocateChunkSize;
    const autoAllocateSize = chunkSize === undefined ? chunkSize : toCount(chunkSize, "autoAllocateChunkSize");
    const cancel = algorithmFor(optionalCallback(members.cancel, "cancel"), source);
    const pull = algorithmFor(optionalCallback(members.pull, "pull"), source);
    const start = optionalCallback(members.start, "start"), { type } = members;
    let controller;
    if (type === undefined) {
      controller = new DefaultControllerState(stream, pull, cancel, highWaterMarkOf(strategy, 1));
      controller.sizeAlgorithm = sizeAlgorithmOf(strategy);
      controller.shell = new ReadableStreamDefaultController(INTERNAL, controller);
    } else {
      toChoice(type, ["bytes"], "The source's type");
      if (strategy.size !== undefined) throw new RangeError("The strategy of a byte stream cannot have a size");
      const highWaterMark = highWaterMarkOf(strategy, 0);
      controller = load("web/byte_stream").newPublicController(stream, pull, cancel, highWaterMark, autoAllocateSize);
    }
    controller.start(start === undefined ? start : apply(start, source, [controller.shell]));
  }

  function requireReadable(value, what) {
    const state = stateOf(value);
    if (state === null) throw wrongType(what, "an instance of ReadableStream");
    return state;
  }

  class ReadableStream {
    #state;

    constructor(source = undefined, strategy = undefined) {
      this.#state = source === INTERNAL ? strategy : new StreamState();
      if (source !== INTERNAL) setUpFromSource(this.#state, source, strategy);
    }

    static { stateOf = (value) => (isObject(value) && #state in value ? value.#state : null); }
    static from(iterable) { return shellOf(streamFromIterable(iterable)); }

    get locked() { return this.#state.reader !== null; }

    cancel(reason = undefined) {
      const state = stateOf(this);
      if (state === null) return rejected(wrongThis("ReadableStream"));
      return state.reader === null ? state.cancel(reason) : rejected(wrongState("ReadableStream is locked"));
    }

    getReader(options = undefined) {
      this.#state;
      const { mode } = toDictionary(options, "The options");
      if (mode === undefined) return new ReadableStreamDefaultReader(this);
      toChoice(mode, ["byob"], "The mode");
      return new (load("web/byte_stream").ReadableStreamBYOBReader)(this);
    }

    pipeThrough(transform, options = undefined) {
      const state = this.#state, { readable } = toDictionary(transform, "The transform");
      requireReadable(readable, "The transform's readable");
      markHandled(load("web/stream_piping").startPipe(state, transform.writable, options));
      return readable;
    }

    pipeTo(destination, options = undefined) {
      try {
        return load("web/stream_piping").startPipe(this.#state, destination, options);
      } catch (error) {
        return rejected(error);
      }
    }

    tee() { return load("web/stream_piping").tee(this.#state, false); }

    values(options = undefined) {
      const state = this.#state, preventsCancel = !!toDictionary(options, "The options").preventCancel;
      return new StreamIterator(new ReaderState(state, true), preventsCancel);
    }
  }

  class ReadableStreamDefaultReader {
    #state;

    constructor(stream) { this.#state = new ReaderState(requireReadable(stream, "The stream"), true); }

    static #isReader(value) { return isObject(value) && #state in value; }

    read() {
      if (!ReadableStreamDefaultReader.#isReader(this)) return rejected(wrongThis("ReadableStreamDefaultReader"));
      if (this.#state.stream === null) return rejected(released());
      return this.#state.readAtOnce() ?? this.#readLater();
    }

    #readLater() {
      const request = new PromisedRead();
      this.#state.read(request);
      return request.deferred.promise;
    }

    releaseLock() { this.#state.release(true); }

    get closed() {
      if (!ReadableStreamDefaultReader.#isReader(this)) return rejected(wrongThis("ReadableStreamDefaultReader"));
      return this.#state.closed.promise;
    }

    cancel(reason = undefined) {
      if (!ReadableStreamDefaultReader.#isReader(this)) return rejected(wrongThis("ReadableStreamDefaultReader"));
      return this.#state.cancel(reason);
    }
  }

  class ReadableStreamDefaultController {
    #state;

    constructor(key = undefined, state = undefined) {
      requireInternal(key);
      this.#state = state;
    }

    get desiredSize() { return this.#state.desiredSize; }

    close() {
      this.#state.requireOpen();
      this.#state.close();
    }

    enqueue(chunk = undefined) {
      this.#state.requireOpen();
      this.#state.enqueue(chunk);
    }

    error(reason = undefined) { this.#state.error(reason); }
  }

  // https://streams.spec.whatwg.org/#rs-asynciterator and https://webidl.spec.whatwg.org/#js-asynchronous-iterable
  class StreamIterator {
    #reader;
    #preventsCancel;
    // Of the last call, and how many calls have not yet settled.
    #ongoing = null;
    #unsettled = 0;
    #noteSettled = () => { this.#unsettled--; };

    constructor(reader, preventsCancel) {
      this.#reader = reader;
      this.#preventsCancel = preventsCancel;
    }

    #inTurn(step, value) {
      const deferred = defer();
      if (this.#unsettled++ === 0) {
        step(this, deferred, value);
      } else {
        const run = () => step(this, deferred, value);
        whenSettled(this.#ongoing, run, run);
      }
      return (this.#ongoing = deferred.promise);
    }

    static #read(iterator, { resolve, reject }) {
      const reader = iterator.#reader;
      const end = (settle, result) => {
        reader.release();
        whenSettled(FULFILLED, () => (iterator.#unsettled--, settle(result)), ignore);
      };
      if (reader.stream === null) return end(resolve, { value: undefined, done: true });
      reader.read({
        chunk(value) {
          whenSettled(FULFILLED, () => (iterator.#unsettled--, resolve({ value, done: false })), ignore);
        },
        close() { end(resolve, { value: undefined, done: true }); },
        error(reason) { end(reject, reason); },
      });
    }

    static #stop(iterator, { resolve, reject }, value) {
      const reader = iterator.#reader;
      const cancelled = reader.stream === null || iterator.#preventsCancel ? FULFILLED : reader.cancel(value);
      reader.release();
      whenSettled(cancelled, iterator.#noteSettled, iterator.#noteSettled);
      whenSettled(cancelled, () => resolve({ value, done: true }), reject);
    }

    next() {
      if (!isObject(this) || !(#reader in this)) return rejected(wrongThis("ReadableStreamAsyncIterator"));
      const isFree = this.#unsettled === 0 && this.#reader.stream !== null;
      return (isFree ? this.#reader.readAtOnce() : null) ?? this.#inTurn(StreamIterator.#read);
    }

    return(value) {
      if (!isObject(this) || !(#reader in this)) return rejected(wrongThis("ReadableStreamAsyncIterator"));
      return this.#inTurn(StreamIterator.#stop, value);
    }
  }

  function methodOf(object, key) {
    const method = object?.[key] ?? undefined;
    if (method !== undefined && typeof method !== "function") throw new TypeError(`${String(key)} is not a function`);
    return method;
  }

  function requireResult(result) {
    if (!isObject(result)) throw new TypeError("An iterator's result must be an object");
    return result;
  }

  // https://streams.spec.whatwg.org/#readable-stream-from-iterable
  function streamFromIterable(iterable) {
    const asyncMethod = methodOf(iterable, Symbol.asyncIterator);
    const method = asyncMethod ?? methodOf(iterable, Symbol.iterator);
    if (method === undefined) throw typeError("ERR_ARG_NOT_ITERABLE", "ReadableStream.from takes an iterable");
    const iterator = requireResult(apply(method, iterable, [])), { next } = iterator;
    const stream = createReadable(undefined, async () => {
      const result = requireResult(asyncMethod ? await apply(next, iterator, []) : apply(next, iterator, []));
      if (result.done) stream.controller.close();
      else stream.controller.enqueue(asyncMethod ? result.value : await result.value);
    }, async (reason) => {
      const stop = methodOf(iterator, "return");
      if (stop !== undefined) requireResult(await apply(stop, iterator, [reason]));
    }, 0);
    return stream;
  }

  defineInterface(ReadableStream, (stream) => {
    const { reader, status, controller } = stateOf(stream);
    const supportsBYOB = !(controller instanceof DefaultControllerState);
    return Object.entries({ locked: reader !== null, state: status, supportsBYOB });
  }, { transfer: (stream) => load("web/transform_stream").transferReadable(stream) });
  defineHidden(ReadableStream.prototype, Symbol.asyncIterator, ReadableStream.prototype.values);
  defineInterface(ReadableStreamDefaultReader);
  defineInterface(ReadableStreamDefaultController);
  defineInterface(StreamIterator);
  defineTag(StreamIterator.prototype, "ReadableStream AsyncIterator");
  const asyncGeneratorPrototype = Object.getPrototypeOf(async function* () {}.prototype);
  Object.setPrototypeOf(StreamIterator.prototype, Object.getPrototypeOf(asyncGeneratorPrototype));
  delete StreamIterator.prototype.constructor;

  return {
    CLOSED, ControllerState, ERRORED, PromisedRead, READABLE, ReadableStream, ReadableStreamDefaultController,
    ReadableStreamDefaultReader, ReaderState, StreamState, createReadable, released, requireReadable, shellOf, stateOf,
  };
};
