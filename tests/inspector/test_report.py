"""The causes that the report gives, and the page itself in a browser."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import jsengine
from jsengine import inspector
from tests.inspector.browser import CHROMIUM, Browser

READER = "function read(o) { return o.x }\n"
# Runs for long enough to be sampled.
DRIVER = "\nfor (const end = Date.now() + 20; Date.now() < end; ) for (let i = 0; i < 50; i++) objects.forEach(read)"
MARKUP = "</script><img src=missing.png onerror=window.injected=1><!--<script>"
SHOP = f"""// {MARKUP}
function price(item) {{
  return item.cents * item.count;
}}
function checkout(items) {{
  let total = 0;
  for (let i = 0; i < 3000; i++) total ^= price(items[i % 2]);
  return [total, ...items];
}}
const stock = () => [
  {{ cents: 1, count: 2, "{MARKUP}": 0 }},
  {{ count: 2, cents: 1 }},
], items = stock();
const named = {{ "{MARKUP}"() {{ for (let i = 0; i < 30; i++) items.last = Array(9999).fill(checkout(items)); }} }};
function shop() {{ for (const end = Date.now() + 60; Date.now() < end; ) named["{MARKUP}"](); }}
"""


def report_data(recording: inspector.Recording, folder: Path) -> dict[str, Any]:
    recording.save_report(folder / "report.html")
    match = re.search(r'type="application/json">(.*?)</script>', (folder / "report.html").read_text("utf-8"))
    assert match
    return json.loads(match[1])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            "const objects = [\n{ x: 1, y: 2 },\n{ y: 2, x: 1 }]",
            "saw 2 shapes: `x` and `y` are added in different orders at lines 3 and 4",
        ),
        (
            "function P(n) { if (n)\nthis.y = 0;\nthis.x = 0;\nthis.y = 0 }\nconst objects = [new P(0), new P(1)]",
            "saw 2 shapes: `x` and `y` are added in different orders at lines 3 and 4",
        ),
        (
            "const objects = [{ x: 1 }, { x: 2 }];\nobjects[1].extra = true",
            "saw 2 shapes: only some objects are given `extra` at line 3",
        ),
        (
            "const objects = [{ x: 1, a: 1, b: 1, c: 1, d: 1 },\n{ x: 1, a: 1, b: 1, c: 1 }]; objects[1].d = 1",
            "saw 2 shapes: objects with the same properties start from literals of different sizes at lines 2 and 3",
        ),
        (
            "const objects = [new class A { x = 1 }, new class B { x = 1 }]",
            "saw 2 shapes: the objects are of different classes, `A` and `B`",
        ),
        (
            "const objects = [1, 2, 3, 4, 5, 6].map(() => new class Local { x = 1 })",
            "saw at least 6 shapes: the objects have 6 different prototypes that all belong to `Local`",
        ),
        (
            "const objects = [1, 2].map(() => { const o = { a: 0, b: 0, x: 1 }; delete o.a; return o })",
            "saw 2 shapes: the objects are dictionaries, each with a shape of its own",
        ),
        (
            "const objects = [{ a: 1, x: 1 },\n{ b: 1, x: 1 }]",
            "saw 2 shapes: the objects have different properties, such as `{a, x}` and `{b, x}`, made at lines 2 and 3",
        ),
        ("const objects = [new Proxy({}, {})]", "gave up on its cache: it met a proxy"),
    ],
)
def test_cause_in_words(source: str, cause: str, tmp_path: Path) -> None:
    with jsengine.Context(jit=False) as js, inspector.record(js) as recording:
        js.eval(READER + source + ";" + DRIVER)
    texts = [finding["text"] for finding in report_data(recording, tmp_path)["findings"]]
    assert any(text.startswith(f"line 1 {cause}") for text in texts), texts


@pytest.fixture(scope="module")
def browser(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    opened = Browser(tmp_path_factory.mktemp("chromium"))
    yield opened
    opened.close()


def assert_quiet(browser: Browser) -> None:
    assert browser.reported("Runtime.exceptionThrown") == browser.reported("Log.entryAdded") == []
    assert len(browser.reported("Network.requestWillBeSent")) == 1


def test_using_the_page(browser: Browser, optimizing: jsengine.Context, tmp_path: Path) -> None:
    with inspector.record(optimizing) as recording:
        optimizing.eval(SHOP, filename="shop.js")
        optimizing.eval("shop(); optimize(price); items[1].cents = 0.5; price(items[1])")
    recording.save_report(tmp_path / "report.html", title=MARKUP)
    browser.open(tmp_path / "report.html")

    browser.click("#findings li", "added in different orders at lines 11 and 12")
    assert browser.texts("#source .chosen") == ["3  return item.cents * item.count;"]
    assert {"cents", "count"} <= set(browser.texts("#source mark.polymorphic"))
    assert any("left compiled code once" in note for note in browser.texts("#source .note.deoptimization"))
    browser.click("#source .note .link", "shop.js:12")
    assert browser.texts("#source .chosen") == ["12  { count: 2, cents: 1 },"]

    browser.click("#flame button", "checkout")
    assert browser.texts("#flame .above") == ["all", "(top level)", "shop", MARKUP]
    assert browser.texts("#source-name") == ["checkout in shop.js:5"]
    browser.click("#flame button", "all")
    assert browser.texts("#flame .above") == []

    browser.click("[data-order=exits]")
    assert browser.texts("#functions .name")[0] == "price"
    assert browser.texts("#functions .badge")[0] == "optimized"
    browser.click("#filter")
    browser.send("Input.insertText", text="CHECK")
    assert browser.texts("#functions .name") == ["checkout"]

    browser.click("#shapes .link", "shop.js:11")
    assert browser.texts("#source-name")[0].endswith("shop.js:11")
    browser.click("#timeline circle.deoptimization")
    assert browser.texts("#source-name") == ["price in shop.js:2"]
    assert browser.texts("#timeline rect") and browser.texts("#timeline polygon")

    assert browser.texts("h1") == [MARKUP] and MARKUP in browser.texts("#source")[0] + browser.texts("#shapes")[0]
    assert browser.evaluate("[window.injected, document.images.length, document.scripts.length]") == [None, 0, 2]
    assert_quiet(browser)


def test_minified_source_is_laid_out(browser: Browser, js: jsengine.Context, tmp_path: Path) -> None:
    with inspector.record(js) as recording:
        js.eval(f"'{'🚀' * 300}';function read(o){{let a=1;return o.x}}var objects=[{{x:1}},{{y:1,x:1}}];{DRIVER}")
    recording.save_report(tmp_path / "report.html")
    browser.open(tmp_path / "report.html")
    browser.click("#findings li", "line 1:638 saw 2 shapes")
    assert browser.texts("#source .row > :last-child") == ["function read(o){", "let a=1;", "return o.x", "}"]
    assert browser.texts("#source mark") == ["x"]
    assert_quiet(browser)


def test_report_of_nothing(browser: Browser, js: jsengine.Context, tmp_path: Path) -> None:
    with inspector.record(js) as recording:
        pass
    recording.save_report(tmp_path / "report.html")
    browser.open(tmp_path / "report.html")
    assert browser.texts("#flame") == ["No script ran for long enough to be sampled."]
    assert "NaN" not in browser.evaluate("document.querySelector('main').innerHTML")
    assert_quiet(browser)
