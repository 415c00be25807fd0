// The system calls behind `fs`, which throw Node's errors. fs_system.py performs them and checks the grants.
"use strict";
(host, load) => {
  const ABSOLUTE = load("node/platform").platform === "win32" ? /^([a-z]:[\\/]|[\\/]{2})/i : /^\//;
  const DESCRIPTIONS = {
    EACCES: "permission denied", EBADF: "bad file descriptor", EBUSY: "resource busy or locked",
    EEXIST: "file already exists", EFBIG: "file too large", EINVAL: "invalid argument", EIO: "i/o error",
    EISDIR: "illegal operation on a directory", ELOOP: "too many symbolic links encountered",
    EMFILE: "too many open files", ENAMETOOLONG: "name too long", ENOENT: "no such file or directory",
    ENOSPC: "no space left on device", ENOSYS: "function not implemented", ENOTDIR: "not a directory",
    ENOTEMPTY: "directory not empty", EPERM: "operation not permitted", EROFS: "read-only file system",
    EXDEV: "cross-device link not permitted",
  };

  function absolute(path) {
    if (typeof path !== "string" || path === "" || ABSOLUTE.test(path)) return path;
    return load("node/path").resolve(path);
  }

  function systemError(code, syscall, path, dest, advice) {
    const places = (typeof path === "string" ? ` '${path}'` : "") + (dest === undefined ? "" : ` -> '${dest}'`);
    const error = new Error(`${code}: ${DESCRIPTIONS[code] ?? "unknown error"}, ${syscall}${places}${advice ? ` (${advice})` : ""}`);
    Object.assign(error, { errno: -(load("node/system_constants").os.errno[code] ?? 4094), code, syscall });
    if (typeof path === "string") error.path = path;
    if (dest !== undefined) error.dest = dest;
    return error;
  }

  // `target` is a path or a descriptor. A failure is an object with that member, which no result has.
  function attempt(operation, target, ...values) {
    return target === "" ? { failure: "ENOENT" } : host.perform(operation, absolute(target), ...values);
  }

  const hasFailed = (result) => typeof result === "object" && result !== null && Object.hasOwn(result, "failure");

  function call(syscall, operation, target, ...values) {
    const result = attempt(operation, target, ...values);
    if (hasFailed(result)) throw systemError(result.failure, syscall, target, undefined, result.advice);
    return result;
  }

  function callWithTwo(syscall, operation, from, to) {
    const result = attempt(operation, from, absolute(to));
    if (hasFailed(result)) throw systemError(result.failure, syscall, from, to, result.advice);
  }

  return { attempt, call, callWithTwo, hasFailed, systemError };
};
