// https://nodejs.org/api/readline.html#class-interfaceconstructor. On a terminal, readline_editor.js edits the line.
"use strict";
(host, load) => {
  const EventEmitter = load("node/events");
  const { StringDecoder } = load("node/string_decoder");
  const { check, abortedBy, ERR_INVALID_ARG_VALUE, ERR_USE_AFTER_CLOSE } = load("node/errors");
  const STATE = Symbol("state");
  const LINE_END = /\r\n?|[\n\u2028\u2029]/;
  const LINES_BEFORE_PAUSING = 1024;

  function deliver(reader, line) {
    const state = reader[STATE];
    const { answer } = state;
    if (!answer) return void reader.emit("line", line);
    dropQuestion(reader);
    answer(line);
  }

  function dropQuestion(reader) {
    reader.setPrompt(reader[STATE].usualPrompt);
    reader[STATE].answer = null;
  }

  // A "\r\n" that two chunks split is one line end, however long the second takes to come.
  function receive(reader, chunk) {
    const state = reader[STATE];
    let text = chunk === undefined ? "" : state.decoder.write(chunk);
    if (text === "") return;
    if (state.endedInReturn && text[0] === "\n") text = text.slice(1);
    state.endedInReturn = text.endsWith("\r");
    const lines = text.split(LINE_END);
    lines[0] = state.unfinished + lines[0];
    state.unfinished = lines.pop();
    for (const line of lines) deliver(reader, line);
  }

  function listen(reader, links) {
    for (const [emitter, type, listener] of links) emitter.on(type, listener);
    reader.once("close", () => links.forEach(([emitter, type, listener]) => emitter.removeListener(type, listener)));
  }

  // It is no class because packages write `Interface.call(this, options)`.
  function Interface(input, output, completer, terminal) {
    if (!(this instanceof Interface)) return new Interface(input, output, completer, terminal);
    EventEmitter.call(this);
    const options = input?.input ? input : { input, output, completer, terminal };
    const { history = [], historySize = 30, escapeCodeTimeout = 500, tabSize = 8, prompt = "> ", signal } = options;
    ({ input, output, completer, terminal } = options);
    if (completer !== undefined && typeof completer !== "function") throw ERR_INVALID_ARG_VALUE("completer", completer);
    if (!Number.isFinite(escapeCodeTimeout)) throw ERR_INVALID_ARG_VALUE("input.escapeCodeTimeout", escapeCodeTimeout);
    Object.assign(this, {
      input, output, completer, escapeCodeTimeout,
      terminal: !!(terminal ?? output?.isTTY),
      history: check.array(history, "history"),
      historySize: check.number(historySize, "historySize", 0),
      removeHistoryDuplicates: !!options.removeHistoryDuplicates,
      tabSize: check.uint32(tabSize, "tabSize", 1),
      crlfDelay: Math.max(options.crlfDelay || 0, 100),
      line: "",
      cursor: 0,
      _prompt: prompt,
    });
    const state = { decoder: new StringDecoder(), unfinished: "", endedInReturn: false, answer: null, editor: null };
    Object.defineProperty(this, STATE, { value: state });
    const onEnd = () => {
      const last = this.terminal ? this.line : state.unfinished;
      if (last) this.emit("line", last);
      this.close();
    };
    listen(this, [[input, "error", (error) => this.emit("error", error)], [input, "end", onEnd]]);
    if (this.terminal) {
      state.editor = new (load("node/readline_editor").Editor)(this, (line) => deliver(this, line));
      load("node/readline_keys").emitKeypressEvents(input, this);
      listen(this, [[input, "keypress", (text, key) => state.editor.press(text, key)]]);
      if (output?.on) listen(this, [[output, "resize", () => state.editor.redraw()]]);
      input.setRawMode?.(true);
    } else {
      listen(this, [[input, "data", (chunk) => receive(this, chunk)]]);
    }
    if (check.signal(signal, "options.signal")) {
      this.once("close", EventEmitter.addAbortListener(signal, () => this.close())[Symbol.dispose]);
    }
    input.resume();
  }
  Object.setPrototypeOf(Interface.prototype, EventEmitter.prototype);
  Object.setPrototypeOf(Interface, EventEmitter);

  function checkOpen(reader) {
    if (reader.closed) throw ERR_USE_AFTER_CLOSE("readline");
  }

  function ask(reader, query, signal, answer, onAbort) {
    checkOpen(reader);
    if (check.signal(signal, "options.signal")?.aborted) return onAbort();
    const state = reader[STATE];
    const watch = signal && EventEmitter.addAbortListener(signal, () => {
      if (state.answer) dropQuestion(reader);
      state.editor?.startLine();
      onAbort();
    });
    if (!state.answer) {
      state.usualPrompt = reader.getPrompt();
      state.answer = (line) => (watch?.[Symbol.dispose](), answer(line));
      reader.setPrompt(query);
    }
    reader.prompt();
  }

  Object.assign(Interface.prototype, {
    setPrompt(prompt) {
      this._prompt = prompt;
    },

    getPrompt() {
      return this._prompt;
    },

    prompt(keepsCursor) {
      if (this.paused) this.resume();
      if (!this.terminal) return void this._writeToOutput(this._prompt);
      if (!keepsCursor) this.cursor = 0;
      this[STATE].editor.redraw();
    },

    question(query, options, callback) {
      if (typeof options === "function") [options, callback] = [undefined, options];
      if (typeof callback === "function") ask(this, query, options?.signal, callback, () => {});
    },

    write(data, key) {
      checkOpen(this);
      if (this.paused) this.resume();
      if (this.terminal) this[STATE].editor.press(data, key);
      else receive(this, data);
    },

    // Packages replace it in order to hide a password.
    _writeToOutput(text) {
      this.output?.write(check.string(text, "stringToWrite"));
    },

    getCursorPos() {
      return load("node/readline_editor").positionAfter(this, this._prompt + this.line.slice(0, this.cursor));
    },

    pause() {
      checkOpen(this);
      if (this.paused) return this;
      this.input.pause();
      this.paused = true;
      this.emit("pause");
      return this;
    },

    resume() {
      checkOpen(this);
      if (!this.paused) return this;
      this.input.resume();
      this.paused = false;
      this.emit("resume");
      return this;
    },

    close() {
      if (this.closed) return;
      this.pause();
      if (this.terminal) this.input.setRawMode?.(false);
      this.closed = true;
      this.emit("close");
    },

    [Symbol.dispose]() {
      this.close();
    },

    [Symbol.asyncIterator]() {
      return (this[STATE].lines ??= iterateLines(this));
    },
  });
  Object.defineProperty(Interface.prototype, "columns", { get() { return this.output?.columns || Infinity; }, configurable: true });

  function iterateLines(reader) {
    const source = {
      on: (type, listener) => reader.on(type, listener),
      removeListener: (type, listener) => reader.removeListener(type, listener),
      // Lines may still be queued after the reader has closed.
      pause: () => reader.closed || reader.pause(),
      resume: () => reader.closed || reader.resume(),
    };
    const events = EventEmitter.on(source, "line", { close: ["close"], highWaterMark: LINES_BEFORE_PAUSING });
    const unpack = ({ value, done }) => ({ value: value?.[0], done });
    return { __proto__: events, next: () => events.next().then(unpack) };
  }

  const { question } = {
    question(query, options) {
      return new Promise((resolve, reject) => ask(this, query, options?.signal, resolve, () => reject(abortedBy(options.signal))));
    },
  };
  Interface.prototype.question[Symbol.for("nodejs.util.promisify.custom")] = question;

  return { Interface, question };
};
