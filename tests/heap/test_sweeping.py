"""Heaps that are large enough for the threads that mark and sweep, while they are used, closed and forked."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from jsengine import Context
from tests.api.test_threads import holds_in_child
from tests.systems import posix_only

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

# Replaces old records of many sizes, and writes to others, so that live and dead cells share each page.
RECORDS = """
const records = [], COUNT = 40000;
const make = (id) => ({ id, items: Array(id % 60).fill(id), label: "record " + id, guest: null });
const isWhole = ({ id, items, label }) => label === "record " + id && items.length === id % 60 && !items.some(
  (item) => item !== id);
let turn = 0;
function replace(count) {
  for (; count--; turn++) {
    records[(turn * 7919) % COUNT] = make(turn);
    records[(turn * 31) % COUNT].guest = make(turn % 4);
  }
}
function allAreWhole() {
  return records.every((record) => isWhole(record) && (record.guest === null || isWhole(record.guest)));
}
while (records.length < COUNT) records.push(make(records.length));
"""


def with_records() -> Context:
    js = Context(jit=False)
    js.eval(RECORDS)
    return js


def run_until_sweeping(js: Context) -> None:
    collections = js.heap_stats()["full_collections"]
    while js.heap_stats()["full_collections"] == collections:
        js.call("replace", 50)


def stays_whole(js: Context, collections: int) -> bool:
    for _ in range(collections):
        run_until_sweeping(js)
    return js.call("allAreWhole") is True


def test_isolates_on_several_threads_keep_their_data_and_reuse_what_died() -> None:
    def work(_: int) -> None:
        with with_records() as js:
            assert stays_whole(js, 4)
            assert js.heap_stats()["old_bytes"] < 100 << 20

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))


def test_a_heap_closed_while_it_is_swept_leaves_its_pages_fit_for_the_next() -> None:
    for _ in range(4):
        with with_records() as js:
            assert stays_whole(js, 1)
            run_until_sweeping(js)


@posix_only
def test_both_sides_of_a_fork_finish_a_sweep() -> None:
    with with_records() as js:
        run_until_sweeping(js)
        assert holds_in_child(lambda: stays_whole(js, 2))
        assert stays_whole(js, 2)


def test_the_process_can_exit_during_a_sweep() -> None:
    program = f"from {__name__} import *; js = with_records(); run_until_sweeping(js)"
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], check=True, timeout=120)


def test_pointers_that_move_between_old_cells_during_marking_are_not_lost() -> None:
    js = Context()
    js.eval("""
    const COUNT = 60000, leaf = (id) => ({ id, text: "leaf " + id });
    const rows = Array.from({ length: COUNT }, (_, id) => ({ own: leaf(id), list: [leaf(id), leaf(id), leaf(id)] }));
    let seed = 1;
    const pick = () => rows[(seed = (Math.imul(seed, 1103515245) + 12345) >>> 1) % COUNT];
    function shuffle() {
      for (let turn = 0; turn < 20000; turn++) {
        const one = pick(), other = pick(), held = one.own;
        one.own = other.list.shift();
        other.list.splice(1, 0, turn & 3 ? held : leaf(held.id));
      }
    }
    function total() {
      const leaves = rows.flatMap((row) => [row.own, ...row.list]);
      return leaves.reduce((sum, each) => sum + (each.text === "leaf " + each.id ? each.id : NaN), 0);
    }""")
    collections = js.heap_stats()["full_collections"]
    while js.heap_stats()["full_collections"] < collections + 3:
        js.call("shuffle")
    assert js.call("total") == 4 * sum(range(60000))
