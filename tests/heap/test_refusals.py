"""A system that runs out of memory, or of addresses, before the limit does."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and a limit on addresses")

MOST_MAPPINGS = int(Path("/proc/sys/vm/max_map_count").read_text()) if sys.platform == "linux" else 0
few_mappings = pytest.mark.skipif(not 60_000 < MOST_MAPPINGS < 100_000, reason="needs the usual limit on mappings")

PRELUDE = """
import re, resource, jsengine

def allow(megabytes):
    used = int(re.findall(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[0]) << 10
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20),) * 2)

def is_refused(function, *arguments):
    try:
        function(*arguments)
    except jsengine.MemoryLimitError as error:
        assert "system refused" in str(error), error
        return True
    except jsengine.JSError as error:
        assert error.name == "RangeError", error
        return True
    return False
"""
HOARDS = {
    "small cells": "for (var hoard; ; ) hoard = { hoard }",
    "large cells": "for (var hoard; ; ) hoard = { hoard, items: Array(1e4).fill(0) }",
    "buffers": "for (var hoard; ; ) hoard = { hoard, buffer: new ArrayBuffer(200) }",
    "large buffers": "for (var hoard; ; ) hoard = { hoard, buffer: new ArrayBuffer(2e7) }",
    "keys": "for (var hoard = {}, i = 0; ; i++) hoard['k' + i] = i",
    "symbols": "for (var hoard = {}; ; ) hoard[Symbol()] = 0",
    "sparse elements": "for (var hoard = [], i = 0; ; i++) hoard[4e9 - i] = i",
    "text": "for (var hoard = 'ab'; ; ) hoard = [hoard, hoard, hoard.repeat(2)].join().toUpperCase()",
}


def run(program):
    command = [sys.executable, "-c", PRELUDE + program]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=600)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.split()


@pytest.mark.parametrize("kind", HOARDS)
def test_the_script_is_stopped_and_the_context_goes_on(kind):
    assert run(f"""
allow(260)
js = jsengine.Context()
for _ in range(2):
    assert is_refused(js.eval, {HOARDS[kind]!r})
    js["hoard"] = None
    print(js.eval("Array.from({{ length: 1e5 }}, (_, i) => ({{ i }})).length"))
""") == ["100000"] * 2


@pytest.mark.parametrize(
    "make",
    [
        "lambda: jsengine.Context()",
        "lambda isolate=jsengine.Isolate(): jsengine.Context(isolate=isolate)",
        "lambda base=jsengine.Snapshot('var a = Array.from(Array(2e5), () => ({}))'): jsengine.Context(snapshot=base)",
    ],
    ids=["own isolate", "shared isolate", "snapshot"],
)
def test_contexts_are_made_until_there_is_no_room(make):
    assert run(f"""
make, made = {make}, []
# For a moment, the C library takes 128 MB of addresses for each thread that the engine starts.
jsengine.Context().eval("for (const end = Date.now() + 50; Date.now() < end; );")
allow(200)
while not is_refused(lambda: made.append(make())):
    pass
assert len(made) > 3 and len(bytearray(4 << 20))
for js in made:
    js.close()
del js, made, make
print(jsengine.Context().eval("6 * 7"))
""") == ["42"]


def test_small_calls_cannot_use_up_the_reserve():
    assert run("""
allow(300)
contexts = [jsengine.Context() for _ in range(8)]
grow = [js.eval("var hoard; () => { hoard = [hoard, Array(900)]; }") for js in contexts]
refusals = 0
while refusals < 200:
    refusals += sum(map(is_refused, grow))
for js in contexts:
    js.close()
print(jsengine.Context().eval("6 * 7"))
""") == ["42"]


def test_threads_that_all_want_the_last_of_it():
    assert run("""
import threading
from concurrent.futures import ThreadPoolExecutor
allow(1000)
together = threading.Barrier(4, lambda: allow(100))

def hoard(_):
    js = jsengine.Context()
    together.wait()
    return is_refused(js.eval, "for (var hoard; ; ) hoard = { hoard }")

with ThreadPoolExecutor(4) as pool:
    print(*pool.map(hoard, range(4)))
""") == ["True"] * 4


def test_with_nothing_left_there_is_still_room_to_recurse():
    assert run("""
import mmap
js = jsengine.Context(jit=False)
deep = js.eval("() => { (function down() { [0].forEach(down); })(); }")
allow(8)
taken = []
try:
    while True:
        taken.append(mmap.mmap(-1, 1 << 16))
except OSError:
    del taken[-16:]
print(is_refused(deep))
""") == ["True"]


def test_too_little_for_a_first_context():
    assert run("allow(30); print(is_refused(jsengine.Context))") == ["True"]


def test_webassembly_memories_take_only_what_they_use():
    assert run("""
allow(1000)
js = jsengine.Context()
print(js.eval('''
  const memories = Array.from({ length: 200 }, () => new WebAssembly.Memory({ initial: 1 }));
  memories.push(new WebAssembly.Memory({ initial: 1, maximum: 65536, shared: true }));
  for (const memory of [memories[0], memories[100], memories[200]]) {
    new Uint8Array(memory.buffer)[5] = 7;
    for (let i = 0; i < 16; i++) memory.grow(100);
    new Uint8Array(memory.buffer)[1e8] = 8;
  }
  const bytes = new Uint8Array(memories[100].buffer);
  [bytes[5], bytes[1e8], bytes.length >> 16].join()'''))
print(is_refused(js.eval, "memories[1].grow(16000)"), js.eval("memories[1].grow(1)"))
""") == ["7,8,1601", "True", "1"]


def test_too_little_for_icu():
    assert run("js = jsengine.Context(); allow(3); print(is_refused(js.eval, 'new Intl.Collator'))") == ["True"]


@few_mappings
def test_a_process_that_may_have_no_more_mappings():
    assert run("""
import mmap
js = jsengine.Context()
js.eval("new Intl.Collator")
taken = [None] * 100_000
try:
    for index in range(len(taken)):
        taken[index] = mmap.mmap(-1, 4096)
except OSError:
    pass
is_refused(js.eval, "for (const zone of Intl.supportedValuesOf('timeZone')) Temporal.Now.plainDateISO(zone)")
print(is_refused(js.eval, "for (var hoard; ; ) hoard = { hoard }"))
del taken
js["hoard"] = None
print(js.eval("Array.from({ length: 1e5 }, (_, i) => ({ i })).length"))
""") == ["True", "100000"]


@few_mappings
def test_scripts_leave_the_host_some_mappings():
    assert run("""
import mmap
js = jsengine.Context()
taken = [mmap.mmap(-1, 4096) for _ in range(40_000)]
js["code"] = bytes.fromhex("0061736d010000000105016000017f03020100070501016600000a06010400412a0b")
instantiate = "new WebAssembly.Instance(new WebAssembly.Module(code)).exports.f"
print(is_refused(js.eval, f"for (var hoard = []; ; ) hoard[hoard.push({instantiate}) - 1]()"))
print(len([mmap.mmap(-1, 4096) for _ in range(200)]))
js["hoard"] = None
js.collect_garbage()
print(js.eval(f"{instantiate}()"))
""") == ["True", "200", "42"]
