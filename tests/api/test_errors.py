"""Errors in both directions."""

import pickle
import traceback
from pathlib import Path

import pytest

import jsengine
from jsengine import Context, JSError, JSSyntaxError


def thrown_by(js: Context, source: str, **options: str) -> JSError:
    with pytest.raises(JSError) as caught:
        js.eval(source, **options)
    return caught.value


def test_an_error_has_its_parts(js: Context) -> None:
    error = thrown_by(
        js, "function f() {\n  throw Object.assign(new RangeError('no'), { code: 7 }) }\nf()", filename="a.js"
    )
    assert (error.name, error.message, error.value.code, str(error)) == ("RangeError", "no", 7, "RangeError: no")
    assert error.stack == "RangeError: no\n    at f (a.js:2:23)\n    at a.js:3:1"


@pytest.mark.parametrize(("source", "value"), [("'text'", "text"), ("42", 42), ("null", None), ("undefined", None)])
def test_a_thrown_primitive(js: Context, source: str, value: object) -> None:
    error = thrown_by(js, f"throw {source}")
    assert error.value == value and str(error) == source.strip("'")


def test_a_thrown_object_is_shown(js: Context) -> None:
    assert str(thrown_by(js, "throw { code: [1] }")) == "{ code: [ 1 ] }"


def test_an_exception_crosses_as_a_value(js: Context) -> None:
    error = ValueError("no")
    assert js.eval("e => [e instanceof Error, e.message, e]")(error)[:] == [True, "no", error]


def test_a_thrown_object_that_resists_description(js: Context) -> None:
    assert thrown_by(js, "throw new Proxy({}, { get() { throw this } })").value is not None
    assert thrown_by(js, "throw new Date(NaN)").value.getTime() != 0


def test_tracebacks_show_javascript_frames(js: Context, tmp_path: Path) -> None:
    path = tmp_path / "rules.js"
    path.write_text("function inner() {\n  null.x;\n}\nfunction outer() { inner() }")
    js.load(path)
    with pytest.raises(JSError) as caught:
        js.call("outer")
    frames = traceback.extract_tb(caught.value.__traceback__)[-2:]
    assert [(frame.filename, frame.lineno, frame.name) for frame in frames] == [
        (str(path), 4, "outer"),
        (str(path), 2, "inner"),
    ]
    assert "null.x;" in "".join(traceback.format_exception(caught.value))


def test_a_script_cannot_put_a_file_in_a_traceback(js: Context) -> None:
    error = thrown_by(js, f"var e = new Error; e.stack = 'Error\\n    at f ({__file__}:1:1)'; throw e")
    assert "Errors in both directions" not in "".join(traceback.format_exception(error))


def test_a_minified_line_is_not_printed(js: Context, tmp_path: Path) -> None:
    path = tmp_path / "bundle.min.js"
    path.write_text("0;" * 5000 + "null.x")
    with pytest.raises(JSError) as caught:
        js.load(path)
    text = "".join(traceback.format_exception(caught.value))
    assert "bundle.min.js (column 1000" in text and "0;0;" not in text


def test_a_syntax_error(js: Context) -> None:
    error = thrown_by(js, "let a;\r\nlet b = ;\r\n", filename="bad.js")
    assert isinstance(error, JSSyntaxError)
    assert (error.name, error.filename, error.line, error.column) == ("SyntaxError", "bad.js", 2, 9)
    assert str(error).splitlines()[1:] == ["    let b = ;", "            ^"]
    assert js.eval("typeof a") == "undefined"
    *_, excerpt, caret = str(thrown_by(js, "0;" * 5000 + ")" + "0;" * 5000)).splitlines()
    assert len(excerpt) < 200 and excerpt[len(caret) - 1] == ")"


def test_endless_recursion_is_a_range_error(js: Context) -> None:
    assert thrown_by(js, "(function f() { f() })()").name == "RangeError"
    assert js.eval("1 + 1") == 2


@pytest.mark.parametrize("padding", range(4))
def test_recursion_through_python_is_a_range_error(js: Context, padding: int, capfd) -> None:
    # Then each entry asks which greenlet it is in, and that may be the step to meet the limit.
    import greenlet  # noqa: F401

    def run(frames: int) -> object:
        """Which step meets Python's limit depends on how deep the first one starts."""
        source = "try { (function f() { apply(f) })() } catch (e) { e instanceof RangeError }"
        return run(frames - 1) if frames else js.eval(source)

    js["apply"] = lambda function: function()
    assert run(padding) is True
    assert capfd.readouterr().err == ""


def test_a_python_exception_keeps_its_identity(js: Context) -> None:
    original = KeyError("tea")

    @js.expose
    def fail() -> None:
        raise original

    seen = js.eval("try { fail() } catch (e) { [e instanceof Error, e.name, e.message, e.stack, Object.keys(e), e] }")
    assert seen[:3] == [True, "KeyError", "'tea'"] and seen[5] is original and not seen[4]
    assert seen[3].startswith("KeyError: 'tea'\n") and __file__ not in seen[3]
    for source in ("fail()", "try { fail() } catch (e) { throw e }", "(async () => { await 0; fail() })()"):
        with pytest.raises(KeyError) as caught:
            js.eval(source).result()
        assert caught.value is original


def test_a_javascript_exception_keeps_its_identity(js: Context) -> None:
    js["apply"] = lambda function: function()
    check = js.eval("value => { try { apply(() => { throw value }) } catch (e) { return e === value } }")
    assert all(check(value) for value in (js.eval("({})"), jsengine.undefined, None, 1))


def test_a_host_function_can_throw_a_real_type_error(js: Context) -> None:
    @js.expose
    def fail() -> None:
        raise JSError("not a widget", "TypeError")

    assert js.eval("try { fail() } catch (e) { e instanceof TypeError && e.message }") == "not a widget"


@pytest.mark.parametrize("source", ["throw new TypeError('x')", "throw 'x'", "let let"])
def test_errors_pickle(js: Context, source: str) -> None:
    error = thrown_by(js, source)
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), copy.name, copy.stack) == (type(error), str(error), error.name, error.stack)


def test_all_errors_share_a_base() -> None:
    names = ("JSError", "JSSyntaxError", "TimeLimitError", "MemoryLimitError", "Terminated", "ClosedError")
    assert all(issubclass(getattr(jsengine, name), jsengine.Error) for name in names)
