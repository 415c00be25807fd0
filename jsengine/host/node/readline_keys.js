// A terminal's input as "keypress" events: https://invisible-island.net/xterm/ctlseqs/ctlseqs.html#h3-PC-Style-Function-Keys
"use strict";
(host, load) => {
  const { setTimeout, clearTimeout } = load("web/timers");
  const ESCAPE_MILLISECONDS = 500;
  // After one or two escapes: the introducer, a number, the modifiers, and the last character.
  const FUNCTION_KEY = /\x1b\x1b?(O|\[\[?)(\d{0,3})(?:;(\d))?([^])/y;
  const OTHER_KEY = /(\x1b{0,2})([^])/uy;
  const UNFINISHED = /\x1b\x1b?(?:(?:O|\[\[?)\d{0,3}(?:;\d?)?)?$/y;
  const BY_LETTER = {
    A: "up", B: "down", C: "right", D: "left", E: "clear", F: "end", H: "home", P: "f1", Q: "f2", R: "f3", S: "f4", Z: "tab",
  };
  const BY_NUMBER = {
    1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end", 11: "f1", 12: "f2",
    13: "f3", 14: "f4", 15: "f5", 17: "f6", 18: "f7", 19: "f8", 20: "f9", 21: "f10", 23: "f11", 24: "f12",
    200: "paste-start", 201: "paste-end",
  };
  const BY_CHARACTER = {
    "\r": "return", "\n": "enter", "\t": "tab", "\b": "backspace", "\x7f": "backspace", "\x1b": "escape", " ": "space",
  };
  const decodedStreams = new WeakSet();

  function functionKey([sequence, introducer, number, modifier, last]) {
    const isNumbered = "~^$".includes(last);
    // A single digit before a letter is the modifier.
    const hasNumber = isNumbered || number.length > 1;
    const bits = (modifier ?? (hasNumber ? 1 : number || 1)) - 1;
    const isLowerCase = /[a-e]/.test(last);
    const name = isNumbered ? BY_NUMBER[number]
      : introducer === "[[" ? /[A-E]/.test(last) && `f${parseInt(last, 16) - 9}`
      : BY_LETTER[isLowerCase ? last.toUpperCase() : last];
    return {
      sequence,
      name: name || "undefined",
      ctrl: !!(bits & 4) || last === "^" || (isLowerCase && introducer === "O"),
      meta: !!(bits & 10),
      shift: !!(bits & 1) || last === "$" || last === "Z" || (isLowerCase && introducer === "["),
      code: introducer + (hasNumber ? number : "") + last,
    };
  }

  function otherKey([sequence, escapes, character]) {
    const ctrl = !escapes && character <= "\x1a" && !BY_CHARACTER[character];
    const letter = ctrl ? String.fromCharCode(character.charCodeAt(0) + 96) : /[\dA-Za-z]/.exec(character)?.[0].toLowerCase();
    const name = BY_CHARACTER[character] ?? letter;
    return { sequence, name, ctrl, meta: escapes !== "" || name === "escape", shift: /[A-Z]/.test(character) };
  }

  function matchAt(pattern, text, position) {
    pattern.lastIndex = position;
    return pattern.exec(text);
  }

  function emitKeypressEvents(stream, reader = {}) {
    if (decodedStreams.has(stream)) return;
    decodedStreams.add(stream);
    const decoder = new (load("node/string_decoder").StringDecoder)();
    let pending = "";
    let timer;

    // A lone escape may be the key itself or the start of a sequence, which only time tells.
    function emitKeys(hasWaited) {
      while (pending !== "" && (hasWaited || !matchAt(UNFINISHED, pending, 0))) {
        const match = matchAt(FUNCTION_KEY, pending, 0);
        const key = match ? functionKey(match) : otherKey(matchAt(OTHER_KEY, pending, 0));
        pending = pending.slice(key.sequence.length);
        stream.emit("keypress", key.sequence[0] === "\x1b" ? undefined : key.sequence, key);
      }
      if (pending.endsWith("\x1b")) timer = setTimeout(emitKeys, reader.escapeCodeTimeout ?? ESCAPE_MILLISECONDS, true);
    }

    function onData(chunk) {
      if (stream.listenerCount("keypress") === 0) return void stream.removeListener("data", onData).on("newListener", onNewListener);
      clearTimeout(timer);
      pending += decoder.write(chunk);
      emitKeys(false);
    }

    function onNewListener(type) {
      if (type === "keypress") stream.removeListener("newListener", onNewListener).on("data", onData);
    }

    if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
    else stream.on("newListener", onNewListener);
  }

  return { emitKeypressEvents };
};
