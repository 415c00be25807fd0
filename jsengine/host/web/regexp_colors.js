// A regular expression's text in color, as Node's `inspect` shows it. Each level of nesting moves on in the palette.
"use strict";
(host, load) => {
  const PALETTE = ["green", "red", "yellow", "cyan", "magenta"];
  // A token is a list of pieces, each of which lies so many colors past its level's first.
  const ESCAPES = [
    [/(\\[pPu]\{)([^}]*)(\})/y, 1, 2, 1],
    [/(\\k<)([^>]*)(>)/y, 0, 1, 0],
    [/(\\x[\da-fA-F]{2}|\\[pP]\{|\\[^])/y, 2],
  ];
  const IN_CLASS = [[/(\])/y, 0], [/(?<!\[)(-)(?!\])/y, 2], ...ESCAPES.slice(0, 2), [/(\\x[\da-fA-F]{2}|\\?[^])/uy, 1]];
  const OUTSIDE = [
    [/(\()(\?(?:<?[=!]|:))/y, 1, 1],
    [/(\()(\?<)([^>]*)(>)/y, 1, 1, 2, 1],
    [/([([])/y, 1],
    [/(\))/y, 0],
    [/(\{)(?=[\d,])(\d*)(,?)(\d*)(\})/y, 1, 3, 2, 3, 1],
    [/([|^$*+?,])/y, 4],
    [/(\.)/y, 3],
    ...ESCAPES,
    [/([^])/uy, 2],
  ];

  function colorRegExp(text, chosen) {
    const { colors } = load("web/terminal");
    const known = Array.isArray(chosen) ? chosen.filter((name) => colors[name]) : [];
    const palette = (known.length ? known : PALETTE).map((name) => colors[name]);
    const paint = (piece, step) => {
      const [start, end] = palette[Math.max(step, 0) % palette.length];
      return piece && `\x1b[${start}m${piece}\x1b[${end}m`;
    };
    const open = text.indexOf("/"), close = text.lastIndexOf("/"), source = text.slice(open + 1, close);
    let painted = text.slice(0, open) + paint("/", 0);
    for (let at = 0, level = 0, isInClass = false, match; at < source.length; at += match[0].length) {
      const [, ...steps] = (isInClass ? IN_CLASS : OUTSIDE).find(([pattern]) => {
        pattern.lastIndex = at;
        return (match = pattern.exec(source));
      });
      steps.forEach((step, index) => (painted += paint(match[index + 1], level + step)));
      const first = match[0][0];
      if (isInClass ? first === "]" : first === ")") level--;
      else if (!isInClass && (first === "(" || first === "[")) level++;
      isInClass = isInClass ? first !== "]" : first === "[";
    }
    return painted + paint("/", 0) + paint(text.slice(close + 1), 1);
  }

  return { colorRegExp };
};
