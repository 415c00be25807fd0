// https://nodejs.org/api/path.html#pathwin32
"use strict";
(host, load) => {
  const { checked, complete, countShared, simplify, wayBetween } = load("node/path_parts");
  const SEPARATORS = /[\\/]/;
  const DRIVE = /^[a-z]:/i;
  const SHARE = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)/;
  const RESERVED_NAME = /^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9¹²³]):/i;
  const isSeparator = (unit) => unit === 47 || unit === 92;

  // The drive or the share, whether a separator is understood after it, and the rest.
  function splitRoot(path) {
    const share = SHARE.exec(path);
    if (share && (share[1] === "." || share[1] === "?")) {
      return { device: `\\\\${share[1]}`, isRooted: true, rest: path.slice(4) };
    }
    if (share) return { device: `\\\\${share[1]}\\${share[2]}`, isRooted: true, rest: path.slice(share[0].length) };
    const device = DRIVE.test(path) ? path.slice(0, 2) : "";
    return { device, isRooted: isSeparator(path.charCodeAt(device.length)), rest: path.slice(device.length) };
  }

  const simplified = (rest, isRooted) => simplify(rest.split(SEPARATORS), !isRooted).join("\\");

  function normalize(path) {
    if (checked(path).length <= 1) return path === "/" ? "\\" : path || ".";
    let { device, isRooted, rest } = splitRoot(path);
    const reserved = RESERVED_NAME.exec(path.slice(/^\\\\[.?]$/.test(device) ? 4 : 0))?.[0];
    if (reserved) [device, rest] = device ? [`\\\\?\\${reserved}`, rest.slice(reserved.length)] : [reserved, path.slice(reserved.length)];
    let tail = simplified(rest, isRooted) || (isRooted ? "" : ".");
    if (tail !== "" && isSeparator(path.charCodeAt(path.length - 1))) tail += "\\";
    // A relative path must not turn into one that starts with a drive or a device.
    const looksRooted = !isRooted && (device ? reserved : DRIVE.test(tail) || /:(?:[\\/]|$)/.test(path));
    if (looksRooted || (!path.includes(":") && RESERVED_NAME.test(`${path.slice(0, -1)}:`))) return `.\\${device}${tail}`;
    return `${device}${isRooted ? "\\" : ""}${tail}`;
  }

  function workingFolderOn(device) {
    const folder = load("node/process").cwd();
    return device && folder[2] === "\\" && folder.slice(0, 2).toLowerCase() !== device.toLowerCase() ? `${device}\\` : folder;
  }

  function resolve(...paths) {
    let [device, isRooted, tail] = ["", false, ""];
    for (let index = paths.length - 1; index >= -1 && !(device && isRooted); index--) {
      const root = splitRoot(index < 0 ? workingFolderOn(device) : checked(paths[index], `paths[${index}]`));
      if (root.device && device && root.device.toLowerCase() !== device.toLowerCase()) continue;
      device ||= root.device;
      if (!isRooted) [isRooted, tail] = [root.isRooted, `${root.rest}\\${tail}`];
    }
    return `${device}${isRooted ? "\\" : ""}${simplified(tail, isRooted)}` || ".";
  }

  function join(...paths) {
    const parts = paths.filter((part) => checked(part) !== "");
    if (parts.length === 0) return ".";
    let path = parts.join("\\");
    // Only the first part can make it a share.
    if (!/^[\\/]{2}[^\\/]/.test(parts[0])) path = path.replace(/^[\\/]{2,}/, "\\");
    return path.split("\\").some((part) => RESERVED_NAME.test(part)) ? path.replaceAll("/", "\\") : normalize(path);
  }

  function relative(from, to) {
    if (checked(from, "from") === checked(to, "to")) return "";
    const target = resolve(to);
    [from, to] = [resolve(from), target].map((path) => path.split("\\").filter(Boolean));
    const shared = countShared(...[from, to].map((parts) => parts.map((part) => part.toLowerCase())));
    return shared === 0 && from.length > 0 && to.length > 0 ? target : wayBetween(from, to, shared).join("\\");
  }

  function toNamespacedPath(path) {
    if (typeof path !== "string" || path === "") return path;
    const resolved = resolve(path);
    if (resolved.length <= 2) return path;
    if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
    return /^[a-z]:\\/i.test(resolved) ? `\\\\?\\${resolved}` : resolved;
  }

  function rootLength(path) {
    const length = SHARE.exec(path)?.[0].length ?? (DRIVE.test(path) ? 2 : 0);
    return length + isSeparator(path.charCodeAt(length));
  }

  const isAbsolute = (path) => splitRoot(checked(path)).isRooted;
  return complete({ resolve, normalize, isAbsolute, join, relative, toNamespacedPath }, {
    sep: "\\",
    delimiter: ";",
    isSeparator,
    rootLength,
    driveLength: (path) => (DRIVE.test(path) ? 2 : 0),
  });
};
