// Values as text, laid out as Node shows them: the console's formatting, and `util.inspect`.
// Proxy traps are never run, and getters only if the options ask for it.
"use strict";
(host, load) => {
  const { kindOf, functionTypeOf, internalSlots, namedKeys } = load("natives");
  const { getPrototypeOf, getOwnPropertyDescriptor, hasOwn } = Object;
  const CUSTOM = Symbol.for("nodejs.util.inspect.custom");
  const defaults = Object.seal({
    showHidden: false, depth: 2, colors: false, customInspect: true, showProxy: false, maxArrayLength: 100,
    maxStringLength: 10000, breakLength: 80, compact: 3, sorted: false, getters: false, numericSeparator: false,
  });
  const MOST_ITEMS_WITHOUT_COLUMNS = 6;
  const MOST_COLUMNS = 15;
  const SHORTEST_WRAPPED_STRING = 17;
  const MOST_PROTOTYPES_SHOWN = 3;
  // Once the values at one level have taken this many characters, deeper ones are only named.
  const MOST_CHARACTERS_IN_A_LEVEL = 2 ** 27;
  const PENDING = 0, REJECTED = 2;
  const ESCAPES = { "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r", "\\": "\\\\", "'": "\\'" };
  const TypedArray = getPrototypeOf(Uint8Array);

  const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const hex = (character, width) => character.charCodeAt(0).toString(16).toUpperCase().padStart(width, "0");
  const isEnumerable = (value, key) => Object.prototype.propertyIsEnumerable.call(value, key);
  const isNative = (value) => typeof value === "function" && /\[native code\] }$/.test(sourceOf(value));
  const sourceOf = (value) => Function.prototype.toString.call(value);
  // What a builtin getter gives, whatever the object's prototype has become.
  const slot = (Class, name, value) => getOwnPropertyDescriptor(Class.prototype, name).get.call(value);
  const newline = (state) => `\n${" ".repeat(state.indentation)}`;
  const unstyled = (text) => text;
  const withoutColors = (text) => text.replace(/\x1b\[\d\d?m/g, "");
  const widthOf = (text) => (/^[ -~]*$/.test(text) ? text.length : load("web/terminal").widthOf(text));

  function inColor(text, style) {
    const { styles, colors } = inspect;
    if (typeof styles[style] === "function") return styles[style](text);
    const codes = colors[styles[style]];
    return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
  }

  // Primitives

  function escapeText(text, mark) {
    return text.replace(/[\0-\x1f\x7f-\x9f'\\\ud800-\udfff]/gu, (character) => {
      if (character === "'" && mark !== "'") return character;
      if (character > "\xff") return `\\u${hex(character, 4).toLowerCase()}`;
      return ESCAPES[character] ?? `\\x${hex(character, 2)}`;
    });
  }

  function quote(text) {
    const mark = !text.includes("'") ? "'" : !text.includes('"') ? '"' : /`|\$\{/.test(text) ? "'" : "`";
    return mark + escapeText(text, mark) + mark;
  }

  function showString(text, state, stylize) {
    const extra = text.length - state.maxStringLength;
    if (extra > 0) text = text.slice(0, state.maxStringLength);
    const isLong = text.length >= SHORTEST_WRAPPED_STRING && text.length > state.breakLength - state.indentation - 4;
    const lines = isLong && state.compact !== true ? text.split(/(?<=\n)/) : [text];
    const shown = lines.map((line) => stylize(quote(line), "string")).join(` +${newline(state)}  `);
    return extra > 0 ? `${shown}... ${plural(extra, "more character")}` : shown;
  }

  function showNumber(value, hasSeparators) {
    const text = Object.is(value, -0) ? "-0" : typeof value === "bigint" ? `${value}n` : `${value}`;
    if (!hasSeparators || text.includes("e")) return text;
    return text.replace(/(\d+)(\.\d+)?/, (_, whole, fraction = "") => {
      const lead = ((whole.length - 1) % 3) + 1;
      const grouped = whole.slice(0, lead) + whole.slice(lead).replace(/.../g, "_$&");
      return grouped + fraction.replace(/\d{3}(?=\d)/g, "$&_");
    });
  }

  function showPrimitive(value, state, stylize = state.stylize) {
    const type = typeof value;
    if (type === "string") return showString(value, state, stylize);
    if (type === "number" || type === "bigint") return stylize(showNumber(value, state.numericSeparator), type);
    return stylize(String(value), value === null ? "null" : type);
  }

  // Names

  function isInstance(value, constructor) {
    try {
      return value instanceof constructor;
    } catch {
      return false;
    }
  }

  const behindProxies = (value) => (kindOf(value) === "Proxy" ? behindProxies(internalSlots(value)[0]) : value);
  const parentOf = (value) => behindProxies(getPrototypeOf(value));

  function constructorOf(value) {
    for (let holder = value; holder !== null; holder = parentOf(holder)) {
      // Hardening libraries turn these two into accessors.
      const constructor = holder === Object.prototype ? Object
        : holder === Function.prototype ? Function
        : ownValue(holder, "constructor");
      if (typeof constructor === "function" && constructor.name !== "" && isInstance(value, constructor)) {
        return constructor;
      }
    }
    return undefined;
  }

  function ownValue(holder, key) {
    try {
      return getOwnPropertyDescriptor(holder, key)?.value;
    } catch {
      return undefined; // A module's export that is not yet initialized.
    }
  }

  // Null if the value has no prototype.
  function className(value, kind, state, level) {
    const constructor = constructorOf(value);
    if (constructor) return String(constructor.name);
    const parent = parentOf(value);
    if (parent === null) return null;
    const own = typeof value === "function" ? "Function" : kind === "Other" ? "Object" : kind;
    if (level > state.depth) return `${own} <Complex prototype>`;
    const inherited = className(parent, kindOf(parent), state, level + 1);
    return `${own} <${inherited ?? inspect(parent, { ...optionsOf(state), customInspect: false, depth: -1 })}>`;
  }

  // What an object with no prototype is called.
  function formerClassOf(value, kind) {
    const [prototype] = kind === "Object" ? internalSlots(value) : [];
    const constructor = prototype && ownValue(behindProxies(prototype), "constructor");
    const name = typeof constructor === "function" && ownValue(behindProxies(constructor), "name");
    return (typeof name === "string" && name) || "Object";
  }

  function tagOf(value, name, state) {
    let tag;
    try {
      tag = value[Symbol.toStringTag];
    } catch {
      return "";
    }
    if (typeof tag !== "string" || tag === name) return "";
    return (state.showHidden ? hasOwn : isEnumerable)(value, Symbol.toStringTag) ? "" : tag;
  }

  // Such as "Map(2)", "Point [Tag]" or "[Set(1): null prototype]".
  function title({ name, tag }, fallback, size = "") {
    if (name === null) return `[${fallback}${size}: null prototype]${tag && tag !== fallback ? ` [${tag}]` : ""}`;
    if (tag.endsWith(`.${name}`)) return tag + size;
    const position = name.indexOf(tag);
    const next = name[position + tag.length] ?? "";
    const isInName = position >= 0 && next === next.toUpperCase();
    return name + size + (isInName ? "" : ` [${tag}]`);
  }

  // Properties and items

  function showNested(value, state, level, indentation = 2) {
    state.indentation += indentation;
    const text = show(value, state, level + 1);
    state.indentation -= indentation;
    return text;
  }

  function showKey(key, isListed, state) {
    const isName = typeof key === "string" && /^[a-zA-Z_]\w*$/.test(key);
    const text = typeof key === "symbol" ? state.stylize(escapeText(key.toString(), "'"), "symbol")
      : key === "__proto__" ? "['__proto__']"
      : isName ? state.stylize(key, "name")
      : state.stylize(quote(key), "string");
    return isListed ? text : `[${text}]`;
  }

  function showAccessor({ get, set }, receiver, state, level) {
    const label = get && set ? "Getter/Setter" : get ? "Getter" : "Setter";
    const special = (text) => state.stylize(text, "special");
    if (!get || !(state.getters === true || state.getters === (set ? "set" : "get"))) return special(`[${label}]`);
    let shown;
    try {
      const value = get.call(receiver);
      shown = showNested(value, state, level);
      if (typeof value === "object" && value !== null) return `${special(`[${label}]`)} ${shown}`;
    } catch (error) {
      shown = `<Inspection threw (${showNested(error, state, level)})>`;
    }
    return `${special(`[${label}:`)} ${shown}${special("]")}`;
  }

  function showContent(property, receiver, state, level, indentation) {
    if (property.get || property.set) return showAccessor(property, receiver, state, level);
    return showNested(property.value, state, level, indentation);
  }

  function showProperty(owner, key, state, level, isInList, receiver = owner) {
    let property;
    try {
      property = { __proto__: null, ...(getOwnPropertyDescriptor(owner, key) ?? { value: owner[key] }) };
    } catch (error) {
      const excuse = kindOf(owner) === "Module" ? "<uninitialized>" : `<${error?.name}>`;
      return `${showKey(key, true, state)}: ${state.stylize(excuse, "special")}`;
    }
    const hangs = state.compact === true && !isInList && property.value !== undefined;
    const text = showContent(property, receiver, state, level, hangs ? 3 : 2);
    const gap = hangs && widthOf(withoutColors(text)) > state.breakLength ? `${newline(state)}   ` : " ";
    return `${showKey(key, property.enumerable, state)}:${gap}${text}`;
  }

  // The accessors and values that the user's own classes give the object.
  function showInherited(value, state, level) {
    const items = [];
    const hidden = new Set(["constructor", ...ownKeysOf(value, kindOf(value))]);
    let holder = parentOf(value);
    for (let count = 0; holder !== null && count < MOST_PROTOTYPES_SHOWN; count++, holder = parentOf(holder)) {
      if (isNative(ownValue(holder, "constructor"))) break;
      for (const key of Reflect.ownKeys(holder)) {
        if (!hidden.has(key) && typeof ownValue(holder, key) !== "function") {
          const text = showProperty(holder, key, state, level, false, value);
          items.push(state.colors ? `\x1b[2m${text}\x1b[22m` : text);
        }
        hidden.add(key);
      }
    }
    return items;
  }

  const andMore = (items, omitted) => (omitted > 0 ? [...items, `... ${plural(omitted, "more item")}`] : items);

  function showElements(array, length, state, level) {
    const items = [];
    let next = 0;
    const isFull = () => items.length >= state.maxArrayLength;
    const showNext = () => items.push(showContent(getOwnPropertyDescriptor(array, next++), array, state, level));
    const skipTo = (index) => {
      if (index > next) items.push(state.stylize(`<${plural(index - next, "empty item")}>`, "undefined"));
      next = index;
    };
    while (next < length && !isFull() && hasOwn(array, next)) showNext();
    if (next < length && !isFull()) {
      for (const key of Object.keys(array)) {
        const index = Number(key);
        if (`${index >>> 0}` !== key || index < next || index >= length) continue;
        skipTo(index);
        if (!isFull() && hasOwn(array, next)) showNext();
        if (isFull()) break;
      }
      if (!isFull()) skipTo(length);
    }
    return andMore(items, length - next);
  }

  // Without a `size`, what is left out is counted.
  function showEach(iterator, size, state, showItem) {
    const items = [];
    let count = 0;
    for (const item of iterator) {
      if (count++ < state.maxArrayLength) items.push(showItem(item));
      else if (size !== undefined) break;
    }
    return andMore(items, (size ?? count) - items.length);
  }

  function showBytes(buffer, length, state) {
    if (kindOf(buffer) === "ArrayBuffer" && slot(ArrayBuffer, "detached", buffer)) {
      return state.stylize("(detached)", "special");
    }
    const bytes = new Uint8Array(buffer, 0, Math.min(length, Math.max(state.maxArrayLength, 0)));
    const extra = length - bytes.length;
    const text = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
    return `${state.stylize("[Uint8Contents]", "special")}: <${text}${extra ? ` ... ${plural(extra, "more byte")}` : ""}>`;
  }

  function ownKeysOf(value, kind) {
    if (kind === "Array" || kind === "TypedArray") return namedKeys(value);
    if (kind === "String") return ["length", ...namedKeys(value).filter((key) => key !== "length")];
    return Reflect.ownKeys(value);
  }

  function visibleKeys(value, kind, state) {
    if (state.showHidden) return ownKeysOf(value, kind);
    if (kind === "Module") return Object.getOwnPropertyNames(value);
    return ownKeysOf(value, kind).filter((key) => isEnumerable(value, key));
  }

  // Outlines. Each has a `base` that can stand alone or a `prefix` for its brackets, and may have `contents`.

  function describeFunction(value, { name: className, tag }) {
    const name = ownValue(value, "name");
    const hasName = name !== undefined && name !== "";
    const source = sourceOf(value);
    const suffix = tag && tag !== className ? ` [${tag}]` : "";
    if (/^class(?![\w$])(?!(?:\s|\/\*.*?\*\/|\/\/.*)*\()/.test(source) && source.endsWith("}")) {
      const maker = className === "Function" || className === null ? "" : ` [${className}]`;
      const parent = className === null ? "[null prototype]" : getPrototypeOf(value).name;
      return `[class ${hasName ? String(name) : "(anonymous)"}${maker}${suffix}${parent ? ` extends ${parent}` : ""}]`;
    }
    const type = functionTypeOf(value);
    const shownName = typeof name === "string" ? name : inspect(name);
    const label = `[${type}${className === null ? " (null prototype)" : ""}${hasName ? `: ${shownName}` : " (anonymous)"}]`;
    return label + (className === type || className === null ? "" : ` ${className}`) + suffix;
  }

  function outline(value, kind, names, keys, state, level) {
    const nested = (item) => showNested(item, state, level);
    const field = (key, content) => `${showKey(key, false, state)}: ${nested(content)}`;
    const qualified = (text) => (title(names, kind) === kind ? text : `${title(names, kind)} ${text}`);
    if (typeof value === "function") return { base: describeFunction(value, names), style: "special" };
    switch (kind) {
      case "Array": {
        const prefix = names.name === "Array" && !names.tag ? "" : title(names, kind, `(${value.length})`);
        const contents = value.length > 0 && (() => showElements(value, value.length, state, level));
        return { prefix, isList: true, contents };
      }
      case "TypedArray": {
        const length = slot(TypedArray, "length", value);
        const contents = () => {
          const items = showElements(value, length, state, level);
          if (!state.showHidden) return items;
          const buffer = slot(TypedArray, "buffer", value);
          const size = field("byteLength", buffer.byteLength);
          const fields = ["BYTES_PER_ELEMENT", "length", "byteLength", "byteOffset"].map((key) => field(key, value[key]));
          return [...items, ...fields, `${showKey("buffer", false, state)}: ${kindOf(buffer)} { ${size} }`];
        };
        const prefix = title(names, slot(TypedArray, Symbol.toStringTag, value), `(${length})`);
        return { prefix, isList: true, contents: (length > 0 || state.showHidden) && contents };
      }
      case "Map":
      case "Set": {
        const Class = kind === "Map" ? Map : Set;
        const size = slot(Class, "size", value);
        const showItem = kind === "Map" ? ([key, item]) => `${nested(key)} => ${nested(item)}` : nested;
        const contents = () => showEach(Class.prototype[Symbol.iterator].call(value), size, state, showItem);
        return { prefix: title(names, kind, `(${size})`), contents: size > 0 && contents };
      }
      case "MapIterator":
      case "SetIterator": {
        const [copy, givesPairs] = internalSlots(value);
        const standard = `${kind.slice(0, 3)} Iterator`;
        const label = givesPairs ? `${kind.slice(0, 3)} Entries` : standard;
        const showPair = (pair) => {
          state.lastLevel = level;
          return arrange(pair.map(nested), { head: "[", close: "]" }, state, level);
        };
        const contents = () => showEach(copy, undefined, state, givesPairs ? showPair : nested);
        return { prefix: `${names.tag && names.tag !== standard ? `[${names.tag}] ` : ""}[${label}]`, contents };
      }
      case "WeakMap":
      case "WeakSet":
        return { prefix: title(names, kind), contents: () => [state.stylize("<items unknown>", "special")] };
      case "Promise": {
        const [status, result] = internalSlots(value);
        const mark = status === REJECTED ? `${state.stylize("<rejected>", "special")} ` : "";
        const contents = () => [status === PENDING ? state.stylize("<pending>", "special") : mark + nested(result)];
        return { prefix: title(names, kind), contents };
      }
      case "ArrayBuffer":
      case "SharedArrayBuffer": {
        const length = slot(kind === "ArrayBuffer" ? ArrayBuffer : SharedArrayBuffer, "byteLength", value);
        const contents = () => [showBytes(value, length, state), field("byteLength", length)];
        return { prefix: title(names, kind), contents };
      }
      case "DataView": {
        const isDetached = slot(DataView, "buffer", value).detached;
        const read = (key) => (isDetached && key !== "buffer" ? undefined : slot(DataView, key, value));
        const contents = () => ["byteLength", "byteOffset", "buffer"].map((key) => field(key, read(key)));
        return { prefix: title(names, kind), contents };
      }
      case "Date": {
        const isValid = !Number.isNaN(Date.prototype.getTime.call(value));
        return { base: qualified(isValid ? Date.prototype.toISOString.call(value) : "Invalid Date"), style: "date" };
      }
      case "RegExp": {
        const text = RegExp.prototype.toString.call(names.name === null ? new RegExp(value) : value);
        return { base: qualified(text), style: "regexp" };
      }
      case "String":
      case "Number":
      case "Boolean":
      case "Symbol":
      case "BigInt": {
        const maker = names.name === kind ? "" : ` (${names.name ?? "null prototype"})`;
        const shown = showPrimitive(internalSlots(value)[0], state, unstyled);
        return { base: `[${kind}${maker}: ${shown}]${names.tag ? ` [${names.tag}]` : ""}`, style: kind.toLowerCase() };
      }
      case "Module":
        return { prefix: title(names, kind), contents: () => [] };
      case "Arguments":
        return { prefix: "[Arguments]" };
    }
    if ((names.tag || names.name) === "URL" && load("web/url").isUrl(value)) {
      return { base: value.href };
    }
    if (kind === "Error" || isInstance(value, Error)) {
      // A stack that is no string may lead back to its error.
      const showStack = (stack) => show(stack, { ...state, ancestors: [...state.ancestors, value] }, level);
      const text = load("web/inspect_error").describeError(value, names, keys, state, showStack);
      return { base: text.replaceAll("\n", newline(state)) };
    }
    return { prefix: names.name === "Object" && !names.tag ? "" : title(names, formerClassOf(value, kind)) };
  }

  // Layout

  // Puts many short items into aligned columns, making the block somewhat wider than it is tall.
  function intoColumns(items, state, alignsRight) {
    const count = items.length - (items.length > state.maxArrayLength);
    const widths = items.slice(0, count).map((item) => widthOf(state.colors ? withoutColors(item) : item) + ", ".length);
    const widest = widths.reduce((most, width) => Math.max(most, width), 0);
    const total = widths.reduce((sum, width) => sum + width, 0);
    if (widest * 3 + state.indentation >= state.breakLength || (total / widest <= 5 && widest > 8)) return items;
    const CHARACTER_ASPECT = 2.5;
    const typicalWidth = Math.max(widest - 3 - Math.sqrt(widest - total / items.length), 1);
    const columns = Math.min(
      Math.round(Math.sqrt(CHARACTER_ASPECT * typicalWidth * count) / typicalWidth),
      Math.floor((state.breakLength - state.indentation) / widest),
      state.compact * 4,
      MOST_COLUMNS,
    );
    if (columns <= 1) return items;
    const columnWidths = new Array(columns).fill(0);
    widths.forEach((width, index) => (columnWidths[index % columns] = Math.max(columnWidths[index % columns], width)));
    const rows = [];
    for (let start = 0; start < count; start += columns) {
      const cells = items.slice(start, Math.min(start + columns, count)).map((item, column) => {
        const padding = " ".repeat(columnWidths[column] - widths[start + column]);
        return alignsRight ? `${padding}${item}, ` : `${item}, ${padding}`;
      });
      rows.push(cells.join("").trimEnd().slice(0, -1));
    }
    return [...rows, ...items.slice(count)];
  }

  function fitsOnLine(items, taken, state) {
    for (const item of items) taken += (state.colors ? withoutColors(item) : item).length;
    return taken <= state.breakLength;
  }

  // The layout of `compact: true`, in which the brackets share lines with the items.
  function arrangeTightly(items, { base = "", head, close }, state) {
    const start = base ? `${head} ${base}` : head;
    if (fitsOnLine(items, items.length, state) && items.length * 2 <= state.breakLength && !base.includes("\n")) {
      return `${start} ${items.join(", ")} ${close}`;
    }
    return `${start}${start.length === 1 ? " " : `${newline(state)}  `}${items.join(`,${newline(state)}  `)} ${close}`;
  }

  function arrange(items, frame, state, level, list) {
    if (state.compact === true) return arrangeTightly(items, frame, state);
    const { base = "", head, close } = frame;
    const start = base ? `${base} ${head}` : head;
    let lines = items;
    if (state.compact >= 1) {
      if (list && items.length > MOST_ITEMS_WITHOUT_COLUMNS) {
        lines = intoColumns(items, state, items.every((_, index) => /number|bigint/.test(typeof ownValue(list, index))));
      }
      const MARGIN = 10;
      const taken = items.length * ", ".length + state.indentation + head.length + base.length + MARGIN;
      // Only the innermost levels of nesting may share a line.
      if (lines.length === items.length && state.lastLevel - level < state.compact && fitsOnLine(items, taken, state)) {
        const line = `${start} ${items.join(", ")} ${close}`;
        if (!line.includes("\n")) return line;
      }
    }
    // `join` would copy the text of the innermost values again at each level.
    const indent = newline(state);
    let text = `${start}${indent}  ${lines[0] ?? ""}`;
    for (let index = 1; index < lines.length; index++) text += `,${indent}  ${lines[index]}`;
    return text + indent + close;
  }

  // Objects

  function showObject(value, kind, state, level) {
    const name = className(value, kind, state, level);
    const names = { name, tag: tagOf(value, name, state) };
    const keys = visibleKeys(value, kind, state);
    const { base = "", style, prefix = "", isList, contents } = outline(value, kind, names, keys, state, level);
    const frame = { base, head: (prefix && `${prefix} `) + (isList ? "[" : "{"), close: isList ? "]" : "}" };
    const brief = () => title(names, isList ? "Array" : kind === "Other" || kind === "Object" || base ? formerClassOf(value, kind) : kind);
    const { ancestors, indentation } = state;
    ancestors.push(value);
    let items;
    try {
      const inherited = state.showHidden && level <= state.depth ? showInherited(value, state, level) : [];
      const isBare = !contents && keys.length === 0 && inherited.length === 0;
      if (isBare || (kind === "RegExp" && level > state.depth)) {
        return style ? state.stylize(base, style) : base || frame.head + frame.close;
      }
      if (level > state.depth) return state.stylize(name === null ? brief() : `[${brief()}]`, "special");
      state.lastLevel = level;
      items = contents ? contents() : [];
      const count = isList ? items.length : 0;
      for (const key of keys) items.push(showProperty(value, key, state, level, isList));
      items.push(...inherited);
      if (state.sorted) {
        items = items.slice(0, count).concat(items.slice(count).sort(state.sorted === true ? undefined : state.sorted));
      }
    } catch (error) {
      if (!(error instanceof RangeError && error.message === "Maximum call stack size exceeded")) throw error;
      state.indentation = indentation;
      return `[${name}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`;
    } finally {
      ancestors.pop();
    }
    if (state.circular.includes(value)) {
      const label = state.stylize(`<ref *${state.circular.indexOf(value) + 1}>`, "special");
      if (state.compact === true) frame.head = `${label} ${frame.head}`;
      else frame.base = base ? `${label} ${base}` : label;
    }
    const text = arrange(items, frame, state, level, isList ? value : undefined);
    state.characters[level] = (state.characters[level] ?? 0) + text.length;
    if (state.characters[level] > MOST_CHARACTERS_IN_A_LEVEL) state.depth = -1;
    return text;
  }

  function showProxy(proxy, state, level) {
    if (level > state.depth) return state.stylize("Proxy [Array]", "special");
    const items = internalSlots(proxy).map((part) => showNested(part, state, level));
    return arrange(items, { head: "Proxy [", close: "]" }, state, level);
  }

  // Undefined if the object has no method for it.
  function showAsItWishes(value, receiver, state, level) {
    const method = value[CUSTOM];
    if (typeof method !== "function" || method === inspect || ownValue(value, "constructor")?.prototype === value) {
      return undefined;
    }
    const shown = method.call(receiver, state.given.depth === null ? null : state.depth - level, optionsOf(state), inspect);
    if (shown === receiver) return undefined;
    return typeof shown === "string" ? shown.replaceAll("\n", newline(state)) : show(shown, state, level);
  }

  function show(given, state, level) {
    let kind = kindOf(given);
    if (kind === undefined) return showPrimitive(given, state);
    let value = given;
    let proxies = 0;
    if (kind === "Proxy" && load("web/disguises").has(value)) [value, kind] = [{ ...value }, "Object"];
    for (; kind === "Proxy"; kind = kindOf(value), proxies++) {
      const [target] = internalSlots(value);
      if (target === null) return state.stylize("<Revoked Proxy>", "special");
      if (state.showProxy) return showProxy(value, state, level);
      value = target;
    }
    const custom = state.customInspect ? showAsItWishes(value, given, state, level) : undefined;
    if (custom !== undefined) return custom;
    if (state.ancestors.includes(value)) {
      if (!state.circular.includes(value)) state.circular.push(value);
      return state.stylize(`[Circular *${state.circular.indexOf(value) + 1}]`, "special");
    }
    const text = showObject(value, kind, state, level);
    if (proxies === 0 || state[Symbol.for("jsengine.inspect.unmarkedProxies")]) return text;
    return state.stylize("Proxy(", "special").repeat(proxies) + text + state.stylize(")", "special").repeat(proxies);
  }

  // `given` has the options as a custom method gets them.
  function newState(options) {
    const given = { stylize: unstyled, ...defaults, ...options };
    if (given.colors) given.stylize = inColor;
    const state = { ...given, given, ancestors: [], circular: [], characters: [], indentation: 0, lastLevel: 0 };
    state.depth ??= Infinity;
    state.maxArrayLength ??= Infinity;
    state.maxStringLength ??= Infinity;
    return state;
  }

  const optionsOf = (state) => ({ ...state.given });

  function inspect(value, options, ...positional) {
    if (typeof options === "boolean") options = { showHidden: options };
    if (positional[0] !== undefined) options = { depth: positional[0], ...options };
    if (positional[1] !== undefined) options = { colors: positional[1], ...options };
    return show(value, newState(options), 0);
  }

  const fromTerminal = (name) => ({
    enumerable: true,
    get: () => load("web/terminal")[name],
    set: (value) => void (load("web/terminal")[name] = value),
  });
  inspect.custom = CUSTOM;
  Object.defineProperties(inspect, {
    colors: fromTerminal("colors"),
    styles: fromTerminal("styles"),
    defaultOptions: {
      get: () => defaults,
      set: (options) => void Object.assign(defaults, load("node/errors").check.object(options, "options")),
    },
  });

  // "a: 1, b: 2", for the properties that have been added to a Buffer.
  function showNamedProperties(value, options) {
    const state = newState({ ...options, breakLength: Infinity, compact: true });
    state.ancestors.push(value);
    return visibleKeys(value, kindOf(value), state).map((key) => showProperty(value, key, state, 0)).join(", ");
  }

  // Format strings

  function spellsItself(value) {
    const target = behindProxies(value);
    if (target === null) return false;
    const isOwnWork = (method) => typeof method === "function" && !isNative(method);
    return isOwnWork(target[Symbol.toPrimitive]) || isOwnWork(target.toString);
  }

  function showConverted(value, convert, options) {
    const number = typeof value === "symbol" ? NaN : typeof value === "bigint" && convert !== parseFloat ? value : convert(value);
    return showNumber(number, options?.numericSeparator ?? defaults.numericSeparator);
  }

  const DIRECTIVES = {
    s(value, options) {
      if (typeof value === "number" || typeof value === "bigint") return showConverted(value, Number, options);
      if (typeof value !== "object" || value === null || spellsItself(value)) return String(value);
      return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
    },
    d: (value, options) => showConverted(value, Number, options),
    i: (value, options) => showConverted(value, parseInt, options),
    f: (value, options) => showConverted(value, parseFloat, options),
    j(value) {
      try {
        return JSON.stringify(value);
      } catch (error) {
        if (error instanceof TypeError && /circular structure/.test(error.message)) return "[Circular]";
        throw error;
      }
    },
    o: (value, options) => inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
    O: inspect,
    c: () => "",
  };

  function format(values, options) {
    const parts = [];
    let next = 0;
    if (typeof values[0] === "string" && values.length > 1) {
      const substitute = (whole, letter) =>
        letter === "%" ? "%" : next < values.length ? DIRECTIVES[letter](values[next++], options) : whole;
      parts.push(values[next++].replace(/%([sdifjoOc%])/g, substitute));
    }
    for (; next < values.length; next++) {
      parts.push(typeof values[next] === "string" ? values[next] : inspect(values[next], options));
    }
    return parts.join(" ");
  }

  return { inspect, format, showNamedProperties, widthOf };
};
