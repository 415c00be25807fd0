"""Looking inside the engine: listings of each stage, shapes and feedback, recordings of a run, and the debugger."""

from jsengine.inspector.debugging.counting import Coverage, coverage
from jsengine.inspector.debugging.heap_snapshots import heap_snapshot
from jsengine.inspector.debugging.server import Server, serve
from jsengine.inspector.estree import parse
from jsengine.inspector.front_end import scopes, tokens
from jsengine.inspector.functions import bytecode, feedback, optimize, tier, write_perf_map
from jsengine.inspector.model import Shape
from jsengine.inspector.objects import shape
from jsengine.inspector.optimizer import assembly, graph, llvm_ir
from jsengine.inspector.recording import Recording, record

__all__ = [
    "Coverage",
    "Recording",
    "Server",
    "Shape",
    "assembly",
    "bytecode",
    "coverage",
    "feedback",
    "graph",
    "heap_snapshot",
    "llvm_ir",
    "optimize",
    "parse",
    "record",
    "scopes",
    "serve",
    "shape",
    "tier",
    "tokens",
    "write_perf_map",
]
