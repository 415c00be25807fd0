"""When code is compiled and dropped, and how the compiler's thread lives with the rest of the process."""

import os
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import jsengine
from jsengine import inspector
from tests.inspector.test_recording import events_of
from tests.modes import BACK_END_MODES, MODES
from tests.systems import HAS_QUICK_BACK_END, posix_only

SUM = "function sum(a) { let s = 0; for (let i = 0; i < a.length; i++) s += a[i]; return s }"
HEAT_SUM = "for (let i = 0, a = Array(200).fill(1); i < 2000; i++) sum(a)"
PATIENCE_SECONDS = 120
# Leaves the compiler's thread at work.
BUSY = """
import os, sys, jsengine
js = jsengine.Context()
js.eval(f"function long(a) {{ for (let i = 0; i < 9; i++) {{ {'a.x = a.x * 3 + 1 & 255;' * 300} }} }}")
while "llvmlite" not in sys.modules:
    js.eval("for (let i = 0; i < 2000; i++) long({ x: 1 })")
"""


def heat_until_optimized(js: jsengine.Context, name: str, script: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while inspector.tier(js.eval(name)) != "optimized":
        assert time.monotonic() < deadline
        js.eval(script)


def run_python(script: str, **environment: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE_SECONDS, env=os.environ | environment, check=True
    )


def test_hot_function_is_optimized_and_survives_other_types() -> None:
    with jsengine.Context() as js:
        js.eval(SUM)
        assert inspector.tier(js.eval("sum")) == "lazy"
        heat_until_optimized(js, "sum", HEAT_SUM)
        assert js.eval("sum([1, 2, 'x', 3])") == "3x3"
        assert js.eval("sum([2147483647, 1])") == 2147483648


def test_isolates_on_several_threads_share_the_compiler() -> None:
    def work(number: int) -> object:
        with jsengine.Context() as js:
            js.eval(SUM)
            heat_until_optimized(js, "sum", HEAT_SUM)
            return js.eval(f"sum([{number}, 1])")

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, range(3))) == [1, 2, 3]


def test_broken_assumption_drops_the_code_until_it_is_hot_again() -> None:
    with jsengine.Context() as js:
        js.eval("var step = 1; function next(x) { return x + step }; next(1)")
        assert inspector.optimize(js.eval("next"))
        js.eval("step = 2")
        assert inspector.tier(js.eval("next")) == "interpreted"
        assert js.eval("next(1)") == 3
        heat_until_optimized(js, "next", "[...Array(1e5).keys()].forEach(next)")


@pytest.mark.parametrize("body", ["for (;;) n++", "for (;;) [n]", "return n > 60 || (spin(n + 1), spin(n + 1))"])
def test_time_limit_stops_compiled_code(body: str) -> None:
    with jsengine.Context(time_limit=0.5) as js:
        js.eval(f"function spin(n) {{ if (n > 99) return; {body} }}")
        with pytest.raises(jsengine.TimeLimitError):
            js.eval("spin(0)")
        assert inspector.optimize(js.eval("spin"))
        with pytest.raises(jsengine.TimeLimitError):
            js.eval("spin(0)")


@pytest.mark.parametrize(
    "body",
    [
        "for (;;) for (let i = 0; i < bytes.length; i++) bytes[i] += 3",
        "list.forEach(a => list.forEach(b => list.some(c => a + b + c < 0)))",
        "for (const item of (function* () { for (;;) yield 1 })()) n += item",
        "for (;;) try { throw n } catch { n ^= 1 }",
        "(async () => { for (;;) await n })()",
    ],
)
def test_time_limit_stops_compiled_loops_of_every_form(body: str) -> None:
    with MODES["eager-jit"].active(), jsengine.Context(time_limit=0.3) as js:
        js.eval(f"var bytes = new Uint8Array(1 << 22), list = Array(1e4).fill(1); function spin(n) {{ {body} }}")
        for _ in range(3):
            with pytest.raises(jsengine.TimeLimitError):
                js.eval("spin(0)")
        assert inspector.tier(js.eval("spin")) == "optimized"


def test_hot_generator_runs_in_compiled_code_between_its_yields() -> None:
    script = """
        import jsengine
        js = jsengine.Context()
        js.eval("function* count() { for (let n = 0; n < 1000; n++) yield n }")
        print(js.eval("Array(9).fill().map(() => Math.max(...count())).pop()"))
    """
    finished = run_python(script, JSENGINE_EAGER_JIT="quick", JSENGINE_JIT_LOG="units")
    assert finished.stdout == "999\n" and "count@" in finished.stderr


def test_short_job_is_optimized_without_llvm() -> None:
    script = f"""
        import sys, jsengine
        from jsengine import inspector
        js = jsengine.Context()
        js.eval({SUM!r})
        while inspector.tier(js.eval("sum")) != "optimized":
            js.eval({HEAT_SUM!r})
        print("llvmlite" in sys.modules)
    """
    assert run_python(script).stdout == f"{not HAS_QUICK_BACK_END}\n"


def test_code_that_stays_hot_goes_to_llvm() -> None:
    with jsengine.Context() as js:
        js.eval(SUM)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            with inspector.record(js) as recording:
                js.eval("for (let i = 0, a = Array(1e5).fill(1); i < 200; i++) sum(a)")
            if any(event.is_thorough for event in recording._finished_trace().tier_ups):
                break
            assert time.monotonic() < deadline


