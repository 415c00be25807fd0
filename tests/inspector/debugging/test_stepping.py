"""Each case starts at a `debugger` statement, and lists its steps with the lines that they lead to."""

import random

import pytest

import jsengine
from tests.inspector.debugging.client import in_background

STEPS = {"over": "stepOver", "into": "stepInto", "out": "stepOut"}
PLAIN = """function double(n) {
  const twice = n * 2;
  return twice;
}
function fail() {
  throw new Error("no");
}
function main() {
  debugger;
  let sum = double(1);
  for (let i = 0; i < 1; i++)
    sum += i;
  [1, 2].forEach((each) => {
    sum += each;
  });
  try {
    fail();
  } catch {
    sum = -sum;
  }
  return sum;
}"""
ASYNC = """const nap = () => new Promise((done) => setTimeout(done, 1));
async function inner(fails) {
  await nap();
  if (fails) throw 1;
  return 5;
}
async function main() {
  (async () => { for (let i = 0; i < 3; i++) await nap() })();
  debugger;
  const first = await inner();
  try {
    await inner(true);
  } catch {
    return first;
  }
}"""
RECURSIVE = """function main(n = 2) {
  if (n === 2) debugger;
  if (n) main(n - 1);
  return n;
}"""
GENERATOR = """function* count() {
  yield 1;
  yield 2;
}
function main() {
  debugger;
  for (const n of count())
    main.n = n;
  return 0;
}"""


@pytest.mark.parametrize(
    ("source", "steps"),
    [
        (PLAIN, "over 10 over 11 over 11 over 12 over 11 over 11 over 13 over 17 over 19 over 21 over 21"),
        (PLAIN, "over 10 into 2 into 3 into 3 into 11"),
        (PLAIN, "over 10 into 2 out 11"),
        (
            PLAIN,
            "over 10 over 11 over 11 over 12 over 11 over 11 over 13 into 14 into 15 into 14 out 17 into 6 over 19",
        ),
        (ASYNC, "over 10 over 12 over 14"),
        (ASYNC, "over 10 into 3 over 4 over 5 over 5 over 12"),
        (ASYNC, "over 10 into 3 out 12 into 3 over 4 over 4 over 14"),
        (RECURSIVE, "over 3 over 3 over 4"),
        (GENERATOR, "over 7 over 7 into 2 over 3 over 4 over 9"),
    ],
)
def test_steps(js, client, source, steps):
    js.eval(source)
    done = in_background(js.call, "main")
    client.paused()
    taken = [f"{word} {client.step(STEPS[word])}" for word in steps.split()[::2]]
    assert " ".join(taken) == steps
    client("Debugger.disable")
    assert done() == js.call("main")


def test_continuing_to_a_place_and_changing_a_result(js, client):
    js.eval(PLAIN)
    done = in_background(js.call, "main")
    client.paused()
    client("Debugger.continueToLocation", location=client.frame()["location"] | {"lineNumber": 20})
    assert [client.paused(), client.step("stepOver"), client.frame()["returnValue"]["value"]] == [21, 21, -5]
    client("Debugger.setReturnValue", newValue={"value": "changed"})
    client("Debugger.resume")
    assert done() == "changed"


def test_blackboxed_scripts_are_stepped_through(js, client):
    js.eval("function apply(f) {\n  const result = f();\n  return result;\n}", filename="library.js")
    client("Debugger.setBlackboxPatterns", patterns=["^library"])
    in_background(js.eval, "debugger;\napply(() => {\n  return 1;\n});\n0")
    client.paused()
    assert [client.step("stepInto") for _ in range(4)] == [2, 3, 3, 5]


def test_the_calls_that_await_are_listed(js, client):
    client("Debugger.setAsyncCallStackDepth", maxDepth=32)
    js.eval("async function a() { await 0; debugger }; async function b() { await a() }")
    in_background(js.call, "b")
    client.paused()
    assert [frame["functionName"] for frame in client.pause["asyncStackTrace"]["callFrames"]] == ["b"]


VARIED = """class Stack { static made = 0; #items = [];
  constructor(...first) { Stack.made++; first.forEach(this.push, this) }
  push(item) { this.#items.push(item); return this } get size() { return this.#items.length }
  *[Symbol.iterator]() { try { yield* this.#items } finally { Stack.made += 10 } } }
class Named extends Stack { constructor({ name = "x" } = {}) { super(1, 2, 3); this.name = name } }
async function main() {
  debugger;
  const log = [], stack = new Named();
  outer: for (const item of stack) {
    switch (item) { case 1: continue; case 2: { let twice = item * 2; log.push(() => twice); break }
      default: break outer }
    for (var key in { a: 1, b: 2 }) with ({ key }) log.push(() => key);
  }
  try { using _ = { [Symbol.dispose]() { log.push(() => "disposed") } }; await Promise.reject(7) }
  catch (e) { log.push(() => e) }
  let i = 0; do i++; while (i < 2);
  return `${log.map((f) => f())} ${Stack.made} ${stack.size ?? 0} ${eval("i")}`;
}"""


@pytest.mark.parametrize("seed", range(4))
def test_stepping_and_looking_at_everything_changes_nothing(js, client, seed):
    rng = random.Random(seed)
    js.eval(VARIED)
    client("Debugger.setPauseOnExceptions", state="all")
    done = in_background(js.call, "main")
    client.paused()
    while client.stack() != ["main"] or "returnValue" not in client.frame():
        for index in range(len(client.pause["callFrames"])):
            for name in {name for _, variables in client.scopes(index) for name in variables} | {"this"}:
                assert client.evaluate(f"try {{ typeof {name} }} catch (e) {{ e.name }}", index) not in (
                    "",
                    "TypeError",
                )
        client.step(rng.choice(["stepInto"] * 4 + ["stepOver"] + ["stepOut"] * (len(client.stack()) > 1)))
    client("Debugger.resume")
    assert done() == jsengine.Context().eval(f"{VARIED}; main()").result()
