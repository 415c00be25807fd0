// The functions of `fs` that walk folders: cp and glob.
"use strict";
(host, load) => {
  const fs = load("node/fs_operations");
  const { basename, dirname, join, resolve, sep } = load("node/path");
  const { check, coded } = load("node/errors");
  const MAY_BE_ABSENT = { throwIfNoEntry: false };

  // Yields what the filter returns, and is given it back once it has settled.
  function* copyEntry(from, to, options) {
    if (options.filter && !(yield options.filter(from, to))) return;
    // A script cannot make a link, so it gets a copy of what one leads to.
    const source = fs.stat(from);
    const target = fs.stat(to, MAY_BE_ABSENT);
    if (target?.ino === source.ino && target.dev === source.dev) {
      throw coded(Error, "ERR_FS_CP_EINVAL", `src and dest cannot be the same ${to}`);
    }
    if (target && target.isDirectory() !== source.isDirectory()) {
      const code = source.isDirectory() ? "ERR_FS_CP_DIR_TO_NON_DIR" : "ERR_FS_CP_NON_DIR_TO_DIR";
      throw coded(Error, code, `Cannot overwrite ${to} with ${from}: only one of them is a directory`);
    }
    if (source.isDirectory()) return yield* copyFolder(from, to, options);
    if (target && !options.force) {
      if (options.errorOnExist) throw coded(Error, "ERR_FS_CP_EEXIST", `${to} already exists`);
      return;
    }
    fs.mkdir(dirname(to), { recursive: true });
    fs.copyFile(from, to, options.mode);
    if (options.preserveTimestamps) fs.utimes(to, source.atime, source.mtime);
  }

  function* copyFolder(from, to, options) {
    const real = fs.realpath(from);
    if (resolve(to).startsWith(resolve(from) + sep) || options.ancestors.includes(real)) {
      throw coded(Error, "ERR_FS_CP_EINVAL", `Cannot copy ${from} to a subdirectory of self ${to}`);
    }
    if (!options.recursive) throw coded(Error, "ERR_FS_EISDIR", `Recursive option not enabled, cannot copy ${from}`);
    const inner = { ...options, ancestors: [...options.ancestors, real] };
    const names = fs.readdir(from);
    fs.mkdir(to, { recursive: true });
    for (const name of names) yield* copyEntry(join(from, name), join(to, name), inner);
  }

  const startCopying = (from, to, options = {}) =>
    copyEntry(from, to, { force: true, ...check.object(options, "options"), ancestors: [] });

  function copySync(from, to, options) {
    const steps = startCopying(from, to, options);
    for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
      if (step.value instanceof Promise) throw coded(TypeError, "ERR_INVALID_RETURN_VALUE", "The filter of cpSync gave a promise");
    }
  }

  async function copy(from, to, options) {
    const steps = startCopying(from, to, options);
    for (let step = steps.next(); !step.done; ) step = steps.next(await step.value);
  }

  function entriesOf(folder) {
    try {
      return fs.readdir(folder, { withFileTypes: true });
    } catch (error) {
      if (error?.syscall) return [];
      throw error;
    }
  }

  function glob(patterns, { cwd = ".", exclude, withFileTypes } = {}) {
    const { ANY_FOLDERS, compile, matches, matchesPart } = load("node/glob");
    const start = load("node/fs_arguments").pathOf(cwd, "options.cwd");
    const found = new Set();
    const entryAt = (path) => entriesOf(resolve(start, path, "..")).find((entry) => entry.name === basename(path));
    const isExcluded = (path) =>
      typeof exclude === "function"
        ? exclude(withFileTypes ? entryAt(path) : path)
        : exclude?.some((pattern) => matches(path.replaceAll(sep, "/"), pattern));

    function visit(path, [part, ...rest]) {
      if (part === undefined) return void (fs.exists(resolve(start, path)) && found.add(path));
      if (part === "") return void (fs.stat(resolve(start, path), MAY_BE_ABSENT)?.isDirectory() && visit(path, rest));
      if (typeof part === "string" && part !== ANY_FOLDERS) return isExcluded(join(path, part)) || visit(join(path, part), rest);
      if (part === ANY_FOLDERS) visit(path, rest);
      for (const entry of entriesOf(resolve(start, path))) {
        const inner = join(path, entry.name);
        if ((part === ANY_FOLDERS ? entry.name[0] === "." : !matchesPart(entry.name, part)) || isExcluded(inner)) continue;
        if (part !== ANY_FOLDERS || (rest.length === 0 && !entry.isDirectory())) visit(inner, rest);
        else if (entry.isDirectory()) visit(inner, [part, ...rest]);
      }
    }

    for (const parts of [patterns].flat().flatMap(compile)) {
      const isRooted = parts[0] === "" || /^[a-z]:$/i.test(parts[0]);
      visit(isRooted ? parts.shift() + sep : ".", parts);
    }
    return withFileTypes ? [...found].map(entryAt).filter(Boolean) : [...found];
  }

  return { copy, copySync, glob };
};
