// What each function of `fs` does, once and synchronously. fs.js and fs_promises.js give each its three forms.
"use strict";
(host, load) => {
  const { attempt, call, callWithTwo, hasFailed, systemError } = load("node/fs_system");
  const { bufferOf, bytesOf, descriptorOf, encodedName, flagsOf, isUtf8, modeOf, optionsOf, pathOf, secondsOf } =
    load("node/fs_arguments");
  const check = () => load("node/errors").check;
  const newStats = (numbers, options) => load("node/fs_entries").newStats(numbers, options);
  // Limits are checked between pieces.
  const PIECE_SIZE = 1 << 20;
  const STANDARD_FILES = { __proto__: null, "/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2 };
  const STANDARD_STATUS = [0, 0o10600, 1, ...Array(10).fill(0)];
  const FOLDER_BIT = 0o40000;
  const COPY_EXCLUSIVELY = 1;

  // Descriptors

  const open = (path, flags, mode) => call("open", "open", pathOf(path), flagsOf(flags), modeOf(mode, 0o666));
  const close = (descriptor) => void (descriptorOf(descriptor) > 2 && call("close", "close", descriptor));

  function withDescriptor(file, flags, mode, use) {
    const given = typeof file === "number" ? descriptorOf(file) : STANDARD_FILES[pathOf(file)];
    if (given !== undefined) return use(given);
    const descriptor = open(file, flags, mode);
    try {
      return use(descriptor);
    } finally {
      close(descriptor);
    }
  }

  function positionOf(position) {
    if (position === undefined || position === null) return null;
    const number = check().integer(typeof position === "bigint" ? Number(position) : position, "position", -1);
    return number < 0 ? null : number;
  }

  // The part of a buffer and the position that the last arguments of `read` or `write` name.
  function spanOf(buffer, offset, length, position) {
    if (typeof offset === "object") ({ offset, length, position } = offset ?? {});
    const bytes = bufferOf(check().bytes(buffer));
    offset = check().integer(offset ?? 0, "offset", 0, bytes.length);
    length = check().integer(length ?? bytes.length - offset, "length", 0, bytes.length - offset);
    return [bytes.subarray(offset, offset + length), positionOf(position)];
  }

  function readPiece(descriptor, length, position) {
    if (descriptor === 0) return load("node/standard_streams").read(length);
    return call("read", "read", descriptor, Math.min(length, PIECE_SIZE), position);
  }

  function read(descriptor, ...details) {
    const [target, position] = spanOf(...details);
    for (let count = 0; ; ) {
      const piece = readPiece(descriptorOf(descriptor), target.length - count, position === null ? null : position + count);
      target.set(piece, count);
      count += piece.length;
      if (piece.length < PIECE_SIZE || count === target.length) return count;
    }
  }

  function writeAll(descriptor, bytes, position = null) {
    if (descriptor === 1 || descriptor === 2) return load("node/standard_streams").write(descriptor, bytes);
    let count = 0;
    do {
      const piece = bytes.subarray(count, count + PIECE_SIZE);
      count += call("write", "write", descriptor, piece, position === null ? null : position + count);
    } while (count < bytes.length);
    return count;
  }

  function write(descriptor, data, ...details) {
    if (typeof data !== "string") return writeAll(descriptorOf(descriptor), ...spanOf(data, ...details));
    return writeAll(descriptorOf(descriptor), bytesOf(data, details[1]), positionOf(details[0]));
  }

  const inTurn = (transfer) => (descriptor, buffers, position) =>
    check().array(buffers, "buffers").reduce((count, buffer) => {
      return count + transfer(descriptor, buffer, { position: positionOf(position) === null ? null : Number(position) + count });
    }, 0);

  function ftruncate(descriptor, length = 0) {
    call("ftruncate", "truncate", descriptorOf(descriptor), Math.max(0, check().integer(length, "len")));
  }

  // Whole files

  function readRest(descriptor) {
    const pieces = [];
    for (let piece; (piece = readPiece(descriptor, PIECE_SIZE, null)).length > 0; ) pieces.push(piece);
    return load("node/buffer").Buffer.concat(pieces);
  }

  function readFile(file, options) {
    const { encoding, flag } = optionsOf(options);
    const isPlain = typeof file !== "number" && (flag ?? "r") === "r" && !((file = pathOf(file)) in STANDARD_FILES);
    const content = isPlain && call("open", isUtf8(encoding) ? "read_text" : "read_bytes", file);
    if (typeof content === "string") return content;
    const bytes = isPlain ? bufferOf(content) : withDescriptor(file, flag, 0o666, readRest);
    return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
  }

  const fileWriter = (defaultFlag) => (file, data, options) => {
    const { encoding, flag, mode, flush } = optionsOf(options);
    const bytes = bytesOf(data, encoding);
    if (file === "/dev/null") return;
    withDescriptor(file, flag || defaultFlag, mode, (descriptor) => {
      writeAll(descriptor, bytes);
      if (flush) call("fsync", "flush", descriptor);
    });
  };

  function copyFile(from, to, mode = 0) {
    const source = call("copyfile", "status", pathOf(from, "src"), true);
    const target = attempt("status", pathOf(to, "dest"), true);
    if (source[1] & FOLDER_BIT) throw systemError("EISDIR", "copyfile", pathOf(from), pathOf(to));
    // To open a file for writing would empty it before it is copied onto itself.
    if (!(mode & COPY_EXCLUSIVELY) && target[0] === source[0] && target[3] === source[3]) return;
    withDescriptor(from, "r", 0, (input) => withDescriptor(to, mode & COPY_EXCLUSIVELY ? "wx" : "w", source[1], (output) => {
      for (let piece; (piece = readPiece(input, PIECE_SIZE, null)).length > 0; ) writeAll(output, piece);
      call("copyfile", "set_mode", output, source[1]);
    }));
  }

  // Entries

  const statusReader = (syscall, followsLast) => (path, options) => {
    const status = attempt("status", (path = pathOf(path)), followsLast);
    if (!hasFailed(status)) return newStats(status, options);
    if (options?.throwIfNoEntry === false && (status.failure === "ENOENT" || status.failure === "ENOTDIR")) return;
    throw systemError(status.failure, syscall, path, undefined, status.advice);
  };
  const lstat = statusReader("lstat", false);

  function fstat(descriptor, options) {
    return newStats(descriptorOf(descriptor) > 2 ? call("fstat", "open_status", descriptor) : STANDARD_STATUS, options);
  }

  function exists(path) {
    try {
      path = pathOf(path);
    } catch {
      return false;
    }
    return !hasFailed(attempt("status", path, true));
  }

  function readdir(path, options) {
    const { encoding, withFileTypes, recursive } = optionsOf(options);
    const found = [];
    const folders = [[pathOf(path), ""]];
    for (const [folder, prefix] of folders) {
      for (const [name, kind] of call("scandir", "list_folder", folder)) {
        const shown = encodedName(withFileTypes ? name : prefix + name, encoding);
        found.push(withFileTypes ? load("node/fs_entries").newDirent(shown, kind, folder) : shown);
        if (!recursive || kind !== "folder") continue;
        const { join, sep } = load("node/path");
        folders.push([join(folder, name), prefix + name + sep]);
      }
    }
    return found;
  }

  // Gives the first folder that it made.
  function makeFolders(path, mode) {
    const result = attempt("make_folder", path, mode);
    if (!hasFailed(result)) return path;
    if (result.failure === "EEXIST" && attempt("status", path, true)[1] & FOLDER_BIT) return undefined;
    const parent = load("node/path").dirname(path);
    if (result.failure !== "ENOENT" || result.advice || parent === path) {
      throw systemError(result.failure, "mkdir", path, undefined, result.advice);
    }
    const first = makeFolders(parent, mode);
    call("mkdir", "make_folder", path, mode);
    return first ?? path;
  }

  function mkdir(path, options) {
    const { recursive, mode } = typeof options === "object" && options !== null ? options : { mode: options };
    if (recursive) return makeFolders(pathOf(path) && load("node/path").resolve(pathOf(path)), modeOf(mode, 0o777));
    call("mkdir", "make_folder", pathOf(path), modeOf(mode, 0o777));
  }

  function mkdtemp(prefix, options) {
    const digits = load("web/crypto").crypto.getRandomValues(new Uint8Array(6));
    const path = pathOf(prefix, "prefix") + Array.from(digits, (digit) => (digit % 36).toString(36)).join("");
    call("mkdtemp", "make_folder", path, 0o700);
    return encodedName(path, optionsOf(options).encoding);
  }

  function removeTree(path) {
    for (const [name, kind] of call("scandir", "list_folder", path)) {
      const inner = load("node/path").join(path, name);
      if (kind === "folder") removeTree(inner);
      else call("unlink", "unlink", inner);
    }
    call("rmdir", "remove_folder", path, true);
  }

  function rm(path, options) {
    const stats = lstat((path = pathOf(path)), { throwIfNoEntry: !options?.force });
    if (stats === undefined) return;
    if (!stats.isDirectory()) return void call("unlink", "unlink", path);
    if (options?.recursive) return removeTree(path);
    const message = `Path is a directory: rm returned EISDIR (is a directory) ${path}`;
    throw load("node/errors").coded(Error, "ERR_FS_EISDIR", message, { path });
  }

  // Every file seems to be the one user's, to whom alone it can be given.
  function checkOwner(syscall, path, user, group) {
    const { userId } = load("node/platform");
    if (![user, group].every((id) => id === userId || id === -1)) throw systemError("EPERM", syscall, path);
  }

  const timeSetter = (syscall, targetOf, followsLast) => (target, accessed, modified) =>
    void call(syscall, "set_times", targetOf(target), secondsOf(accessed), secondsOf(modified), followsLast);
  const flush = (descriptor) => void (descriptorOf(descriptor) > 2 && call("fsync", "flush", descriptor));

  return {
    access: (path, mode) => void call("access", "access", pathOf(path), check().int32(mode ?? 0, "mode", 0, 7)),
    appendFile: fileWriter("a"),
    chmod: (path, mode) => void call("chmod", "set_mode", pathOf(path), modeOf(mode)),
    chown: (path, user, group) => checkOwner("chown", (lstat(path), pathOf(path)), user, group),
    close,
    copyFile,
    cp: (from, to, options) => load("node/fs_trees").copySync(pathOf(from, "src"), pathOf(to, "dest"), options),
    exists,
    fchmod: (descriptor, mode) => void call("fchmod", "set_mode", descriptorOf(descriptor), modeOf(mode)),
    fchown: (descriptor, user, group) => checkOwner("fchown", fstat(descriptor), user, group),
    fdatasync: flush,
    fstat,
    fsync: flush,
    ftruncate,
    futimes: timeSetter("futime", descriptorOf, true),
    glob: (patterns, options) => load("node/fs_trees").glob(patterns, options),
    lchown: (path, user, group) => checkOwner("lchown", (lstat(path), pathOf(path)), user, group),
    link: (from, to) => callWithTwo("link", "link", pathOf(from, "existingPath"), pathOf(to, "newPath")),
    lstat,
    lutimes: timeSetter("lutime", pathOf, false),
    mkdir,
    mkdtemp,
    open,
    opendir: (path, options) =>
      new (load("node/fs_entries").Dir)(pathOf(path), readdir(path, { ...optionsOf(options), withFileTypes: true })),
    read,
    readFile,
    readdir,
    readlink: (path, options) => encodedName(call("readlink", "read_link", pathOf(path)), optionsOf(options).encoding),
    readv: inTurn(read),
    realpath: (path, options) =>
      encodedName(call("realpath", "real_path", pathOf(path) || "."), optionsOf(options).encoding),
    rename: (from, to) => callWithTwo("rename", "rename", pathOf(from, "oldPath"), pathOf(to, "newPath")),
    rm,
    rmdir: (path, options) =>
      options?.recursive ? removeTree(pathOf(path)) : void call("rmdir", "remove_folder", pathOf(path), false),
    stat: statusReader("stat", true),
    statfs(path) {
      throw systemError("ENOSYS", "statfs", pathOf(path), undefined, "scripts learn nothing of the host's disks");
    },
    symlink(target, path) {
      throw systemError("EPERM", "symlink", pathOf(target, "target"), pathOf(path), "symlinks are not allowed");
    },
    truncate: (path, length) => withDescriptor(path, "r+", 0, (descriptor) => ftruncate(descriptor, length)),
    unlink: (path) => void call("unlink", "unlink", pathOf(path)),
    utimes: timeSetter("utime", pathOf, true),
    write,
    writeFile: fileWriter("w"),
    writev: inTurn(write),
  };
};
