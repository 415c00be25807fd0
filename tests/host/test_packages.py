"""Packages from npm, unbundled and unmodified, load by name and do their main job."""

import pytest

from benchmarks import workloads
from jsengine import Context, to_python

pytestmark = pytest.mark.skipif(not (workloads.PACKAGES / "jsonata").exists(), reason=workloads.HOW_TO_GET)


@pytest.fixture
def js() -> Context:
    return Context(module_paths=[workloads.INSTALLED], time_limit=300)


def test_marked(js: Context) -> None:
    assert js.import_module("marked").marked("# Hi *you*") == "<h1>Hi <em>you</em></h1>\n"


def test_js_yaml(js: Context) -> None:
    assert to_python(js.import_module("js-yaml").load("a: [1, two]")) == {"a": [1, "two"]}


def test_date_fns(js: Context) -> None:
    js["dates"] = js.import_module("date-fns")
    assert js.eval("dates.format(dates.addDays(new Date(2024, 1, 28), 2), 'EEEE do MMMM')") == "Friday 1st March"


def test_preact_render_to_string(js: Context) -> None:
    element = js.import_module("preact").h("p", {"class": "x"}, "a < b")
    assert js.import_module("preact-render-to-string").render(element) == '<p class="x">a &lt; b</p>'


def test_lodash(js: Context) -> None:
    assert to_python(js.require("lodash").chunk([1, 2, 3], 2)) == [[1, 2], [3]]
    assert js.require("lodash/fp").map(lambda x: x + 1)([1])[0] == 2


def test_acorn(js: Context) -> None:
    assert js.require("acorn").parse("a + 1", {"ecmaVersion": 2020}).body[0].expression.operator == "+"


def test_dayjs(js: Context) -> None:
    dayjs = js.require("dayjs")
    dayjs.extend(js.require("dayjs/plugin/utc"))
    assert dayjs.utc("2024-01-31").add(1, "month").format("YYYY-MM-DD") == "2024-02-29"


def test_jsonata(js: Context) -> None:
    assert js.require("jsonata")("$sum(rows.price)").evaluate({"rows": [{"price": 1}, {"price": 2}]}).result() == 3


def test_prettier(js: Context) -> None:
    options = {"parser": "babel", "plugins": [js.import_module(f"prettier3/plugins/{x}") for x in ("babel", "estree")]}
    assert js.import_module("prettier3/standalone").format("f( 1,2 )", options).result() == "f(1, 2);\n"
