"""Snapshot, and the contexts that start from one."""

import asyncio
import gc
import os
import time
from pathlib import Path
from unittest.mock import patch

import pytest

from jsengine import Context, Isolate, JSError, MemoryLimitError, Script, Snapshot, TimeLimitError
from tests.systems import posix_only


def test_scripts_run_in_order_and_only_once() -> None:
    lines: list[str] = []
    snapshot = Snapshot(
        Script("const drawn = Math.random(); let log = ['a']", "first.js"),
        "log.push('b'); Promise.resolve().then(() => log.push('job')); console.log('built')",
        console=lambda level, text: lines.append(text),
    )
    first, second = Context(snapshot=snapshot), Context(snapshot=snapshot)
    assert first.eval("log.join()") == "a,b,job"
    assert first["drawn"] == second["drawn"]
    assert lines == ["built"]
    assert [script.filename for script in snapshot.scripts] == ["first.js", "<script>"]


def test_with_no_scripts() -> None:
    assert Context(snapshot=Snapshot()).eval("[1, 2].join(btoa('a'))") == "1YQ==2"


def test_copies_share_no_state() -> None:
    snapshot = Snapshot("Math.random(); var state = [[0], new Uint8Array(1), new Int8Array(new SharedArrayBuffer(1))]")
    copies = [Context(snapshot=snapshot) for _ in range(3)]
    assert [js.eval("state.map((items) => ++items[0]).join()") for js in copies] == ["1,1,1"] * 3
    assert len({js.eval("Math.random()") for js in copies}) == 3


def test_a_context_outlives_its_snapshot() -> None:
    js = Context(snapshot=Snapshot("function later() { return eval('later.name') }"))
    gc.collect()
    assert js.call("later") == "later"


@posix_only
def test_the_time_zone_is_that_of_the_copy() -> None:
    try:
        with patch.dict(os.environ, TZ="AAA-3"):
            time.tzset()
            snapshot = Snapshot("var date = new Date(0), before = date.getHours()")
        with patch.dict(os.environ, TZ="BBB-7"):
            time.tzset()
            assert Context(snapshot=snapshot).eval("[before, date.getHours()].join()") == "3,7"
    finally:
        time.tzset()


def test_a_copy_has_its_own_options() -> None:
    snapshot = Snapshot("const { log } = console; log('before'); var large = Array(1e6).fill(0)", console=lambda *_: 0)
    lines: list[tuple[str, str]] = []
    js = Context(snapshot=snapshot, time_limit=0.2, console=lambda *line: lines.append(line))
    js.eval("log('after', { a: 1 })")
    assert lines == [("log", "after { a: 1 }")]
    with pytest.raises(TimeLimitError):
        js.eval("for (;;);")
    with pytest.raises(MemoryLimitError, match="The snapshot needs"):
        Context(snapshot=snapshot, memory_limit=4 << 20)
    with pytest.raises(MemoryLimitError):
        Context(snapshot=snapshot, memory_limit=12 << 20).eval("large.concat(0)")


def test_permissions_are_not_inherited(tmp_path: Path) -> None:
    (tmp_path / "one.cjs").write_text("exports.value = 1")
    (tmp_path / "two.cjs").write_text("exports.value = 2")
    snapshot = Snapshot(
        "const load = require, one = load('./one.cjs'), get = fetch",
        module_paths=[tmp_path],
        fetch=["http://127.0.0.1"],
    )
    js = Context(snapshot=snapshot)
    assert js.eval("one.value") == 1
    with pytest.raises(JSError, match="no module_paths"):
        js.eval("load('./two.cjs')")
    assert js.eval("get === fetch") and not js._services().options.fetch
    assert Context(snapshot=snapshot, module_paths=[tmp_path]).eval("load('./one.cjs') === one")


def test_require_exists_where_the_copy_can_load_modules(tmp_path: Path) -> None:
    assert Context(snapshot=Snapshot(), module_paths=[tmp_path]).eval("typeof require") == "function"
    assert Context(snapshot=Snapshot(module_paths=[tmp_path])).eval("typeof require") == "undefined"


def test_modules(tmp_path: Path) -> None:
    (tmp_path / "data.json").write_text("[5]")
    (tmp_path / "counter.mjs").write_text(
        "import data from './data.json' with { type: 'json' }; export * as self from './counter.mjs';"
        "export let count = data[0]; export const add = () => ++count, meta = import.meta;"
    )
    snapshot = Snapshot("import('./counter.mjs').then((module) => (counter = module).add())", module_paths=[tmp_path])
    js = Context(snapshot=snapshot, module_paths=[tmp_path])
    assert (js.call("counter.add"), js.import_module("./counter.mjs").self.count) == (7, 7)
    assert js.eval("counter.meta.resolve('./data.json')").endswith("/data.json")


def test_an_error_of_the_host_that_a_script_kept(tmp_path: Path) -> None:
    snapshot = Snapshot("try { require('absent') } catch (error) { var kept = error }", module_paths=[tmp_path])
    with pytest.raises(JSError, match="Cannot find module 'absent'"):
        Context(snapshot=snapshot).eval("throw kept")


def test_a_timer_of_the_copy_does_not_take_an_old_number() -> None:
    js = Context(snapshot=Snapshot("var old = setTimeout(() => {}), fired = false; clearTimeout(old)"))
    js.eval("setTimeout(() => (fired = true)); clearTimeout(old)")
    js.run_until_idle()
    assert js["fired"]


def test_host_functions_can_be_added_to_a_copy() -> None:
    js = Context(snapshot=Snapshot("async function total(sku) { return 2 * await price(sku) }"))

    @js.expose
    async def price(sku: str) -> int:
        return len(sku)

    assert asyncio.run(js.call_async("total", "tea")) == 6


def test_in_a_shared_isolate() -> None:
    snapshot, isolate = Snapshot("var list = [1]"), Isolate()
    first, second = Context(snapshot=snapshot, isolate=isolate), Context(snapshot=snapshot, isolate=isolate)
    second["other"] = first["list"]
    assert second.eval("other.push(2); [list, other].join(' ')") == "1 1,2"


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("setTimeout(() => {}, 1000)", "a pending timer"),
        ("setInterval(() => {})", "a pending timer"),
        ("Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0)", "a pending Atomics.waitAsync"),
    ],
)
def test_what_cannot_be_saved_is_named(source: str, named: str) -> None:
    with pytest.raises(TypeError, match=named):
        Snapshot(source)


def test_a_script_that_fails() -> None:
    with pytest.raises(JSError, match="broken"):
        Snapshot("throw new Error('broken')")
    with pytest.raises(TimeLimitError):
        Snapshot("for (;;);", time_limit=0.02)


def test_wrong_arguments() -> None:
    with pytest.raises(TypeError, match="Script.from_file"):
        Snapshot(Path("library.js"))
    with pytest.raises(TypeError, match="takes no isolate"):
        Snapshot(isolate=Isolate())
    with pytest.raises(TypeError, match="time_limt"):
        Snapshot(time_limt=1)
    with pytest.raises(TypeError, match="must be a Snapshot"):
        Context(snapshot="library.snapshot")
