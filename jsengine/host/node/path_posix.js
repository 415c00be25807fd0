// https://nodejs.org/api/path.html#pathposix
"use strict";
(host, load) => {
  const { checked, complete, countShared, simplify, wayBetween } = load("node/path_parts");
  const SLASH = 47;
  const NEEDS_SIMPLIFYING = /\/\/|(?:^|\/)\.\.?(?:\/|$)/;
  const isRooted = (path) => path.charCodeAt(0) === SLASH;

  function workingFolder() {
    const folder = load("node/process").cwd();
    if (load("node/platform").platform !== "win32") return folder;
    return folder.slice(folder.indexOf("\\")).replaceAll("\\", "/");
  }

  function normalize(path) {
    if (!NEEDS_SIMPLIFYING.test(checked(path))) return path || ".";
    const rest = simplify(path.split("/"), !isRooted(path)).join("/");
    if (rest === "" && isRooted(path)) return "/";
    return `${isRooted(path) ? "/" : ""}${rest || "."}${path.endsWith("/") ? "/" : ""}`;
  }

  function resolve(...paths) {
    let path = "";
    for (let index = paths.length - 1; index >= -1 && !isRooted(path); index--) {
      const part = index < 0 ? workingFolder() : paths[index];
      if (typeof part !== "string") checked(part, `paths[${index}]`);
      if (part !== "") path = path === "" ? part : `${part}/${path}`;
    }
    path = normalize(path);
    return path.length > 1 && path.endsWith("/") ? path.slice(0, -1) : path;
  }

  function join(...paths) {
    let path = "";
    for (const part of paths) {
      if (checked(part) !== "") path = path === "" ? part : `${path}/${part}`;
    }
    return normalize(path);
  }

  function relative(from, to) {
    if (checked(from, "from") === checked(to, "to")) return "";
    [from, to] = [from, to].map((path) => simplify(resolve(path).split("/"), false));
    return wayBetween(from, to, countShared(from, to)).join("/");
  }

  const isAbsolute = (path) => isRooted(checked(path));
  return complete({ resolve, normalize, isAbsolute, join, relative, toNamespacedPath: (path) => path }, {
    sep: "/",
    delimiter: ":",
    isSeparator: (unit) => unit === SLASH,
    rootLength: (path) => +isRooted(path),
    driveLength: () => 0,
  });
};
