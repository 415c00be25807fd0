// How `inspect` shows an error: its stack, under its class's name, without the frames that its cause repeats.
"use strict";
(host, load) => {
  const FIRST_FRAME = "\n    at ";
  const FEWEST_FRAMES_TO_FOLD = 4;

  function quietly(read) {
    try {
      return read();
    } catch {
      return undefined;
    }
  }

  function stackOf(error, show) {
    const stack = quietly(() => error.stack);
    if (typeof stack === "string" && stack) return stack;
    const summary = quietly(() => Error.prototype.toString.call(error)) ?? Object.prototype.toString.call(error);
    return stack ? `${summary}\n    ${show(stack).replaceAll("\n", "\n    ")}` : summary;
  }

  // Drops the keys whose values the stack shows already, and adds those that matter though they are not enumerable.
  function adjustKeys(error, keys, stack, state) {
    for (const key of state.showHidden ? [] : ["name", "message", "stack"]) {
      const value = quietly(() => error[key]);
      if (keys.includes(key) && (typeof value !== "string" || stack.includes(value))) keys.splice(keys.indexOf(key), 1);
    }
    if (Object.hasOwn(error, "cause") && !keys.includes("cause")) keys.push("cause");
    const hasErrors = Object.hasOwn(error, "errors") && Array.isArray(quietly(() => error.errors));
    if (hasErrors && !keys.includes("errors")) keys.push("errors");
  }

  function withClassName(stack, error, { name: className, tag }) {
    const given = quietly(() => error.name);
    let name = given === undefined || given === null ? className ?? "Error" : given;
    let label = className;
    if (className === null) {
      name = /^[A-Z][\w ()[\]-]+(?=:|\n +at)|^[\w-]*Error$/.exec(stack)?.[0] ?? "";
      label = `[${name || "Error"}: null prototype]`;
    } else if (typeof name !== "string" || !name.endsWith("Error") || !stack.startsWith(name)) {
      return stack;
    } else if (!/^(:|\n|$)/.test(stack.slice(name.length, name.length + 1))) {
      return stack;
    }
    if (tag && tag !== name) label += ` [${tag}]`;
    if (label === name) return stack;
    return (label.includes(name) ? label : `${label} [${name}]`) + stack.slice(name.length);
  }

  function foldSharedFrames(frames, error, state) {
    const cause = quietly(() => error.cause);
    const causeStack = cause instanceof Error ? quietly(() => cause.stack) : undefined;
    if (typeof causeStack !== "string") return;
    const others = causeStack.split("\n");
    for (let start = 0; start <= frames.length - FEWEST_FRAMES_TO_FOLD; start++) {
      const match = others.indexOf(frames[start]);
      let count = 0;
      while (match >= 0 && start + count < frames.length && frames[start + count] === others[match + count]) count++;
      if (count < FEWEST_FRAMES_TO_FOLD) continue;
      const note = state.stylize(`    ... ${count - 2} lines matching cause stack trace ...`, "undefined");
      return void frames.splice(start + 1, count - 2, note);
    }
  }

  function colorFrame(frame, state) {
    if (/^ {4}at (.* \()?(node|jsengine):/.test(frame)) return state.stylize(frame, "undefined");
    return frame.replace(/(?<=node_modules[\\/])(@[^\\/]+[\\/])?[^\\/]+/g, (name) => state.stylize(name, "module"));
  }

  function describeError(error, names, keys, state, show) {
    let stack = stackOf(error, show);
    adjustKeys(error, keys, stack, state);
    stack = withClassName(stack, error, names);
    const message = quietly(() => error.message);
    const messageStart = typeof message === "string" ? stack.indexOf(message) : -1;
    const framesStart = stack.indexOf(FIRST_FRAME, messageStart > 0 ? messageStart + message.length : 0);
    if (framesStart < 0) return `[${stack}]`;
    const frames = stack.slice(framesStart + 1).split("\n");
    foldSharedFrames(frames, error, state);
    const shown = state.colors ? frames.map((frame) => colorFrame(frame, state)) : frames;
    return [stack.slice(0, framesStart), ...shown].join("\n");
  }

  return { describeError };
};
