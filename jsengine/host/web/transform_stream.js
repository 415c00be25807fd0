// https://streams.spec.whatwg.org/#ts
"use strict";
(host, load) => {
  const {
    INTERNAL, defineInterface, isObject, requireInternal, toDictionary, wrongState, wrongType,
  } = load("web/webidl");
  const {
    FULFILLED, algorithmFor, defer, fulfilled, highWaterMarkOf, optionalCallback, rejected, resolvedWith,
    sizeAlgorithmOf, toStrategy,
  } = load("web/stream_support");
  const readables = load("web/readable_stream"), writables = load("web/writable_stream");
  const { markHandled, whenSettled } = load("natives");
  const { ERRORED, ERRORING } = writables;

  // The stream and its controller are one to one, so they share this.
  class TransformState {
    hasBackpressure = true;
    // Settles when the backpressure next changes. It is made when somebody waits for that.
    change = null;
    finishing = null;
    started = defer();
    // The controller that the transformer is given.
    shell = null;

    constructor(transformAlgorithm, flushAlgorithm, cancelAlgorithm, writableStrategy, readableStrategy) {
      const readableMark = highWaterMarkOf(readableStrategy, 0), writableMark = highWaterMarkOf(writableStrategy, 1);
      this.transformAlgorithm = transformAlgorithm ?? ((chunk) => this.passOn(chunk));
      this.flushAlgorithm = flushAlgorithm;
      this.cancelAlgorithm = cancelAlgorithm;
      this.writable = new writables.StreamState(
        (chunk) => this.write(chunk), () => this.close(), (reason) => this.abort(reason), writableMark,
        sizeAlgorithmOf(writableStrategy),
      );
      this.writable.start(this.started.promise);
      this.readable = readables.createReadable(
        this.started.promise, () => this.pull(), (reason) => this.cancel(reason), readableMark,
        sizeAlgorithmOf(readableStrategy),
      );
    }

    get nextChange() { return (this.change ??= defer()).promise; }

    setBackpressure(hasBackpressure) {
      this.change?.resolve();
      this.change = null;
      this.hasBackpressure = hasBackpressure;
    }

    clearAlgorithms() { this.transformAlgorithm = this.flushAlgorithm = this.cancelAlgorithm = fulfilled; }

    error(reason) {
      this.readable.controller.error(reason);
      this.errorWritable(reason);
    }

    errorWritable(reason) {
      this.clearAlgorithms();
      this.writable.error(reason);
      if (this.hasBackpressure) this.setBackpressure(false);
    }

    enqueue(chunk) {
      const { controller } = this.readable;
      controller.requireOpen();
      try {
        controller.enqueue(chunk);
      } catch (error) {
        this.errorWritable(error);
        throw this.readable.storedError;
      }
      if (!this.hasBackpressure && !controller.wantsChunks) this.setBackpressure(true);
    }

    passOn(chunk) {
      try {
        this.enqueue(chunk);
        return FULFILLED;
      } catch (error) {
        return rejected(error);
      }
    }

    transform(chunk, deferred) {
      whenSettled(this.transformAlgorithm(chunk, this.shell), () => deferred.resolve(), (reason) => {
        this.error(reason);
        deferred.reject(reason);
      });
    }

    write(chunk) {
      const deferred = defer();
      if (!this.hasBackpressure) {
        this.transform(chunk, deferred);
      } else {
        whenSettled(this.nextChange, () => {
          if (this.writable.status === ERRORING) deferred.reject(this.writable.storedError);
          else this.transform(chunk, deferred);
        }, deferred.reject);
      }
      return deferred.promise;
    }

    pull() {
      this.setBackpressure(false);
      return this.nextChange;
    }

    // Runs the transformer's last algorithm, unless the other side already has, and then ends the `other` side.
    finish(runAlgorithm, other, endOther, failOther) {
      if (this.finishing !== null) return this.finishing.promise;
      const { promise, resolve, reject } = (this.finishing = defer()), result = runAlgorithm();
      this.clearAlgorithms();
      whenSettled(result, () => {
        if (other.status === ERRORED) return reject(other.storedError);
        endOther();
        resolve();
      }, (reason) => {
        failOther(reason);
        reject(reason);
      });
      return promise;
    }

    close() {
      const { readable } = this, { controller } = readable;
      return this.finish(() => this.flushAlgorithm(this.shell), readable, () => controller.close(), controller.fail);
    }

    abort(reason) {
      const { fail } = this.readable.controller;
      return this.finish(() => this.cancelAlgorithm(reason), this.readable, () => fail(reason), fail);
    }

    cancel(reason) {
      const fail = (error) => this.errorWritable(error);
      // The transformer's own `cancel` may error the stream while it is starting, which has to be over by the verdict.
      const run = () => (this.cancelAlgorithm === fulfilled ? FULFILLED : resolvedWith(this.cancelAlgorithm(reason)));
      return this.finish(run, this.writable, () => fail(reason), fail);
    }
  }

  class TransformStream {
    #readable;
    #writable;

    constructor(transformer = undefined, writableStrategy = undefined, readableStrategy = undefined) {
      if (transformer === INTERNAL) {
        this.#writable = writableStrategy;
        this.#readable = readableStrategy;
        return;
      }
      if (transformer !== undefined && !isObject(transformer)) throw wrongType("The transformer", "an object");
      const forWritable = toStrategy(writableStrategy), forReadable = toStrategy(readableStrategy);
      const members = toDictionary(transformer), callback = (name) => optionalCallback(members[name], name);
      const cancel = callback("cancel"), flush = callback("flush"), { readableType } = members;
      const start = callback("start"), transform = callback("transform"), { writableType } = members;
      if (readableType !== undefined || writableType !== undefined) throw new RangeError("A transformer has no types");
      const state = new TransformState(
        transform && algorithmFor(transform, transformer, 2), algorithmFor(flush, transformer),
        algorithmFor(cancel, transformer), forWritable, forReadable,
      );
      this.#readable = readables.shellOf(state.readable);
      this.#writable = writables.shellOf(state.writable);
      state.shell = new TransformStreamDefaultController(INTERNAL, state);
      state.started.resolve(start === undefined ? start : Reflect.apply(start, transformer, [state.shell]));
    }

    get readable() { return this.#readable; }
    get writable() { return this.#writable; }
  }

  class TransformStreamDefaultController {
    #state;

    constructor(key = undefined, state = undefined) {
      requireInternal(key);
      this.#state = state;
    }

    get desiredSize() { return this.#state.readable.controller.desiredSize; }
    enqueue(chunk = undefined) { this.#state.enqueue(chunk); }
    error(reason = undefined) { this.#state.error(reason); }

    terminate() {
      this.#state.readable.controller.close();
      this.#state.errorWritable(wrongState("The TransformStream has been terminated"));
    }
  }

  // The { readable, writable } of one of the engine's own transforms. Each function gets the TransformState last.
  function createTransform(transform, flush, cancel, highWaterMark) {
    const state = new TransformState(
      algorithmFor(transform, undefined, 2), algorithmFor(flush), algorithmFor(cancel), toStrategy(),
      toStrategy({ highWaterMark }),
    );
    state.shell = state;
    state.started.resolve();
    return { readable: readables.shellOf(state.readable), writable: writables.shellOf(state.writable) };
  }

  // A transferred stream is piped to its heir, which gets a clone of each chunk. See clone.js.
  function cloningPipe(isLocked) {
    const { refuse, structuredClone } = load("web/clone");
    if (isLocked()) refuse("A stream that is locked cannot be transferred.");
    const pipe = createTransform((chunk, state) => state.enqueue(structuredClone(chunk)));
    const connect = (source, destination) => {
      if (isLocked()) refuse("A stream that is locked cannot be transferred.");
      markHandled(load("web/stream_piping").startPipe(readables.stateOf(source), destination));
    };
    return { pipe, connect };
  }

  function transferReadable(stream) {
    const { pipe, connect } = cloningPipe(() => readables.stateOf(stream).reader !== null);
    return { heir: pipe.readable, commit: () => connect(stream, pipe.writable) };
  }

  function transferWritable(stream) {
    const { pipe, connect } = cloningPipe(() => writables.stateOf(stream).writer !== null);
    return { heir: pipe.writable, commit: () => connect(pipe.readable, stream) };
  }

  function transferTransform(stream) {
    const readable = transferReadable(stream.readable), writable = transferWritable(stream.writable);
    const heir = new TransformStream(INTERNAL, writable.heir, readable.heir);
    return { heir, commit: () => (readable.commit(), writable.commit()) };
  }

  defineInterface(TransformStream, ["readable", "writable"], { transfer: transferTransform });
  defineInterface(TransformStreamDefaultController);
  return { TransformStream, TransformStreamDefaultController, createTransform, transferReadable, transferWritable };
};
