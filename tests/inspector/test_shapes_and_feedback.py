"""Hidden classes, and what sites have seen."""

from typing import Any

import pytest

import jsengine
from jsengine import inspector


def sites(js: jsengine.Context, name: str, kind: str) -> list[dict[str, Any]]:
    return [site for site in inspector.feedback(js[name]) if site["kind"] == kind]


def test_order_decides_whether_a_shape_is_shared(js_in_every_mode: jsengine.Context) -> None:
    literal, grown, swapped = map(
        inspector.shape,
        js_in_every_mode.eval(
            "const grown = {}; grown.x = 'a'; grown.y = 0.5; [{ x: 1, y: 2 }, grown, { y: 2, x: 1 }]"
        ),
    )
    assert literal == grown and literal.id == grown.id
    assert literal != swapped and literal.id != swapped.id
    assert literal.transitions[0] == swapped.transitions[0]
    assert [step for step, _ in swapped.transitions] == ["(empty)", "y", "x"]
    assert swapped.transitions[-1].id == swapped.id


def test_properties_have_offsets_and_attributes(js: jsengine.Context) -> None:
    shape = inspector.shape(
        js.eval("const o = { a: 1, b: 2, c: 3, d: 4 }; o[Symbol('e')] = 5; Object.defineProperty(o, 'f', { get() {} })")
    )
    assert [(name, offset, inline) for name, offset, inline, _ in shape.properties] == [
        *(("a", 24, True), ("b", 32, True), ("c", 40, True), ("d", 48, True)),
        *(("[e]", 0, False), ("f", 8, False)),
    ]
    assert shape.properties[0].attributes == ("writable", "enumerable", "configurable")
    assert shape.properties[-1].attributes == ("accessor",)
    assert "b: inline +32" in str(shape)


def test_classes_and_dictionaries(js: jsengine.Context) -> None:
    js.eval("class Point { #tag; x = 0; y = 0; z = 0 }; const point = new Point()")
    assert inspector.shape(js["point"]).summary() == "Point {#tag, x, y, z}"
    js.eval("delete point.x")
    shape = inspector.shape(js["point"])
    assert (shape.is_dictionary, shape.keys, shape.transitions) == (True, ("#tag", "y", "z"), ())


@pytest.mark.parametrize(
    ("source", "elements"),
    [
        ("({})", "none"),
        ("[1, 2]", "packed int32"),
        ("[1, 2.5]", "packed double"),
        ("[1, , 'a']", "holey any"),
        ("{ const far = []; far[1e9] = 1; far }", "sparse"),
        ("new Float64Array(1)", "float64"),
        ("new Proxy([], {})", "none"),
        ("(() => {})", "none"),
        ("Object.create(null)", "none"),
        ("globalThis", "none"),
    ],
)
def test_elements_kind(js: jsengine.Context, source: str, elements: str) -> None:
    assert inspector.shape(js.eval(source)).elements == elements


@pytest.mark.parametrize(
    ("count", "state"), [(0, "uninitialized"), (1, "monomorphic"), (3, "polymorphic"), (9, "megamorphic")]
)
def test_state_follows_the_number_of_shapes(js_in_every_mode: jsengine.Context, count: int, state: str) -> None:
    js = js_in_every_mode
    js.eval("function read(o) {\n  return o.x;\n}\nfunction write(o) { o.x = 1; }")
    js.eval(f"var kept = Array.from({{ length: {count} }}, (_, i) => ({{ ['k' + i]: 0, x: i }}))")
    js.eval("kept.forEach(read); kept.forEach(write)")
    (load,), (store,) = sites(js, "read", "load"), sites(js, "write", "store")
    assert (load["state"], load["name"], load["line"], load["column"]) == (state, "x", 2, 12)
    assert store["state"] == state
    if state != "megamorphic":
        assert load["shapes"] == [inspector.shape(each) for each in js["kept"]]


def test_asking_leaves_a_function_lazy(js: jsengine.Context) -> None:
    js.eval("function f(o) { return o.x }")
    assert len(inspector.feedback(js["f"])) == 1
    assert inspector.tier(js["f"]) == "lazy"


def test_operators_elements_and_calls(js: jsengine.Context) -> None:
    js.eval("function f(a, b, list, g) { g(a - 1, list[a], list.length); return b + b }; f(0, 1, [1], Math.abs)")
    assert [(site["name"], site["types"]) for site in sites(js, "f", "operator")] == [
        ("-", ["int32"]),
        ("+", ["int32"]),
    ]
    assert [(site["state"], site["name"]) for site in sites(js, "f", "call")] == [("monomorphic", "abs")]
    assert [site["state"] for site in sites(js, "f", "load")] == ["monomorphic"]
    js.eval("f(5, 0.5, 'text', Math.max); f(0, 's', [1], Math.abs)")
    assert [site["types"] for site in sites(js, "f", "operator")] == [["int32"], ["double", "string"]]
    assert [site["types"] for site in sites(js, "f", "element")] == [["array", "string", "out of bounds"]]
    assert [site["state"] for site in sites(js, "f", "call")] == ["polymorphic"]
    assert [site["state"] for site in sites(js, "f", "load")] == ["polymorphic"]


def test_wrong_arguments(js: jsengine.Context) -> None:
    with pytest.raises(TypeError, match="has a shape, not int"):
        inspector.shape(js.eval("1"))
    with pytest.raises(TypeError, match="written in JavaScript"):
        inspector.feedback(js.eval("Math.abs"))
    handle = js.eval("({})")
    js.close()
    with pytest.raises(jsengine.ClosedError):
        inspector.shape(handle)
