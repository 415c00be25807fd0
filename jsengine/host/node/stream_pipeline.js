// https://nodejs.org/api/stream.html#streampipelinesource-transforms-destination-callback
"use strict";
(host, load) => {
  const { nextTick } = load("web/timers");
  const { combineErrors } = load("node/stream_lifecycle");
  const kinds = load("node/stream_finished");
  const { finished, isNodeStream, hasReadableSide, isReadable, isIterable, isWebReadable, isWebPair, isWebStream } = kinds;
  const errors = load("node/errors");
  const SOURCES = ["Readable", "Iterable", "AsyncIterable", "ReadableStream", "TransformStream"];
  const ignore = () => {};
  const isPremature = (error) => error?.code === "ERR_STREAM_PREMATURE_CLOSE";

  async function* chunksOf(source) {
    yield* load("node/stream_iteration").iterate(source, {});
  }

  function asIterable(source) {
    if (isWebPair(source)) return source.readable;
    if (isIterable(source)) return source;
    if (hasReadableSide(source)) return chunksOf(source);
    throw errors.ERR_INVALID_ARG_TYPE("val", SOURCES.slice(0, 3), source);
  }

  async function writeAll(iterable, target, endsTarget, report) {
    let failure;
    let wake = null;
    function signal(error) {
      failure = error || failure;
      wake?.();
      wake = null;
    }
    const progress = () => new Promise((resolve, reject) => {
      if (failure) reject(failure);
      else wake = () => (failure ? reject(failure) : resolve());
    });
    target.on("drain", signal);
    const stopWatching = finished(target, { readable: false }, signal);
    try {
      if (target.writableNeedDrain) await progress();
      for await (const chunk of iterable) if (!target.write(chunk)) await progress();
      if (endsTarget) {
        target.end();
        await progress();
      }
      report();
    } catch (error) {
      report(combineErrors(failure, error));
    } finally {
      stopWatching();
      target.off("drain", signal);
    }
  }

  async function writeAllToWeb(iterable, target, endsTarget, report) {
    const writer = (isWebPair(target) ? target.writable : target).getWriter();
    try {
      for await (const chunk of iterable) {
        await writer.ready;
        writer.write(chunk).catch(ignore);
      }
      await writer.ready;
      if (endsTarget) await writer.close();
      report();
    } catch (error) {
      await writer.abort(error).then(() => report(error), report);
    }
  }

  class Pipeline {
    #callback;
    #endsLast;
    #controller = null;
    #abortWatch;
    #error;
    #result;
    // How many of the copying steps have yet to report.
    #unreported = 0;
    #destroyers = [];
    // The last stream may be read on after a success, and must then be free of the listeners added here.
    #cleanups = [];

    constructor(callback, { signal, end }) {
      this.#callback = callback;
      this.#endsLast = end !== false;
      if (errors.check.signal(signal, "options.signal")) {
        this.#abortWatch = load("node/events").addAbortListener(signal, () => this.#note(errors.abortedBy(signal)));
      }
    }

    get #signal() {
      return (this.#controller ??= new (load("web/abort").AbortController)()).signal;
    }

    #note(error, isLast) {
      const isOnlyASymptom = !this.#error || isPremature(this.#error) || this.#error.name === "AbortError";
      if (error && isOnlyASymptom) this.#error = error;
      if (!this.#error && !isLast) return;
      while (this.#destroyers.length) this.#destroyers.shift()(this.#error);
      this.#abortWatch?.[Symbol.dispose]();
      this.#controller?.abort();
      if (!isLast) return;
      if (!this.#error) this.#cleanups.forEach((cleanup) => cleanup());
      // What the destroyed streams go on to emit is no part of the outcome.
      if (this.#callback) nextTick(this.#callback, this.#error, this.#result);
      this.#callback = null;
    }

    #newReporter() {
      this.#unreported++;
      return (error) => this.#note(error, --this.#unreported === 0);
    }

    #destroyUnlessDone(stream, readable, writable) {
      let isDone = false;
      stream.on("close", () => (isDone = true));
      this.#destroyers.push((error) => {
        if (!isDone) kinds.destroyStream(stream, error || errors.ERR_STREAM_DESTROYED("pipe"));
        isDone = true;
      });
      return finished(stream, { readable, writable }, (error) => (isDone = !error));
    }

    #supervise(stream, isFirst, isLast) {
      if (!isFirst && (stream.closed || stream.destroyed)) throw errors.ERR_STREAM_UNABLE_TO_PIPE();
      const cleanups = !isLast || this.#endsLast ? [this.#destroyUnlessDone(stream, !isLast, !isFirst)] : [];
      const onError = (error) => error && error.name !== "AbortError" && !isPremature(error) && this.#note(error);
      stream.on("error", onError);
      if (isLast && isReadable(stream)) this.#cleanups.push(...cleanups, () => stream.removeListener("error", onError));
    }

    #pipe(source, target, endsTarget, isLast) {
      const [reportSource, reportTarget] = [this.#newReporter(), this.#newReporter()];
      let hasEnded = false;
      const endTarget = () => ((hasEnded = true), target.end());
      target.on("close", () => hasEnded || this.#note(errors.ERR_STREAM_PREMATURE_CLOSE()));
      source.pipe(target, { end: false });
      if (!endsTarget) reportTarget();
      else if (kinds.hasEnded(source)) nextTick(endTarget);
      else source.once("end", endTarget);
      finished(source, { readable: true, writable: false }, (error) => {
        const state = source._readableState;
        // A source that closed with all its data pushed is still going to emit "end".
        if (isPremature(error) && state?.ended && !state.errored && !state.errorEmitted) {
          source.once("end", reportSource).once("error", reportSource);
        } else {
          reportSource(error);
        }
      });
      const stopWatching = finished(target, { readable: false, writable: true }, reportTarget);
      if (isLast && isReadable(target)) this.#cleanups.push(stopWatching);
    }

    // What a last function gives becomes a stream, since `pipeline` returns one.
    #drain(outcome) {
      const stream = new (load("node/stream").PassThrough)({ objectMode: true });
      const then = outcome?.then;
      if (typeof then === "function") {
        const report = this.#newReporter();
        const succeed = (result) => {
          this.#result = result;
          if (result !== undefined && result !== null) stream.write(result);
          if (this.#endsLast) stream.end();
          report();
        };
        then.call(outcome, succeed, (error) => (stream.destroy(error), report(error)));
      } else if (outcome?.[Symbol.asyncIterator] || isWebPair(outcome)) {
        writeAll(asIterable(outcome), stream, this.#endsLast, this.#newReporter());
      } else {
        throw errors.ERR_INVALID_RETURN_VALUE("AsyncIterable or Promise", "destination", outcome);
      }
      // The callback hears of its errors.
      stream.on("error", ignore);
      this.#destroyers.push((error) => error && stream.destroy(error));
      this.#cleanups.push(() => stream.removeListener("error", ignore));
      return stream;
    }

    #open(stage) {
      if (typeof stage !== "function") {
        const isSource = isIterable(stage) || hasReadableSide(stage) || isWebPair(stage);
        return isSource ? stage : load("node/stream").Duplex.from(stage);
      }
      const source = stage({ signal: this.#signal });
      if (!isIterable(source)) throw errors.ERR_INVALID_RETURN_VALUE("Iterable, AsyncIterable or Stream", "source", source);
      return source;
    }

    // Feeds the stage from the source, and returns what the next stage reads.
    #attach(source, stage, index, isLast) {
      const ends = !isLast || this.#endsLast;
      if (typeof stage === "function") {
        const outcome = stage(asIterable(source), { signal: this.#signal });
        if (isLast) return this.#drain(outcome);
        if (outcome?.[Symbol.asyncIterator]) return outcome;
        throw errors.ERR_INVALID_RETURN_VALUE("AsyncIterable", `transform[${index - 1}]`, outcome);
      }
      if (!isNodeStream(stage) && !isWebStream(stage)) return load("node/stream").Duplex.from(stage);
      if (!hasReadableSide(source) && !isIterable(source) && !isWebPair(source) && !isWebReadable(source)) {
        throw errors.ERR_INVALID_ARG_TYPE("val", SOURCES, source);
      }
      if (!isNodeStream(stage)) writeAllToWeb(asIterable(source), stage, ends, this.#newReporter());
      else if (hasReadableSide(source)) this.#pipe(source, stage, ends, isLast);
      else writeAll(asIterable(source), stage, ends, this.#newReporter());
      return stage;
    }

    connect(stages) {
      let source;
      stages.forEach((stage, index) => {
        const isLast = index === stages.length - 1;
        if (isNodeStream(stage)) this.#supervise(stage, index === 0, isLast);
        source = index === 0 ? this.#open(stage) : this.#attach(source, stage, index, isLast);
      });
      return source;
    }
  }

  function run(stages, callback, options) {
    if (stages.length === 1 && Array.isArray(stages[0])) stages = stages[0];
    if (stages.length < 2) throw errors.ERR_MISSING_ARGS("streams");
    return new Pipeline(callback, options).connect(stages);
  }

  const pipeline = (...stages) => run(stages, errors.check.function(stages.pop(), "streams[stream.length - 1]"), {});

  return { pipeline, run };
};
