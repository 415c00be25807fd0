// Editing a line on a terminal: https://nodejs.org/api/readline.html#tty-keybindings
// The text and the cursor are the Interface's `line` and `cursor`, which programs read and set.
"use strict";
(host, load) => {
  const { widthOf, stripEscapes } = load("web/terminal");
  const { cursorTo, moveCursor, clearScreenDown } = load("node/readline");
  const WORD = /^(?:\s+|[^\w\s]+|\w+)\s*/;
  const REVERSED_WORD = /^\s*(?:[^\w\s]+|\w+)?/;

  function positionAfter({ columns, tabSize }, text) {
    let [cols, rows] = [0, 0];
    for (const character of stripEscapes(text)) {
      const width = character === "\t" ? tabSize - (cols % tabSize) : widthOf(character);
      if (character === "\n" || cols + width > columns) [cols, rows] = [0, rows + 1];
      cols += width;
    }
    return cols >= columns ? { cols: 0, rows: rows + 1 } : { cols, rows };
  }

  // Places to which a key moves the cursor, or up to which it deletes.
  const PLACES = {
    start: () => 0,
    end: ({ line }) => line.length,
    back: ({ line, cursor }) => Math.max(cursor - (line.codePointAt(cursor - 2) > 0xffff ? 2 : 1), 0),
    forward: ({ line, cursor }) => Math.min(cursor + (line.codePointAt(cursor) > 0xffff ? 2 : 1), line.length),
    wordBack: ({ line, cursor }) => cursor - REVERSED_WORD.exec([...line.slice(0, cursor)].reverse().join(""))[0].length,
    wordForward: ({ line, cursor }) => cursor + (WORD.exec(line.slice(cursor))?.[0].length ?? 0),
  };
  const MOVES = {
    "home": "start", "ctrl a": "start", "end": "end", "ctrl e": "end", "left": "back", "ctrl b": "back",
    "right": "forward", "ctrl f": "forward", "ctrl left": "wordBack", "meta b": "wordBack",
    "ctrl right": "wordForward", "meta f": "wordForward",
  };
  const DELETIONS = {
    "backspace": "back", "ctrl h": "back", "delete": "forward", "ctrl d": "forward", "ctrl u": "start", "ctrl k": "end",
    "ctrl w": "wordBack", "ctrl backspace": "wordBack", "meta backspace": "wordBack",
    "ctrl delete": "wordForward", "meta d": "wordForward", "meta delete": "wordForward",
  };

  class Editor {
    #reader;
    #submit;
    // The row that the terminal's cursor is in, counted from the prompt's first.
    #row = 0;
    #historyIndex = -1;
    #killed = "";
    #previousKey;

    constructor(reader, submit) {
      this.#reader = reader;
      this.#submit = submit;
    }

    redraw() {
      const reader = this.#reader;
      const text = reader.getPrompt() + reader.line;
      const [end, cursor] = [positionAfter(reader, text), reader.getCursorPos()];
      moveCursor(reader.output, 0, -this.#row);
      cursorTo(reader.output, 0);
      clearScreenDown(reader.output);
      // A terminal starts the next row only when there is a character for it.
      reader._writeToOutput(end.cols === 0 && text ? `${text} ` : text);
      cursorTo(reader.output, cursor.cols);
      moveCursor(reader.output, 0, cursor.rows - end.rows);
      this.#row = cursor.rows;
    }

    #moveTo(place) {
      const from = this.#reader.getCursorPos();
      this.#reader.cursor = place;
      const to = this.#reader.getCursorPos();
      moveCursor(this.#reader.output, to.cols - from.cols, to.rows - from.rows);
      this.#row = to.rows;
    }

    #replace(start, end, text) {
      const reader = this.#reader;
      const isAppended = start === reader.line.length && start === reader.cursor;
      reader.line = reader.line.slice(0, start) + text + reader.line.slice(end);
      reader.cursor = start + text.length;
      if (isAppended && (reader.columns === Infinity || reader.getCursorPos().rows === this.#row)) reader._writeToOutput(text);
      else this.redraw();
    }

    #insert(text) {
      if (text) this.#replace(this.#reader.cursor, this.#reader.cursor, text);
    }

    #deleteTo(place) {
      const { line, cursor } = this.#reader;
      const [start, end] = [Math.min(cursor, place), Math.max(cursor, place)];
      if (end - start > 2) this.#killed = line.slice(start, end);
      if (end > start) this.#replace(start, end, "");
    }

    startLine() {
      this.#moveTo(this.#reader.line.length);
      this.#reader._writeToOutput("\r\n");
      Object.assign(this.#reader, { line: "", cursor: 0 });
      this.#row = 0;
      this.#historyIndex = -1;
    }

    #enter() {
      const { line, history, historySize, removeHistoryDuplicates } = this.#reader;
      if (line.trim() && historySize > 0) {
        if (history[0] === line || (removeHistoryDuplicates && history.includes(line))) history.splice(history.indexOf(line), 1);
        history.length = Math.min(history.unshift(line), historySize);
        this.#reader.emit("history", history);
      }
      this.startLine();
      this.#submit(line);
    }

    #recall(step) {
      const { history, line } = this.#reader;
      const index = this.#historyIndex + step;
      if (index < -1 || index >= history.length) return;
      this.#historyIndex = index;
      this.#replace(0, line.length, history[index] ?? "");
    }

    // The first tab adds what all candidates share, and a second one lists them.
    #offer([candidates, typed], lists) {
      const words = candidates.filter(Boolean);
      const { cursor, columns } = this.#reader;
      let shared = words[0] ?? "";
      while (!words.every((word) => word.startsWith(shared))) shared = shared.slice(0, -1);
      if (shared.length > typed.length && shared.startsWith(typed)) return this.#insert(shared.slice(typed.length));
      if (words.length > 0 && !typed.startsWith(shared)) return this.#replace(cursor - typed.length, cursor, shared);
      if (!lists || words.length === 0) return;
      const width = words.reduce((most, word) => Math.max(most, widthOf(word)), 0) + 2;
      const perRow = columns === Infinity ? 1 : Math.floor(columns / width) || 1;
      const cell = (word, index) => word + ((index + 1) % perRow ? " ".repeat(width - widthOf(word)) : "\r\n");
      this.#reader._writeToOutput(`\r\n${words.map(cell).join("").trimEnd()}\r\n\r\n`);
      this.#row = 0;
      this.redraw();
    }

    #complete(lists) {
      const { completer, line, cursor } = this.#reader;
      const receive = (error, result) =>
        error ? this.#reader._writeToOutput(`Tab completion error: ${load("web/inspect").inspect(error)}`) : this.#offer(result, lists);
      if (completer.length === 2) return void completer(line.slice(0, cursor), receive);
      const result = completer(line.slice(0, cursor));
      if (typeof result?.then === "function") result.then((value) => receive(null, value), receive);
      else receive(null, result);
    }

    press(text, key) {
      const reader = this.#reader;
      const name = (key?.ctrl ? "ctrl " : key?.meta ? "meta " : "") + (key?.name ?? "");
      const previous = this.#previousKey;
      this.#previousKey = name;
      if (name === "ctrl c") return void (reader.emit("SIGINT") || reader.close());
      if (name === "ctrl d" && reader.line === "") return reader.close();
      if (Object.hasOwn(MOVES, name)) return this.#moveTo(PLACES[MOVES[name]](reader));
      if (Object.hasOwn(DELETIONS, name)) return this.#deleteTo(PLACES[DELETIONS[name]](reader));
      if (name === "up" || name === "ctrl p") return this.#recall(1);
      if (name === "down" || name === "ctrl n") return this.#recall(-1);
      if (name === "ctrl y") return this.#insert(this.#killed);
      if (name === "ctrl z") return void reader.emit("SIGTSTP");
      if (name === "return" || name === "enter") return name === "enter" && previous === "return" ? undefined : this.#enter();
      if (name === "tab" && reader.completer) return this.#complete(previous === "tab");
      if (key?.ctrl || key?.meta || !text) return;
      `${text}`.split(/\r\n?|\n/).forEach((part, index) => {
        if (index > 0) this.#enter();
        this.#insert(part);
      });
    }
  }

  return { Editor, positionAfter };
};
