// process.stdout, stderr and stdin. Output goes where the console's does, and only the command line has input.
"use strict";
(host, load) => {
  const process = load("node/process");
  const system = process._engine.host;
  const TERMINAL_MEMBERS = ["isTTY", "columns", "rows", "hasColors", "getColorDepth", "getWindowSize"];
  const INPUT_INTERVAL = 10;
  const streams = [];
  const unfinishedLines = [];

  // A `console` function takes lines. What is left of one when the task ends counts as a line.
  function writeAsLines(descriptor, bytes) {
    const level = descriptor === 2 ? "error" : "log";
    const state = (unfinishedLines[descriptor] ??= { text: "", decoder: new (load("node/string_decoder").StringDecoder)() });
    const wasEmpty = state.text === "";
    const text = state.decoder.write(bytes);
    const end = text.lastIndexOf("\n");
    if (end >= 0) {
      const lines = state.text + text.slice(0, end);
      state.text = "";
      system.writeLine(level, lines);
    }
    state.text += text.slice(end + 1);
    if (!wasEmpty || state.text === "") return;
    process.nextTick(() => {
      const rest = state.text;
      state.text = "";
      if (rest !== "") system.writeLine(level, rest);
    });
  }

  function write(descriptor, bytes) {
    if (system.hasOwnOutput()) system.writeOutput(descriptor, bytes);
    else writeAsLines(descriptor, bytes);
    return bytes.length;
  }

  // Most packages only ask whether it is a terminal, so it becomes a Writable when they use anything else.
  function lazyWritable() {
    let isMade = false;
    function made() {
      if (isMade) return stream;
      isMade = true;
      const { Writable } = load("node/stream");
      Writable.call(Object.setPrototypeOf(stream, Writable.prototype));
      return stream;
    }
    const stream = Object.create(new Proxy({}, {
      get: (_, key) => (TERMINAL_MEMBERS.includes(key) ? undefined : made()[key]),
      has: (_, key) => !TERMINAL_MEMBERS.includes(key) && key in made(),
      getPrototypeOf: () => Object.getPrototypeOf(made()),
    }));
    return stream;
  }

  function output(descriptor) {
    if (streams[descriptor]) return streams[descriptor];
    const stream = system.terminalSize(descriptor) ? new (load("node/tty").WriteStream)(descriptor) : lazyWritable();
    stream._write = (chunk, encoding, done) => {
      write(descriptor, chunk);
      done();
    };
    // Programs capture the console by replacing `write`.
    load("web/console").diversions[descriptor] = (line) => {
      const isReplaced = Object.hasOwn(stream, "write") && stream.write !== Object.getPrototypeOf(stream).write;
      if (isReplaced) stream.write(`${line}\n`);
      return isReplaced;
    };
    // Ending it would silence the rest of the program.
    stream.end = (chunk, encoding, done) => {
      if (chunk !== undefined && chunk !== null && typeof chunk !== "function") stream.write(chunk);
      const callback = [chunk, encoding, done].find((each) => typeof each === "function");
      process.nextTick(() => (stream.emit("finish"), callback?.()));
      return stream;
    };
    return (streams[descriptor] = Object.assign(stream, { fd: descriptor, _isStdio: true, destroySoon() {}, ref: () => stream, unref: () => stream }));
  }

  let unread = null;
  // Whether there is input, or its end.
  function hasArrived() {
    const bytes = unread?.length ? null : system.readInput();
    if (bytes !== null) unread = load("node/buffer").Buffer.from(bytes);
    return bytes !== null || unread?.length > 0;
  }

  function take(most) {
    const bytes = unread.subarray(0, most);
    unread = unread.subarray(bytes.length);
    return bytes;
  }

  // At most that many bytes, and none at the end.
  function read(most) {
    while (!hasArrived());
    return take(most);
  }

  function input() {
    if (streams[0]) return streams[0];
    const stream = system.terminalSize(0) ? new (load("node/tty").ReadStream)(0) : new (load("node/stream").Readable)();
    const { setImmediate, setTimeout } = load("web/timers");
    let isReferenced = true;
    function pull() {
      if (stream.destroyed) return;
      if (stream.readableFlowing === false && stream.listenerCount("readable") === 0) return stream.once("resume", pull);
      if (hasArrived()) return void stream.push(unread.length > 0 ? take(Infinity) : null);
      const timer = setTimeout(pull, INPUT_INTERVAL);
      if (!isReferenced) timer.unref();
    }
    stream._read = () => setImmediate(pull);
    const setter = (value) => () => ((isReferenced = value), stream);
    return (streams[0] = Object.assign(stream, { fd: 0, ref: setter(true), unref: setter(false) }));
  }

  return { input, output, read, write };
};
