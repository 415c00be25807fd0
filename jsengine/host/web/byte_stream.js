// https://streams.spec.whatwg.org/#rbs-controller-class, with the reader that brings its own buffer.
"use strict";
(host, load) => {
  const {
    INTERNAL, defineInterface, isObject, requireInternal, toCount, toDictionary, wrongState, wrongThis, wrongType,
  } = load("web/webidl");
  const { Queue, rejected } = load("web/stream_support");
  const {
    CLOSED, ControllerState, ERRORED, PromisedRead, ReaderState, StreamState, released, requireReadable, shellOf,
  } = load("web/readable_stream");
  const { copyBytes, kindOf } = load("natives");
  const VIEW_TYPES = {
    __proto__: null, Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array,
    Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array,
  };
  const nameOfView = Object.getPrototypeOf(Uint8Array.prototype).__lookupGetter__(Symbol.toStringTag);
  // Who waits for a pull-into.
  const DEFAULT_READER = 0, BYOB_READER = 1, NO_READER = 2;
  let invalidate;

  const transfer = Function.prototype.call.bind(ArrayBuffer.prototype.transferToFixedLength);

  function requireView(view, what) {
    if (!ArrayBuffer.isView(view) || kindOf(view.buffer) !== "ArrayBuffer") {
      throw wrongType(what, "a typed array or DataView that is not shared");
    }
    if (view.buffer.detached) throw wrongState(`${what}'s buffer is detached`);
    return view;
  }

  function requireFilledView(view, what) {
    if (requireView(view, what).byteLength === 0) throw wrongState(`${what} is empty`);
    return view;
  }

  // https://streams.spec.whatwg.org/#pull-into-descriptor
  function newPullInto(buffer, byteOffset, byteLength, viewType, least, waiter) {
    const elementSize = viewType.BYTES_PER_ELEMENT ?? 1;
    return {
      buffer, bufferLength: buffer.byteLength, byteOffset, byteLength, filled: 0, minimumFill: least * elementSize,
      elementSize, viewType, waiter,
    };
  }

  function filledViewOf({ buffer, byteOffset, filled, elementSize, viewType }) {
    return new viewType(transfer(buffer), byteOffset, filled / elementSize);
  }

  // Its queue holds { buffer, byteOffset, byteLength }, and it keeps the queue's total size itself.
  class ByteControllerState extends ControllerState {
    autoAllocateSize = undefined;
    pullIntos = new Queue();
    request = null;

    get byobRequest() {
      if (this.request === null && this.pullIntos.length) {
        const { buffer, byteOffset, byteLength, filled } = this.pullIntos.peek();
        const view = new Uint8Array(buffer, byteOffset + filled, byteLength - filled);
        this.request = new ReadableStreamBYOBRequest(INTERNAL, this, view);
      }
      return this.request;
    }

    invalidateRequest() {
      if (this.request !== null) invalidate(this.request);
      this.request = null;
    }

    clearQueue() {
      this.invalidateRequest();
      this.pullIntos = new Queue();
      super.clearQueue();
    }

    release() {
      if (this.pullIntos.length === 0) return;
      const first = this.pullIntos.peek();
      first.waiter = NO_READER;
      this.pullIntos = new Queue();
      this.pullIntos.push(first);
    }

    addToQueue(buffer, byteOffset, byteLength) {
      this.queue.push({ buffer, byteOffset, byteLength });
      this.queue.totalSize += byteLength;
    }

    addCopyToQueue(buffer, start, end) {
      const copy = new ArrayBuffer(end - start);
      this.addToQueue(copy, 0, copyBytes(buffer, start, end, copy, 0));
    }

    queueAbandonedPullInto() {
      const { buffer, byteOffset, filled } = this.pullIntos.shift();
      if (filled > 0) this.addCopyToQueue(buffer, byteOffset, byteOffset + filled);
    }

    serveFromQueue(request) {
      const { buffer, byteOffset, byteLength } = this.queue.shift();
      this.queue.totalSize -= byteLength;
      this.afterDequeue();
      request.chunk(new Uint8Array(buffer, byteOffset, byteLength));
    }

    pull(request) {
      if (this.queue.totalSize > 0) return this.serveFromQueue(request);
      const size = this.autoAllocateSize;
      try {
        if (size) this.pullIntos.push(newPullInto(new ArrayBuffer(size), 0, size, Uint8Array, 1, DEFAULT_READER));
      } catch (error) {
        return request.error(error);
      }
      this.stream.reader.requests.push(request);
      this.pullIfNeeded();
    }

    pullInto(view, least, request) {
      const { stream } = this, { byteOffset, byteLength } = view, type = VIEW_TYPES[nameOfView.call(view)] ?? DataView;
      let pullInto;
      try {
        pullInto = newPullInto(transfer(view.buffer), byteOffset, byteLength, type, least, BYOB_READER);
      } catch (error) {
        return request.error(error);
      }
      const isFirst = this.pullIntos.length === 0;
      if (isFirst && stream.status === CLOSED) return request.close(filledViewOf(pullInto));
      if (isFirst && this.queue.totalSize > 0) {
        if (this.fillFromQueue(pullInto)) {
          const filled = filledViewOf(pullInto);
          this.afterDequeue();
          return request.chunk(filled);
        }
        if (this.isCloseRequested) return request.error(this.failShort());
      }
      this.pullIntos.push(pullInto);
      stream.reader.requests.push(request);
      if (isFirst) this.pullIfNeeded();
    }

    failShort() {
      const error = wrongState("The stream has closed with too few bytes for the view that is being read into");
      this.error(error);
      return error;
    }

    // True if it has then enough.
    fillFromQueue(pullInto) {
      const { queue } = this, most = Math.min(pullInto.filled + queue.totalSize, pullInto.byteLength);
      const aligned = most - (most % pullInto.elementSize), isReady = aligned >= pullInto.minimumFill;
      for (const goal = isReady ? aligned : most; pullInto.filled < goal; ) {
        const head = queue.peek(), count = Math.min(goal - pullInto.filled, head.byteLength);
        const place = pullInto.byteOffset + pullInto.filled;
        copyBytes(head.buffer, head.byteOffset, head.byteOffset + count, pullInto.buffer, place);
        head.byteOffset += count;
        if ((head.byteLength -= count) === 0) queue.shift();
        queue.totalSize -= count;
        pullInto.filled += count;
      }
      return isReady;
    }

    // Adds those that the queue can fill to `ready`. They are answered only after the state is whole again.
    fillPullIntos(ready) {
      while (this.pullIntos.length && this.queue.totalSize > 0) {
        if (this.fillFromQueue(this.pullIntos.peek())) ready.push(this.pullIntos.shift());
      }
      this.commit(ready);
    }

    commit(ready) {
      const { stream } = this;
      while (ready.length && stream.requestCount) {
        const view = filledViewOf(ready.shift()), request = stream.reader.requests.shift();
        if (stream.status === CLOSED) request.close(view);
        else request.chunk(view);
      }
    }

    enqueue(chunk) {
      if (!this.isOpen) return;
      const { stream, pullIntos } = this, { byteOffset, byteLength } = chunk, buffer = transfer(chunk.buffer);
      if (pullIntos.length) {
        const first = pullIntos.peek();
        if (first.buffer.detached) throw wrongState("The buffer of the BYOB request is detached");
        this.invalidateRequest();
        first.buffer = transfer(first.buffer);
        if (first.waiter === NO_READER) this.queueAbandonedPullInto();
      }
      const isDefault = stream.reader?.isDefault;
      while (isDefault && stream.requestCount && this.queue.totalSize > 0) {
        this.serveFromQueue(stream.reader.requests.shift());
      }
      if (isDefault && stream.requestCount) {
        if (pullIntos.length) pullIntos.shift();
        stream.reader.requests.shift().chunk(new Uint8Array(buffer, byteOffset, byteLength));
      } else {
        this.addToQueue(buffer, byteOffset, byteLength);
        if (isDefault === false) this.fillPullIntos(new Queue());
      }
      this.pullIfNeeded();
    }

    close() {
      if (!this.isOpen) return;
      if (this.queue.totalSize > 0) {
        this.isCloseRequested = true;
        return;
      }
      const first = this.pullIntos.first?.value;
      if (first && first.filled % first.elementSize) throw this.failShort();
      this.finishClosing();
    }

    // Closes it for a source that will not answer the BYOB request itself.
    closeFully() {
      this.close();
      if (this.pullIntos.length && this.stream.status === CLOSED) this.respond(0);
    }

    checkResponse(count) {
      const isClosed = this.stream.status === CLOSED;
      if (isClosed && count) throw wrongState("The stream is closed, so no bytes can have been written");
      if (!isClosed && !count) throw wrongState("The stream is readable, so some bytes must have been written");
    }

    respond(count) {
      const first = this.pullIntos.peek();
      this.checkResponse(count);
      if (first.filled + count > first.byteLength) throw new RangeError("More bytes were written than fit the view");
      this.finishResponse(first.buffer, count);
    }

    respondWithNewView(view) {
      const first = this.pullIntos.peek(), { buffer, byteOffset, byteLength } = view;
      this.checkResponse(byteLength);
      const fits = first.bufferLength === buffer.byteLength && first.filled + byteLength <= first.byteLength;
      if (!fits || first.byteOffset + first.filled !== byteOffset) {
        throw new RangeError("The view does not match that of the BYOB request");
      }
      this.finishResponse(buffer, byteLength);
    }

    finishResponse(buffer, count) {
      const { stream, pullIntos } = this, first = pullIntos.peek(), ready = new Queue();
      first.buffer = transfer(buffer);
      this.invalidateRequest();
      first.filled += count;
      if (stream.status === CLOSED) {
        if (first.waiter === NO_READER) pullIntos.shift();
        while (stream.reader?.isDefault === false && ready.length < stream.requestCount) ready.push(pullIntos.shift());
        this.commit(ready);
      } else if (first.waiter === NO_READER) {
        this.queueAbandonedPullInto();
        this.fillPullIntos(ready);
      } else if (first.filled >= first.minimumFill) {
        const end = first.byteOffset + first.filled, remainder = first.filled % first.elementSize;
        if (remainder) this.addCopyToQueue(first.buffer, end - remainder, end);
        first.filled -= remainder;
        ready.push(pullIntos.shift());
        this.fillPullIntos(ready);
      }
      this.pullIfNeeded();
    }
  }

  function readInto(reader, view, least, request) {
    const { stream } = reader;
    stream.isDisturbed = true;
    if (stream.status === ERRORED) request.error(stream.storedError);
    else stream.controller.pullInto(view, least, request);
  }

  class ReadableStreamBYOBReader {
    #state;

    constructor(stream) {
      const state = requireReadable(stream, "The stream");
      if (!(state.controller instanceof ByteControllerState)) throw wrongType("The stream", "a byte stream");
      this.#state = new ReaderState(state, false);
    }

    static #isReader(value) { return isObject(value) && #state in value; }

    read(view, options = undefined) {
      try {
        const state = this.#state, { min = 1 } = toDictionary(options, "The options"), least = toCount(min, "min");
        requireFilledView(view, "The view");
        if (least === 0) throw wrongType("min", "more than 0");
        if (least > (view.length ?? view.byteLength)) throw new RangeError("min exceeds the length of the view");
        if (state.stream === null) throw released();
        const request = new PromisedRead();
        readInto(state, view, least, request);
        return request.deferred.promise;
      } catch (error) {
        return rejected(error);
      }
    }

    releaseLock() { this.#state.release(true); }

    get closed() {
      if (!ReadableStreamBYOBReader.#isReader(this)) return rejected(wrongThis("ReadableStreamBYOBReader"));
      return this.#state.closed.promise;
    }

    cancel(reason = undefined) {
      if (!ReadableStreamBYOBReader.#isReader(this)) return rejected(wrongThis("ReadableStreamBYOBReader"));
      return this.#state.cancel(reason);
    }
  }

  class ReadableByteStreamController {
    #state;

    constructor(key = undefined, state = undefined) {
      requireInternal(key);
      this.#state = state;
    }

    get byobRequest() { return this.#state.byobRequest; }
    get desiredSize() { return this.#state.desiredSize; }

    close() {
      this.#state.requireOpen();
      this.#state.close();
    }

    enqueue(chunk) {
      const state = this.#state;
      requireFilledView(chunk, "The chunk");
      state.requireOpen();
      state.enqueue(chunk);
    }

    error(reason = undefined) { this.#state.error(reason); }
  }

  class ReadableStreamBYOBRequest {
    #controller;
    #view;

    constructor(key = undefined, controller = undefined, view = undefined) {
      requireInternal(key);
      this.#controller = controller;
      this.#view = view;
    }

    static { invalidate = (request) => { request.#controller = request.#view = null; }; }

    get #validController() {
      if (this.#controller === null) throw wrongState("This BYOB request has been invalidated");
      return this.#controller;
    }

    get view() { return this.#view; }

    respond(bytesWritten) {
      const count = toCount(bytesWritten, "bytesWritten"), controller = this.#validController;
      requireView(this.#view, "The view");
      controller.respond(count);
    }

    respondWithNewView(view) { this.#validController.respondWithNewView(requireView(view, "The view")); }
  }

  function newPublicController(stream, pullAlgorithm, cancelAlgorithm, highWaterMark, autoAllocateSize) {
    if (autoAllocateSize === 0) throw wrongType("autoAllocateChunkSize", "more than 0");
    const controller = new ByteControllerState(stream, pullAlgorithm, cancelAlgorithm, highWaterMark);
    controller.autoAllocateSize = autoAllocateSize;
    controller.shell = new ReadableByteStreamController(INTERNAL, controller);
    return controller;
  }

  function createByteStream(pullAlgorithm, cancelAlgorithm) {
    const controller = new ByteControllerState(new StreamState(), pullAlgorithm, cancelAlgorithm, 0);
    controller.start(undefined);
    return controller.stream;
  }

  // A stream of what `source.read()` gives or promises: Uint8Arrays that it may keep, none empty, and then null.
  function byteStreamOf(source) {
    const stream = createByteStream(async () => {
      const chunk = await source.read();
      if (chunk === null) stream.controller.closeFully();
      else stream.controller.enqueue(chunk);
    }, async (reason) => source.cancel(reason));
    return shellOf(stream);
  }

  defineInterface(ReadableStreamBYOBReader);
  defineInterface(ReadableByteStreamController);
  defineInterface(ReadableStreamBYOBRequest, ["view"]);
  return {
    ReadableByteStreamController, ReadableStreamBYOBReader, ReadableStreamBYOBRequest, byteStreamOf, createByteStream,
    newPublicController, readInto,
  };
};
