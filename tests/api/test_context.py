"""Contexts and isolates: running scripts, globals, options and closing."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import jsengine
from jsengine import ClosedError, Context, Isolate, JSError, JSSyntaxError


def test_eval_gives_the_completion_value(js: Context) -> None:
    assert js.eval("let x = 20; if (x) x + 1") == 21
    assert js.eval("var y") is None


def test_eval_runs_promise_jobs(js: Context) -> None:
    js.eval("var done = false; Promise.resolve().then(() => { done = true })")
    assert js["done"] is True


def test_jobs_run_after_a_script_throws(js: Context) -> None:
    with pytest.raises(JSError):
        js.eval("var done = false; Promise.resolve().then(() => { done = true }); throw 1")
    assert js["done"] is True


def test_call_finds_every_kind_of_declaration(js: Context) -> None:
    js.eval("const a = x => x + 1; class B { static c = { d: 5, e(x) { return this.d + x } } } function f() {}")
    assert (js.call("a", 1), js.call("B.c.e", 2), js.call("f"), js.call("Math.max", *range(50))) == (2, 7, None, 49)


@pytest.mark.parametrize(
    ("name", "message"),
    [("nope", "ReferenceError: nope is not defined"), ("Math.PI", "Math.PI is not a function"), ("Math.a.b", "'b'")],
)
def test_call_says_what_is_missing(js: Context, name: str, message: str) -> None:
    with pytest.raises(JSError, match=message):
        js.call(name)


def test_call_copies_and_waits(js: Context) -> None:
    js.eval("async function f() { await new Promise(done => setTimeout(done, 1)); return { list: [1] } }")
    js.eval("const thenable = () => ({ then: done => done([2]) })")
    assert js.call("f") == {"list": [1]}
    assert js.call("thenable") == [2]


def test_globals(js: Context) -> None:
    js.eval("let lexical = 1; const constant = 2")
    js["lexical"] = js["added"] = 5
    assert js.eval("lexical + added") == 10
    assert js.globals.added == 5
    assert "constant" in js and "console" in js and "toString" not in js
    del js["added"]
    assert "added" not in js
    with pytest.raises(KeyError):
        js["added"]
    with pytest.raises(KeyError):
        del js["added"]
    with pytest.raises(JSError, match="constant"):
        js["constant"] = 3
    with pytest.raises(JSError, match="lexical"):
        del js["lexical"]


@pytest.mark.parametrize("prefix", [b"", b"\xef\xbb\xbf", b"#!/usr/bin/env jsengine\r\n", b"\xef\xbb\xbf#!x\n"])
def test_load(js: Context, tmp_path: Path, prefix: bytes) -> None:
    path = tmp_path / "mon résumé.js"
    path.write_bytes(prefix + "var text = `é\r\n🚀`;\r\nfunction fail() { throw new Error() }".encode())
    js.load(path)
    assert js["text"] == "é\n🚀"
    with pytest.raises(JSError) as caught:
        js.call("fail")
    assert f"at fail ({path}:{3 + prefix.count(b'#!')}:25)" in caught.value.stack


def test_load_names_a_file_that_is_not_utf8(js: Context, tmp_path: Path) -> None:
    path = tmp_path / "old.js"
    path.write_bytes("1\n'é'".encode("latin-1"))
    with pytest.raises(JSSyntaxError, match=r"old\.js is not UTF-8") as caught:
        js.load(path)
    assert (caught.value.line, caught.value.column) == (2, 2)


def test_contexts_of_one_isolate_share_objects_but_not_globals() -> None:
    with Isolate() as isolate:
        first, second = Context(isolate=isolate), Context(isolate=isolate)
        second["shared"] = first.eval("var list = [1]; list")
        assert second.eval("shared.push(2); [typeof list, shared instanceof Array].join()") == "undefined,false"
        assert first.eval("list.length") == 2
        first.close()
        assert second.eval("shared[1]") == 2
    with pytest.raises(ClosedError):
        second.eval("1")


def test_handles_do_not_cross_isolates(js: Context) -> None:
    with pytest.raises(TypeError, match="another isolate"):
        js["x"] = Context().eval("({})")


def test_closing(js: Context) -> None:
    function = js.eval("x => x")
    js.close()
    js.close()
    for use in (lambda: js.eval("1"), lambda: function(1), lambda: function.name, js.run_until_idle):
        with pytest.raises(ClosedError):
            use()
    assert "closed" in repr(function) and "closed" in repr(js)


def test_closing_from_a_host_function_stops_the_script(js: Context) -> None:
    after = []
    js["close"], js["after"] = js.close, after.append
    with pytest.raises(ClosedError):
        js.eval("try { close() } finally { after(1) }")
    assert after == []


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"time_limit": 0}, ValueError),
        ({"time_limit": float("nan")}, ValueError),
        ({"time_limit": "1"}, TypeError),
        ({"memory_limit": 64}, ValueError),
        ({"memory_limit": "64M"}, TypeError),
        ({"isolate": Isolate(), "jit": False}, TypeError),
        ({"isolate": 1}, TypeError),
        ({"console": 1}, TypeError),
        ({"module_loader": "x"}, TypeError),
        ({"module_paths": [__file__]}, NotADirectoryError),
        ({"fetch": ["example.invalid"]}, ValueError),
        ({"fetch": ["https://example.invalid/path"]}, ValueError),
    ],
)
def test_bad_options(options: dict, error: type[Exception]) -> None:
    with pytest.raises(error):
        Context(**options)


def test_bad_arguments(js: Context) -> None:
    for use in (lambda: js.eval(b"1"), lambda: js.call(1), lambda: js.expose(1), lambda: pickle.dumps(js)):
        with pytest.raises(TypeError):
            use()


def test_a_script_sees_nothing_of_the_host(js: Context) -> None:
    assert not any(name in js for name in ("require", "process", "python", "std", "os", "Deno"))
    with pytest.raises(JSError, match="no module_paths"):
        js.eval(f"import({__file__!r})").result()


def test_heap_stats(js: Context) -> None:
    js.eval("var big = new ArrayBuffer(1 << 24)")
    before = js.heap_stats()
    js["big"] = None
    js.collect_garbage()
    after = js.heap_stats()
    assert before["used_bytes"] - after["used_bytes"] > 1 << 23
    assert after["full_collections"] > before["full_collections"]


def test_starting_imports_almost_nothing() -> None:
    program = (
        "import os, sys; before = set(sys.modules); import jsengine; jsengine.Context().eval('1');"
        "print(*(name for name in set(sys.modules) - before if 'jsengine' not in name and 'cython' not in name))"
    )
    root = Path(jsengine.__file__).parents[1]
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True, cwd=root)
    assert not {"typing", "re", "asyncio", "inspect", "threading", "json", "llvmlite"} & set(imported.stdout.split())
