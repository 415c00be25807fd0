// https://nodejs.org/api/fs.html#promises-api
"use strict";
(host, load) => {
  const NAMES =
    "access chmod chown copyFile lchown link lstat lutimes mkdir mkdtemp opendir readdir readlink realpath rename rm " +
    "rmdir stat statfs symlink truncate unlink utimes";
  const { operations, perform } = load("node/fs_tasks");
  let FileHandle;

  async function open(...values) {
    ({ FileHandle } = load("node/fs_handle"));
    return new FileHandle(await perform("open", ...values));
  }

  const isHandle = (file) => FileHandle !== undefined && file instanceof FileHandle;
  const fileOf = (file) => (isHandle(file) ? file.fd : file);
  const isStreamed = (data) =>
    typeof data === "object" && !ArrayBuffer.isView(data) && (data?.[Symbol.asyncIterator] || data?.[Symbol.iterator]);

  const fileWriter = (name, defaultFlag) => async (file, data, options) => {
    if (!isStreamed(data)) return perform(name, fileOf(file), data, options);
    const { flag, mode } = load("node/fs_arguments").optionsOf(options);
    const handle = isHandle(file) ? file : await open(file, flag || defaultFlag, mode);
    try {
      for await (const chunk of data) operations().writeFile(handle.fd, chunk, options);
    } finally {
      if (handle !== file) await handle.close();
    }
  };

  return {
    ...Object.fromEntries(NAMES.split(" ").map((name) => [name, (...values) => perform(name, ...values)])),
    open,
    readFile: (file, options) => perform("readFile", fileOf(file), options),
    writeFile: fileWriter("writeFile", "w"),
    appendFile: fileWriter("appendFile", "a"),
    async cp(from, to, options) {
      const { pathOf } = load("node/fs_arguments");
      await load("node/fs_trees").copy(pathOf(from, "src"), pathOf(to, "dest"), options);
    },
    async *glob(patterns, options) { yield* await perform("glob", patterns, options); },
    async mkdtempDisposable(prefix, options) {
      const path = await perform("mkdtemp", prefix, options);
      const absolute = load("node/path").resolve(path);
      const remove = () => perform("rm", absolute, { recursive: true, force: true });
      return { path, remove, [Symbol.asyncDispose]: remove };
    },
    async *watch() { throw load("node/denied").denied("fs.watch"); },
    get constants() { return load("node/system_constants").fs; },
  };
};
