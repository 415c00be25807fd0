"""A snapshot carries the optimized code of its scripts."""

import subprocess
import sys

import pytest

from jsengine import Context, Snapshot, inspector

LIBRARY = """
class Point { constructor(x) { this.x = x } get twice() { return this.x * 2 } }
const bytes = new Uint8Array([3, 4]), shapes = "abcdef".split("").map((key, x) => ({ [key]: 0, x }));
var scale = 2;
function* numbers(end) { for (let at = 0; at < end; at++) yield at }
const adder = (amount) => (value) => value + amount;
function work(n) {
  let total = bytes[n & 1] * scale + Math.round(Math.sin(n) * 0) + new Point(n).twice + adder(n)(1);
  for (const at of numbers(6)) total += shapes[at].x;
  return typeof n === "number" && /^\\d+$/.test(`${n}`) ? total : -1;
}
for (let n = 0; n < 300000; n++) work(n & 255);
"""
USE = """
import sys, jsengine
js = jsengine.Context(snapshot=jsengine.Snapshot.open(sys.argv[1]))
print(jsengine.inspector.tier(js["work"]), js.call("work", 5), js.call("work", 0.5))
"""


@pytest.fixture(scope="module")
def snapshot():
    return Snapshot(LIBRARY)


def test_copy_starts_optimized_and_has_its_own_state(snapshot):
    first, second = Context(snapshot=snapshot), Context(snapshot=snapshot)
    assert inspector.tier(first["work"]) == "optimized"
    first.eval("bytes[1] = 5; scale = 10")
    assert (first.call("work", 5), second.call("work", 5)) == (81, 39)


def test_code_runs_in_another_process(snapshot, tmp_path):
    snapshot.save(tmp_path / "saved")
    output = subprocess.run([sys.executable, "-c", USE, tmp_path / "saved"], capture_output=True, text=True)
    assert output.stdout.split() == ["optimized", "39", "-1"], output.stderr


def test_copy_without_jit_does_not_use_it(snapshot):
    js = Context(snapshot=snapshot, jit=False)
    assert (js.call("work", 5), inspector.tier(js["work"])) == (39, "interpreted")


def test_snapshot_of_a_copy_keeps_it(snapshot):
    js = Context(snapshot=Snapshot("var more = 1", snapshot=snapshot))
    assert (inspector.tier(js["work"]), js.call("work", 5)) == ("optimized", 39)
