const target = new EventTarget();
const controller = new AbortController();
let log = [];
const plain = function (event) { log.push(this === target && event.currentTarget === target && event.detail); };
target.addEventListener("x", plain);
target.addEventListener("x", plain);
target.addEventListener("x", { handleEvent: (event) => (log.push("once"), event.preventDefault()) }, { once: true });
target.addEventListener("x", () => log.push("signal"), { signal: controller.signal });
assertEqual(target.dispatchEvent(new CustomEvent("x", { detail: 1, cancelable: true })), false);
assertEqual(log, [1, "once", "signal"]);

log = [];
const either = AbortSignal.any([controller.signal]);
controller.signal.onabort = (event) => log.push(event.type);
controller.abort();
controller.abort();
target.removeEventListener("x", plain);
assertEqual(target.dispatchEvent(new Event("x")), true);
assertEqual(log, ["abort"]);
assertThrows(DOMException, () => either.throwIfAborted(), "aborted");
assertEqual([either.reason.name, either.reason.code, either.reason instanceof Error], ["AbortError", 20, true]);
assertThrows(TypeError, () => new AbortSignal());

target.addEventListener("y", (event) => event.stopImmediatePropagation());
target.addEventListener("y", () => assert(false));
target.dispatchEvent(new Event("y"));
assert(new DOMException("gone", "NotFoundError").stack.startsWith("NotFoundError: gone\n"));
