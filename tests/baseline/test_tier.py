"""When baseline code is made and freed, and that limits and stack traces hold in it."""

import threading
from pathlib import Path

import pytest

import jsengine
from jsengine import inspector
from tests.modes import MODES

# Enough calls of a small function for the baseline tier, and too few for the optimizer.
WARM_UP = "for (let i = 0; i < 1500; i++) "
MIB = 1 << 20


def has_baseline_tier() -> bool:
    with MODES["eager-baseline"].active(), jsengine.Context() as js:
        return inspector.tier(js.eval("function f() {}; f(); f")) == "baseline"


pytestmark = pytest.mark.skipif(not has_baseline_tier(), reason="this build has no stencils")


@pytest.mark.parametrize(("jit", "tier"), [(True, "baseline"), (False, "interpreted")])
def test_warm_functions_are_compiled_and_cold_ones_are_not(jit: bool, tier: str) -> None:
    with jsengine.Context(jit=jit) as js:
        js.eval(f"function warm(x) {{ return x + 1 }}; function cold() {{}}; cold(); {WARM_UP} warm(i)")
        assert inspector.tier(js.eval("warm")) == tier
        assert inspector.tier(js.eval("cold")) == "interpreted"


def test_stack_traces_are_the_interpreters() -> None:
    source = f"""
        class Thing {{ constructor(fail) {{ this.size = {{ get x() {{ return fail ? null.y : 1 }} }}.x }} }}
        function middle(fail) {{ return [fail].map(each => new Thing(each)) }}
        function outer(fail) {{ return middle.call(null, fail) }}
        {WARM_UP} outer(false)
        try {{ outer(true) }} catch (error) {{ error.stack }}"""
    with jsengine.Context() as compiled, jsengine.Context(jit=False) as interpreted:
        assert compiled.eval(source) == interpreted.eval(source)


@pytest.mark.parametrize("runaway", ["for (;;) {}", "(function f(n) { if (n) { f(n - 1); f(n - 1) } })(99)"])
def test_time_limit_holds(runaway: str) -> None:
    with MODES["eager-baseline"].active(), jsengine.Context(time_limit=0.02) as js:
        with pytest.raises(jsengine.TimeLimitError):
            js.eval(runaway)
        assert js.eval("1 + 1") == 2


def test_recursion_goes_as_deep_on_a_small_stack() -> None:
    source = f"""
        let depth, limit = 1
        function down() {{ if (++depth < limit) down() }}
        {WARM_UP} down(depth = 0)
        try {{ down(depth = 0, limit = Infinity) }} catch {{ depth }}"""
    depths = []

    def measure() -> None:
        for jit in (True, False):
            with jsengine.Context(jit=jit) as js:
                depths.append(js.eval(source))

    usual = threading.stack_size(512 * 1024)
    try:
        thread = threading.Thread(target=measure)
        thread.start()
    finally:
        threading.stack_size(usual)
    thread.join()
    assert depths[0] == depths[1] > 10_000


def test_code_of_dead_functions_is_freed() -> None:
    # Their code would fill the half of the limit beyond which nothing is compiled.
    make = "for (let i = 0; i < 3000; i++) last = Function('o', `return ${'o.x + '.repeat(60)} ${i}`), last({x: 1})"
    with MODES["eager-baseline"].active(), jsengine.Context(memory_limit=16 * MIB) as js:
        js.eval(make)
        js.collect_garbage()
        assert inspector.tier(js.eval("function fresh() {}; fresh(); fresh")) == "baseline"


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs /proc")
def test_no_page_is_writable_and_executable() -> None:
    def count() -> int:
        return Path("/proc/self/maps").read_text().count(" rwx")

    before = count()
    with MODES["eager-baseline"].active(), jsengine.Context() as js:
        assert js.eval("(f => f())")(count) == before


def test_copy_of_a_snapshot_compiles_again() -> None:
    snapshot = jsengine.Snapshot(f"function warm(o) {{ return o.x }}; {WARM_UP} warm({{x: i}})")
    with jsengine.Context(snapshot=snapshot) as js:
        assert inspector.tier(js.eval("warm")) == "interpreted"
        assert js.eval(f"{WARM_UP} warm({{x: i}})") == 1499
        assert inspector.tier(js.eval("warm")) == "baseline"


def test_function_whose_code_would_not_fit_is_interpreted() -> None:
    depth = 200
    scopes = "".join(f"{{ let v{index} = {index}; keep(() => v{index}); " for index in range(depth))
    source = (
        f"const keep = f => f; var far; {scopes} far = () => {{ let x; {'x = v0;' * 20_000} return x }} {'}' * depth}"
    )
    with MODES["eager-baseline"].active(), jsengine.Context(memory_limit=16 * MIB) as js:
        js.eval(source)
        assert js.eval("far()") == 0
        assert inspector.tier(js.eval("far")) == "interpreted"


def test_cold_code_is_dropped_even_under_its_callers() -> None:
    with jsengine.Context() as js:
        js.expose(js.collect_garbage, "collect")
        js.eval(f"""
            function cold(x) {{ return x + 1 }}
            function warm(calls) {{ return calls ? cold(1) : 0 }}
            function waiting(periods) {{ while (periods--) collect(), warm(false); return warm(true) }}
            function outer(periods) {{ return waiting(periods) + 1 }}
            {WARM_UP} outer(0)""")
        cold, warm, outer = (js.eval(name) for name in ("cold", "warm", "outer"))
        assert {inspector.tier(each) for each in (cold, warm, outer)} == {"baseline"}
        assert outer(10) == 3
        assert [inspector.tier(each) for each in (cold, warm, outer)] == ["interpreted", "baseline", "interpreted"]
        js.eval(f"{WARM_UP} outer(0)")
        assert inspector.tier(cold) == "baseline"


def test_pages_outlive_the_calls_that_run_on_them() -> None:
    with MODES["eager-baseline"].active(), jsengine.Context() as js:
        js.expose(lambda: [js.collect_garbage() for _ in range(12)] and 1, "idle")
        js.eval("function inner() { return idle() + 1 }; function outer(wait) { return wait ? inner() + 1 : 0 }")
        assert [js.call("outer", True) for _ in range(3)] == [3, 3, 3]
        assert inspector.tier(js.eval("outer")) == "interpreted"
