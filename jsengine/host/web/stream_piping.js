// https://streams.spec.whatwg.org/#readable-stream-pipe-to and #readable-stream-tee
"use strict";
(host, load) => {
  const { toDictionary, wrongState } = load("web/webidl");
  const { FULFILLED, defer, ignore } = load("web/stream_support");
  const { CLOSED, ERRORED, READABLE, ReaderState, createReadable, shellOf } = load("web/readable_stream");
  const { whenSettled } = load("natives");

  const later = (action) => whenSettled(FULFILLED, action, ignore);

  class Pipe {
    isShuttingDown = false;
    isReading = false;
    // Chunks that have been read, and that the destination has not finished with.
    unfinishedWrites = 0;
    onWritesFinished = null;
    stopWatching = ignore;
    outcome = defer();

    constructor(source, destination, { preventAbort, preventCancel, preventClose, signal }) {
      const { WRITABLE, WriterState } = load("web/writable_stream");
      this.source = source;
      this.destination = destination;
      this.reader = new ReaderState(source, true);
      this.writer = new WriterState(destination);
      this.isWritable = () => destination.status === WRITABLE;
      source.isDisturbed = true;

      const abort = (reason) => this.shutDown(preventAbort ? null : () => destination.abort(reason), true, reason);
      const cancel = (reason) => this.shutDown(preventCancel ? null : () => source.cancel(reason), true, reason);
      const close = () => this.shutDown(preventClose ? null : () => this.closeDestination(), false);
      const stop = (reason) => this.shutDown(async () => {
        const aborted = !preventAbort && this.isWritable() ? destination.abort(reason) : FULFILLED;
        const cancelled = !preventCancel && source.status === READABLE ? source.cancel(reason) : FULFILLED;
        whenSettled(cancelled, ignore, ignore);
        await aborted;
        await cancelled;
      }, true, reason);

      if (signal?.aborted) stop(signal.reason);
      else if (signal) this.stopWatching = load("web/abort").whenAborted(signal, stop);
      if (source.status === ERRORED) abort(source.storedError);
      else if (destination.status === ERRORED) cancel(destination.storedError);
      else if (source.status === CLOSED) close();
      else if (destination.isClosing || destination.status === CLOSED) cancel(wrongState("The destination is closed"));
      whenSettled(this.reader.closed.promise, close, abort);
      whenSettled(this.writer.closed.promise, ignore, cancel);
      const step = () => this.step();
      this.writer.onReady = () => later(step);
      later(step);
    }

    step() {
      if (this.isShuttingDown || this.isReading || this.destination.hasBackpressure || !this.isWritable()) return;
      this.isReading = true;
      this.reader.read(this);
    }

    // As a read request. The write waits, so that no sink runs inside a source's call to `enqueue`.
    chunk(value) {
      this.unfinishedWrites++;
      later(() => {
        if (this.writer.stream === null) return;
        this.writer.write(value, this);
        this.isReading = false;
        this.step();
      });
    }

    close() {}
    error() {}

    // As a write request.
    resolve() {
      if (--this.unfinishedWrites === 0 && this.onWritesFinished !== null) later(() => this.afterWrites());
    }

    reject() { this.resolve(); }

    afterWrites() {
      const action = this.onWritesFinished;
      if (this.unfinishedWrites || action === null) return;
      this.onWritesFinished = null;
      action();
    }

    closeDestination() {
      const { destination } = this;
      if (destination.isClosing || destination.status === CLOSED) return FULFILLED;
      return destination.status === ERRORED ? this.writer.closed.promise : destination.close();
    }

    shutDown(action, isError, reason) {
      if (this.isShuttingDown) return;
      this.isShuttingDown = true;
      const finish = () => this.finish(isError, reason);
      const act = action === null ? finish : () => whenSettled(action(), finish, (error) => this.finish(true, error));
      if (!this.isWritable() || this.destination.isClosing) return act();
      this.onWritesFinished = act;
      later(() => this.afterWrites());
    }

    finish(isError, reason) {
      this.writer.release();
      this.reader.release();
      this.stopWatching();
      if (isError) this.outcome.reject(reason);
      else this.outcome.resolve();
    }
  }

  // Takes a readable's state, and the arguments of `pipeTo`. It throws if they are wrong.
  function startPipe(source, writable, options = undefined) {
    const destination = load("web/writable_stream").requireWritable(writable, "The destination");
    const { preventAbort, preventCancel, preventClose, signal } = toDictionary(options, "The options");
    if (signal !== undefined) load("web/abort").toSignal(signal);
    if (source.reader !== null) throw wrongState("The ReadableStream is locked");
    if (destination.writer !== null) throw wrongState("The WritableStream is locked");
    return new Pipe(source, destination, { preventAbort, preventCancel, preventClose, signal }).outcome.promise;
  }

  // What both kinds of tee share. A branch is { stream, isCancelled, reason, wantsMore }.
  class Tee {
    isReading = false;
    clonesChunks = false;
    cancelled = defer();

    constructor(source) {
      this.source = source;
      this.takeReader(true);
      this.left = this.newBranch();
      this.right = this.newBranch();
    }

    newBranch() {
      const branch = { stream: null, isCancelled: false, reason: undefined, wantsMore: false };
      branch.stream = this.createStream(() => this.pull(branch), (reason) => this.cancel(branch, reason));
      return branch;
    }

    takeReader(isDefault) {
      const previous = this.reader;
      if (previous?.isDefault === isDefault) return;
      previous?.release();
      const reader = (this.reader = new ReaderState(this.source, isDefault));
      whenSettled(reader.closed.promise, ignore, (reason) => {
        if (reader === this.reader) this.fail(reason, undefined);
      });
    }

    fail(reason, outcome) {
      this.left.stream.controller.error(reason);
      this.right.stream.controller.error(reason);
      this.settleCancellation(outcome);
    }

    settleCancellation(outcome) {
      if (!this.left.isCancelled || !this.right.isCancelled) this.cancelled.resolve(outcome);
    }

    cancel(branch, reason) {
      const { left, right } = this;
      branch.isCancelled = true;
      branch.reason = reason;
      if (left.isCancelled && right.isCancelled) {
        this.cancelled.resolve(this.source.cancel([left.reason, right.reason]));
      }
      return this.cancelled.promise;
    }

    pull(branch) {
      if (this.isReading) {
        branch.wantsMore = true;
      } else {
        this.isReading = true;
        this.read(branch, {
          // Errors of the source take a microtask to be seen, and must not be overtaken.
          chunk: (chunk) => later(() => this.deliver(branch, chunk)),
          close: (view) => {
            this.isReading = false;
            this.close(branch, view);
            this.settleCancellation(undefined);
          },
          error: () => { this.isReading = false; },
        });
      }
      return FULFILLED;
    }

    deliver(branch, chunk) {
      const { left, right } = this;
      left.wantsMore = right.wantsMore = false;
      try {
        this.distribute(branch, chunk);
      } catch (error) {
        return this.fail(error, this.source.cancel(error));
      }
      this.isReading = false;
      if (left.wantsMore || right.wantsMore) this.pull(left.wantsMore ? left : right);
    }
  }

  class DefaultTee extends Tee {
    createStream(pull, cancel) { return createReadable(undefined, pull, cancel); }
    read(branch, request) { this.reader.read(request); }

    distribute(branch, chunk) {
      const copy = this.clonesChunks && !this.right.isCancelled ? load("web/clone").structuredClone(chunk) : chunk;
      this.left.stream.controller.enqueue(chunk);
      this.right.stream.controller.enqueue(copy);
    }

    close() {
      this.left.stream.controller.close();
      this.right.stream.controller.close();
    }
  }

  // It reads into the buffer of the branch that asks, if that has one.
  class ByteTee extends Tee {
    createStream(pull, cancel) { return load("web/byte_stream").createByteStream(pull, cancel); }
    otherThan(branch) { return branch === this.left ? this.right : this.left; }

    read(branch, request) {
      const view = branch.stream.controller.byobRequest?.view;
      this.takeReader(view === undefined);
      if (view === undefined) this.reader.read(request);
      else load("web/byte_stream").readInto(this.reader, view, 1, request);
    }

    distribute(branch, chunk) {
      const first = this.reader.isDefault ? this.left : branch, second = this.otherThan(first);
      const copy = first.isCancelled || second.isCancelled ? chunk : chunk.slice();
      if (this.reader.isDefault) first.stream.controller.enqueue(chunk);
      else if (first.stream.controller.pullIntos.length) first.stream.controller.respondWithNewView(chunk);
      second.stream.controller.enqueue(copy);
    }

    close(branch, view) {
      for (const { stream: { controller } } of [branch, this.otherThan(branch)]) {
        try {
          controller.close();
        } catch {
          // It has errored its own stream, which wanted more bytes for an element.
          continue;
        }
        if (controller.pullIntos.length === 0 || controller.stream.status !== CLOSED) continue;
        if (view !== undefined && controller === branch.stream.controller) controller.respondWithNewView(view);
        else controller.respond(0);
      }
    }
  }

  function tee(source, clonesChunks) {
    const both = source.controller.pullInto ? new ByteTee(source) : new DefaultTee(source);
    both.clonesChunks = clonesChunks;
    return [shellOf(both.left.stream), shellOf(both.right.stream)];
  }

  return { startPipe, tee };
};
