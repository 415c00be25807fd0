// The methods of Readable that work like those of an array, such as `map` and `reduce`. Each takes the stream first.
"use strict";
(host, load) => {
  const { check, abortedBy, coded, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } = load("node/errors");
  const { Queue } = load("node/queue");
  const Readable = load("node/stream_readable");
  const DROPPED = Symbol("dropped");
  const END = Symbol("end");
  const ignore = () => {};

  function signalIn(options) {
    return options === undefined || options === null ? undefined
      : check.signal(check.object(options, "options").signal ?? undefined, "options.signal");
  }

  function stopIfAborted(signal) {
    if (signal?.aborted) throw abortedBy(signal);
  }

  // Calls `transform` on up to `concurrency` chunks at a time, and yields the results in order.
  async function* runAhead(stream, transform, outerSignal, concurrency, mostQueued) {
    const signal = load("web/abort").AbortSignal.any(outerSignal ? [outerSignal] : []);
    const results = new Queue();
    let [wakeReader, wakeWriter] = [ignore, ignore];
    let running = 0;
    let isOver = false;
    const hasRoom = () => running < concurrency && results.length < mostQueued;
    const onSettled = () => (running--, hasRoom() && wakeWriter());

    function enqueue(promise) {
      running++;
      promise.then(onSettled, () => ((isOver = true), onSettled()));
      results.push(promise);
      wakeReader();
    }

    async function feed() {
      try {
        for await (const chunk of stream) {
          if (isOver) return;
          stopIfAborted(signal);
          enqueue(new Promise((resolve) => resolve(transform(chunk, { signal }))));
          if (!isOver && !hasRoom()) await new Promise((resolve) => (wakeWriter = resolve));
        }
        results.push(END);
      } catch (error) {
        enqueue(Promise.reject(error));
      } finally {
        isOver = true;
        wakeReader();
      }
    }

    feed();
    try {
      for (;;) {
        while (results.length === 0) await new Promise((resolve) => (wakeReader = resolve));
        const result = await results.peek();
        if (result === END) return;
        stopIfAborted(signal);
        if (result !== DROPPED) yield result;
        results.shift();
        if (hasRoom()) wakeWriter();
      }
    } finally {
      isOver = true;
      wakeWriter();
    }
  }

  // `decide(result, chunk)` makes of the callback's result what is passed on.
  function mapped(stream, callback, options, decide) {
    check.function(callback, "fn");
    const signal = signalIn(options);
    const concurrency = check.integer(Math.floor(options?.concurrency ?? 1), "options.concurrency", 1);
    const extra = check.integer(Math.floor(options?.highWaterMark ?? concurrency - 1), "options.highWaterMark", 0);
    const transform = decide ? async (chunk, context) => decide(await callback(chunk, context), chunk) : callback;
    return runAhead(stream, transform, signal, concurrency, concurrency + extra);
  }

  const filtered = (stream, test, options) => mapped(stream, test, options, (passes, chunk) => (passes ? chunk : DROPPED));

  async function first(iterable) {
    for await (const item of iterable) return { item };
    return undefined;
  }

  // The chunks from number `start` up to `end`.
  async function* sliced(stream, start, end, signal) {
    stopIfAborted(signal);
    let index = 0;
    for await (const chunk of stream) {
      stopIfAborted(signal);
      if (index >= start && index < end) yield chunk;
      if (++index >= end) return;
    }
  }

  function countOf(given) {
    const count = Number(given) || 0;
    if (count < 0) throw ERR_OUT_OF_RANGE("number", ">= 0", count);
    return Math.trunc(count);
  }

  async function* flattened(iterable) {
    for await (const items of iterable) yield* items;
  }

  async function reduce(stream, reducer, ...rest) {
    check.function(reducer, "reducer");
    const signal = signalIn(rest[1]);
    let [total] = rest;
    let hasTotal = rest.length > 0;
    if (signal?.aborted) {
      await load("node/stream_promises").finished(stream.once("error", ignore).destroy(abortedBy(signal)));
    }
    const controller = new (load("web/abort").AbortController)();
    const watch = signal && load("node/events").addAbortListener(signal, () => controller.abort());
    try {
      for await (const chunk of stream) {
        stopIfAborted(signal);
        total = hasTotal ? await reducer(total, chunk, { signal: controller.signal }) : chunk;
        hasTotal = true;
      }
    } finally {
      watch?.[Symbol.dispose]();
      controller.abort();
    }
    if (!hasTotal) throw coded(TypeError, "ERR_MISSING_ARGS", "Reduce of an empty stream requires an initial value");
    return total;
  }

  function compose(stream, next, options) {
    const { isNodeStream, isWritable, addAbortSignal } = load("node/stream_finished");
    const signal = signalIn(options);
    if (isNodeStream(next) && !isWritable(next)) throw ERR_INVALID_ARG_VALUE("stream", next, "must be writable");
    const composed = load("node/stream_composition").compose(stream, next);
    return signal ? addAbortSignal(signal, composed) : composed;
  }

  return {
    compose,
    reduce,
    map: (stream, callback, options) => Readable.from(mapped(stream, callback, options)),
    filter: (stream, test, options) => Readable.from(filtered(stream, test, options)),
    flatMap: (stream, callback, options) => Readable.from(flattened(mapped(stream, callback, options))),
    drop: (stream, count, options) => Readable.from(sliced(stream, countOf(count), Infinity, signalIn(options))),
    take: (stream, count, options) => Readable.from(sliced(stream, 0, countOf(count), signalIn(options))),
    toArray: async (stream, options) => Array.fromAsync(sliced(stream, 0, Infinity, signalIn(options))),
    forEach: async (stream, callback, options) => void (await first(mapped(stream, callback, options, () => DROPPED))),
    find: async (stream, test, options) => (await first(filtered(stream, test, options)))?.item,
    some: async (stream, test, options) => !!(await first(filtered(stream, test, options))),
    every: async (stream, test, options) => !(await first(mapped(stream, test, options, (passes) => (passes ? DROPPED : 0)))),
  };
};
