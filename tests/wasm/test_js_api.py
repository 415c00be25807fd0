"""The specification's tests of the JavaScript API, under its own harness."""

import re
from pathlib import Path

import pytest

import jsengine
from tests.wasm.suite import IS_FULL_RUN, JS_API, LEGACY, TESTS, needs_suite

FILES = sorted(str(path.relative_to(TESTS)) for folder in (JS_API, LEGACY) for path in folder.rglob("*.any.js"))
ENVIRONMENT = "self = globalThis; WorkerGlobalScope = Object; postMessage = addEventListener = () => {}"
# The suite's copy of the harness is older than some of its tests, and one of those lacks its `nulls`.
REPORTER = """
globalThis.assert_throws_js ??= (type, action, note) => assert_throws(new type(), action, note);
globalThis.promise_rejects_js ??= (test, type, promise, note) => promise_rejects(test, new type(), promise, note);
globalThis.assert_not_own_property ??= (holder, name, note) => assert_false(Object.hasOwn(holder, name), note);
globalThis.nulls = (count) => new Array(count).fill(null);
globalThis.assertEquals = assert_equals;
const finished = new Promise((resolve) => add_completion_callback(resolve));
const outcomes = async () => (await finished).map((test) => [test.name, test.status === test.PASS, test.message]);
"""


def outcomes(path: Path) -> list[tuple[str, bool, str]]:
    with jsengine.Context(time_limit=600, memory_limit=8 << 30) as js:
        js.eval(ENVIRONMENT)
        js.load(TESTS / "harness" / "testharness.js")
        js.eval(REPORTER)
        js.eval("setup({ explicit_done: true, explicit_timeout: true })")
        for script in re.findall(r"^// META: script=(\S+)", path.read_text(encoding="utf-8"), re.M):
            js.load(JS_API / script.removeprefix("/wasm/jsapi/") if script.startswith("/") else path.with_name(script))
        js.load(path)
        js.eval("done()")
        return js.call("outcomes")


@needs_suite
@pytest.mark.parametrize("name", FILES)
def test_file(name: str) -> None:
    if Path(name).name == "limits.any.js" and not IS_FULL_RUN:
        pytest.skip("it takes over 4 GB of memory: set WASM_SPEC_FULL=1")
    results = outcomes(TESTS / name)
    assert results
    assert {title: message for title, passed, message in results if not passed} == {}
