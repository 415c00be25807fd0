// Making one duplex of other things: `Duplex.from` and `stream.compose`.
"use strict";
(host, load) => {
  const { Readable, Writable, Duplex } = load("node/stream");
  const { nextTick } = load("web/timers");
  const kinds = load("node/stream_finished");
  const { finished, destroyStream, isNodeStream, hasReadableSide, hasWritableSide, isReadable, isWritable } = kinds;
  const { isWebReadable, isWebWritable, isWebPair, isIterable } = kinds;
  const errors = load("node/errors");
  const fromIterable = (iterable, options) => load("node/stream_iteration").from(Duplex, iterable, options);

  // Gives the duplex `_write` and `_final` that hand on to `input`, and `_read` that takes from `output`.
  function relay(duplex, input, output, listenForFinish) {
    const [untilDrain, untilFinish] = [[], []];
    let isWanted = false;
    if (input) {
      duplex._write = (chunk, encoding, callback) => (input.write(chunk, encoding) ? callback() : untilDrain.push(callback));
      duplex._final = (callback) => (input.end(), untilFinish.push(callback));
      input.on("drain", () => untilDrain.pop()?.());
      listenForFinish(() => untilFinish.pop()?.());
    }
    if (output) {
      duplex._read = () => {
        isWanted = false;
        for (let chunk; (chunk = output.read()) !== null; ) if (!duplex.push(chunk)) return;
        isWanted = true;
      };
      output.on("readable", () => isWanted && duplex._read());
      output.on("end", () => duplex.push(null));
    }
  }

  function join({ readable, writable }) {
    const output = readable && typeof readable.read !== "function" ? Readable.wrap(readable) : readable;
    const open = { readable: !!isReadable(output), writable: !!isWritable(writable) };
    const modes = { readableObjectMode: !!output?.readableObjectMode, writableObjectMode: !!writable?.writableObjectMode };
    const duplex = new Duplex({ ...modes, ...open });
    let onClosed = null;
    for (const [side, stream, other] of [["writable", writable, output], ["readable", output, writable]]) {
      if (!open[side]) continue;
      finished(stream, (error) => {
        open[side] = false;
        if (error) destroyStream(side === "readable" ? stream : other, error);
        const callback = onClosed;
        onClosed = null;
        if (callback) callback(error);
        else if (error) duplex.destroy(error);
      });
    }
    relay(duplex, open.writable && writable, open.readable && output, (listener) => writable.on("finish", listener));
    duplex._destroy = (error, callback) => {
      if (!open.readable && !open.writable) return callback(error);
      onClosed = callback;
      for (const stream of [writable, output]) destroyStream(stream, error);
    };
    return duplex;
  }

  // Calls a function with an iterable of what is written to the duplex. It gives an iterable, a promise or a duplex.
  function fromFunction(body, name) {
    const controller = new (load("web/abort").AbortController)();
    let next = Promise.withResolvers();
    async function* written() {
      for (;;) {
        const { chunk, isEnd, callback } = await next.promise;
        next = Promise.withResolvers();
        nextTick(callback);
        if (isEnd) return;
        if (controller.signal.aborted) throw errors.abortedBy(controller.signal);
        yield chunk;
      }
    }
    const outcome = body(written(), { signal: controller.signal });
    if (hasReadableSide(outcome) && hasWritableSide(outcome)) return outcome;
    const hooks = {
      objectMode: true,
      write: (chunk, encoding, callback) => next.resolve({ chunk, callback }),
      final: (callback) => next.resolve({ isEnd: true, callback }),
      destroy(error, callback) {
        controller.abort(error ?? undefined);
        next.resolve({ isEnd: true, callback() {} });
        callback(error);
      },
    };
    if (isIterable(outcome)) return fromIterable(outcome, hooks);
    const then = outcome?.then;
    if (typeof then !== "function") {
      throw errors.ERR_INVALID_RETURN_VALUE("Iterable, AsyncIterable or AsyncFunction", name, outcome);
    }
    const refuseResult = (result) => {
      if (result !== undefined && result !== null) throw errors.ERR_INVALID_RETURN_VALUE("nully", "body", result);
    };
    const completion = then.call(outcome, refuseResult, (error) => destroyStream(duplex, error));
    const final = (callback) => hooks.final(() => completion.then(() => nextTick(callback), (error) => nextTick(callback, error)));
    const duplex = new Duplex({ ...hooks, readable: false, final });
    return duplex;
  }

  function fromPromise(promise) {
    const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
    const deliver = (value) => {
      if (value !== undefined && value !== null) duplex.push(value);
      duplex.push(null);
    };
    promise.then(deliver, (error) => destroyStream(duplex, error));
    return duplex;
  }

  function duplexFrom(body, name) {
    if (isNodeStream(body)) {
      if (body._readableState && hasWritableSide(body) && typeof body.pipe === "function") return body;
      return join(hasReadableSide(body) ? { readable: body } : hasWritableSide(body) ? { writable: body } : {});
    }
    if (isWebReadable(body)) return join({ readable: Readable.fromWeb(body) });
    if (isWebWritable(body)) return join({ writable: Writable.fromWeb(body) });
    if (typeof body === "function") return fromFunction(body, name);
    if (typeof body?.arrayBuffer === "function" && typeof body.size === "number") return fromPromise(body.arrayBuffer());
    if (isIterable(body)) return fromIterable(body, { objectMode: true, writable: false });
    if (isWebReadable(body?.readable) && isWebWritable(body.writable)) return Duplex.fromWeb(body);
    if (typeof body?.readable === "object" || typeof body?.writable === "object") {
      const asStream = (side) => side && (isNodeStream(side) ? side : duplexFrom(side, name));
      return join({ readable: asStream(body.readable), writable: asStream(body.writable) });
    }
    if (typeof body?.then === "function") return fromPromise(body);
    const accepted = "Blob ReadableStream WritableStream Stream Iterable AsyncIterable Function Promise".split(" ");
    throw errors.ERR_INVALID_ARG_TYPE(name, [...accepted, "{ readable, writable } pair"], body);
  }

  function compose(...given) {
    if (given.length === 0) throw errors.ERR_MISSING_ARGS("streams");
    if (given.length === 1) return duplexFrom(given[0], "body");
    const stages = given.map((stage, index) => {
      const isEnd = index === 0 || index === given.length - 1;
      if (isEnd && isWebPair(stage)) return Duplex.fromWeb(stage, { objectMode: true });
      return isEnd && (typeof stage === "function" || kinds.isWebStream(stage)) ? duplexFrom(stage, "body") : stage;
    });
    stages.forEach((stage, index) => {
      if (!isNodeStream(stage)) return;
      const lack = index < stages.length - 1 && !isReadable(stage) ? "readable" : index > 0 && !isWritable(stage) ? "writable" : "";
      if (lack) throw errors.ERR_INVALID_ARG_VALUE(`streams[${index}]`, given[index], `must be ${lack}`);
    });
    let isRunning = true;
    let onClosed = null;
    const [head] = stages;
    const tail = load("node/stream_pipeline").run(stages, (error) => {
      isRunning = false;
      if (onClosed) onClosed(error);
      else if (error || (!readable && !writable)) duplex.destroy(error);
    }, {});
    const [writable, readable] = [!!isWritable(head), !!isReadable(tail)];
    const modes = { writableObjectMode: !!head?.writableObjectMode, readableObjectMode: !!tail?.readableObjectMode };
    const duplex = new Duplex({ ...modes, writable, readable });
    relay(duplex, writable && head, readable && tail, (listener) => finished(tail, listener));
    duplex._destroy = (error, callback) => {
      if (!isRunning) return callback(error);
      onClosed = callback;
      destroyStream(tail, error ?? new errors.AbortError());
    };
    return duplex;
  }

  return { duplexFrom, compose };
};
