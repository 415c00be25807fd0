// https://nodejs.org/api/tty.html. Only the command line has a terminal.
"use strict";
(host, load) => {
  const system = load("node/process")._engine.host;
  const isatty = (descriptor) => Number.isInteger(descriptor) && system.terminalSize(descriptor) !== null;

  function getColorDepth(env = load("node/process").env) {
    if (env.FORCE_COLOR !== undefined) return { "": 4, true: 4, 1: 4, 2: 8, 3: 24 }[env.FORCE_COLOR] ?? 1;
    if (env.NO_COLOR || env.NODE_DISABLE_COLORS || env.TERM === "dumb") return 1;
    if (/^(truecolor|24bit)$/.test(env.COLORTERM)) return 24;
    return /256/.test(env.TERM) ? 8 : env.TERM || this?.isTTY ? 4 : 1;
  }

  function hasColors(count = 16, env = undefined) {
    if (typeof count === "object") [count, env] = [16, count];
    return count <= 2 ** getColorDepth.call(this, env);
  }

  let classes;
  function streamClasses() {
    const { Duplex } = load("node/stream");
    class ReadStream extends Duplex {
      isRaw = false;
      isTTY = true;
      setRawMode() { throw load("node/denied").denied("tty.ReadStream.setRawMode"); }
    }
    class WriteStream extends Duplex {
      isTTY = true;
      constructor(descriptor) {
        super();
        [this.columns, this.rows] = system.terminalSize(descriptor) ?? [];
      }
      getWindowSize() { return [this.columns, this.rows]; }
    }
    Object.assign(WriteStream.prototype, { getColorDepth, hasColors });
    for (const name of ["cursorTo", "moveCursor", "clearLine", "clearScreenDown"]) {
      WriteStream.prototype[name] = function (...values) {
        return load("node/readline")[name](this, ...values);
      };
    }
    return { ReadStream, WriteStream };
  }

  return {
    isatty,
    get ReadStream() { return (classes ??= streamClasses()).ReadStream; },
    get WriteStream() { return (classes ??= streamClasses()).WriteStream; },
  };
};
