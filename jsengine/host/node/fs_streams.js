// ReadStream and WriteStream: https://nodejs.org/api/fs.html#class-fsreadstream
// They are functions, not classes, since graceful-fs applies them to objects of its own.
"use strict";
(host, load) => {
  const { Readable, Writable } = load("node/stream");
  const { Buffer } = load("node/buffer");
  const { check } = load("node/errors");
  const { descriptorOf, optionsOf, pathOf } = load("node/fs_arguments");
  const SYSTEM = Symbol("fs");
  const HANDLE = Symbol("handle");

  // Gives the options for the base class.
  function prepare(stream, path, options, flags) {
    const { fd = null, start, autoClose = true } = (options = optionsOf(options));
    Object.defineProperty(stream, SYSTEM, { value: options.fs ?? load("node/fs") });
    Object.defineProperty(stream, HANDLE, { value: typeof fd === "object" ? fd : null });
    stream.fd = stream[HANDLE]?.fd ?? (fd === null ? fd : descriptorOf(fd));
    stream[HANDLE]?.once("close", () => stream.destroy());
    if (fd === null) {
      stream.path = path instanceof Uint8Array ? path : pathOf(path);
      stream.flags = options.flags ?? flags;
      stream.mode = options.mode ?? 0o666;
    }
    stream.start = stream.pos = start === undefined ? undefined : check.integer(start, "start", 0);
    return { ...options, autoDestroy: autoClose };
  }

  function inherit(Stream, Base, members) {
    Object.setPrototypeOf(Stream, Base);
    Object.setPrototypeOf(Stream.prototype, Base.prototype);
    Object.defineProperty(Stream.prototype, "pending", { get() { return this.fd === null; }, configurable: true });
    Object.defineProperty(Stream.prototype, "autoClose", {
      get() { return (this._readableState ?? this._writableState).autoDestroy; },
      set(value) { (this._readableState ?? this._writableState).autoDestroy = value; },
      configurable: true,
    });
    Object.assign(Stream.prototype, members, {
      _construct(done) {
        if (this.fd !== null) return done();
        this[SYSTEM].open(this.path, this.flags, this.mode, (error, descriptor) => {
          if (error) return done(error);
          this.fd = descriptor;
          done();
          this.emit("open", descriptor);
          this.emit("ready");
        });
      },
      _destroy(error, done) {
        const descriptor = this.fd;
        const finish = (closingError) => done(closingError ?? error);
        if (descriptor === null) finish();
        else if (this[HANDLE]) this[HANDLE].close().then(finish, finish);
        else this[SYSTEM].close(descriptor, finish);
        this.fd = null;
      },
    });
  }

  function ReadStream(path, options) {
    if (!(this instanceof ReadStream)) return new ReadStream(path, options);
    options = prepare(this, path, options, "r");
    const { end = Infinity } = options;
    this.end = end === Infinity ? end : check.integer(end, "end", this.start ?? 0);
    this.bytesRead = 0;
    Readable.call(this, { highWaterMark: 64 * 1024, ...options });
  }

  inherit(ReadStream, Readable, {
    _read(size) {
      size = Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1);
      if (size <= 0) return void this.push(null);
      const buffer = Buffer.allocUnsafeSlow(size);
      this[SYSTEM].read(this.fd, buffer, 0, size, this.pos ?? null, (error, count) => {
        if (error) return void this.destroy(error);
        this.bytesRead += count;
        if (this.pos !== undefined) this.pos += count;
        this.push(count === 0 ? null : count === size ? buffer : Buffer.from(buffer.subarray(0, count)));
      });
    },
    close(callback) {
      if (callback) load("node/stream").finished(this, callback);
      this.destroy();
    },
  });

  function WriteStream(path, options) {
    if (!(this instanceof WriteStream)) return new WriteStream(path, options);
    options = prepare(this, path, options, "w");
    this.bytesWritten = 0;
    Writable.call(this, { ...options, decodeStrings: true });
    if (options.encoding) this.setDefaultEncoding(options.encoding);
    if (options.flush) this._final = (done) => this[SYSTEM].fsync(this.fd, done);
  }

  inherit(WriteStream, Writable, {
    _write(bytes, encoding, done) {
      this[SYSTEM].write(this.fd, bytes, 0, bytes.length, this.pos ?? null, (error, count) => {
        if (error) return done(error);
        this.bytesWritten += count;
        if (this.pos !== undefined) this.pos += count;
        if (count < bytes.length) this._write(bytes.subarray(count), encoding, done);
        else done();
      });
    },
    _writev(entries, done) { this._write(Buffer.concat(entries.map((entry) => entry.chunk)), "buffer", done); },
    close(callback) {
      if (callback && this.closed) load("node/process").nextTick(callback);
      else if (callback) this.once("close", callback);
      this.end(() => this.destroy());
    },
    destroySoon() { this.end(); },
  });

  return { ReadStream, WriteStream };
};
