"""Script."""

import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from jsengine import ClosedError, Context, JSError, JSSyntaxError, MemoryLimitError, Script, TimeLimitError


def test_it_runs_in_any_context_and_any_number_of_times(js_in_every_mode: Context) -> None:
    script = Script("var count = (globalThis.count ?? 0) + 1; [count].map((n) => n * 10)[0]")
    assert [script.run(js_in_every_mode), script.run(js_in_every_mode), script.run(Context())] == [10, 20, 10]
    assert script.run(Context(isolate=js_in_every_mode.isolate)) == 10


def test_runs_share_no_literals(js: Context) -> None:
    script = Script("[((parts) => parts)`a`, /a/g, [1]]")
    first, second = script.run(js), script.run(js)
    assert all(a != b for a, b in zip(first, second, strict=True))


def test_it_drains_jobs_and_keeps_the_rules_for_declarations(js: Context) -> None:
    script = Script("let state = 'started'; Promise.resolve().then(() => (state = 'done')); state")
    assert (script.run(js), js["state"]) == ("started", "done")
    with pytest.raises(JSError, match="already been declared"):
        script.run(js)


def test_a_syntax_error_is_raised_at_once() -> None:
    with pytest.raises(JSSyntaxError) as caught:
        Script("1;\nfunction unused() { let let }", filename="bad.js")
    assert (caught.value.filename, caught.value.line) == ("bad.js", 2)


def test_from_file(tmp_path: Path, js: Context) -> None:
    path = tmp_path / "thrower.js"
    path.write_bytes("\ufeff#!/bin/js\r\nthrow new Error('🚀')".encode())
    script = Script.from_file(path)
    assert (script.filename, script.source) == (str(path), "#!/bin/js\r\nthrow new Error('🚀')")
    with pytest.raises(JSError, match="🚀") as caught:
        script.run(js)
    assert f"{path}:2:" in caught.value.stack


def test_the_limits_of_the_context_apply() -> None:
    with pytest.raises(TimeLimitError):
        Script("for (;;);").run(Context(time_limit=0.02))
    with pytest.raises(TimeLimitError):
        Script("for (;;);").run(Context(), time_limit=0.02)
    with pytest.raises(MemoryLimitError):
        Script(f"/*{' ' * 9_000_000}*/").run(Context(memory_limit=4 << 20))


def test_wrong_arguments(js: Context) -> None:
    with pytest.raises(TypeError, match="must be str, not bytes"):
        Script(b"1")
    with pytest.raises(TypeError, match="takes a Context"):
        Script("1").run(js.isolate)
    js.close()
    with pytest.raises(ClosedError):
        Script("1").run(js)


def test_its_functions_outlive_it(js: Context) -> None:
    function = pickle.loads(pickle.dumps(Script("(n) => () => n + 1"))).run(js)
    gc.collect()
    assert function(1)() == 2


def test_threads_compile_its_functions_while_it_is_pickled() -> None:
    functions = ", ".join(f"function () {{ return () => {number} }}" for number in range(1000))
    script = Script(f"[{functions}].reduce((sum, make) => sum + make()(), 0)")

    def work(turn: int) -> int:
        return (pickle.loads(pickle.dumps(script)) if turn % 2 else script).run(Context())

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(16))) == {sum(range(1000))}
