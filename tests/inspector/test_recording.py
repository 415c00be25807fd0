"""Samples, events and the .cpuprofile."""

import gc
import json
import threading
import time
from collections import Counter
from pathlib import Path
from typing import Any

import pytest

import jsengine
from jsengine import inspector

# These run by the clock, so there are samples however fast the machine is.
BUSY = """function inner(n) {
  let total = 0;
  for (let i = 0; i < n; i++) total = (total + i) | 0;
  return total;
}
function outer(milliseconds) {
  const end = Date.now() + milliseconds;
  do inner(20000); while (Date.now() < end);
}"""


def profile_of(recording: inspector.Recording, folder: Path) -> dict[str, Any]:
    recording.save_profile(folder / "run.cpuprofile")
    return json.loads((folder / "run.cpuprofile").read_text("utf-8"))


def stacks_of(recording: inspector.Recording) -> Counter[str]:
    """Seconds by stack, with a * after each optimized function."""
    trace = recording._finished_trace()
    paths = [""]
    for node in trace.nodes[1:]:
        paths.append(f"{paths[node.parent]} {node.name}{'*' * (node.activity == 'optimized')}".strip())
    stacks: Counter[str] = Counter()
    for sample in trace.samples:
        stacks[paths[sample.node]] += sample.seconds  # type: ignore[assignment]
    return stacks


def events_of(recording: inspector.Recording, kind: str) -> list[dict[str, Any]]:
    return [event for event in recording.events if event["kind"] == kind]


def test_profile_is_well_formed(js_in_every_mode: jsengine.Context, tmp_path: Path) -> None:
    js_in_every_mode.eval(BUSY, filename="busy.js")
    with inspector.record(js_in_every_mode) as recording:
        js_in_every_mode.call("outer", 50)
    profile = profile_of(recording, tmp_path)
    nodes = {node["id"]: node for node in profile["nodes"]}
    root = profile["nodes"][0]
    assert root["callFrame"]["functionName"] == "(root)"
    assert sorted([root["id"], *(child for node in nodes.values() for child in node["children"])]) == sorted(nodes)
    assert Counter(profile["samples"]) == {
        number: node["hitCount"] for number, node in nodes.items() if node["hitCount"]
    }
    assert len(profile["timeDeltas"]) == len(profile["samples"])
    assert min(profile["timeDeltas"]) >= 0 and profile["startTime"] + sum(profile["timeDeltas"]) <= profile["endTime"]
    (outer,) = (nodes[child] for child in root["children"] if nodes[child]["callFrame"]["functionName"] == "outer")
    assert outer["callFrame"] == dict(functionName="outer", scriptId="1", url="busy.js", lineNumber=5, columnNumber=0)
    assert [nodes[child]["callFrame"]["functionName"] for child in outer["children"]] == ["inner"]


def test_samples_know_each_frames_tier(optimizing: jsengine.Context) -> None:
    optimizing.eval(BUSY)
    with inspector.record(optimizing) as interpreted:
        optimizing.eval("for (let i = 0; i < 200; i++) eval(`(function once() { (${inner})(1500) })()// ${i}`)")
    optimizing.eval("optimize(inner)")
    with inspector.record(optimizing) as mixed:
        optimizing.eval("function fresh() { for (let i = 0; i < 20; i++) inner(1e6) }; fresh()")
    assert any(stack.endswith("once inner") for stack in stacks_of(interpreted))
    assert "(top level) fresh inner*" in stacks_of(mixed)


def test_samples_show_an_inlined_loop(optimizing: jsengine.Context) -> None:
    optimizing.eval(f"{BUSY}; function wrapper(n) {{ return inner(n) + 1 }}")
    optimizing.eval("for (let i = 0; i < 2000; i++) wrapper(10); optimize(wrapper)")
    assert "call" not in inspector.graph(optimizing["wrapper"])
    with inspector.record(optimizing) as recording:
        optimizing.call("wrapper", 30_000_000)
    assert "wrapper* inner*" in stacks_of(recording)


