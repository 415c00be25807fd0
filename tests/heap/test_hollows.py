"""`collect_garbage()` gives the system back what a context does not use, even between the cells that it does."""

import re
import sys
from pathlib import Path

import pytest

from jsengine import Context

SCATTER = """var kept = [];
function scatter(count, period) {
  const all = Array.from({ length: count }, (_, i) => ({ i, name: "n" + i, items: Array(i % 7).fill(i) }));
  settle();
  for (let i = 0; i < count; i += period) kept.push(all[i]);
}
const isWhole = () => kept.every(({ i, name, items }) => name === "n" + i && `${items}` === `${Array(i % 7).fill(i)}`);
"""


def resident_bytes():
    return int(re.findall(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[0]) << 10


def scattering(**options):
    js = Context(**options)
    js["settle"] = js.collect_garbage
    js.eval(SCATTER)
    return js


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_pages_with_a_few_survivors_are_mostly_given_back():
    js = scattering(jit=False)
    js.call("scatter", 300_000, 500)
    before, used = resident_bytes(), js.heap_stats()["old_bytes"]
    js.collect_garbage()
    held = js.heap_stats()["old_bytes"]
    assert held > used / 2
    assert before - resident_bytes() > held / 2
    assert js.eval("isWhole()")


@pytest.mark.parametrize("stress", ["0", "1"])
def test_the_room_is_used_again(stress, monkeypatch):
    monkeypatch.setenv("JSENGINE_GC_STRESS", stress)
    js, sizes = scattering(jit=False), []
    for period in 97, 101, 211, 89, 307, 131:
        js.call("scatter", 300 if stress == "1" else 20_000, period)
        js.collect_garbage()
        sizes.append(js.heap_stats()["old_bytes"])
    assert js.eval("isWhole()")
    assert sizes[-1] < sizes[0] * 1.3
