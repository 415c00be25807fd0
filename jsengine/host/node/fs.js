// https://nodejs.org/api/fs.html. Most packages that import this never call it, so the work is in other scripts.
"use strict";
(host, load) => {
  const NAMES =
    "access appendFile chmod chown close copyFile cp exists fchmod fchown fdatasync fstat fsync ftruncate futimes " +
    "glob lchown link lstat lutimes mkdir mkdtemp open opendir read readFile readdir readlink readv realpath rename " +
    "rm rmdir stat statfs symlink truncate unlink utimes write writeFile writev";
  const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");
  let tasks;
  const operations = () => (tasks ??= load("node/fs_tasks")).operations();
  const later = (...values) => (tasks ??= load("node/fs_tasks")).later(...values);

  function takeCallback(values) {
    while (values.length > 0 && values.at(-1) === undefined) values.pop();
    return load("node/errors").check.function(values.pop(), "cb");
  }

  // Bad arguments are thrown, and other failures go to the callback.
  function callBack(callback, work) {
    let results;
    try {
      results = work();
    } catch (error) {
      if (error instanceof TypeError || error instanceof RangeError) throw error;
      return later(callback, error);
    }
    later(callback, null, ...(results[0] === undefined ? [] : results));
  }

  const named = (name, body) => Object.defineProperty(body, "name", { value: name });
  const fs = {};
  for (const name of NAMES.split(" ")) {
    fs[name] = named(name, (...values) => callBack(takeCallback(values), () => [operations()[name](...values)]));
    fs[`${name}Sync`] = named(`${name}Sync`, (...values) => operations()[name](...values));
  }

  // These also give back their buffers.
  for (const [name, count, data] of [["read", "bytesRead", "buffer"], ["write", "bytesWritten", "buffer"],
    ["readv", "bytesRead", "buffers"], ["writev", "bytesWritten", "buffers"]]) {
    const transfer = (fs[name] = named(name, (descriptor, ...values) => {
      const callback = takeCallback(values);
      if (name === "read" && !ArrayBuffer.isView(values[0])) {
        values = [values[0]?.buffer ?? load("node/buffer").Buffer.alloc(16384), values[0]];
      }
      callBack(callback, () => [operations()[name](descriptor, ...values), values[0]]);
    }));
    transfer[PROMISIFIED] = (...values) => new Promise((resolve, reject) => {
      transfer(...values, (error, size, bytes) => (error ? reject(error) : resolve({ [count]: size, [data]: bytes })));
    });
  }

  Object.assign(fs, {
    close: (descriptor, callback = (error) => { if (error) throw error; }) =>
      callBack(callback, () => [operations().close(descriptor)]),
    cp(...values) {
      const callback = takeCallback(values);
      load("node/fs_promises").cp(...values).then(() => later(callback, null), (error) => later(callback, error));
    },
    exists: (path, callback) => later(takeCallback([callback]), operations().exists(path)),
    createReadStream: (path, options) => new fs.ReadStream(path, options),
    createWriteStream: (path, options) => new fs.WriteStream(path, options),
    openAsBlob: async (path, options) => fs.openAsBlobSync(path, options),
    openAsBlobSync: (path, options) => new (load("web/blob").Blob)([operations().readFile(path)], options),
    mkdtempDisposableSync(prefix, options) {
      const path = operations().mkdtemp(prefix, options);
      const absolute = load("node/path").resolve(path);
      const remove = () => operations().rm(absolute, { recursive: true, force: true });
      return { path, remove, [Symbol.dispose]: remove };
    },
    watch() { throw load("node/denied").denied("fs.watch"); },
    watchFile() { throw load("node/denied").denied("fs.watchFile"); },
    unwatchFile() {},
    _toUnixTimestamp: (time) => load("node/fs_arguments").secondsOf(time),
  });
  fs.exists[PROMISIFIED] = async function exists(path) { return operations().exists(path); };
  fs.realpath.native = (...values) => fs.realpath(...values);
  fs.realpathSync.native = (...values) => operations().realpath(...values);

  return load("node/lazy").defineLazily(fs, {
    Dir: () => load("node/fs_entries").Dir,
    Dirent: () => load("node/fs_entries").Dirent,
    Stats: () => load("node/fs_entries").Stats,
    ReadStream: () => load("node/fs_streams").ReadStream,
    WriteStream: () => load("node/fs_streams").WriteStream,
    FileReadStream: () => fs.ReadStream,
    FileWriteStream: () => fs.WriteStream,
    constants: () => load("node/system_constants").fs,
    promises: () => load("node/fs_promises"),
  });
};
