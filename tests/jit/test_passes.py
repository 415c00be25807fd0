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
    assert sorted(re.findall(r":(\w+) = phi", graph)) == ["float", "int32"]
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
    assert re.findall(r"load \[([\w.]+)", in_loop(graph_of(js, function, "[1, 2], { x: 1 }"))) == ["item"]


def test_truncated_sum_needs_no_overflow_check(js: jsengine.Context) -> None:
    assert "checked" not in graph_of(js, "(a, b, c) => (a + b - c) | 0", "1, 2, 3")
    assert "float_add" not in graph_of(js, "(a, b) => ((a | 0) + (b | 0)) | 0", "2147483647, 2")


def test_temporary_objects_are_not_made(js: jsengine.Context) -> None:
    found = operations(graph_of(js, "(a, b) => new Point(a, b).plus(new Point(1, 2)).x", "1, 2"))
    assert not found["allocate"] + found["call"] + found["runtime"]


def test_new_object_is_made_whole_without_barriers(js: jsengine.Context) -> None:
    found = operations(graph_of(js, "(a, b) => new Point(a, b)", "{}, {}"))
    assert (found["allocate"], found["store"], found["barrier"]) == (1, 0, 0)


def test_code_that_never_ran_is_left_out(js: jsengine.Context) -> None:
    found = operations(graph_of(js, "x => x > 0 ? x : JSON.stringify([x, x * 2])", "1"))
    assert (found["exit"], found["call"], found["checked_multiply"]) == (1, 0, 0)


def test_listings(js: jsengine.Context) -> None:
    graph_of(js, "x => x * x", "1.5")
    assert "fmul double" in inspector.llvm_ir(js.eval("f"))
    assert re.search("mulsd|fmul", inspector.assembly(js.eval("f")))


def test_destructured_arrays_are_not_made(js: jsengine.Context) -> None:
    js.eval("var both = (a, b) => [a + b, a - b]")
    found = operations(graph_of(js, "(a, b) => { const [x, y] = both(a, b); return x * y }", "3, 2"))
    assert not found["allocate"] + found["runtime"]


def test_element_that_must_be_a_number_is_not_checked_for_the_hole(js: jsengine.Context) -> None:
    assert "compare_word [!=]" not in graph_of(js, "a => a[0] + 1", "[1]")


def test_characters_are_compared_without_strings(js: jsengine.Context) -> None:
    assert "string " not in graph_of(js, "s => { const c = s[0]; return c >= 'a' && c !== 'e' }", "'hi'")


def test_arithmetic_on_narrow_values_needs_no_checks(js: jsengine.Context) -> None:
    assert "checked" not in graph_of(js, "(a, b) => (a & 255) * (b >>> 16) + (a >> 2)", "1, 2")
    assert "checked_add" in graph_of(js, "(a, b) => (a >>> 1) + (b >>> 1)", "1, 2")


def test_callback_and_the_variable_that_it_changes_become_a_loop(js: jsengine.Context) -> None:
    graph = graph_of(js, "a => { let sum = 0; a.forEach(x => { if (x > 1) sum += x }); return sum }", "[1, 2, 3]")
    assert not any(operations(graph)[name] for name in ("allocate", "call", "runtime", "store"))
    assert set(re.findall(r":(\w+) = phi", graph)) == {"int32"}


def test_object_that_is_changed_in_a_loop_is_not_made(js: jsengine.Context) -> None:
    function = "n => { const p = new Point(0, 1); for (let i = 0; i < n; i++) p.x += p.y++; return p.x }"
    assert not operations(graph_of(js, function, "5"))["allocate"]


def test_rest_and_spread_make_no_arrays(js: jsengine.Context) -> None:
    js.eval("var sum = (a, b, c) => a + b + c, forward = (first, ...rest) => sum(...rest, first)")
    found = operations(graph_of(js, "(a, b) => forward(a, b, 1)", "1, 2"))
    assert not found["allocate"] + found["runtime"] + found["call"]


@pytest.mark.parametrize("operand", ["Int8Array.of(1, 2)", "'ab'"])
def test_counter_below_the_length_needs_no_checks(js: jsengine.Context, operand: str) -> None:
    loop = in_loop(graph_of(js, "a => { let x; for (let i = 0; i < a.length; i++) x = a[i]; return x }", operand))
    assert "checked_add" not in loop
    assert "[below]" not in loop


def test_counter_that_may_be_negative_keeps_its_bounds_check(js: jsengine.Context) -> None:
    function = "(a, i) => { let x; for (; i < a.length; i++) x = a[i]; return x }"
    assert "[below]" in in_loop(graph_of(js, function, "[1, 2], 0"))


def test_value_that_one_way_has_computed_is_not_computed_after_the_merge(js: jsengine.Context) -> None:
    graph = graph_of(js, "(a, b, o) => { a |= 0; b |= 0; if (o.n = !o.n) o.x = a ^ b; return a ^ b }", "1, 2, this")
    assert "bit_xor" not in graph[graph.rindex("= phi") :]


