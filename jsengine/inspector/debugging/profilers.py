"""The Profiler and HeapProfiler domains."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from jsengine.api.errors import Error
from jsengine.inspector.cpuprofile import MICROSECONDS, cpu_profile
from jsengine.inspector.debugging.counting import Counter, protocol_coverage
from jsengine.inspector.debugging.heap_snapshots import snapshot_chunks
from jsengine.inspector.debugging.protocol import Domain, Json, ProtocolError, command
from jsengine.inspector.model import SourceFile
from jsengine.inspector.recorder import start_recording, stop_recording
from jsengine.inspector.recording import DEFAULT_INTERVAL, SHORTEST_INTERVAL

if TYPE_CHECKING:
    from jsengine.inspector.debugging.session import Session


class Profiler(Domain):
    name = "Profiler"
    accepted = ("enable",)

    def __init__(self, session: Session) -> None:
        self.target = session.target
        self.interval = DEFAULT_INTERVAL
        self.is_recording = False
        self.counter: Counter | None = None
        self.counts_calls = self.counts_blocks = False

    def reset(self) -> None:
        if self.is_recording:
            self.stop()
        self.stop_precise_coverage()

    @command
    def disable(self) -> None:
        self.reset()

    @command
    def set_sampling_interval(self, interval: int) -> None:
        self.interval = max(interval / MICROSECONDS, SHORTEST_INTERVAL)

    @command
    def start(self) -> None:
        try:
            if not self.is_recording:
                start_recording(self.target.context, self.interval)
        except Error as error:
            raise ProtocolError(str(error)) from None
        self.is_recording = True

    @command
    def stop(self) -> Json:
        if not self.is_recording:
            raise ProtocolError("No recording profiles found")
        self.is_recording = False
        # Clients apply source maps themselves.
        trace = stop_recording(self.target.context, False)
        self.target.find_scripts()
        scripts = {(script.filename, script.text): script for script in self.target.scripts.values()}

        def name_source(source: SourceFile) -> tuple[str, str]:
            script = scripts.get((source.filename, source.text))
            return (script.id, script.url) if script else ("0", source.filename)

        return {"profile": cpu_profile(trace, name_source)}

    @command
    def start_precise_coverage(self, call_count: bool = False, detailed: bool = False) -> Json:
        self.counts_calls, self.counts_blocks = call_count, detailed
        self.counter = self.counter or Counter(self.target)
        return {"timestamp": time.monotonic()}

    @command
    def take_precise_coverage(self) -> Json:
        if self.counter is None:
            raise ProtocolError("Precise coverage has not been started.")
        result = protocol_coverage(self.counter.take(), self.counts_calls, self.counts_blocks)
        return {"result": result, "timestamp": time.monotonic()}

    @command
    def stop_precise_coverage(self) -> None:
        if self.counter is not None:
            self.counter.close()
        self.counter = None


class HeapProfiler(Domain):
    name = "HeapProfiler"
    events = ("addHeapSnapshotChunk", "reportHeapSnapshotProgress")
    accepted = ("enable", "disable", "addInspectedHeapObject")

    def __init__(self, session: Session) -> None:
        self.session, self.context = session, session.target.context

    @command
    def collect_garbage(self) -> None:
        self.context.collect_garbage()

    @command
    def take_heap_snapshot(self, report_progress: bool = False) -> None:
        chunks = snapshot_chunks(self.context)
        if report_progress:
            self.session.notify("HeapProfiler.reportHeapSnapshotProgress", {"done": 1, "total": 1, "finished": True})
        for chunk in chunks:
            self.session.notify("HeapProfiler.addHeapSnapshotChunk", {"chunk": chunk})
