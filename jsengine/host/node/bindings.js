// What the deprecated `process.binding` gives. Old packages ask for these as they load, and seldom use them.
"use strict";
(host, load) => {
  const REFUSED = {
    cares_wrap: "getaddrinfo getnameinfo",
    contextify: "makeContext ContextifyScript",
    fs: "access close open read rename stat lstat fstat",
    fs_event_wrap: "FSEvent",
    icu: "getStringWidth transcode",
    inspector: "open url",
    js_stream: "JSStream",
    os: "getHostname getCPUs getUserInfo",
    pipe_wrap: "Pipe PipeConnectWrap",
    process_wrap: "Process",
    spawn_sync: "spawn",
    stream_wrap: "ShutdownWrap WriteWrap",
    tcp_wrap: "TCP TCPConnectWrap",
    tls_wrap: "wrap TLSWrap",
    tty_wrap: "isTTY TTY",
    udp_wrap: "UDP SendWrap",
    zlib: "Zlib",
  };
  const ANSWERED = {
    buffer: () => ({ kMaxLength: load("node/buffer").kMaxLength, kStringMaxLength: load("node/buffer").kStringMaxLength }),
    config: () => ({ hasIntl: true, hasInspector: false, bits: 64 }),
    constants: () => load("node/system_constants"),
    natives: () => Object.fromEntries(load("node/module").builtinModules.map((name) => [name, ""])),
    util: () => ({ ...load("node/util_types") }),
    uv: () => ({ errname: load("node/util").getSystemErrorName }),
  };

  return (name) => {
    if (Object.hasOwn(ANSWERED, name)) return ANSWERED[name]();
    if (Object.hasOwn(REFUSED, name)) return load("node/denied").refusals(name, REFUSED[name]);
    throw new Error(`No such module: ${name}`);
  };
};
