// https://nodejs.org/api/readline.html: the module, and the functions that move a terminal's cursor.
"use strict";
(host, load) => {
  const errors = () => load("node/errors");

  function send(stream, sequence, callback) {
    if (callback !== undefined) errors().check.function(callback, "callback");
    if (stream !== undefined && stream !== null && sequence) return stream.write(sequence, callback);
    if (callback) load("web/timers").nextTick(callback, null);
    return true;
  }

  function cursorTo(stream, x, y, callback) {
    if (typeof y === "function") [y, callback] = [undefined, y];
    for (const [name, value] of Object.entries({ x, y })) if (value !== value) throw errors().ERR_INVALID_ARG_VALUE(name, value);
    if (stream && typeof x !== "number" && typeof y === "number") throw errors().ERR_INVALID_CURSOR_POS();
    const sequence = typeof x !== "number" ? "" : typeof y === "number" ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`;
    return send(stream, sequence, callback);
  }

  const step = (count, back, forward) => (count < 0 ? `\x1b[${-count}${back}` : count > 0 ? `\x1b[${count}${forward}` : "");

  const readline = {
    cursorTo,
    moveCursor: (stream, dx, dy, callback) => send(stream, step(dx, "D", "C") + step(dy, "A", "B"), callback),
    clearLine: (stream, direction, callback) => send(stream, `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`, callback),
    clearScreenDown: (stream, callback) => send(stream, "\x1b[0J", callback),
    createInterface: (...values) => new readline.Interface(...values),
    emitKeypressEvents: (stream, reader) => load("node/readline_keys").emitKeypressEvents(stream, reader),
  };
  return load("node/lazy").defineLazily(readline, {
    Interface: () => load("node/readline_interface").Interface,
    promises: () => load("node/readline_promises"),
  });
};