def test_code_that_stays_cold_is_dropped_and_code_in_use_is_kept() -> None:
    with jsengine.Context() as js:
        cold, warm = js.eval("x => x + 1"), js.eval("x => x + 2")
        assert inspector.optimize(cold) and inspector.optimize(warm)
        for _ in range(8):
            assert warm(1) == 3
            js.collect_garbage()
        assert (inspector.tier(cold), inspector.tier(warm)) == ("interpreted", "optimized")
        assert cold(1) == 2


def test_forced_exits_are_taken() -> None:
    with MODES["forced-deopt"].active(), jsengine.Context() as js, inspector.record(js) as recording:
        assert js.eval(f"{SUM}; Array(50).fill([1, 2, 3]).map(sum).pop()") == 6
    assert events_of(recording, "deoptimization")


def test_memory_limit_stops_compiled_code() -> None:
    with jsengine.Context(memory_limit=32 << 20) as js:
        js.eval("function grow(n) { let list = null; while (n--) list = { list }; return !list }; grow(9)")
        assert inspector.optimize(js.eval("grow"))
        with pytest.raises(jsengine.MemoryLimitError):
            js.eval("grow(1e9)")


def test_without_jit_nothing_is_loaded() -> None:
    script = f"""
        import sys, jsengine
        from jsengine import inspector
        js = jsengine.Context(jit=False)
        js.eval({SUM!r})
        for _ in range(30):
            js.eval({HEAT_SUM!r})
        print(inspector.optimize(js.eval("sum")), "llvmlite" in sys.modules)
    """
    assert run_python(script).stdout == "False False\n"


def test_guess_that_feedback_cannot_correct_is_given_up() -> None:
    script = """
        import jsengine
        jsengine.Context().eval('''
            function code(text, index) { return text.length * 2 + text.charCodeAt(index) }
            Array(200).fill(9).forEach(index => code.apply(null, ["abc", index]))
        ''')
    """
    log = run_python(script, JSENGINE_EAGER_JIT="1", JSENGINE_JIT_LOG="units").stderr
    assert 1 < sum(line.startswith("code:") for line in log.splitlines()) <= 3


def test_exit_while_compiling_is_quiet() -> None:
    assert run_python(BUSY).stderr == ""


@posix_only
def test_both_sides_of_a_fork_can_compile() -> None:
    script = """
from jsengine import inspector
child = os.fork()
optimized = inspector.optimize(js.eval("long"))
if child == 0:
    os._exit(0 if optimized else 1)
print(optimized, os.waitpid(child, 0)[1])
"""
    assert run_python(BUSY + script).stdout == "True 0\n"


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's mappings")
def test_code_is_never_writable_and_is_freed_with_its_function() -> None:
    def mappings() -> list[list[str]]:
        with open("/proc/self/maps", encoding="utf-8") as lines:
            return [fields for line in lines if len(fields := line.split()) == 5 and "x" in fields[1]]

    def executable_bytes() -> int:
        return sum(int(end, 16) - int(start, 16) for start, end in (fields[0].split("-") for fields in mappings()))

    with jsengine.Context() as js:
        before, others = executable_bytes(), mappings()
        for number in range(20):
            assert inspector.optimize(js.eval(f"(globalThis.kept ??= [])[{number}] = x => x + {number}"))
        assert not any("w" in fields[1] for fields in mappings() if fields not in others)
        grown = executable_bytes() - before
        js.eval("kept = null")
        js.collect_garbage()
        assert executable_bytes() - before < grown / 2


@pytest.mark.parametrize(
    "function",
    [
        "(a, b) => a * b + 0.5",
        "(a, b) => a ^ b",
        "(a, b) => Math.max(a, b)",
        "(a, b) => { let h = 0; for (let i = 0; i < 3; i++) h = (h * 31 + a ^ b) >>> 0; return [h, h % 1000] }",
        "(a, b) => { const list = [a, , b]; return [list.pop(), list.pop(), list.pop(), list.pop(), list.length] }",
    ],
)
@pytest.mark.parametrize("warm_up", ["1, 2", "-1.5, 4e9"])
@pytest.mark.parametrize("mode", BACK_END_MODES)
def test_each_back_end_agrees_with_the_interpreter(function: str, warm_up: str, mode: str) -> None:
    values = "[0, -0, 1, -1, 2 ** 31, 2 ** 32 + 5, -(2 ** 53), 1e19, 1e300, 0.5, 5e-324, Infinity, NaN, null, '3']"
    outcomes = []
    for jit in (False, True):
        with BACK_END_MODES[mode].active(), jsengine.Context(jit=jit) as js:
            js.eval(f"var f = {function}, values = {values}; for (let i = 0; i < 9; i++) f({warm_up})")
            assert inspector.optimize(js.eval("f")) == jit
            outcomes.append(repr(js.eval("values.flatMap(a => values.map(b => f(a, b)))")))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("use", ["() => kept.big[0]", "holder => holder.read()"])
def test_optimized_code_does_not_keep_what_the_script_has_dropped(use: str) -> None:
    with jsengine.Context(memory_limit=16 << 20) as js:
        js.eval("function make() { const big = new Uint8Array(10 << 20); return { big, read: () => big[0] } }")
        js.eval("function count() { return make().big.length }; count()")
        js.eval(f"var kept = make(), use = {use}; for (let i = 0; i < 9; i++) use(kept)")
        assert inspector.optimize(js.eval("use"))
        js["kept"] = None
        assert js.call("count") == 10 << 20
