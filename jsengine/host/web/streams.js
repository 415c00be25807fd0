// All the classes of streams, each loaded when it is first read, and a view of any stream for Node's utilities.
"use strict";
(host, load) => {
  const NAMES_BY_SCRIPT = {
    readable_stream: "ReadableStream ReadableStreamDefaultReader ReadableStreamDefaultController",
    byte_stream: "ReadableStreamBYOBReader ReadableStreamBYOBRequest ReadableByteStreamController",
    writable_stream: "WritableStream WritableStreamDefaultWriter WritableStreamDefaultController",
    transform_stream: "TransformStream TransformStreamDefaultController",
    stream_support: "ByteLengthQueuingStrategy CountQueuingStrategy",
    text_streams: "TextEncoderStream TextDecoderStream",
    compression: "CompressionStream DecompressionStream",
  };
  const classes = {};
  for (const [script, names] of Object.entries(NAMES_BY_SCRIPT)) {
    for (const name of names.split(" ")) {
      const get = () => load(`web/${script}`)[name];
      Object.defineProperty(classes, name, { get, enumerable: true, configurable: true });
    }
  }

  // The state of a readable or writable stream, without locking it; null for anything else.
  function watchStream(stream) {
    const readable = load("web/readable_stream").stateOf(stream);
    const state = readable ?? load("web/writable_stream").stateOf(stream);
    return state && {
      state: state.status === "erroring" ? "errored" : state.status,
      disturbed: !!state.isDisturbed,
      error: (reason) => (readable?.controller ?? state).error(reason),
      get closed() {
        if (state.ending === null) {
          state.ending = load("web/stream_support").deferQuietly();
          if (state.status === "closed") state.ending.resolve();
          else if (state.status === "errored") state.ending.reject(state.storedError);
        }
        return state.ending.promise;
      },
    };
  }

  return { __proto__: classes, classes, watchStream };
};
