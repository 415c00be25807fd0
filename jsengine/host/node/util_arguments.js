// https://nodejs.org/api/util.html#utilparseargsconfig
"use strict";
(host, load) => {
  const { check, coded, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = load("node/errors");
  const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
  const looksLikeOption = (text) => text.length > 1 && text[0] === "-";

  // A Map from each long name to its checked declaration.
  function declarationsOf(options) {
    return new Map(Object.entries(check.object(options, "options")).map(([name, given]) => {
      const path = `options.${name}`;
      check.object(given, path);
      const [type, short, multiple, fallback] = ["type", "short", "multiple", "default"].map((key) => own(given, key));
      if (type !== "string" && type !== "boolean") throw ERR_INVALID_ARG_TYPE(`${path}.type`, "('string|boolean')", type);
      if (Object.hasOwn(given, "short") && check.string(short, `${path}.short`).length !== 1) {
        throw ERR_INVALID_ARG_VALUE(`${path}.short`, short, "must be a single character");
      }
      if (Object.hasOwn(given, "multiple")) check.boolean(multiple, `${path}.multiple`);
      if (fallback !== undefined && !multiple) check[type](fallback, `${path}.default`);
      if (fallback !== undefined && multiple) {
        check.array(fallback, `${path}.default`).forEach((item, index) => check[type](item, `${path}.default[${index}]`));
      }
      return [name, { type, short, multiple, fallback }];
    }));
  }

  function tokenize(words, declarations) {
    const tokens = [];
    const longNameOf = (letter) => [...declarations].find(([, { short }]) => short === letter)?.[0] ?? letter;
    const takesValue = (name) => declarations.get(name)?.type === "string";
    let index = 0;
    let isPastOptions = false;

    function addOption(name, rawName, attached) {
      const takesNext = attached === undefined && takesValue(name) && index + 1 < words.length;
      const inlineValue = attached !== undefined ? true : takesNext ? false : undefined;
      tokens.push({ kind: "option", name, rawName, index, value: takesNext ? words[++index] : attached, inlineValue });
    }

    for (; index < words.length; index++) {
      const word = words[index];
      if (isPastOptions || !looksLikeOption(word)) {
        tokens.push({ kind: "positional", index, value: word });
      } else if (word === "--") {
        isPastOptions = true;
        tokens.push({ kind: "option-terminator", index });
      } else if (word[1] === "-") {
        const equals = word.indexOf("=", "--x".length);
        const rawName = equals < 0 ? word : word.slice(0, equals);
        addOption(rawName.slice(2), rawName, equals < 0 ? undefined : word.slice(equals + 1));
      } else {
        for (let at = 1; at < word.length; at++) {
          const name = longNameOf(word[at]);
          addOption(name, `-${word[at]}`, (takesValue(name) && word.slice(at + 1)) || undefined);
          if (takesValue(name)) break;
        }
      }
    }
    return tokens;
  }

  function checkUse({ name, rawName, value, inlineValue }, declaration, allowsPositionals) {
    if (!declaration) {
      const advice = ". To specify a positional argument starting with a '-', place it at the end of the command " +
        `after '--', as in '-- ${JSON.stringify(rawName)}`;
      const message = `Unknown option '${rawName}'${allowsPositionals ? advice : ""}`;
      throw coded(TypeError, "ERR_PARSE_ARGS_UNKNOWN_OPTION", message);
    }
    const spelling = `${declaration.short ? `-${declaration.short}, ` : ""}--${name}`;
    const invalid = (message) => coded(TypeError, "ERR_PARSE_ARGS_INVALID_OPTION_VALUE", message);
    if (declaration.type === "boolean") {
      if (value !== undefined) throw invalid(`Option '${spelling}' does not take an argument`);
    } else if (typeof value !== "string") {
      throw invalid(`Option '${spelling} <value>' argument missing`);
    } else if (!inlineValue && looksLikeOption(value)) {
      const example = `'--${name}=-XYZ'${rawName.startsWith("--") ? "" : ` or '${rawName}-XYZ'`}`;
      throw invalid(
        `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
          `To specify an option argument starting with a dash use ${example}.`,
      );
    }
  }

  function parseArgs(configuration = {}) {
    const flag = (name, fallback) => check.boolean(own(configuration, name) ?? fallback, name);
    const words = check.array(own(configuration, "args") ?? load("node/process").argv.slice(2), "args");
    const isStrict = flag("strict", true);
    const allowsPositionals = flag("allowPositionals", !isStrict);
    const allowsNegative = flag("allowNegative", false);
    const declarations = declarationsOf(own(configuration, "options") ?? {});
    const result = { values: { __proto__: null }, positionals: [] };
    const tokens = tokenize(words, declarations);
    if (flag("tokens", false)) result.tokens = tokens;
    for (const token of tokens) {
      if (token.kind === "positional") {
        if (!allowsPositionals) {
          const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
          throw coded(TypeError, "ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL", message);
        }
        result.positionals.push(token.value);
      } else if (token.kind === "option") {
        const positive = token.name.slice("no-".length);
        const isNegated = allowsNegative && token.name.startsWith("no-") && token.value === undefined &&
          (!isStrict || declarations.get(positive)?.type === "boolean");
        if (isNegated) token.name = positive;
        const declaration = declarations.get(token.name);
        if (isStrict) checkUse(token, declaration, allowsPositionals);
        if (token.name === "__proto__") continue;
        const value = token.value ?? !isNegated;
        if (declaration?.multiple) (result.values[token.name] ??= []).push(value);
        else result.values[token.name] = value;
      }
    }
    for (const [name, { fallback }] of declarations) {
      if (fallback !== undefined && name !== "__proto__") result.values[name] ??= fallback;
    }
    return result;
  }

  return { parseArgs };
};