def test_handler_is_compiled_once_it_has_caught(js: jsengine.Context) -> None:
    function = "text => { try { return JSON.parse(text) } catch { return 1 } }"
    assert not operations(graph_of(js, function, "'1'"))["failed"]
    assert operations(graph_of(js, function, "'{'"))["failed"]


def test_map_lookup_keeps_what_is_known_of_other_objects(js: jsengine.Context) -> None:
    graph = graph_of(js, "(o, map) => o.x + map.get(o) + o.x", "o = { x: 1 }, new Map([[o, 2]])")
    assert graph.count("load [slot") == 1


@pytest.mark.parametrize(
    ("body", "is_vectorized"),
    [
        ("a[i] = b[i] * 0.5 + a[i]", True),
        ("a[i] = b[i] > 1 ? Math.sqrt(b[i]) : 0", True),
        ("a[i] = Math.sin(b[i])", False),
        ("a[b[i]] = 1", False),
    ],
)
def test_loops_over_typed_arrays_are_vectorized(js: jsengine.Context, body: str, is_vectorized: bool) -> None:
    js.eval("var a = new Float32Array(9), b = Float32Array.of(0, 1, 2, 3, 4, 5, 6, 7, 8)")
    graph = graph_of(js, f"(a, b) => {{ for (let i = 0; i < a.length; i++) {body} }}", "a, b")
    assert bool(operations(graph)["bulk_turns"]) == is_vectorized
    assert not is_vectorized or re.search(r"(mul|sqrt)p[sd]|\.(2d|4s)", inspector.assembly(js.eval("f")))


def test_extremes_are_of_int32s_until_the_function_meets_a_double(js: jsengine.Context) -> None:
    assert "float" not in graph_of(js, "a => Math.max(a[0], a[1]) + Math.min(a[0], 7)", "[1, 2]")
    assert "maximum" in graph_of(js, "a => Math.max(a[0], a[1]) + a[0]", "[1.5, 2]")


def test_deep_function_keeps_its_callback_in_its_own_unit(js: jsengine.Context) -> None:
    js.eval("function sum(list) { return list.reduce((total, item) => total + item, 0) }")
    js.eval("function third(list) { return sum(list) }; function second(list) { return third(list) }")
    js.eval("function first(list) { return second(list) }")
    assert " loop:" in graph_of(js, "list => second(list)", "[1, 2]")
    assert " loop:" not in graph_of(js, "list => first(list)", "[1, 2]")


def test_unsigned_variable_is_held_as_its_bits(js: jsengine.Context) -> None:
    function = "n => { let h = 4e9; while (n--) h = (h << 5 ^ n | 1 << 31) >>> 0; return h % 100 }"
    graph = graph_of(js, function, "9")
    assert re.findall(r":(\w+) = phi", graph) == ["int32", "int32"]
    assert "unsigned_remainder" in graph


@pytest.mark.parametrize(
    "argument",
    ["new Map([[1, 2]]).keys()", "new Set([1])", "new Int8Array(2)", "[1].values()", "one()"],
)
def test_steps_of_builtin_iterators_and_generators_run_no_script(js: jsengine.Context, argument: str) -> None:
    js.eval("function* one() { yield 1 }")
    graph = graph_of(js, "(items) => { let sum = 0; for (const item of items) sum += item; return sum }", argument)
    assert "call_next" not in graph and "open_iteration" not in graph and "checked_add" in graph


def test_results_of_an_inlined_iterator_are_not_made(js: jsengine.Context) -> None:
    js.eval("""class Down {
        left = 2
        next() { return this.left ? { value: this.left--, done: false } : { value: 0, done: true } }
        [Symbol.iterator]() { return this }
    }""")
    graph = graph_of(js, "(items) => { let sum = 0; for (const item of items) sum += item; return sum }", "new Down()")
    assert not {"allocate", "call", "runtime"} & set(operations(in_loop(graph)))


@pytest.mark.parametrize(
    "body",
    [
        "let at = new Point(0, 0); for (let i = 0; i < n; i++) at = at.plus(new Point(1, i)); return at.x",
        "const [a, b] = n & 1 ? [n, 1] : [0.5, n]; return a - b",
    ],
)
def test_objects_that_meet_in_a_phi_are_not_made(js: jsengine.Context, body: str) -> None:
    assert "allocate" not in operations(graph_of(js, f"(n) => {{ {body} }}", "i"))


def test_object_is_made_only_on_the_path_where_it_escapes(js: jsengine.Context) -> None:
    graph = graph_of(js, "(n) => { const point = new Point(n, 1); return n & 1 ? point.x : point }", "i")
    assert operations(graph)["allocate"] == 1 and graph.index("branch") < graph.index("allocate")


def test_exports_of_a_module_are_constants(js: jsengine.Context) -> None:
    js.eval("""const library = {}; library.Kind = library.twice = void 0;
        library.Kind = { LARGE: 7 }; library.twice = (n) => n * 2;
        Object.defineProperty(library, "base", { get: () => 1 })""")
    graph = graph_of(js, "() => (0, library.twice)(library.Kind.LARGE) + library.base", "")
    assert "return_value 15" in graph and "Object.shape" not in graph
