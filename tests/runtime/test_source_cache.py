"""Source that comes again is not compiled again, which nothing but the time and the memory may show."""

import pytest

import jsengine


@pytest.fixture
def js(js):
    for number in range(20):
        js.eval(f"{number}")
    return js


def test_a_text_that_comes_again_takes_no_more_memory(js):
    js.eval("var text = `(function () { /* ${'x'.repeat(1e6)} */ })`, kept = [(0, eval)(text)]")
    js.collect_garbage()
    before = js.heap_stats()["used_bytes"]
    js.eval("for (let n = 0; n < 10; n++) kept.push((0, eval)(text))")
    js.collect_garbage()
    assert js.heap_stats()["used_bytes"] < before + 100_000
    assert js.eval("new Set(kept).size") == 11
    js.eval("kept = null")
    js.collect_garbage()
    assert js.heap_stats()["used_bytes"] < before - 900_000


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[1, 2].map(n => (x => eval('x'))(n)) + (function (y, x) { return eval('x') })(3, 4)", "1,24"),
        ("var x = 'g'; [(x => eval('x'))('l'), (0, eval)('x'), (x => (0, eval)('x'))('l')].join()", "l,g,g"),
        ("(function () { let a = 1; const f = eval('a'); { let b, a = 2; return [f, eval('a')].join() } })()", "1,2"),
        ("var tag = s => s, run = () => eval('tag`a`'); run() === run()", False),
        ("var tag = s => s, make = () => Function('return tag`a`')(); make() === make()", False),
        ("var literal = () => (0, eval)('[[1], /a/g]'); literal()[0].push(2); literal()[0].length", 1),
        ("Function('/*\\n) {\\n*/', ''); try { Function('/*', '*/\\n) {\\n') } catch (e) { e.name }", "SyntaxError"),
        ("var pad = ' '.repeat(900); [1, 2, 1].map(n => (0, eval)(pad + n + pad.repeat(3))).join()", "1,2,1"),
    ],
)
def test_each_evaluation_is_its_own(js, source, expected):
    for _ in range(3):
        assert js.eval(source) == expected


def test_a_script_declares_its_names_each_time(js):
    js.eval("let once")
    with pytest.raises(jsengine.JSError, match="already been declared"):
        js.eval("let once")
    assert js.eval("(0, eval)('let once')") is None


def test_a_script_keeps_its_own_filename(js):
    for filename in ["a.js", "b.js", "a.js"]:
        assert filename in js.eval("new Error().stack", filename=filename)


def test_each_realm_runs_it_with_its_own_globals(js):
    other = jsengine.Context(isolate=js.isolate)
    js["name"], other["name"] = "first", "second"
    for _ in range(200):
        names = [context.eval("[] instanceof Array && name") for context in (js, js, other)]
        assert names == ["first", "first", "second"]


def test_a_script_that_has_grown_hot_sees_changes(js):
    js.eval("var total = 0, step = 1")
    for number in range(3000):
        js["step"] = 1 if number < 2900 else 0.5
        js.eval("for (let n = 0; n < 100; n++) total += step")
    assert js["total"] == 295000
