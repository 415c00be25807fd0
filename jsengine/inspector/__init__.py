"""Listings of each stage of the engine."""

from jsengine.inspector.estree import parse
from jsengine.inspector.front_end import scopes, tokens
from jsengine.inspector.functions import bytecode, optimize, tier
from jsengine.inspector.optimizer import assembly, graph, ir

__all__ = ["assembly", "bytecode", "graph", "ir", "optimize", "parse", "scopes", "tier", "tokens"]
