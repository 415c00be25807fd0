// Telling what kind of stream a value is, how far it has come, and when it is over.
// Streams of other make must do too: those of the readable-stream package, bare emitters, requests, and the web's.
"use strict";
(host, load) => {
  const { nextTick } = load("web/timers");
  const errors = () => load("node/errors");
  const STREAM_CLASSES = ["ReadableStream", "WritableStream", "Stream"];
  const ignore = () => {};
  const has = (value, ...methods) => methods.every((name) => typeof value?.[name] === "function");

  const isNodeStream = (value) =>
    !!(value?._readableState || value?._writableState) || has(value, "write", "on") || has(value, "pipe", "on");
  const hasReadableSide = (value) =>
    has(value, "pipe", "on") && (!value._writableState || (!!value._readableState && value._readableState.readable !== false));
  const hasWritableSide = (value) =>
    has(value, "write", "on") && (!value._readableState || value._writableState?.writable !== false);
  const isWebReadable = (value) => !isNodeStream(value) && has(value, "pipeThrough", "getReader", "cancel");
  const isWebWritable = (value) => !isNodeStream(value) && has(value, "getWriter", "abort");
  const isWebPair = (value) =>
    !!value && !isNodeStream(value) && typeof value.readable === "object" && typeof value.writable === "object";
  const isWebStream = (value) => isWebReadable(value) || isWebWritable(value) || isWebPair(value);
  const isIterable = (value) => has(value, Symbol.asyncIterator) || has(value, Symbol.iterator);
  const isRequest = (value) => !!value?.setHeader && has(value, "abort");
  const watch = (stream) => (isWebReadable(stream) || isWebWritable(stream) ? load("web/streams").watchStream(stream) : null);

  const readError = (stream) => stream.readableErrored || stream._readableState?.errored || null;
  const writeError = (stream) => stream.writableErrored || stream._writableState?.errored || null;

  // These answer null where they cannot tell. `isEnough` accepts a side that has yet to emit its last event.

  function hasEnded(stream, isEnough) {
    const state = stream._readableState;
    if (!hasReadableSide(stream) || typeof state?.endEmitted !== "boolean") return null;
    return !state.errored && (state.endEmitted || (!!isEnough && state.ended === true && state.length === 0));
  }

  function hasFinished(stream, isEnough) {
    const state = stream._writableState;
    if (!hasWritableSide(stream)) return null;
    if (stream.writableFinished === true) return true;
    if (state?.errored) return false;
    return typeof state?.finished !== "boolean" ? null : state.finished || (!!isEnough && state.ended === true && state.length === 0);
  }

  function isDestroyed(stream) {
    if (!isNodeStream(stream)) return null;
    return !!(stream.destroyed || (stream._writableState ?? stream._readableState)?.destroyed);
  }

  function isReadable(stream) {
    if (isWebReadable(stream)) return watch(stream).state === "readable";
    if (typeof stream?.readable !== "boolean") return null;
    return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasEnded(stream);
  }

  function isWritable(stream) {
    if (isWebWritable(stream)) return watch(stream).state === "writable";
    if (typeof stream?.writable !== "boolean") return null;
    const hasBeenEnded = stream.writableEnded || (stream._writableState?.ended && !stream._writableState.errored);
    return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !hasBeenEnded;
  }

  const isDisturbed = (stream) => !!(watch(stream)?.disturbed ?? (stream?.readableDidRead || stream?.readableAborted));
  const hasEmittedError = (stream) => stream._readableState?.errorEmitted || stream._writableState?.errorEmitted;
  const isErrored = (stream) =>
    !!stream && (watch(stream)?.state === "errored" || !!(stream.readableErrored || stream.writableErrored || hasEmittedError(stream)));

  // Calls `report(error)` when the stream's wanted sides are over, and returns the function that removes its listeners.
  function observe(stream, options, report) {
    const wantsEnd = options.readable ?? hasReadableSide(stream);
    const wantsFinish = options.writable ?? hasWritableSide(stream);
    const { _readableState: reading, _writableState: writing } = stream;
    const state = writing ?? reading;
    // If "close" is sure to come, the report waits for it, so that resources have been released by then.
    let awaitsClose = !!(state?.autoDestroy && state.emitClose && state.closed === false) &&
      hasReadableSide(stream) === wantsEnd && hasWritableSide(stream) === wantsFinish;
    let isFinished = hasFinished(stream, true);
    let isEnded = hasEnded(stream, true);
    const links = [];
    const listen = (emitter, type, listener) => {
      links.push([emitter, type, listener]);
      emitter.on(type, listener);
    };

    function onSideOver(isOtherOver, isOtherOpen, wantsOther) {
      if (stream.destroyed) awaitsClose = false;
      if (awaitsClose && (!isOtherOpen || wantsOther)) return;
      if (!wantsOther || isOtherOver) report();
    }
    const onFinish = () => ((isFinished = true), onSideOver(isEnded, stream.readable, wantsEnd));
    const onEnd = () => ((isEnded = true), onSideOver(isFinished, stream.writable, wantsFinish));
    const failure = () => [writeError(stream), readError(stream)].find((error) => error && error !== true);

    function onClose() {
      if (failure()) return report(failure());
      const missesEnd = wantsEnd && !isEnded && hasReadableSide(stream) && has(stream, "pause", "resume") && !hasEnded(stream, true);
      const missesFinish = wantsFinish && !isFinished && !hasFinished(stream, true);
      if (missesEnd || missesFinish) report(errors().ERR_STREAM_PREMATURE_CLOSE());
      else report();
    }

    if (isRequest(stream)) {
      listen(stream, "complete", onFinish);
      if (!awaitsClose) listen(stream, "abort", onClose);
      if (stream.req) listen(stream.req, "finish", onFinish);
      else listen(stream, "request", () => listen(stream.req, "finish", onFinish));
    } else if (wantsFinish && !writing) {
      for (const type of ["end", "close"]) listen(stream, type, () => stream.writable || onFinish());
    }
    if (!awaitsClose && typeof stream.aborted === "boolean") listen(stream, "aborted", onClose);
    listen(stream, "end", onEnd);
    listen(stream, "finish", onFinish);
    if (options.error !== false) listen(stream, "error", report);
    listen(stream, "close", onClose);

    const reportNow = () => (failure() ? report(failure()) : report());
    const isQuiet = !awaitsClose;
    if (typeof stream.closed === "boolean" ? stream.closed : state?.closed) {
      nextTick(onClose);
    } else if (hasEmittedError(stream)) {
      if (isQuiet) nextTick(reportNow);
    } else if (!wantsEnd && (isQuiet || isReadable(stream)) && (isFinished || isWritable(stream) === false) && !writing?.pendingcb) {
      nextTick(reportNow);
    } else if (!wantsFinish && (isQuiet || isWritable(stream)) && (isEnded || isReadable(stream) === false)) {
      nextTick(reportNow);
    } else if (reading && stream.req && stream.aborted) {
      nextTick(reportNow);
    }
    return () => links.forEach(([emitter, type, listener]) => emitter.removeListener(type, listener));
  }

  function finished(stream, options, callback) {
    const { check, abortedBy, ERR_INVALID_ARG_TYPE } = errors();
    if (arguments.length === 2) [options, callback] = [{}, options];
    const { signal } = check.object((options ??= {}), "options");
    check.function(callback, "callback");
    check.signal(signal, "options.signal");
    const web = watch(stream);
    if (!web && !isNodeStream(stream)) throw ERR_INVALID_ARG_TYPE("stream", STREAM_CLASSES, stream);
    const asyncContext = load("web/timers").getAsyncContext();
    let isReported = false;
    let abortWatch;

    function report(...outcome) {
      if (isReported) return;
      isReported = true;
      abortWatch?.[Symbol.dispose]();
      const { getAsyncContext, setAsyncContext } = load("web/timers");
      const outer = getAsyncContext();
      setAsyncContext(asyncContext);
      try {
        callback.apply(stream, outcome);
      } finally {
        setAsyncContext(outer);
      }
    }

    const removeListeners = web ? ignore : observe(stream, options, report);
    web?.closed.then(() => nextTick(report), (error) => nextTick(report, error));
    const abort = () => (removeListeners(), report(abortedBy(signal)));
    if (signal?.aborted) nextTick(abort);
    else if (signal) abortWatch = load("node/events").addAbortListener(signal, abort);
    return () => {
      isReported = true;
      removeListeners();
    };
  }

  function addAbortSignal(signal, stream) {
    const { check, abortedBy, ERR_INVALID_ARG_TYPE } = errors();
    check.signal(signal ?? null, "signal");
    if (!isNodeStream(stream) && !isWebStream(stream)) throw ERR_INVALID_ARG_TYPE("stream", STREAM_CLASSES, stream);
    const abort = () => (isNodeStream(stream) ? stream.destroy(abortedBy(signal)) : watch(stream).error(abortedBy(signal)));
    if (signal.aborted) abort();
    else finished(stream, load("node/events").addAbortListener(signal, abort)[Symbol.dispose]);
    return stream;
  }

  const destroyedByHand = new WeakSet();

  // Destroys a stream of any make. One that is cut short gets an AbortError.
  function destroyStream(stream, error) {
    if (!stream || isDestroyed(stream) || destroyedByHand.has(stream)) return;
    if (!error && (isReadable(stream) || isWritable(stream))) error = new (errors().AbortError)();
    if (isRequest(stream)) stream.abort();
    else if (isRequest(stream.req)) stream.req.abort();
    else if (has(stream, "destroy")) stream.destroy(error);
    else if (has(stream, "close")) stream.close();
    else nextTick(() => {
      if (error) stream.emit("error", error);
      nextTick(() => stream.emit("close"));
    });
    destroyedByHand.add(stream);
  }

  return {
    finished, addAbortSignal, destroyStream, isDestroyed, isDisturbed, isErrored, isReadable, isWritable, hasEnded,
    hasReadableSide, hasWritableSide, isNodeStream, isWebReadable, isWebWritable, isWebPair, isWebStream, isIterable,
  };
};
