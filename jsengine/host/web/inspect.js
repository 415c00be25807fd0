// Values as text, laid out as Node's console shows them. Getters and proxy traps are not run.
"use strict";
(host, load) => {
  const { kindOf, internalSlots } = load("natives");
  const CUSTOM = Symbol.for("nodejs.util.inspect.custom");
  const DEFAULTS = { depth: 2, maxArrayLength: 100, maxStringLength: 10000, breakLength: 80 };
  // Only this many of the innermost levels of nesting may share a line.
  const LEVELS_ON_A_LINE = 3;
  const MOST_ITEMS_WITHOUT_COLUMNS = 6;
  const MOST_COLUMNS = 12;
  const SHORTEST_WRAPPED_STRING = 17;
  const PENDING = 0, REJECTED = 2;
  const ESCAPES = { "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r", "\\": "\\\\", "'": "\\'" };

  const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const hex = (character, width) => character.charCodeAt(0).toString(16).toUpperCase().padStart(width, "0");

  function quote(text) {
    const mark = ["'", '"', "`"].find((mark) => !text.includes(mark) && !(mark === "`" && text.includes("${"))) ?? "'";
    const escape = (character) => {
      if (character === "'" && mark !== "'") return character;
      if (character > "\xff") return `\\u${hex(character, 4).toLowerCase()}`;
      return ESCAPES[character] ?? `\\x${hex(character, 2)}`;
    };
    return mark + text.replace(/[\0-\x1f\x7f-\x9f'\\\ud800-\udfff]/gu, escape) + mark;
  }

  function showString(text, state) {
    const extra = text.length - state.maxStringLength;
    if (extra > 0) text = text.slice(0, state.maxStringLength);
    const wraps = text.length >= SHORTEST_WRAPPED_STRING && text.length > state.breakLength - state.indentation - 4;
    const lines = wraps ? text.split(/(?<=\n)/) : [text];
    const shown = lines.map(quote).join(` +\n${" ".repeat(state.indentation + 2)}`);
    return extra > 0 ? `${shown}... ${plural(extra, "more character")}` : shown;
  }

  function showPrimitive(value, state) {
    if (typeof value === "string") return showString(value, state);
    if (typeof value === "bigint") return `${value}n`;
    return Object.is(value, -0) ? "-0" : String(value);
  }

  function constructorName(value) {
    for (let holder = value; holder !== null && kindOf(holder) !== "Proxy"; holder = Object.getPrototypeOf(holder)) {
      const constructor = Object.getOwnPropertyDescriptor(holder, "constructor")?.value;
      if (typeof constructor === "function" && constructor.name && constructor.prototype !== value) {
        if (Object.prototype.isPrototypeOf.call(constructor.prototype ?? {}, value)) return String(constructor.name);
      }
    }
    return Object.getPrototypeOf(value) === null ? null : "Object";
  }

  function title(value, fallback, size = "") {
    const name = constructorName(value);
    const tag = value[Symbol.toStringTag];
    const isListed = Object.prototype.propertyIsEnumerable.call(value, Symbol.toStringTag);
    const suffix = typeof tag === "string" && tag && tag !== (name ?? fallback) && !isListed ? ` [${tag}]` : "";
    return (name === null ? `[${fallback}${size}: null prototype]` : name + size) + suffix;
  }

  function showKey(key) {
    if (typeof key === "symbol") return `[${key.toString()}]`;
    return /^[a-zA-Z_]\w*$/.test(key) ? (key === "__proto__" ? "['__proto__']" : key) : quote(key);
  }

  function showNested(value, state, level) {
    state.indentation += 2;
    const text = show(value, state, level + 1);
    state.indentation -= 2;
    return text;
  }

  function showProperty(owner, key, state, level) {
    let property;
    try {
      property = Object.getOwnPropertyDescriptor(owner, key) ?? { value: undefined };
    } catch (error) {
      return kindOf(owner) === "Module" ? "<uninitialized>" : `<${error.name}>`;
    }
    if (property.get || property.set) {
      return `[${[property.get && "Getter", property.set && "Setter"].filter(Boolean).join("/")}]`;
    }
    return showNested(property.value, state, level);
  }

  function showElements(array, state, level) {
    const items = [];
    let next = 0;
    const skipTo = (index) => {
      if (index > next) items.push(`<${plural(index - next, "empty item")}>`);
      next = index;
    };
    for (; next < array.length && items.length < state.maxArrayLength && Object.hasOwn(array, next); next++) {
      items.push(showProperty(array, next, state, level));
    }
    if (next < array.length && items.length < state.maxArrayLength) {
      for (const index of Object.keys(array).filter(isIndex).map(Number)) {
        if (index < next) continue;
        skipTo(index);
        if (items.length >= state.maxArrayLength) break;
        items.push(showProperty(array, next++, state, level));
      }
      if (items.length < state.maxArrayLength) skipTo(array.length);
    }
    return { items, omitted: array.length - next };
  }

  function showEach(iterator, size, state, showItem) {
    const items = [];
    for (const item of iterator) {
      if (items.length >= state.maxArrayLength) break;
      items.push(showItem(item));
    }
    return { items, omitted: size - items.length };
  }

  function showBytes(buffer, state) {
    if (buffer.detached) return "(detached)";
    const bytes = new Uint8Array(buffer, 0, Math.min(buffer.byteLength, state.maxArrayLength));
    const extra = buffer.byteLength - bytes.length;
    const text = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
    return `[Uint8Contents]: <${text}${extra ? ` ... ${plural(extra, "more byte")}` : ""}>`;
  }

  function describeFunction(value) {
    const name = Object.getOwnPropertyDescriptor(value, "name")?.value;
    if (/^class[\s{]/.test(Function.prototype.toString.call(value))) {
      const base = Object.getPrototypeOf(value)?.name;
      return `[class ${name || "(anonymous)"}${base ? ` extends ${base}` : ""}]`;
    }
    const type = /^(Async)?(Generator)?Function$/.exec(constructorName(value))?.[0] ?? "Function";
    return name && typeof name === "string" ? `[${type}: ${name}]` : `[${type} (anonymous)]`;
  }

  function describeError(error, state) {
    let text = typeof error.stack === "string" && error.stack ? error.stack : Error.prototype.toString.call(error);
    const name = constructorName(error);
    if (name?.endsWith("Error") && /^Error\b/.test(text)) text = name + text.slice("Error".length);
    if (!text.includes("\n    at ")) text = `[${text}]`;
    return text.replaceAll("\n", `\n${" ".repeat(state.indentation)}`);
  }

  function isIndex(key) {
    return typeof key === "string" && key === String(key >>> 0);
  }

  function visibleKeys(value, kind) {
    const hasElements = kind === "Array" || kind === "Arguments" || kind === "TypedArray" || kind === "String";
    // Listing the keys of a long array costs far more than showing its first items.
    if (hasElements && value.length > DEFAULTS.maxStringLength) return [];
    if (kind === "Module") return Object.getOwnPropertyNames(value);
    const isShown = (key) => Object.prototype.propertyIsEnumerable.call(value, key);
    const keys = Reflect.ownKeys(value).filter((key) => !(hasElements && isIndex(key)) && isShown(key));
    if (kind !== "Error") return keys;
    return keys.filter((key) => !["name", "message", "stack"].includes(key) || !`${value.stack}`.includes(value[key]));
  }

  // An outline has a `prefix` before the brackets or a `base` that can stand alone, and a function for the contents.
  function outline(value, kind, state, level) {
    const nested = (item) => showNested(item, state, level);
    const listing = (...items) => ({ items });
    if (typeof value === "function") return { base: describeFunction(value) };
    switch (kind) {
      case "Array":
      case "Arguments": {
        const name = title(value, "Array", `(${value.length})`);
        const prefix = kind === "Arguments" ? "[Arguments]" : name === `Array(${value.length})` ? "" : name;
        return { prefix, isList: true, contents: () => showElements(value, state, level) };
      }
      case "TypedArray": {
        const contents = () => showElements(value, state, level);
        return { prefix: title(value, "TypedArray", `(${value.length})`), isList: true, contents };
      }
      case "Map": {
        const showEntry = ([key, item]) => `${nested(key)} => ${nested(item)}`;
        const contents = () => showEach(Map.prototype.entries.call(value), value.size, state, showEntry);
        return { prefix: title(value, kind, `(${value.size})`), contents };
      }
      case "Set": {
        const contents = () => showEach(Set.prototype.values.call(value), value.size, state, nested);
        return { prefix: title(value, kind, `(${value.size})`), contents };
      }
      case "WeakMap":
      case "WeakSet":
        return { prefix: title(value, kind), contents: () => listing("<items unknown>") };
      case "Promise": {
        const [status, result] = internalSlots(value);
        const mark = status === REJECTED ? "<rejected> " : "";
        const contents = () => listing(status === PENDING ? "<pending>" : mark + nested(result));
        return { prefix: title(value, kind), contents };
      }
      case "ArrayBuffer":
      case "SharedArrayBuffer": {
        const contents = () => listing(showBytes(value, state), `byteLength: ${value.byteLength}`);
        return { prefix: title(value, kind), contents };
      }
      case "DataView": {
        const fields = ["byteLength", "byteOffset", "buffer"];
        const contents = () => listing(...fields.map((field) => `${field}: ${nested(value[field])}`));
        return { prefix: title(value, kind), contents };
      }
      case "Error": {
        const isHidden = (key) => Object.getOwnPropertyDescriptor(value, key)?.enumerable === false;
        const hidden = ["cause", "errors"].filter(isHidden);
        const contents = () => listing(...hidden.map((key) => `[${key}]: ${showProperty(value, key, state, level)}`));
        return { base: describeError(value, state), contents: hidden.length ? contents : undefined, isTrailing: true };
      }
      case "Date": {
        const isValid = !Number.isNaN(Date.prototype.getTime.call(value));
        return { base: isValid ? Date.prototype.toISOString.call(value) : "Invalid Date" };
      }
      case "RegExp":
        return { base: RegExp.prototype.toString.call(value) };
      case "String":
      case "Number":
      case "Boolean":
      case "Symbol":
      case "BigInt":
        return { base: `[${kind}: ${showPrimitive(internalSlots(value)[0], state)}]` };
      case "Module":
        return { prefix: "[Module: null prototype]" };
      default: {
        const name = title(value, "Object");
        return { prefix: name === "Object" ? "" : name };
      }
    }
  }

  // Puts many short items into aligned columns, making the block somewhat wider than it is tall.
  function intoColumns(items, count, state, alignsRight) {
    const widths = items.slice(0, count).map((item) => item.length + ", ".length);
    const widest = Math.max(...widths);
    const total = widths.reduce((sum, width) => sum + width);
    if (widest * 3 + state.indentation >= state.breakLength || (total / widest <= 5 && widest > 8)) return items;
    const CHARACTER_ASPECT = 2.5;
    const typicalWidth = Math.max(widest - 3 - Math.sqrt(widest - total / items.length), 1);
    const columns = Math.min(
      Math.round(Math.sqrt(CHARACTER_ASPECT * typicalWidth * count) / typicalWidth),
      Math.floor((state.breakLength - state.indentation) / widest),
      MOST_COLUMNS,
    );
    if (columns <= 1) return items;
    const columnWidths = new Array(columns).fill(0);
    widths.forEach((width, index) => (columnWidths[index % columns] = Math.max(columnWidths[index % columns], width)));
    const rows = [];
    for (let start = 0; start < count; start += columns) {
      const row = items.slice(start, Math.min(start + columns, count));
      const cells = row.map((item, column) =>
        alignsRight ? `${item}, `.padStart(columnWidths[column]) : `${item}, `.padEnd(columnWidths[column]),
      );
      rows.push(cells.join("").trimEnd().slice(0, -1));
    }
    return [...rows, ...items.slice(count)];
  }

  function showObject(value, kind, state, level) {
    const { base = "", prefix = "", isList, isTrailing, contents } = outline(value, kind, state, level);
    const keys = visibleKeys(value, kind);
    const [open, close] = isList ? "[]" : "{}";
    const head = [base, prefix, open].filter(Boolean).join(" ");
    const isEmpty = isList ? value.length === 0 : kind === "Map" || kind === "Set" ? value.size === 0 : !contents;
    if (isEmpty && !keys.length) return base || (kind === "Module" ? `${head}  }` : head + close);
    if (level > state.depth) {
      const name = title(value, isList ? "Array" : "Object");
      return name.startsWith("[") ? name : `[${name}]`;
    }
    state.ancestors.push(value);
    state.lastLevel = level;
    const properties = () => keys.map((key) => `${showKey(key)}: ${showProperty(value, key, state, level)}`);
    let { items, omitted = 0 } = contents?.() ?? { items: [] };
    if (omitted > 0) items.push(`... ${plural(omitted, "more item")}`);
    items = isTrailing ? [...properties(), ...items] : [...items, ...properties()];
    state.ancestors.pop();

    const label = state.circular.includes(value) ? `<ref *${state.circular.indexOf(value) + 1}> ` : "";
    let lines = items;
    if (isList && items.length > MOST_ITEMS_WITHOUT_COLUMNS) {
      const isNumeric = (_, index) => ["number", "bigint"].includes(typeof value[index]);
      lines = intoColumns(items, items.length - (omitted > 0), state, items.every(isNumeric));
    }
    if (lines === items && state.lastLevel - level < LEVELS_ON_A_LINE) {
      const joined = items.join(", ");
      const MARGIN = 12;
      const width = joined.length + state.indentation + label.length + head.length + MARGIN - (base ? 1 : 0);
      if (width <= state.breakLength && !(head + joined).includes("\n")) return `${label}${head} ${joined} ${close}`;
    }
    const newline = `\n${" ".repeat(state.indentation)}`;
    return `${label}${head}${newline}  ${lines.join(`,${newline}  `)}${newline}${close}`;
  }

  function show(value, state, level) {
    while (kindOf(value) === "Proxy") {
      value = internalSlots(value)[0];
      if (value === null) return "<Revoked Proxy>";
    }
    const kind = kindOf(value);
    if (kind === undefined) return showPrimitive(value, state);
    if (state.ancestors.includes(value)) {
      if (!state.circular.includes(value)) state.circular.push(value);
      return `[Circular *${state.circular.indexOf(value) + 1}]`;
    }
    if (typeof value[CUSTOM] === "function" && value.constructor?.prototype !== value) {
      const shown = value[CUSTOM](state.depth - level, { ...DEFAULTS, stylize: (text) => text }, inspect);
      if (typeof shown === "string") return shown.replaceAll("\n", `\n${" ".repeat(state.indentation)}`);
      if (shown !== value) return show(shown, state, level);
    }
    return showObject(value, kind, state, level);
  }

  function inspect(value, options) {
    const state = { ...DEFAULTS, ...options, ancestors: [], circular: [], indentation: 0, lastLevel: 0 };
    for (const name of Object.keys(DEFAULTS)) state[name] ??= Infinity;
    return show(value, state, 0);
  }

  const showNumber = (value, convert) =>
    typeof value === "bigint" ? `${value}n` : typeof value === "symbol" ? "NaN" : inspect(convert(value));
  const hasOwnToString = (value) => !/\[native code\]/.test(Function.prototype.toString.call(value.toString ?? Object));
  const DIRECTIVES = {
    s(value) {
      if (typeof value === "string" || typeof value === "function") return String(value);
      return Object(value) === value && hasOwnToString(value) ? String(value) : inspect(value, { depth: 0 });
    },
    d: (value) => showNumber(value, Number),
    i: (value) => showNumber(value, parseInt),
    f: (value) => showNumber(typeof value === "bigint" ? Number(value) : value, parseFloat),
    j(value) {
      try {
        return JSON.stringify(value);
      } catch (error) {
        if (/circular/.test(error?.message)) return "[Circular]";
        throw error;
      }
    },
    o: (value) => inspect(value, { depth: 4 }),
    O: (value) => inspect(value),
    c: () => "",
  };

  function format(values) {
    const rest = [...values];
    const parts = [];
    if (typeof rest[0] === "string" && rest.length > 1) {
      const substitute = (whole, letter) =>
        letter === "%" ? "%" : rest.length ? DIRECTIVES[letter](rest.shift()) : whole;
      parts.push(rest.shift().replace(/%([sdifjoOc%])/g, substitute));
    }
    return [...parts, ...rest.map((value) => (typeof value === "string" ? value : inspect(value)))].join(" ");
  }

  return { inspect, format };
};
