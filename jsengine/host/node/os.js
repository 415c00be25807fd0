// https://nodejs.org/api/os.html, for a made-up machine with one processor, no network, and the context's memory.
"use strict";
(host, load) => {
  const { platform, arch, userId } = load("node/platform");
  const process = load("node/process");
  const isWindows = platform === "win32";
  const homedir = () => process.env[isWindows ? "USERPROFILE" : "HOME"] ?? (isWindows ? "C:\\Users\\user" : "/home/user");

  function tmpdir() {
    const folder = process.env.TMPDIR || process.env.TMP || process.env.TEMP || (isWindows ? "C:\\Temp" : "/tmp");
    return folder.replace(/(?<=[^:])[\\/]$/, "");
  }

  const os = {
    arch: () => arch,
    availableParallelism: () => 1,
    cpus: () => [{ model: "unknown", speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
    endianness: () => "LE",
    freemem: () => process.availableMemory(),
    getPriority: () => 0,
    homedir,
    hostname: () => "localhost",
    loadavg: () => [0, 0, 0],
    machine: () => "x86_64",
    networkInterfaces: () => ({}),
    platform: () => platform,
    release: () => "0.0.0",
    setPriority() { throw load("node/denied").denied("os.setPriority"); },
    tmpdir,
    totalmem: () => process.constrainedMemory(),
    type: () => ({ win32: "Windows_NT", darwin: "Darwin", freebsd: "FreeBSD" })[platform] ?? "Linux",
    uptime: () => process.uptime(),
    userInfo: () => ({ uid: userId, gid: userId, username: "user", homedir: homedir(), shell: null }),
    version: () => "",
  };
  // Node lets these stand for their results, as in `${os.tmpdir}`.
  for (const name of "arch endianness homedir hostname platform release tmpdir type version".split(" ")) {
    os[name][Symbol.toPrimitive] = os[name];
  }
  Object.assign(os, { EOL: isWindows ? "\r\n" : "\n", devNull: isWindows ? "\\\\.\\nul" : "/dev/null" });
  return Object.defineProperty(os, "constants", { get: () => load("node/system_constants").os, enumerable: true });
};
