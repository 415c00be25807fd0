// https://nodejs.org/api/fs.html#promises-api. Each function does its work at once, and settles in a task of its own.
"use strict";
(host, load) => {
  const NAMES =
    "access chmod chown copyFile lchown link lstat lutimes mkdir mkdtemp opendir readdir readlink realpath rename rm " +
    "rmdir stat statfs symlink truncate unlink utimes";
  const operations = () => load("node/fs_operations");
  const nextTask = () => new Promise((resolve) => load("web/timers").setImmediate(resolve));

  async function perform(name, ...values) {
    try {
      return operations()[name](...values);
    } finally {
      await nextTask();
    }
  }

  const fileOf = (file) => (file instanceof FileHandle ? file.fd : file);
  const isStreamed = (data) =>
    typeof data === "object" && !ArrayBuffer.isView(data) && (data?.[Symbol.asyncIterator] || data?.[Symbol.iterator]);

  const fileWriter = (name, defaultFlag) => async (file, data, options) => {
    if (!isStreamed(data)) return perform(name, fileOf(file), data, options);
    const { flag, mode } = load("node/fs_arguments").optionsOf(options);
    const handle = file instanceof FileHandle ? file : await promises.open(file, flag || defaultFlag, mode);
    try {
      for await (const chunk of data) operations().writeFile(handle.fd, chunk, options);
    } finally {
      if (handle !== file) await handle.close();
    }
  };

  class FileHandle {
    #descriptor;
    constructor(descriptor) { this.#descriptor = descriptor; }
    get fd() { return this.#descriptor; }
    async #perform(name, ...values) {
      if (this.#descriptor < 0) throw Object.assign(new Error("file closed"), { code: "EBADF", syscall: name });
      return perform(name, this.#descriptor, ...values);
    }
    async close() {
      const descriptor = this.#descriptor;
      this.#descriptor = -1;
      if (descriptor >= 0) await perform("close", descriptor);
    }
    async read(buffer, ...details) {
      if (!ArrayBuffer.isView(buffer)) {
        [buffer, details] = [buffer?.buffer ?? load("node/buffer").Buffer.alloc(16384), [buffer]];
      }
      return { bytesRead: await this.#perform("read", buffer, ...details), buffer };
    }
    async write(buffer, ...details) { return { bytesWritten: await this.#perform("write", buffer, ...details), buffer }; }
    async readv(buffers, at) { return { bytesRead: await this.#perform("readv", buffers, at), buffers }; }
    async writev(buffers, at) { return { bytesWritten: await this.#perform("writev", buffers, at), buffers }; }
    readFile(options) { return this.#perform("readFile", options); }
    writeFile(data, options) { return promises.writeFile(this, data, options); }
    appendFile(data, options) { return promises.appendFile(this, data, options); }
    stat(options) { return this.#perform("fstat", options); }
    truncate(length) { return this.#perform("ftruncate", length); }
    chmod(mode) { return this.#perform("fchmod", mode); }
    chown(user, group) { return this.#perform("fchown", user, group); }
    utimes(accessed, modified) { return this.#perform("futimes", accessed, modified); }
    sync() { return this.#perform("fsync"); }
    datasync() { return this.#perform("fdatasync"); }
    createReadStream(options) { return load("node/fs").createReadStream(undefined, { ...options, fd: this }); }
    createWriteStream(options) { return load("node/fs").createWriteStream(undefined, { ...options, fd: this }); }
    readableWebStream({ autoClose = false } = {}) {
      return load("node/stream").Readable.toWeb(this.createReadStream({ autoClose }));
    }
    readLines(options) {
      return load("node/readline").createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
    }
    [Symbol.asyncDispose]() { return this.close(); }
  }

  const promises = {
    ...Object.fromEntries(NAMES.split(" ").map((name) => [name, (...values) => perform(name, ...values)])),
    open: async (...values) => new FileHandle(await perform("open", ...values)),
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
      const remove = () => perform("rm", path, { recursive: true, force: true });
      return { path, remove, [Symbol.asyncDispose]: remove };
    },
    async *watch() { throw load("node/denied").denied("fs.watch"); },
    get constants() { return load("node/system_constants").fs; },
  };
  return promises;
};
