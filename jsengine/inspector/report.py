"""The HTML report: a trace as JSON, inside one page with the style and the script that draw it.

Script text reaches the page only within that JSON, where no `<` is left, and page/report.js only ever makes text nodes
of it. The page's security policy lets it run that one script and load nothing.
"""

import base64
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib import resources
from itertools import accumulate
from typing import Any

from jsengine.inspector.causes import explain_site, line_of
from jsengine.inspector.model import Place, ScriptFunction, SourceFile
from jsengine.inspector.reasons import FIRST_RUN
from jsengine.inspector.trace import CallTree, Trace

Json = dict[str, Any]

# Findings are ordered by their function's own time, plus this, times how much their kind tends to cost.
LEAST_SECONDS = 0.001
SEVERITY = {"deoptimization": 1.0, "megamorphic": 0.5, "polymorphic": 0.1, "warm-up": 0.2}
COSTLY_EXITS = 30_000
TIMELINE_POINTS = 600
DEOPTIMIZATION_ADVICE = "Keep the types and shapes that reach this place the same from the first call on."


class ReportData:
    """Sources and functions are listed once, and named by their index everywhere else."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.sources: dict[SourceFile, int] = {}
        self.functions: dict[ScriptFunction, int] = {}
        self.node_seconds = [0.0] * len(trace.nodes)
        for sample in trace.samples:
            self.node_seconds[sample.node] += sample.seconds
        self.own_seconds: dict[ScriptFunction | None, float] = defaultdict(float)
        for node, seconds in zip(trace.nodes, self.node_seconds, strict=True):
            self.own_seconds[node.function] += seconds

    def function(self, function: ScriptFunction) -> int:
        return self.functions.setdefault(function, len(self.functions))

    def place(self, place: Place) -> Json:
        source = self.sources.setdefault(place.source, len(self.sources))
        return {"source": source, "position": place.position, "line": line_of(place)}

    def call_tree(self) -> list[Json]:
        tree = CallTree(self.trace)
        nodes: list[Json] = [
            {
                "parent": node.parent,
                "name": node.name,
                "function": self.function(node.function) if node.function else None,
                "own": {},
            }
            for node in tree.nodes
        ]
        for node, number, seconds in zip(self.trace.nodes, tree.merged, self.node_seconds, strict=True):
            own = nodes[number]["own"]
            own[node.activity] = round(own.get(node.activity, 0) + seconds, 6)
        return nodes

    def finding(self, kind: str, function: ScriptFunction, place: Place, share: float, **details: object) -> Json:
        weight = (self.own_seconds.get(function, 0) + LEAST_SECONDS) * SEVERITY[kind] * share
        return {"kind": kind, "function": self.function(function), "at": self.place(place), "weight": weight, **details}

    def site_findings(self) -> Iterator[Json]:
        sites = [site for site in self.trace.sites if site.state == "megamorphic" or len(site.shapes) > 1]
        rivals = Counter(
            (kind, name)
            for kind, name, _ in {
                (site.kind, site.name, site.function) for site in sites if site.state == "megamorphic"
            }
        )
        for site in sites:
            shares_name = site.state == "megamorphic" and rivals[site.kind, site.name] > 1
            text, advice, places = explain_site(site, self.trace.origins, shares_name)
            related = [self.place(place) for place in places]
            yield self.finding(str(site.state), site.function, site.place, 1, text=text, advice=advice, related=related)

    def deoptimization_findings(self) -> Iterator[Json]:
        counts: Counter[tuple[ScriptFunction, Place, str]] = Counter()
        for each in self.trace.deoptimizations:
            counts[each.function, each.place, each.reason] += each.count
        for (function, place, reason), count in counts.items():
            times = "once" if count == 1 else f"{count:,} times"
            text = f"line {line_of(place)} left compiled code {times}: {reason}"
            kind, advice = ("warm-up", "") if reason == FIRST_RUN else ("deoptimization", DEOPTIMIZATION_ADVICE)
            yield self.finding(
                kind, function, place, count / (count + COSTLY_EXITS), text=text, advice=advice, related=[]
            )

    def shape_tree(self) -> list[Json]:
        """Each step once, after its parent."""
        sites_by_shape = Counter(shape.id for site in self.trace.sites for shape in site.shapes)
        numbers: dict[int, int] = {}
        steps: list[Json] = []
        for shape in self.trace.shapes:
            parent = None
            for name, identity in shape.transitions:
                if identity not in numbers:
                    numbers[identity] = len(steps)
                    origin = self.trace.origins.get(identity)
                    steps.append(
                        {"parent": parent, "name": shape.constructor if parent is None else name}
                        | {"sites": sites_by_shape[identity], "origin": origin and self.place(origin)}
                        | ({"slots": shape.inline_capacity} if parent is None else {})
                    )
                parent = numbers[identity]
        return steps

    def timeline(self) -> Json:
        trace = self.trace
        ends = list(accumulate(sample.seconds for sample in trace.samples))
        duration = ends[-1] if ends else 0.0
        width = duration / TIMELINE_POINTS or 1.0
        heap: dict[int, int] = {}
        for end, sample in zip(ends, trace.samples, strict=True):
            heap[int(end / width)] = max(heap.get(int(end / width), 0), sample.heap_bytes)
        # Of the pauses that would be drawn in one place, only the longest could be seen.
        longest = {int(each.time / width): each for each in sorted(trace.collections, key=lambda each: each.pause)}
        return {
            "duration": duration,
            "heap": [[round(point * width, 6), size] for point, size in heap.items()],
            "pauses": [[round(each.time, 6), round(each.pause, 6), each.kind] for each in longest.values()],
            "pauseCount": len(trace.collections),
            "tierUps": [[round(each.time, 6), self.function(each.function)] for each in trace.tier_ups],
            "deoptimizations": [[round(each.time, 6), self.function(each.function)] for each in trace.deoptimizations],
        }

    def function_table(self) -> list[Json]:
        compilations = Counter(each.function for each in self.trace.tier_ups)
        exits: Counter[ScriptFunction] = Counter()
        for each in self.trace.deoptimizations:
            exits[each.function] += each.count
        return [
            {"name": function.name, "at": self.place(function.start), "end": function.end}
            | {"optimized": function in self.trace.optimized, "compilations": compilations[function]}
            | {"exits": exits[function]}
            for function in self.functions
        ]

    def default_title(self) -> str:
        seconds: dict[str, float] = defaultdict(float)
        for function, own in self.own_seconds.items():
            if function:
                seconds[function.start.source.name] += own
        return max(seconds, key=seconds.__getitem__, default="Recording")

    def gather(self, title: str | None) -> Json:
        findings = sorted([*self.deoptimization_findings(), *self.site_findings()], key=lambda each: -each["weight"])
        data = {"title": title or self.default_title(), "isTruncated": self.trace.is_truncated, "findings": findings}
        data |= {"nodes": self.call_tree(), "shapes": self.shape_tree(), "timeline": self.timeline()}
        # These two come last, since the others add to them.
        data["functions"] = self.function_table()
        data["sources"] = [{"name": source.name, "text": source.text} for source in self.sources]
        return data


def render_report(trace: Trace, title: str | None = None) -> str:
    folder = resources.files("jsengine.inspector") / "page"
    page, style, script = ((folder / f"report.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js"))
    data = json.dumps(ReportData(trace).gather(title), separators=(",", ":")).replace("<", "\\u003c")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return page.format(style=style, script=script, script_digest=digest, data=data)
