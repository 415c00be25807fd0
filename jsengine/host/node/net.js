// https://nodejs.org/api/net.html: what concerns addresses works, and nothing connects or listens.
"use strict";
(host, load) => {
  const { inertClass, refusals } = load("node/denied");
  const BYTE = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
  const IPV4 = new RegExp(String.raw`^(?:${BYTE}\.){3}${BYTE}$`);
  const isIPv4 = (text) => IPV4.test(text);

  // The address as a number, or undefined. An IPv4 address is mapped into IPv6.
  function numberOf(text, family) {
    if (family === "ipv4") return isIPv4(text) ? numberOf(`::ffff:${text}`, "ipv6") : undefined;
    const plain = text.replace(/%[\w.:-]+$/, "").replace(/(?<=:)[\d.]{7,15}$/, (tail) => {
      const [a, b, c, d] = tail.split(".").map(Number);
      return isIPv4(tail) ? `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}` : tail;
    });
    const [head, tail, ...more] = plain.split("::").map((half) => (half ? half.split(":") : []));
    const missing = 8 - head.length - (tail?.length ?? 0);
    if (more.length > 0 || (tail ? missing < 1 : missing !== 0)) return undefined;
    const groups = [...head, ...Array(missing).fill("0"), ...(tail ?? [])];
    if (!groups.every((group) => /^[\da-f]{1,4}$/i.test(group))) return undefined;
    return BigInt(`0x${groups.map((group) => group.padStart(4, "0")).join("")}`);
  }
  const isIPv6 = (text) => numberOf(`${text}`, "ipv6") !== undefined;

  function requireNumberOf(address, family) {
    const number = numberOf(address.address ?? address, (address.family ?? family).toLowerCase());
    if (number === undefined) throw load("node/errors").coded(Error, "ERR_INVALID_ADDRESS", "Invalid socket address");
    return number;
  }

  class SocketAddress {
    constructor({ family = "ipv4", address = family === "ipv4" ? "127.0.0.1" : "::", port = 0, flowlabel = 0 } = {}) {
      requireNumberOf(address, family);
      Object.assign(this, { address, port, family: family.toLowerCase(), flowlabel });
    }
  }

  class BlockList {
    #ranges = [];
    rules = [];
    #add(kind, family, text, first, last) {
      this.#ranges.push([first, last]);
      this.rules.unshift(`${kind}: IPv${family.at(-1)} ${text}`);
    }
    addAddress(address, family = "ipv4") {
      const number = requireNumberOf(address, family);
      this.#add("Address", family, address, number, number);
    }
    addRange(first, last, family = "ipv4") {
      this.#add("Range", family, `${first}-${last}`, requireNumberOf(first, family), requireNumberOf(last, family));
    }
    addSubnet(network, prefix, family = "ipv4") {
      const mask = (1n << BigInt((family.endsWith("4") ? 32 : 128) - prefix)) - 1n;
      const number = requireNumberOf(network, family);
      this.#add("Subnet", family, `${network}/${prefix}`, number & ~mask, number | mask);
    }
    check(address, family = "ipv4") {
      const number = numberOf(address.address ?? address, (address.family ?? family).toLowerCase());
      return this.#ranges.some(([first, last]) => first <= number && number <= last);
    }
  }

  // Test doubles and serverless adapters build on sockets and servers that never connect.
  function unconnected(Class, members, settingMethods = undefined) {
    for (const name of ["ref", "unref", ...(settingMethods?.split(" ") ?? [])]) {
      Class.prototype[name] = function () { return this; };
    }
    Object.assign(Class.prototype, members);
    return Class;
  }

  const settings = { family: true, timeout: 250 };
  const net = {
    ...refusals("net", "connect createConnection"),
    createServer: () => new net.Server(),
    isIP: (text) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
    isIPv4,
    isIPv6,
    BlockList,
    SocketAddress,
    getDefaultAutoSelectFamily: () => settings.family,
    setDefaultAutoSelectFamily: (value) => void (settings.family = value),
    getDefaultAutoSelectFamilyAttemptTimeout: () => settings.timeout,
    setDefaultAutoSelectFamilyAttemptTimeout: (value) => void (settings.timeout = value),
  };
  return load("node/lazy").defineLazily(net, {
    Socket: () => unconnected(inertClass("net", "Socket", load("node/stream").Duplex, "connect _write"), {
      connecting: false,
      bytesRead: 0,
      _read() {},
      address: () => ({}),
      destroySoon() { this.end(() => this.destroy()); },
      resetAndDestroy() { return this.destroy(); },
    }, "setNoDelay setKeepAlive setTimeout"),
    Stream: () => net.Socket,
    Server: () => unconnected(inertClass("net", "Server", load("node/events"), "listen"), {
      listening: false,
      address: () => null,
      close(callback) {
        const error = load("node/errors").coded(Error, "ERR_SERVER_NOT_RUNNING", "Server is not running.");
        load("node/process").nextTick(() => (this.emit("close"), callback?.(error)));
        return this;
      },
    }),
  });
};
