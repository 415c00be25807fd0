"""Looking inside the engine: listings of each stage, shapes and feedback, and recordings of a run."""

from jsengine.inspector.estree import parse
from jsengine.inspector.front_end import scopes, tokens
from jsengine.inspector.functions import bytecode, feedback, optimize, tier, write_perf_map
from jsengine.inspector.model import Shape
from jsengine.inspector.objects import shape
from jsengine.inspector.optimizer import assembly, graph, llvm_ir
from jsengine.inspector.recording import Recording, record

__all__ = [
    "Recording",
    "Shape",
    "assembly",
    "bytecode",
    "feedback",
    "graph",
    "llvm_ir",
    "optimize",
    "parse",
    "record",
    "scopes",
    "shape",
    "tier",
    "tokens",
    "write_perf_map",
]
