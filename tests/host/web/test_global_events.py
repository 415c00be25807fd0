"""Errors that nobody caught, as events of the global object."""

import pytest

from jsengine import Context, JSError


@pytest.mark.parametrize(
    "listen",
    [
        "onerror = (message, file, line, column, error) => (seen.push([message, file, line, error.code]), true)",
        "addEventListener('error', (event) => {"
        " event.preventDefault(); seen.push([event.message, event.filename, event.lineno, event.error.code]) })",
    ],
)
@pytest.mark.parametrize("start", ["setTimeout(fail)", "queueMicrotask(fail)", "reportError(error)"])
def test_a_listener_may_deal_with_an_error(listen: str, start: str) -> None:
    lines = []
    with Context(console=lambda *line: lines.append(line)) as js:
        js.eval(f"var seen = []; {listen}")
        source = f"\nvar error = Object.assign(new Error('no'), {{ code: 7 }}), fail = () => {{ throw error }}; {start}"
        js.eval(source, filename="own.js")
        js.run_until_idle()
        assert js.call("eval", "seen") == [["Uncaught Error: no", "own.js", 2, 7]]
    assert lines == []


def test_one_that_only_listens_leaves_it_to_the_host() -> None:
    with Context() as js:
        js.eval("var count = 0; addEventListener('error', () => count++)")
        with pytest.raises(JSError, match="late"):
            js.eval("setTimeout(() => { throw new Error('late') })")
            js.run_until_idle()
        assert js["count"] == 1


@pytest.mark.parametrize(("cancels", "reports"), [(True, 0), (False, 1)])
def test_unhandled_rejections(cancels: bool, reports: int) -> None:
    lines = []
    with Context(node=True, console=lambda *line: lines.append(line)) as js:
        js["cancels"] = cancels
        js.eval("""var reason; process.on("exit", Object);
            onunhandledrejection = (event) => { reason = event.reason; if (cancels) event.preventDefault() };
            void Promise.reject(5)""")
        assert (js["reason"], len(lines)) == (5, reports)
