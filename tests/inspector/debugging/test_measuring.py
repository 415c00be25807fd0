"""Coverage, profiles and heap snapshots."""

import json
from collections import defaultdict

import pytest

import jsengine
from jsengine import inspector

RULES = """function grade(score) {
  if (score > 90)
    return "top";
  for (let i = 0; i < 3; i++) {
    if (i === 1) continue;
    score += i;
  }
  return score > 50 ? "pass" : "fail";
}
function never() {
  return 0;
}"""


def lcov(counted, tmp_path):
    counted.save(tmp_path / "lcov.info")
    return (tmp_path / "lcov.info").read_text().splitlines()


def test_coverage_of_code_that_was_hot(js, tmp_path):
    js.eval(RULES + "; for (let i = 0; i < 1e5; i++) grade(i % 100)", filename="rules.js")
    with inspector.coverage(js) as counted:
        js.eval("for (let i = 0; i < 1000; i++) grade(60); grade(95)")
    js.call("never")
    js.close()
    assert lcov(counted, tmp_path) == [
        *("SF:rules.js", "FN:1,grade", "FN:10,never", "FNDA:1001,grade", "FNDA:0,never", "FNF:2", "FNH:1"),
        *("BRDA:2,0,0,1", "BRDA:2,0,1,1000", "BRDA:5,1,0,1000", "BRDA:5,1,1,2000", "BRDA:8,2,0,1000", "BRDA:8,2,1,0"),
        *("BRF:6", "BRH:5", "DA:2,1001", "DA:3,1", "DA:4,1000", "DA:5,3000", "DA:6,2000", "DA:8,1000", "DA:11,0"),
        *("DA:12,0", "LF:8", "LH:6", "end_of_record"),
    ]


def test_coverage_of_modules_and_within_coverage(tmp_path):
    (tmp_path / "a.mjs").write_text("export function f() {\n  return 1;\n}\nf();")
    with jsengine.Context(module_paths=[tmp_path]) as js, inspector.coverage(js) as outer:
        module = js.import_module("./a.mjs")
        with inspector.coverage(js) as inner:
            module.f()
        pytest.raises(jsengine.Error, outer.save, tmp_path / "early")
    assert {f"SF:{tmp_path / 'a.mjs'}", "DA:2,2", "DA:4,1", "FNF:1"} < set(lcov(outer, tmp_path))
    assert {"DA:2,1", "DA:4,0"} < set(lcov(inner, tmp_path))


def test_coverage_through_the_protocol(js, client):
    client("Profiler.startPreciseCoverage", callCount=True, detailed=True)
    js.eval(RULES + "; grade(60); grade(70)", filename="rules.js")
    [script] = client("Profiler.takePreciseCoverage")["result"]
    ranges = {
        function["functionName"]: [
            (RULES[each["startOffset"] : each["endOffset"]][:9], each["count"]) for each in function["ranges"]
        ]
        for function in script["functions"]
    }
    assert (script["url"], ranges["never"]) == ("rules.js", [("function ", 0)])
    assert ranges["grade"] == [
        ("function ", 2), ('return "t', 0), ("{\n    if ", 6), ("continue;", 2), ("score += ", 4), ('"fail"', 0),
    ]  # fmt: skip
    assert client("Profiler.takePreciseCoverage")["result"] == []


def test_a_profile_names_the_debuggers_scripts(js, client):
    js.eval("function spin() { for (const end = Date.now() + 50; Date.now() < end; ); }", filename="spin.js")
    client("Profiler.start")
    js.call("spin")
    frames = {
        node["callFrame"]["functionName"]: node["callFrame"] for node in client("Profiler.stop")["profile"]["nodes"]
    }
    assert frames["spin"]["scriptId"] == client.event("Debugger.scriptParsed")["scriptId"]


class Graph:
    def __init__(self, text):
        data = json.loads(text)
        meta, strings = data["snapshot"]["meta"], data["strings"]
        width = len(meta["node_fields"])
        self.nodes = [
            dict(zip(meta["node_fields"], data["nodes"][at : at + width], strict=True))
            for at in range(0, len(data["nodes"]), width)
        ]
        self.names = [strings[node["name"]] for node in self.nodes]
        self.retainers = defaultdict(list)
        edges = iter(data["edges"])
        for number, node in enumerate(self.nodes):
            for _ in range(node["edge_count"]):
                kind, label, target = meta["edge_types"][0][next(edges)], next(edges), next(edges)
                self.retainers[target // width].append((number, label if kind == "element" else strings[label]))
        assert next(edges, None) is None and len(self.nodes) == data["snapshot"]["node_count"]

    def objects(self, name):
        return [number for number, each in enumerate(self.names) if each == name and self.nodes[number]["type"] == 3]

    def held_by(self, number):
        return [(self.names[holder], label) for holder, label in self.retainers[number]]


def test_a_heap_snapshot_shows_what_keeps_an_object(js, tmp_path):
    js.eval("""class Leak {}; class Kept { bytes = new ArrayBuffer(1e6) }; class Gone {}
               function keep(secret) { return function reveal() { return secret } }
               var reveal = keep(new Leak); new Gone""")
    cache = {"session": js.eval("new Kept")}
    inspector.heap_snapshot(js, tmp_path / "a.heapsnapshot")
    graph = Graph((tmp_path / "a.heapsnapshot").read_text())
    holders = [
        holder for name in ("Leak", "Kept") for number in graph.objects(name) for holder in graph.held_by(number)
    ]
    assert ("system / Context", "secret") in holders and graph.objects("Gone") == []
    assert ("Python handle (JSObject) 'session' in a dict", "value") in holders and cache
    assert 1e6 < sum(node["self_size"] for node in graph.nodes) < js.usage()["used_bytes"]


def test_a_heap_snapshot_through_the_protocol(js, client):
    js.eval("class Item {}; var items = Array.from({ length: 20000 }, () => new Item)")
    client("HeapProfiler.takeHeapSnapshot")
    graph = Graph("".join(event["chunk"] for event in client.events_so_far("HeapProfiler.addHeapSnapshotChunk")))
    assert len(graph.objects("Item")) == 20000
