// https://nodejs.org/api/fs.html#class-filehandle
"use strict";
(host, load) => {
  const { perform } = load("node/fs_tasks");

  class FileHandle extends load("node/events") {
    #descriptor;
    constructor(descriptor) {
      super();
      this.#descriptor = descriptor;
    }
    get fd() { return this.#descriptor; }
    async #perform(name, ...values) {
      if (this.#descriptor < 0) throw Object.assign(new Error("file closed"), { code: "EBADF", syscall: name });
      return perform(name, this.#descriptor, ...values);
    }
    async close() {
      const descriptor = this.#descriptor;
      this.#descriptor = -1;
      if (descriptor < 0) return;
      this.emit("close");
      await perform("close", descriptor);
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
    writeFile(data, options) { return load("node/fs_promises").writeFile(this, data, options); }
    appendFile(data, options) { return this.writeFile(data, options); }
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

  return { FileHandle };
};
