"""Whatever a heap holds comes back, in every mode and in another process."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import workloads
from jsengine import Context, Script, Snapshot
from jsengine.api.storage.images import context_image
from tests.modes import MODES

TESTS = Path(__file__).parents[1]
KINDS = [TESTS / "assertions.js", TESTS / "image" / "kinds.js"]
# In these modes the others take much longer.
SMALL_LIBRARIES = ["dayjs", "diff", "mustache"]

needs_workloads = pytest.mark.skipif(not workloads.are_installed(), reason=workloads.HOW_TO_GET)


def check_all_kinds(snapshot: Snapshot, jit: bool) -> None:
    with Context(snapshot=snapshot, jit=jit, time_limit=300) as js:
        names = js.call("Object.keys", js["cases"])
        assert len(names) > 20
        for name in names:
            js.call("checkCase", name)
            js.collect_garbage()


@pytest.mark.parametrize("mode_name", MODES)
def test_every_kind_comes_back(mode_name: str) -> None:
    mode = MODES[mode_name]
    scripts = list(map(Script.from_file, KINDS))
    plain = Snapshot(*scripts)
    with mode.active():
        check_all_kinds(plain, mode.jit)
        made_in_mode = Snapshot(*scripts, jit=mode.jit)
    # The checks change what they look at, so the second copy shows that the first was private.
    for _ in range(2):
        check_all_kinds(made_in_mode, False)


def run_elsewhere(code: str, *arguments: object) -> object:
    """Addresses differ there, so a pointer that the image did not relocate shows."""
    command = [sys.executable, "-c", f"import json, sys, jsengine\n{code}", *map(str, arguments)]
    return json.loads(subprocess.run(command, cwd=TESTS.parent, stdout=subprocess.PIPE, check=True).stdout)


def test_every_kind_comes_back_in_another_process(tmp_path: Path) -> None:
    Snapshot(*map(Script.from_file, KINDS)).save(tmp_path / "kinds")
    # This writes the image of a heap that was itself restored.
    Snapshot.open(tmp_path / "kinds").save(tmp_path / "kinds")
    code = """
js = jsengine.Context(snapshot=jsengine.Snapshot.open(sys.argv[1]))
print(len([js.call("checkCase", name) for name in js["cases"]]))
"""
    assert run_elsewhere(code, tmp_path / "kinds") > 20


def library_snapshot(name: str, *more: str) -> Snapshot:
    return Snapshot(*map(Script.from_file, workloads.library_files(name)), *more, jit=False)


@needs_workloads
@pytest.mark.parametrize("name", workloads.LIBRARIES)
def test_library_in_another_process(name: str, tmp_path: Path) -> None:
    library_snapshot(name, "run(1)").save(tmp_path / name)
    code = """
js = jsengine.Context(snapshot=jsengine.Snapshot.open(sys.argv[1]), jit=False)
first = js.call("run", 1)
js.collect_garbage()
print(json.dumps([first, js.call("run", 2)]))
"""
    assert list(map(workloads.digest, run_elsewhere(code, tmp_path / name))) == workloads.EXPECTED[name][:2]


@needs_workloads
@pytest.mark.parametrize("mode_name", ["gc-stress", "eager-jit"])
@pytest.mark.parametrize("name", SMALL_LIBRARIES)
def test_library_in_mode(name: str, mode_name: str) -> None:
    snapshot, mode = library_snapshot(name), MODES[mode_name]
    with mode.active(), Context(snapshot=snapshot, jit=mode.jit, time_limit=300) as js:
        assert workloads.digest(js.call("run", 1)) == workloads.EXPECTED[name][0]


@pytest.mark.parametrize(
    ("value", "named"),
    [(len, "the function 'len'"), (memoryview(bytearray(1)), "an ArrayBuffer whose memory")],
)
def test_a_pointer_with_no_rule_is_refused(js: Context, value: object, named: str) -> None:
    js["kept"] = value
    with pytest.raises(TypeError, match=named):
        context_image(js, (), (), {})


def test_a_long_chain_needs_no_stack() -> None:
    snapshot = Snapshot("var list = null; for (let n = 0; n < 200000; n++) list = { n, next: list }")
    assert Context(snapshot=snapshot).eval("let count = 0; for (; list; list = list.next) count++; count") == 200_000


def test_what_a_snapshot_held_can_be_collected() -> None:
    snapshot = Snapshot("var data = [new Uint8Array(8e6), Array(1e6).fill(0)], ref = new WeakRef(data[0])")
    with Context(snapshot=snapshot) as js:
        before = js.heap_stats()
        js.eval("data = null")
        js.collect_garbage()
        after = js.heap_stats()
        assert js.eval("ref.deref()") is None
    assert before["external_bytes"] - after["external_bytes"] >= 7.9e6
    assert before["large_bytes"] - after["large_bytes"] >= 8e6


def test_nothing_past_the_end_of_a_buffer_is_saved(js: Context) -> None:
    js.eval("var buffer = new ArrayBuffer(1024, { maxByteLength: 1024 }); new Uint8Array(buffer).fill(0xCD, 512)")
    js.eval("buffer.resize(512)")
    assert b"\xcd" * 8 not in bytes(context_image(js, (), (), {}))
