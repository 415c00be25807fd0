"""Source maps: the standard's own suite, and tracebacks, the command line and the profiler."""

import base64
import json
import subprocess
import sys
import traceback

import pytest

import jsengine
from jsengine import inspector
from jsengine.api.source_maps import SourceMap
from tests.suites import SUITES

SUITE = SUITES["node-test"].root / "test" / "fixtures" / "test426"
CASES = json.loads((SUITE / "source-map-spec-tests.json").read_text())["tests"] if SUITE.exists() else []

ORIGINAL = (
    "// A comment\nexport function fail(): never {\n  for (let i = 0; i < 3e7; i++);\n  throw new Error('no');\n}"
)
GENERATED = "function fail(){for(let i=0;i<3e7;i++);throw new Error('no')}"
MAP = {"version": 3, "sources": ["../src/app.ts"], "names": [], "mappings": "AACO,gBACL,uBACA,MAAM,eACR"}


def read_map(name):
    return SourceMap(json.loads((SUITE / "resources" / name).read_text("utf-8")))


@pytest.mark.skipif(not CASES, reason="run `python -m tests.suites node-test`")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_test426(case):
    if not case["sourceMapIsValid"]:
        pytest.raises(ValueError, read_map, case["sourceMapFile"])
        return
    found = read_map(case["sourceMapFile"])
    for action in case.get("testActions", ()):
        if action["actionType"] == "checkIgnoreList":
            assert [source.name for source in found.sources if source.is_ignored] == action["present"]
            continue
        origin = found.origin_of(action["generatedLine"], action["generatedColumn"])
        for name in action.get("intermediateMaps", ()):
            origin = read_map(name).origin_of(origin.line, origin.column)
        expected = tuple(action[key] for key in ("originalSource", "originalLine", "originalColumn", "mappedName"))
        assert ((origin.source.name, *origin[1:]) if origin else (None,) * 4) == expected


def inline(data):
    payload = base64.b64encode(json.dumps(data).encode()).decode()
    return f"{GENERATED}\n//# sourceMappingURL=data:application/json;base64,{payload}\n"


def last_entry(js):
    with pytest.raises(jsengine.JSError) as caught:
        js.call("fail")
    assert ":1:46" in caught.value.stack
    entry = traceback.extract_tb(caught.value.__traceback__)[-1]
    return entry.filename, entry.lineno, entry.line


@pytest.fixture
def bundle(tmp_path):
    for folder in ("src", "dist"):
        (tmp_path / folder).mkdir()
    (tmp_path / "src" / "app.ts").write_text(ORIGINAL)
    (tmp_path / "dist" / "app.js.map").write_text("\ufeff" + json.dumps(MAP), "utf-8")
    (tmp_path / "dist" / "app.js").write_text(f"{GENERATED}\r\n//# sourceMappingURL=app.js.map\r\n", newline="")
    return tmp_path / "dist" / "app.js"


def test_a_map_beside_a_file(js, bundle, tmp_path):
    js.load(bundle)
    assert last_entry(js) == last_entry(js) == (str(tmp_path / "src" / "app.ts"), 4, "throw new Error('no');")


def test_an_inline_map_with_its_sources(js):
    js.eval(inline(MAP | {"sources": ["webpack://app/inline.ts"], "sourcesContent": [ORIGINAL]}))
    assert last_entry(js) == ("webpack://app/inline.ts", 4, "throw new Error('no');")


@pytest.mark.parametrize("data", [[], MAP | {"mappings": "!"}, MAP | {"sources": 1}, MAP | {"mappings": ";AAAA"}])
def test_a_map_that_is_of_no_use_is_passed_over(js, data):
    js.eval(inline(data), filename="plain.js")
    assert last_entry(js)[:2] == ("plain.js", 1)


def test_a_script_cannot_have_other_files_read_or_printed(js, bundle, tmp_path):
    js.eval(f"{GENERATED}\n//# sourceMappingURL={bundle}.map", filename="plain.js")
    assert last_entry(js)[:2] == ("plain.js", 1)
    js.eval(inline(MAP | {"sources": [str(tmp_path / "src" / "app.ts")]}))
    assert last_entry(js) == (f"<{tmp_path / 'src' / 'app.ts'}>", 4, "")
    js.eval(inline(MAP | {"sources": ["argparse.py"]}))
    assert last_entry(js) == ("argparse.py", 4, "")


def test_the_command_line(bundle, tmp_path):
    run = subprocess.run([sys.executable, "-m", "jsengine", bundle, "-e", "fail()"], capture_output=True, text=True)
    assert f"at fail ({tmp_path / 'src' / 'app.ts'}:4:9)" in run.stderr


def test_the_profiler(js, bundle, tmp_path):
    js.load(bundle)
    with inspector.record(js) as recording:
        last_entry(js)
    recording.save_profile(tmp_path / "profile")
    recording.save_report(tmp_path / "report")
    frames = [node["callFrame"] for node in json.loads((tmp_path / "profile").read_text())["nodes"]]
    assert [(each["url"], each["lineNumber"]) for each in frames if each["functionName"] == "fail"] == [
        (str(tmp_path / "src" / "app.ts"), 1)
    ]
    assert "A comment" in (tmp_path / "report").read_text("utf-8")
