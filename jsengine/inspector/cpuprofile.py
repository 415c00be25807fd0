"""A trace as a Profile of the Chrome DevTools protocol, which is what a .cpuprofile file holds.

https://chromedevtools.github.io/devtools-protocol/tot/Profiler/#type-Profile
"""

from collections.abc import Callable
from functools import cache
from itertools import accumulate, count, pairwise
from typing import Any

from jsengine.inspector.model import SourceFile
from jsengine.inspector.trace import CallTree, StackNode, Trace

MICROSECONDS = 1e6

# Gives a source's id and URL.
SourceNamer = Callable[[SourceFile], tuple[str, str]]


def call_frame(node: StackNode, name_source: SourceNamer) -> dict[str, object]:
    if node.function is None:
        return {"functionName": node.name, "scriptId": "0", "url": "", "lineNumber": -1, "columnNumber": -1}
    source, _, line, column = node.function.start
    script_id, url = name_source(source)
    return {
        "functionName": node.name,
        "scriptId": script_id,
        "url": url,
        "lineNumber": line - 1,
        "columnNumber": column - 1,
    }


def cpu_profile(trace: Trace, name_source: SourceNamer | None = None) -> dict[str, Any]:
    tree = CallTree(trace)
    numbers = count(1)
    name_source = cache(name_source or (lambda source: (str(next(numbers)), source.filename)))
    nodes: list[dict[str, Any]] = [
        {"id": number + 1, "callFrame": call_frame(node, name_source), "hitCount": 0, "children": []}
        for number, node in enumerate(tree.nodes)
    ]
    nodes[0]["callFrame"]["functionName"] = "(root)"
    for node, described in zip(tree.nodes[1:], nodes[1:], strict=True):
        nodes[node.parent]["children"].append(described["id"])
    sampled = [nodes[tree.merged[sample.node]] for sample in trace.samples]
    for described in sampled:
        described["hitCount"] += 1
    # Viewers take a sample to last until the next one, so each is stamped with the start of its time.
    stamps = [round(time * MICROSECONDS) for time in accumulate((each.seconds for each in trace.samples), initial=0)]
    return {
        "nodes": nodes,
        "startTime": 0,
        "endTime": stamps[-1],
        "samples": [described["id"] for described in sampled],
        "timeDeltas": [later - earlier for earlier, later in pairwise([0, *stamps[:-1]])],
    }
