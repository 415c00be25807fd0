// Between readable streams and iterables, in both directions, and from the emitters that came before streams.
"use strict";
(host, load) => {
  const { nextTick } = load("web/timers");
  const { combineErrors, fail } = load("node/stream_lifecycle");
  const errors = () => load("node/errors");
  const ignore = () => {};

  async function* chunksOf(stream, destroysOnReturn) {
    const { finished, destroyStream } = load("node/stream_finished");
    let wake = ignore;
    // Undefined while the stream is open, and null once it has ended well.
    let outcome;
    const onReadable = () => wake();
    stream.on("readable", onReadable);
    const stopWatching = finished(stream, { writable: false }, (error) => {
      outcome = error ? combineErrors(outcome, error) : null;
      wake();
    });
    try {
      for (;;) {
        const chunk = stream.destroyed ? null : stream.read();
        if (chunk !== null) yield chunk;
        else if (outcome) throw outcome;
        else if (outcome === null) return;
        else await new Promise((resolve) => (wake = resolve));
      }
    } catch (error) {
      throw (outcome = combineErrors(outcome, error));
    } finally {
      if ((outcome || destroysOnReturn) && (outcome === undefined || stream._readableState.autoDestroy)) {
        destroyStream(stream, null);
      } else {
        stream.off("readable", onReadable);
        stopWatching();
      }
    }
  }

  function iterate(stream, options) {
    if (typeof stream.read !== "function") stream = load("node/stream_readable").wrap(stream, { objectMode: true });
    return Object.assign(chunksOf(stream, options.destroyOnReturn !== false), { stream });
  }

  // `Class` is Readable or Duplex.
  function from(Class, iterable, options) {
    if (typeof iterable === "string" || (ArrayBuffer.isView(iterable) && load("node/buffer").Buffer.isBuffer(iterable))) {
      function read() {
        this.push(iterable);
        this.push(null);
      }
      return new Class({ objectMode: true, ...options, read });
    }
    const isAsync = !!iterable?.[Symbol.asyncIterator];
    if (!isAsync && !iterable?.[Symbol.iterator]) throw errors().ERR_INVALID_ARG_TYPE("iterable", ["Iterable"], iterable);
    const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
    const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
    let isPulling = false;

    // Whether to go on. When it says no, `_read` is free to start the loop again.
    function pass(value) {
      if (value === null) throw errors().ERR_STREAM_NULL_VALUES();
      return (isPulling = stream.push(value));
    }

    function pullAtOnce() {
      for (;;) {
        const { value, done } = iterator.next();
        if (done) return void stream.push(null);
        if (typeof value?.then === "function") return void pullInTurn(value);
        if (!pass(value)) return;
      }
    }

    async function pullInTurn(promised) {
      try {
        if (promised && !pass(await promised)) return;
        for (;;) {
          const { value, done } = isAsync ? await iterator.next() : iterator.next();
          if (done) return void stream.push(null);
          if (!pass(typeof value?.then === "function" ? await value : value)) return;
        }
      } catch (error) {
        stream.destroy(error);
      }
    }

    async function closeIterator(error) {
      if (error && typeof iterator.throw === "function") {
        const { value, done } = await iterator.throw(error);
        await value;
        if (done) return;
      }
      if (typeof iterator.return === "function") await (await iterator.return()).value;
    }

    stream._read = () => {
      if (isPulling) return;
      isPulling = true;
      try {
        if (isAsync) pullInTurn();
        else pullAtOnce();
      } catch (error) {
        stream.destroy(error);
      }
    };
    const destroy = stream._destroy;
    stream._destroy = (reason, callback) => destroy.call(stream, reason, (own) => {
      const error = own || reason;
      closeIterator(error).then(() => nextTick(callback, error), (late) => nextTick(callback, combineErrors(error, late)));
    });
    return stream;
  }

  // https://nodejs.org/api/stream.html#readablewrapstream
  function feedFromEmitter(stream, source) {
    let isPaused = false;
    source.on("data", (chunk) => {
      if (stream.push(chunk) || !source.pause) return;
      isPaused = true;
      source.pause();
    });
    source.on("end", () => stream.push(null));
    source.on("error", (error) => fail(stream, error));
    for (const type of ["close", "destroy"]) source.on(type, () => stream.destroy());
    stream._read = () => {
      if (!isPaused || !source.resume) return;
      isPaused = false;
      source.resume();
    };
    for (const name of Object.keys(source)) {
      if (stream[name] === undefined && typeof source[name] === "function") stream[name] = source[name].bind(source);
    }
    return stream;
  }

  return { iterate, from, feedFromEmitter };
};
