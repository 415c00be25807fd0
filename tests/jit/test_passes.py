"""What each pass leaves of the graph."""

import re
from collections import Counter
from collections.abc import Iterator

import pytest

import jsengine
from jsengine import inspector


@pytest.fixture
def js() -> Iterator[jsengine.Context]:
    with jsengine.Context() as context:
        context.eval("function Point(x, y) { this.x = x; this.y = y }")
        context.eval("Point.prototype.plus = function (other) { return new Point(this.x + other.x, this.y + other.y) }")
        yield context


def graph_of(js: jsengine.Context, function: str, arguments: str) -> str:
    js.eval(f"var f = {function}; for (let i = 0; i < 50; i++) f({arguments})")
    return str(inspector.graph(js.eval("f")))


def operations(graph: str) -> Counter[str]:
    return Counter(re.findall(r"(?m)^  (?:\S+ = )?(\w+)", graph))


def in_loop(graph: str) -> str:
    return graph[graph.index(" loop:") :]


def test_loop_variables_are_unboxed(js: jsengine.Context) -> None:
    graph = graph_of(js, "(i, n) => { let sum = 0; for (; i < n; i++) sum += i / 2; return sum }", "0, 9")
    assert sorted(re.findall(r":(\w) = phi", graph)) == ["f", "i"]
    assert "to_int32" not in in_loop(graph)


def test_repeated_checks_loads_and_arithmetic_are_done_once(js: jsengine.Context) -> None:
    graph = graph_of(js, "o => (o.p.x + 1) * (o.p.x + 1)", "{ p: { x: 1 } }")
    assert graph.count("Object.shape") == 2
    assert operations(graph)["checked_add"] == 1


def test_stored_value_is_not_loaded_again_unless_a_call_came_between(js: jsengine.Context) -> None:
    assert "load [slot" not in graph_of(js, "(o, v) => { o.x = v; return o.x }", "{ x: 1 }, 2")
    assert "load [slot" in graph_of(js, "(o, v) => { o.x = v; parseInt(v); return o.x }", "{ x: 1 }, 2")


def test_invariant_checks_and_loads_leave_the_loop(js: jsengine.Context) -> None:
    function = "(a, o) => { for (let i = 0; i < a.length; i++) a[i] = o.x }"
    assert re.findall(r"load \[(\S+)\]", in_loop(graph_of(js, function, "[1, 2], { x: 1 }"))) == ["item"]


def test_truncated_sum_needs_no_overflow_check(js: jsengine.Context) -> None:
    assert "checked" not in graph_of(js, "(a, b, c) => (a + b - c) | 0", "1, 2, 3")
    assert "fadd" not in graph_of(js, "(a, b) => ((a | 0) + (b | 0)) | 0", "2147483647, 2")


def test_temporary_objects_are_not_made(js: jsengine.Context) -> None:
    found = operations(graph_of(js, "(a, b) => new Point(a, b).plus(new Point(1, 2)).x", "1, 2"))
    assert not found["allocate"] + found["call"] + found["runtime"]


def test_new_object_is_made_whole_without_barriers(js: jsengine.Context) -> None:
    found = operations(graph_of(js, "(a, b) => new Point(a, b)", "{}, {}"))
    assert (found["allocate"], found["store"], found["barrier"]) == (1, 0, 0)


def test_code_that_never_ran_is_left_out(js: jsengine.Context) -> None:
    found = operations(graph_of(js, "x => x > 0 ? x : JSON.stringify([x, x * 2])", "1"))
    assert (found["exit"], found["call"], found["checked_mul"]) == (1, 0, 0)


def test_listings(js: jsengine.Context) -> None:
    graph_of(js, "x => x * x", "1.5")
    assert "fmul double" in inspector.llvm_ir(js.eval("f"))
    assert "mulsd" in inspector.assembly(js.eval("f"))


def test_destructured_arrays_are_not_made(js: jsengine.Context) -> None:
    js.eval("var both = (a, b) => [a + b, a - b]")
    found = operations(graph_of(js, "(a, b) => { const [x, y] = both(a, b); return x * y }", "3, 2"))
    assert not found["allocate"] + found["runtime"]


def test_element_that_must_be_a_number_is_not_checked_for_the_hole(js: jsengine.Context) -> None:
    assert "compare_word [ne]" not in graph_of(js, "a => a[0] + 1", "[1]")


def test_characters_are_compared_without_strings(js: jsengine.Context) -> None:
    assert "string " not in graph_of(js, "s => { const c = s[0]; return c >= 'a' && c !== 'e' }", "'hi'")


def test_arithmetic_on_narrow_values_needs_no_checks(js: jsengine.Context) -> None:
    assert "checked" not in graph_of(js, "(a, b) => (a & 255) * (b >>> 16) + (a >> 2)", "1, 2")
    assert "checked_add" in graph_of(js, "(a, b) => (a >>> 1) + (b >>> 1)", "1, 2")
