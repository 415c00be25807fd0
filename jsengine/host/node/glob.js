// Glob patterns, for `path.matchesGlob` and `fs.glob`: *, **, ?, [...], {a,b} and @(a|b) with its kin.
"use strict";
() => {
  const ANY_FOLDERS = "**";
  const TOKEN = /\[([!^]?)(\]?[^\]]*)\]|([?*+@!])\(|[^]/g;

  function expandBraces(pattern) {
    const group = /\{([^{}]*,[^{}]*)\}/.exec(pattern);
    if (!group) return [pattern];
    const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
    return [...new Set(group[1].split(",").flatMap((choice) => expandBraces(before + choice + after)))];
  }

  // A string if the part has no wildcard.
  function compilePart(part) {
    if (part === ANY_FOLDERS || !/[*?[(]/.test(part)) return part;
    const closers = [];
    const source = part.replace(TOKEN, (token, negation, members, opener) => {
      if (members) return `[${negation && "^"}${members.replace(/[\\\]]/g, "\\$&")}]`;
      if (opener) {
        closers.push(opener === "!" ? ")$).*" : opener === "@" ? ")" : `)${opener}`);
        return opener === "!" ? "(?!(?:" : "(?:";
      }
      if (closers.length > 0 && (token === ")" || token === "|")) return token === "|" ? token : closers.pop();
      return token === "*" ? ".*" : token === "?" ? "." : RegExp.escape(token);
    });
    return closers.length > 0 ? part : new RegExp(`^${part[0] === "." ? "" : "(?!\\.)"}(?=.)${source}$`, "s");
  }

  // For each of its alternatives, what each part of a path must match.
  const compile = (pattern) => expandBraces(pattern).map((each) => each.split(/\/+/).map(compilePart));
  const matchesPart = (name, part) => (typeof part === "string" ? part === name : part.test(name));

  function matchesParts(names, parts) {
    if (parts.length === 0) return names.length === 0 || (names.length === 1 && names[0] === "");
    if (names.length === 0) return false;
    if (parts[0] !== ANY_FOLDERS) return matchesPart(names[0], parts[0]) && matchesParts(names.slice(1), parts.slice(1));
    if (parts.length === 1) return names.every((name) => name[0] !== ".");
    return matchesParts(names, parts.slice(1)) || (names[0][0] !== "." && matchesParts(names.slice(1), parts));
  }

  const matches = (path, pattern) => compile(pattern).some((parts) => matchesParts(path.split(/\/+/), parts));

  return { ANY_FOLDERS, compile, matches, matchesPart };
};
