// Stats, Dirent and Dir: https://nodejs.org/api/fs.html#common-objects
"use strict";
(host, load) => {
  const { userId } = load("node/platform");
  const TYPE_BITS = 0o170000;
  const BLOCK_SIZE = 4096;
  const TIMES = ["atime", "mtime", "ctime", "birthtime"];
  const TYPES = {
    isFile: 0o100000, isDirectory: 0o40000, isSymbolicLink: 0o120000, isCharacterDevice: 0o20000,
    isBlockDevice: 0o60000, isFIFO: 0o10000, isSocket: 0o140000,
  };
  const TYPE_OF_KIND = { file: TYPES.isFile, folder: TYPES.isDirectory, link: TYPES.isSymbolicLink };
  const TYPE = Symbol("type");

  // Packages that imitate a file system call this without `new`, and fill it themselves.
  function Stats() {}

  function Dirent(name, type, parentPath) {
    Object.assign(this, { name, parentPath });
    Object.defineProperty(this, TYPE, { value: type });
  }

  for (const [method, type] of Object.entries(TYPES)) {
    Stats.prototype[method] = function () { return (Number(this.mode) & TYPE_BITS) === type; };
    Dirent.prototype[method] = function () { return this[TYPE] === type; };
  }
  for (const name of TIMES) {
    const accessors = {
      get() { return (this[name] = new Date(Math.round(Number(this[`${name}Ms`])))); },
      set(value) { Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true }); },
    };
    Object.defineProperty(Stats.prototype, name, { ...accessors, enumerable: true, configurable: true });
  }

  // From what `describe` in fs_system.py gives.
  function newStats(numbers, options) {
    const [dev, mode, nlink, ino, size] = numbers.map(Number);
    const millisecondsAt = (index) => numbers[index] * 1e3 + numbers[index + 1] / 1e6;
    const stats = {
      __proto__: Stats.prototype, dev, mode, nlink, uid: userId, gid: userId, rdev: 0, blksize: BLOCK_SIZE, ino, size,
      blocks: Math.ceil(size / BLOCK_SIZE) * (BLOCK_SIZE / 512),
      atimeMs: millisecondsAt(5), mtimeMs: millisecondsAt(7), ctimeMs: millisecondsAt(9), birthtimeMs: millisecondsAt(11),
    };
    if (!options?.bigint) return stats;
    for (const name of Object.keys(stats)) stats[name] = BigInt(Math.floor(stats[name]));
    TIMES.forEach((name, index) => {
      stats[`${name}Ns`] = BigInt(numbers[5 + 2 * index]) * 1_000_000_000n + BigInt(numbers[6 + 2 * index]);
      stats[`${name}Ms`] = stats[`${name}Ns`] / 1_000_000n;
    });
    return Object.assign(stats, { dev: BigInt(numbers[0]), ino: BigInt(numbers[3]) });
  }

  const newDirent = (name, kind, parentPath) => new Dirent(name, TYPE_OF_KIND[kind], parentPath);

  function settle(action, callback) {
    const promise = new Promise((resolve) => resolve(action()));
    if (callback === undefined) return promise;
    const { nextTick } = load("node/process");
    promise.then((result) => nextTick(callback, null, result), (error) => nextTick(callback, error));
  }

  class Dir {
    #path;
    #entries;
    constructor(path, entries) {
      this.#path = path;
      this.#entries = entries.values();
    }
    get path() { return this.#path; }
    readSync() {
      if (!this.#entries) throw load("node/errors").coded(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
      return this.#entries.next().value ?? null;
    }
    closeSync() {
      this.readSync();
      this.#entries = null;
    }
    read(callback) { return settle(() => this.readSync(), callback); }
    close(callback) { return settle(() => this.closeSync(), callback); }
    async *entries() {
      try {
        for (let entry; (entry = this.readSync()); ) yield entry;
      } finally {
        this.#entries = null;
      }
    }
    [Symbol.asyncIterator]() { return this.entries(); }
    [Symbol.dispose]() { this.#entries = null; }
    async [Symbol.asyncDispose]() { this.#entries = null; }
  }

  return { Dir, Dirent, Stats, newDirent, newStats };
};
