// https://nodejs.org/api/readline.html#promises-api
"use strict";
(host, load) => {
  const readline = load("node/readline");
  const { check, ERR_INVALID_ARG_TYPE } = load("node/errors");

  class Interface extends readline.Interface {}
  Interface.prototype.question = load("node/readline_interface").question;

  class Readline {
    #stream;
    #commitsAtOnce;
    #pending = "";

    constructor(stream, options = undefined) {
      if (!load("node/stream_finished").isWritable(stream)) throw ERR_INVALID_ARG_TYPE("stream", "Writable", stream);
      this.#stream = stream;
      this.#commitsAtOnce = check.boolean(options?.autoCommit ?? false, "options.autoCommit");
    }

    #add(action, ...values) {
      action({ write: (sequence) => (this.#pending += sequence) }, ...values);
      if (this.#commitsAtOnce) load("web/timers").nextTick(() => this.#pending && this.commit());
      return this;
    }

    cursorTo(x, y = undefined) {
      return this.#add(readline.cursorTo, check.integer(x, "x"), y === undefined || y === null ? undefined : check.integer(y, "y"));
    }

    moveCursor(dx, dy) {
      return dx || dy ? this.#add(readline.moveCursor, check.integer(dx, "dx"), check.integer(dy, "dy")) : this;
    }

    clearLine(direction) {
      return this.#add(readline.clearLine, check.integer(direction, "dir", -1, 1));
    }

    clearScreenDown() {
      return this.#add(readline.clearScreenDown);
    }

    commit() {
      const sequences = this.#pending;
      this.#pending = "";
      return new Promise((resolve) => this.#stream.write(sequences, resolve));
    }

    rollback() {
      this.#pending = "";
      return this;
    }
  }

  return { Interface, Readline, createInterface: (...values) => new Interface(...values) };
};