def test_a_loop_that_is_compiled_as_it_runs(optimizing: jsengine.Context, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("JSENGINE_EAGER_JIT", "1")
    with jsengine.Context() as js, inspector.record(js) as recording:
        js.eval("let total = 0;\nfor (let i = 0; i < 2e7; i++) total ^= i")
    assert "(top level)*" in stacks_of(recording)
    assert any(event["loop"] and event["line"] == 2 for event in events_of(recording, "tier-up"))


def test_time_outside_scripts_is_not_theirs(js: jsengine.Context) -> None:
    js.expose(time.sleep, "sleep")
    js.eval("function nap() { sleep(0.01) }")
    with inspector.record(js) as recording:
        js.call("nap")
        time.sleep(0.02)
        js.eval("1")
    stacks = stacks_of(recording)
    assert stacks["nap (Python)"] > 0.009 and stacks["(idle)"] > 0.019


def test_a_very_deep_stack_keeps_its_innermost_frames(js: jsengine.Context) -> None:
    js.eval(f"{BUSY}; function down(n) {{ n ? down(n - 1) : outer(10) }}")
    with inspector.record(js) as recording:
        js.call("down", 2000)
    assert any(stack.startswith("(outer frames) down") and "inner" in stack for stack in stacks_of(recording))


@pytest.mark.parametrize(
    ("body", "usual", "unusual", "reason"),
    [
        ("return x + 1", "1", "0.5", "`+` was compiled for int32 and met a fraction, or a number outside int32"),
        ("return x + 1", "1", "2 ** 31 - 1", "`+` was compiled for int32 and met a fraction"),
        ("return x + 1", "0.5", "'a'", "`+` was compiled for double and met a string"),
        ("return x.a * 2", "{ a: 1 }", "{ b: 1, a: 1 }", "`.a` met an object of a shape that it had not seen"),
        ("return x.a * 2", "{ a: 1 }", "{ a: undefined }", "`*` was compiled for int32 and met undefined, null or"),
        ("return x[1]", "[1, 2]", "[1]", "`[]` met a hole or an index past the end"),
        ("return x(1)", "Math.abs", "Math.sign", "the call met a different function"),
        ("if (x) return x.a", "null", "{ a: 1 }", "reached code that had not run before"),
        ("return x + base", "1", "base = 2", "a variable that was taken as constant has been assigned"),
    ],
)
def test_deoptimization_has_its_reason_and_line(
    optimizing: jsengine.Context, body: str, usual: str, unusual: str, reason: str
) -> None:
    optimizing.eval(f"var base = 1;\nfunction f(x) {{\n  {body};\n}}", filename="f.js")
    with inspector.record(optimizing) as recording:
        optimizing.eval(f"f({usual}); f({usual}); optimize(f); f({usual})")
        optimizing.eval(f"f({unusual})")
    (tier_up,), (deoptimization,) = events_of(recording, "tier-up"), events_of(recording, "deoptimization")
    assert (tier_up["function"], tier_up["line"], tier_up["tier"]) == ("f", 2, "optimized")
    assert tier_up["time"] < deoptimization["time"]
    assert deoptimization["reason"].startswith(reason)
    assert [deoptimization[key] for key in ("function", "filename", "line", "count")] == ["f", "f.js", 3, 1]


@pytest.mark.parametrize("thrower", ["JSON.parse(s)", "parse(s)", "[s].map(parse)[0]"])
def test_a_first_exception_is_blamed_whatever_the_operands(optimizing: jsengine.Context, thrower: str) -> None:
    optimizing.eval("function parse(s) { return JSON.parse(s); }")
    for count in range(1, 24, 2):
        names = [f"v{number}" for number in range(count)]
        optimizing.eval(f"""function f(s) {{
          let {", ".join(f"{name} = s.length" for name in names)};
          try {{ return {thrower}; }}
          catch {{ return {" + ".join(names)}; }}
        }}""")
        with inspector.record(optimizing) as recording:
            assert optimizing.eval("f('1'); f('1'); optimize(f); f('1'); f('?')") == count
        (event,) = events_of(recording, "deoptimization")
        assert (event["function"], event["line"]) == ("f", 3)
        assert "handler that had never caught" in event["reason"]


def test_deoptimization_blames_the_right_line_of_an_inlined_function(optimizing: jsengine.Context) -> None:
    optimizing.eval("function area(s) {\n  const w = s.w + 1;\n  return w * s.h;\n}\nconst twice = (s) => 2 * area(s)")
    optimizing.eval("for (let i = 0; i < 50; i++) twice({ w: 1, h: 2 }); optimize(twice)")
    with inspector.record(optimizing) as recording:
        optimizing.eval("for (let i = 0; i < 3; i++) twice({ w: 1, h: 0.5 })")
    (event,) = events_of(recording, "deoptimization")
    assert [event[key] for key in ("function", "compiled", "line", "count")] == ["area", "twice", 3, 3]


def test_collections(js: jsengine.Context) -> None:
    before = js.heap_stats()
    with inspector.record(js) as recording:
        js.eval("for (let i = 0; i < 2e5; i++) globalThis.last = [i, {}]")
        js.collect_garbage()
    after, collections = js.heap_stats(), events_of(recording, "collection")
    assert sum(event["generation"] == "young" for event in collections) == after["scavenges"] - before["scavenges"] > 0
    assert collections[-1]["generation"] == "full"
    assert sum(event["pause"] for event in collections) == pytest.approx(after["total_pause"] - before["total_pause"])


def test_limits_hold_while_recording_and_results_outlive_the_context(tmp_path: Path) -> None:
    with jsengine.Context(time_limit=0.05) as js:
        recording = inspector.record(js)
        with pytest.raises(jsengine.TimeLimitError), recording:
            js.eval("(function spin() { for (;;); })()")
        assert js.eval("1 + 1") == 2
    assert "spin" in str(profile_of(recording, tmp_path))


def test_another_thread_and_another_isolate(js: jsengine.Context) -> None:
    js.eval(BUSY)
    with inspector.record(js) as recording, jsengine.Context() as other:
        thread = threading.Thread(target=js.call, args=("outer", 20))
        thread.start()
        other.eval("(function elsewhere() { for (let i = 0; i < 1e6; i++); })()")
        thread.join()
    assert "inner" in str(stacks_of(recording)) and "elsewhere" not in str(stacks_of(recording))


def test_a_recording_keeps_nothing_in_the_heap(js: jsengine.Context) -> None:
    def used_after_a_large_script() -> float:
        with inspector.record(js):
            js.eval(f"(() => {{ {BUSY}; outer(5) }})() // {'x' * 2_000_000}")
        js.collect_garbage()
        return js.heap_stats()["used_bytes"]

    sizes = [used_after_a_large_script() for _ in range(8)]
    assert sizes[-1] < sizes[0] + 6_000_000


def test_misuse(js: jsengine.Context) -> None:
    with pytest.raises(TypeError, match="Context"):
        inspector.record(js.globals)  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="seconds"):
        inspector.record(js, interval=0)
    with inspector.record(js) as recording:
        with pytest.raises(jsengine.Error, match="has ended"):
            recording.save_report("never.html")
        with pytest.raises(jsengine.Error, match="already"), inspector.record(js):
            pass
    with pytest.raises(jsengine.Error, match="twice"), recording:
        pass
    with pytest.raises(jsengine.ClosedError), inspector.record(js):
        js.close()


def test_a_recording_that_is_never_ended(js: jsengine.Context) -> None:
    inspector.record(js).__enter__()
    gc.collect()
    assert js.eval(f"{BUSY}; outer(5); inner(4)") == 6
