// What the two flavours of `path` share: all that concerns the part of a path after its root.
"use strict";
(host, load) => {
  const DOT = 46;

  function checked(path, name = "path") {
    return typeof path === "string" ? path : load("node/errors").check.string(path, name);
  }

  // Without empty parts and ".", and with ".." resolved as far as the start.
  function simplify(parts, mayAscend) {
    const kept = [];
    for (const part of parts) {
      if (part === "" || part === ".") continue;
      if (part !== "..") kept.push(part);
      else if (kept.length > 0 && kept[kept.length - 1] !== "..") kept.pop();
      else if (mayAscend) kept.push(part);
    }
    return kept;
  }

  // The way from one list of parts to another, given how many they have in common.
  const wayBetween = (from, to, shared) => [...from.slice(shared).fill(".."), ...to.slice(shared)];

  function countShared(from, to) {
    let count = 0;
    while (count < from.length && from[count] === to[count]) count++;
    return count;
  }

  // Where the extension of a base name starts, or its length.
  function extensionStart(base) {
    const dot = base.lastIndexOf(".");
    return dot <= 0 || (base.length === 2 && base.charCodeAt(0) === DOT && dot === 1) ? base.length : dot;
  }

  // `rootLength(path)` counts a root with its separator, and `driveLength(path)` what a base name cannot start in.
  function complete(flavour, { sep, delimiter, isSeparator, rootLength, driveLength }) {
    // The start and the end of the last part that lies after `floor`.
    function lastPart(path, floor) {
      let end = path.length;
      while (end > floor && isSeparator(path.charCodeAt(end - 1))) end--;
      let start = end;
      while (start > floor && !isSeparator(path.charCodeAt(start - 1))) start--;
      return [start, end];
    }

    function basename(path, suffix) {
      if (suffix !== undefined) checked(suffix, "suffix");
      const base = checked(path).slice(...lastPart(path, driveLength(path)));
      if (!suffix || suffix === path) return suffix ? "" : base;
      return base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
    }

    function extname(path) {
      const base = basename(path);
      return base.slice(extensionStart(base));
    }

    function dirname(path) {
      const root = rootLength(checked(path));
      const [start, end] = lastPart(path, root);
      if (start === end || start === root) return path.slice(0, root) || ".";
      return path.slice(0, sep === "/" && root === 1 && start === 2 ? 2 : start - 1);
    }

    function parse(path) {
      const root = path.slice(0, rootLength(checked(path)));
      const [start, end] = lastPart(path, root.length);
      const base = path.slice(start, end);
      const dot = extensionStart(base);
      const dir = start > root.length ? path.slice(0, start - 1) : root;
      return { root, dir, base, ext: base.slice(dot), name: base.slice(0, dot) };
    }

    function format(parts) {
      const { root, dir, base, name, ext } = load("node/errors").check.object(parts, "pathObject");
      const folder = dir || root;
      const file = base || `${name || ""}${ext ? (ext[0] === "." ? "" : ".") + ext : ""}`;
      return folder ? `${folder}${folder === root ? "" : sep}${file}` : file;
    }

    function matchesGlob(path, pattern) {
      const slashed = (text) => (sep === "/" ? text : text.replaceAll("\\", "/"));
      checked(path);
      return load("node/glob").matches(slashed(path), slashed(checked(pattern, "pattern")));
    }

    const sibling = (script) => ({
      get: () => load(script),
      set(value) { Object.defineProperty(this, script.slice("node/path_".length), { value, writable: true }); },
      enumerable: true,
      configurable: true,
    });
    Object.assign(flavour, { dirname, basename, extname, format, matchesGlob, sep, delimiter });
    flavour.parse = (path) => parse(checked(path));
    flavour._makeLong = flavour.toNamespacedPath;
    return Object.defineProperties(flavour, { win32: sibling("node/path_win32"), posix: sibling("node/path_posix") });
  }

  return { checked, complete, countShared, simplify, wayBetween };
};
