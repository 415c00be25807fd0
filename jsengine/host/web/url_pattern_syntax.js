// The syntax of one component of a URLPattern: https://urlpattern.spec.whatwg.org/#pattern-strings
//
// A part is { type, value, modifier, name, prefix, suffix }. A modifier is "", "?", "*" or "+".
"use strict";
() => {
  const FIXED = "fixed", REGEXP = "regexp", SEGMENT = "segment", FULL = "full";
  const FULL_WILDCARD = ".*";
  const TOKEN_TYPES = { __proto__: null, "*": "asterisk", "+": "modifier", "?": "modifier", "{": "open", "}": "close" };
  const NAME = /[$_\p{ID_Start}][$\u200c\u200d\p{ID_Continue}]*/uy;
  const NAME_PART_FIRST = /^[$\u200c\u200d\p{ID_Continue}]/u;

  const escapePattern = (text) => text.replace(/[+*?:{}()\\]/g, "\\$&");
  const escapeRegExp = (text) => text.replace(/[.+*?^${}()[\]|/\\]/g, "\\$&");
  const segmentWildcard = ({ delimiter }) => `[^${escapeRegExp(delimiter)}]+?`;
  const characterAt = (text, index) => (index < text.length ? String.fromCodePoint(text.codePointAt(index)) : "");

  // Just past the ")" that closes the group at `start`; -1 if it is malformed.
  function endOfRegExp(text, start) {
    if (text[start + 1] === "?" || text[start + 1] === ")") return -1;
    for (let index = start + 1, depth = 1; index < text.length && text[index] <= "\x7f"; index++) {
      const character = text[index];
      if (character === "\\" && !(text[++index] <= "\x7f")) return -1;
      if (character === "(" && text[index + 1] !== "?") return -1;
      if (character === "(") depth++;
      else if (character === ")" && --depth === 0) return index + 1;
    }
    return -1;
  }

  // The type and value of the token at `start`, and its end; null if it is malformed.
  function readToken(text, start) {
    const character = characterAt(text, start);
    if (character === "\\") {
      const escaped = characterAt(text, start + 1);
      return escaped === "" ? null : ["escaped", escaped, start + 1 + escaped.length];
    }
    if (character === ":") {
      NAME.lastIndex = start + 1;
      const name = NAME.exec(text)?.[0];
      return name === undefined ? null : ["name", name, start + 1 + name.length];
    }
    if (character === "(") {
      const end = endOfRegExp(text, start);
      return end < 0 ? null : ["regexp", text.slice(start + 1, end - 1), end];
    }
    return [TOKEN_TYPES[character] ?? "char", character, start + character.length];
  }

  // https://urlpattern.spec.whatwg.org/#tokenize
  function tokenize(text, isLenient) {
    const tokens = [];
    for (let index = 0; index < text.length; ) {
      const token = readToken(text, index);
      if (token === null && !isLenient) throw new TypeError(`Invalid pattern "${text}", at index ${index}`);
      const [type, value, end] = token ?? ["invalid", text[index], index + 1];
      tokens.push({ type, value, index });
      index = end;
    }
    tokens.push({ type: "end", value: "", index: text.length });
    return tokens;
  }

  // https://urlpattern.spec.whatwg.org/#parse-a-pattern-string
  function parsePattern(text, options, encode) {
    const tokens = tokenize(text, false), parts = [], names = new Set();
    let position = 0, pending = "", nextNumber = 0;

    const take = (type) => (tokens[position].type === type ? tokens[position++].value : undefined);
    const takeCharacter = () => take("char") ?? take("escaped");
    const takeModifier = () => take("modifier") ?? take("asterisk") ?? "";
    const takeExpression = (name) =>
      take("regexp") ?? (name === undefined && take("asterisk") ? FULL_WILDCARD : undefined);
    const addFixed = (value, modifier) => {
      if (value !== "") parts.push({ type: FIXED, value: encode(value), modifier, name: "", prefix: "", suffix: "" });
    };

    function expect(type) {
      if (take(type) !== undefined) return;
      throw new TypeError(`Invalid pattern "${text}", at index ${tokens[position].index}`);
    }

    function takeText() {
      let found = "";
      for (let character; (character = takeCharacter()) !== undefined; ) found += character;
      return found;
    }

    function flush() {
      addFixed(pending, "");
      pending = "";
    }

    function addPart(prefix, name, expression, suffix, modifier) {
      const isFixed = name === undefined && expression === undefined;
      if (isFixed && modifier === "") return void (pending += prefix);
      flush();
      if (isFixed) return addFixed(prefix, modifier);
      expression ??= segmentWildcard(options);
      name ??= `${nextNumber++}`;
      if (names.has(name)) throw new TypeError(`The pattern "${text}" has two groups named "${name}"`);
      names.add(name);
      const type = expression === segmentWildcard(options) ? SEGMENT : expression === FULL_WILDCARD ? FULL : REGEXP;
      parts.push({ type, value: expression, modifier, name, prefix: encode(prefix), suffix: encode(suffix) });
    }

    while (position < tokens.length) {
      const character = take("char"), name = take("name"), expression = takeExpression(name);
      if (name !== undefined || expression !== undefined) {
        const isPrefix = character === options.prefix;
        if (!isPrefix) pending += character ?? "";
        addPart(isPrefix ? character : "", name, expression, "", takeModifier());
        continue;
      }
      const fixed = character ?? take("escaped");
      if (fixed !== undefined) {
        pending += fixed;
      } else if (take("open") !== undefined) {
        const prefix = takeText(), innerName = take("name"), inner = takeExpression(innerName), suffix = takeText();
        expect("close");
        addPart(prefix, innerName, inner, suffix, takeModifier());
      } else {
        flush();
        expect("end");
      }
    }
    return parts;
  }

  // https://urlpattern.spec.whatwg.org/#generate-a-regular-expression-and-name-list
  function regExpOfPart({ type, value, modifier, prefix, suffix }) {
    if (type === FIXED) return modifier ? `(?:${escapeRegExp(value)})${modifier}` : escapeRegExp(value);
    const before = escapeRegExp(prefix), after = escapeRegExp(suffix), repeats = modifier === "*" || modifier === "+";
    if (!before && !after) return repeats ? `((?:${value})${modifier})` : `(${value})${modifier}`;
    if (!repeats) return `(?:${before}(${value})${after})${modifier}`;
    return `(?:${before}((?:${value})(?:${after}${before}(?:${value}))*)${after})${modifier === "*" ? "?" : ""}`;
  }

  const hasCustomName = (part) => part.type !== FIXED && !/^\d/.test(part.name);

  function needsBraces(part, previous, next, options) {
    if (part.suffix || (part.prefix && part.prefix !== options.prefix)) return true;
    if (hasCustomName(part) && part.type === SEGMENT && !part.modifier && next && !next.prefix && !next.suffix) {
      if (next.type === FIXED ? NAME_PART_FIRST.test(next.value) : !hasCustomName(next)) return true;
    }
    return !part.prefix && previous?.type === FIXED && options.prefix !== "" && previous.value.endsWith(options.prefix);
  }

  // https://urlpattern.spec.whatwg.org/#generate-a-pattern-string
  function spellPart(part, previous, next, options) {
    const { type, value, modifier, prefix, suffix } = part;
    if (type === FIXED) return modifier ? `{${escapePattern(value)}}${modifier}` : escapePattern(value);
    const isNamed = hasCustomName(part), hasBraces = needsBraces(part, previous, next, options);
    const isApart = !previous || previous.type === FIXED || previous.modifier || hasBraces || prefix;
    let body = isNamed ? `:${part.name}` : "";
    if (type === FULL && !isNamed && isApart) body += "*";
    else if (type !== SEGMENT || !isNamed) body += `(${value})`;
    else if (NAME_PART_FIRST.test(suffix)) body += "\\";
    const whole = escapePattern(prefix) + body + escapePattern(suffix);
    return `${hasBraces ? `{${whole}}` : whole}${modifier}`;
  }

  // https://urlpattern.spec.whatwg.org/#compile-a-component
  function compileComponent(text, encode, options, ignoresCase) {
    const parts = parsePattern(text, options, encode);
    let regExp;
    try {
      regExp = new RegExp(`^${parts.map(regExpOfPart).join("")}$`, ignoresCase ? "vi" : "v");
    } catch (cause) {
      throw new TypeError(`The pattern "${text}" has an invalid regular expression`, { cause });
    }
    return {
      pattern: parts.map((part, index) => spellPart(part, parts[index - 1], parts[index + 1], options)).join(""),
      regExp,
      names: parts.filter((part) => part.type !== FIXED).map((part) => part.name),
      hasRegExpGroups: parts.some((part) => part.type === REGEXP),
    };
  }

  return { compileComponent, escapePattern, tokenize };
};
