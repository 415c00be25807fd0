const log = [];
const resource = (name, key = Symbol.dispose) => ({ [key]: () => void log.push(name) });
const fail = (reason) => () => {
  throw reason;
};

const stack = new DisposableStack();
stack.use(resource("used"));
stack.use(null);
stack.adopt("adopted", (name) => log.push(name));
stack.defer(fail("second"));
stack.defer(fail("first"));
const heir = stack.move();
assertThrows(ReferenceError, () => stack.defer(() => {}));
assertThrows(TypeError, () => heir.use({}), "not disposable");
let caught;
try {
  heir.dispose();
} catch (error) {
  caught = error;
}
assert(caught instanceof SuppressedError);
assertEqual([caught.error, caught.suppressed], ["second", "first"]);
assertEqual(log.splice(0), ["adopted", "used"]);

(async () => {
  {
    using first = resource("sync");
    await using second = resource("async", Symbol.asyncDispose);
    await using third = resource("fallback");
    await using nothing = null;
  }
  assertEqual(log.splice(0), ["fallback", "async", "sync"]);

  const waiting = new AsyncDisposableStack();
  waiting.use(resource("last"));
  waiting.defer(async () => (await null, log.push("slow"), Promise.reject("no")));
  assertEqual(await waiting.disposeAsync().catch((reason) => reason), "no");
  assertEqual(log, ["slow", "last"]);
})();
