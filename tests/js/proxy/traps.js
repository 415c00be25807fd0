const log = [];
const logging = new Proxy({}, { get: (_, trap) => (...rest) => (log.push(trap), Reflect[trap](...rest)) });
function trapsOf(target, action) {
  log.length = 0;
  action(new Proxy(target, logging));
  return log.join(" ");
}

assertEqual(trapsOf({}, (p) => (p.a = 1)), "set getOwnPropertyDescriptor defineProperty");
assertEqual(trapsOf({ a: 1 }, Object.values), "ownKeys getOwnPropertyDescriptor get");
assertEqual(trapsOf({ a: 1 }, (p) => "a" in p && delete p.a), "has deleteProperty");
assertEqual(trapsOf({ a: 1 }, Object.freeze), "preventExtensions ownKeys getOwnPropertyDescriptor defineProperty");
assertEqual(trapsOf({}, (p) => Object.setPrototypeOf(p, Object.getPrototypeOf(p))), "getPrototypeOf setPrototypeOf");
assertEqual(trapsOf(function () {}, (p) => [p(), new p()]), "apply construct get");

const child = Object.create(new Proxy({}, { get: (_, key, receiver) => [key, receiver === child] }));
assertEqual(child[0], ["0", true]);

const { proxy, revoke } = Proxy.revocable(() => {}, {});
revoke();
assertEqual(typeof proxy, "function");
for (const use of [() => proxy(), () => proxy.a, () => Array.isArray(proxy)]) assertThrows(TypeError, use, "revoked");

let chain = {};
for (let i = 0; i < 100000; i++) chain = new Proxy({}, chain);
assertThrows(RangeError, () => Object.keys(chain));
