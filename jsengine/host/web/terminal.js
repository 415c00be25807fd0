// Text on a terminal: colors, escape sequences and how many cells it takes.
"use strict";
(host, load) => {
  // https://en.wikipedia.org/wiki/ANSI_escape_code#Select_Graphic_Rendition_parameters, each with the code that ends it
  const colors = {
    __proto__: null,
    reset: [0, 0], bold: [1, 22], dim: [2, 22], italic: [3, 23], underline: [4, 24], blink: [5, 25], inverse: [7, 27],
    hidden: [8, 28], strikethrough: [9, 29], doubleunderline: [21, 24], framed: [51, 54], overlined: [53, 55],
  };
  ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"].forEach((hue, number) => {
    colors[hue.toLowerCase()] = [30 + number, 39];
    colors[`bg${hue}`] = [40 + number, 49];
    colors[number ? `${hue.toLowerCase()}Bright` : "gray"] = [90 + number, 39];
    colors[number ? `bg${hue}Bright` : "bgGray"] = [100 + number, 49];
  });
  const ALIASES = {
    grey: "gray", blackBright: "gray", bgGrey: "bgGray", bgBlackBright: "bgGray", faint: "dim",
    crossedout: "strikethrough", strikeThrough: "strikethrough", crossedOut: "strikethrough", conceal: "hidden",
    swapColors: "inverse", swapcolors: "inverse", doubleUnderline: "doubleunderline",
  };
  for (const [alias, name] of Object.entries(ALIASES)) {
    Object.defineProperty(colors, alias, { get: () => colors[name], set: (codes) => void (colors[name] = codes) });
  }

  const styles = {
    __proto__: null,
    special: "cyan", number: "yellow", bigint: "yellow", boolean: "yellow", undefined: "grey", null: "bold",
    string: "green", symbol: "green", date: "magenta", module: "underline",
    regexp: function regexp(text) { return load("web/regexp_colors").colorRegExp(text, regexp.colors); },
  };

  // An operating system command up to its terminator, a control sequence, or a short escape.
  const ESCAPE_SEQUENCE = /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[()#]?[0-~]/g;
  const stripEscapes = (text) => text.replace(ESCAPE_SEQUENCE, "");

  const INVISIBLE = /[\p{Cc}\p{Cf}\p{Me}\p{Mn}]/u;
  // https://www.unicode.org/reports/tr11/: the blocks of wide and full-width characters
  const WIDE = new RegExp(
    "[\\p{Emoji_Presentation}\u1100-\u115f\u2329\u232a\u2e80-\u303e\u3040-\u3247\u3250-\u4dbf\u4e00-\ua4c6" +
      "\ua960-\ua97c\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6b\uff01-\uff60\uffe0-\uffe6" +
      "\u{1b000}-\u{1b2ff}\u{1f200}-\u{1f265}\u{20000}-\u{3fffd}]",
    "u",
  );

  function widthOf(text) {
    let width = 0;
    for (const character of stripEscapes(text).normalize()) {
      width += INVISIBLE.test(character) && character !== "\xad" ? 0 : WIDE.test(character) ? 2 : 1;
    }
    return width;
  }

  function showsColors(stream) {
    const forced = load("node/process").env.FORCE_COLOR;
    if (forced !== undefined) return ["", "1", "2", "3", "true"].includes(forced);
    return !!stream?.isTTY && (typeof stream.getColorDepth !== "function" || stream.getColorDepth() > 2);
  }

  return { colors, styles, stripEscapes, widthOf, showsColors };
};
