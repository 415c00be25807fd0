// Between Node's streams and the web's: the `toWeb` and `fromWeb` functions.
"use strict";
(host, load) => {
  const { Readable, Writable, Duplex } = load("node/stream");
  const { nextTick } = load("web/timers");
  const { finished, destroyStream, isReadable, isWritable, isWebReadable, isWebWritable } = load("node/stream_finished");
  const { check, AbortError, ERR_INVALID_ARG_TYPE, ERR_STREAM_PREMATURE_CLOSE } = load("node/errors");
  const web = () => load("web/streams");
  const ignore = () => {};
  const asAbort = (error) => (error?.code === "ERR_STREAM_PREMATURE_CLOSE" ? new AbortError(undefined, { cause: error }) : error);

  // The callback runs outside the promise's job, so what it throws is an uncaught exception and no rejection.
  const callBack = (promise, callback) => promise.then(() => nextTick(callback), (error) => nextTick(callback, error));

  function readableToWeb(stream, options = {}) {
    if (typeof stream?._readableState !== "object") throw ERR_INVALID_ARG_TYPE("streamReadable", "stream.Readable", stream);
    const { type, strategy } = check.object(options, "options");
    check.oneOf(type, "options.type", ["bytes", undefined]);
    if (!isReadable(stream)) return new (web().ReadableStream)({ type, start: (controller) => controller.close() });
    let isCanceled = false;

    function start(controller) {
      stream.pause();
      finished(stream, { writable: false }, (error) => {
        stream.on("error", ignore);
        if (isCanceled) return;
        if (error) return controller.error(asAbort(error));
        controller.close();
        controller.byobRequest?.respond(0);
      });
      stream.on("data", (chunk) => {
        if (isCanceled) return;
        // A Buffer may be part of the pool, which its reader must neither see nor detach.
        controller.enqueue(chunk instanceof Uint8Array && !stream.readableObjectMode ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize <= 0) stream.pause();
      });
    }

    function cancel(reason) {
      isCanceled = true;
      destroyStream(stream, reason);
    }

    const size = stream.readableObjectMode || type ? undefined : (chunk) => chunk.byteLength ?? chunk.length;
    const source = { type, start, pull: () => void stream.resume(), cancel };
    return new (web().ReadableStream)(source, strategy ?? { highWaterMark: stream.readableHighWaterMark, size });
  }

  function writableToWeb(stream) {
    if (typeof stream?.write !== "function" || typeof stream.on !== "function") {
      throw ERR_INVALID_ARG_TYPE("streamWritable", "stream.Writable", stream);
    }
    if (isWritable(stream) === false) {
      const closed = new (web().WritableStream)();
      closed.close();
      return closed;
    }
    let drained = null;
    let closing = null;
    const sink = {
      start(controller) {
        stream.on("drain", () => drained?.resolve());
        finished(stream, { readable: false }, (error) => {
          stream.on("error", ignore);
          if (!error && closing) return closing.resolve();
          error = asAbort(error) ?? new AbortError();
          for (const waiter of [drained, closing]) waiter?.reject(error);
          controller.error(error);
        });
      },
      write(chunk) {
        if (stream.write(chunk instanceof ArrayBuffer && !stream.writableObjectMode ? new Uint8Array(chunk) : chunk)) return;
        return (drained = Promise.withResolvers()).promise;
      },
      close() {
        if (stream.writableEnded) return;
        stream.end();
        return (closing = Promise.withResolvers()).promise;
      },
      abort: (reason) => destroyStream(stream, reason),
    };
    const size = stream.writableObjectMode ? undefined : (chunk) => chunk?.byteLength ?? chunk?.length ?? 1;
    return new (web().WritableStream)(sink, { highWaterMark: stream.writableHighWaterMark, size });
  }

  // `readable` and `writable` are the web's streams, and either may be absent.
  function fromWeb(Class, readable, writable, options = {}) {
    const { highWaterMark, encoding, objectMode = false, decodeStrings = true, allowHalfOpen = false, signal } =
      check.object(options, "options");
    check.boolean(objectMode, "options.objectMode");
    check.boolean(decodeStrings, "options.decodeStrings");
    if (encoding !== undefined) load("node/stream_lifecycle").checkEncoding(encoding);
    const [reader, writer] = [readable?.getReader(), writable?.getWriter()];
    const open = new Set([reader, writer].filter(Boolean));
    const stream = new Class({
      highWaterMark, encoding, objectMode, decodeStrings, allowHalfOpen, signal,
      read: () => reader.read().then(({ value, done }) => stream.push(done ? null : value), (error) => stream.destroy(error)),
      write: (chunk, _, callback) => callBack(writer.ready.then(() => writer.write(chunk)), callback),
      final: (callback) => (open.has(writer) ? callBack(writer.close(), callback) : callback()),
      destroy(error, callback) {
        const close = (side) => (side === reader ? reader.cancel(error) : error ? writer.abort(error) : writer.close());
        callBack(Promise.allSettled([...open].map(close)), () => callback(error));
      },
    });
    for (const side of open) {
      const onClosed = () => {
        open.delete(side);
        if (side === writer && !stream.writableEnded) stream.destroy(ERR_STREAM_PREMATURE_CLOSE());
      };
      side.closed.then(onClosed, (error) => (open.delete(side), destroyStream(stream, error)));
    }
    return stream;
  }

  function checked(stream, name, isOfKind, kind) {
    if (!isOfKind(stream)) throw ERR_INVALID_ARG_TYPE(name, kind, stream);
    return stream;
  }
  const webReadable = (stream, name) => checked(stream, name, isWebReadable, "ReadableStream");
  const webWritable = (stream, name) => checked(stream, name, isWebWritable, "WritableStream");

  return {
    readableToWeb,
    writableToWeb,
    duplexToWeb(stream, options = {}) {
      checked(stream, "duplex", (value) => value?._readableState && value._writableState, "stream.Duplex");
      const type = check.object(options, "options").readableType ?? options.type;
      return { readable: readableToWeb(stream, { type }), writable: writableToWeb(stream) };
    },
    readableFromWeb: (stream, options) => fromWeb(Readable, webReadable(stream, "readableStream"), null, options),
    writableFromWeb: (stream, options) => fromWeb(Writable, null, webWritable(stream, "writableStream"), options),
    duplexFromWeb(pair, options) {
      const { readable, writable } = check.object(pair, "pair");
      return fromWeb(Duplex, webReadable(readable, "pair.readable"), webWritable(writable, "pair.writable"), options);
    },
  };
};
