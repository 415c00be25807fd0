"""Listings of each stage of the engine."""

from jsengine.inspector.estree import parse
from jsengine.inspector.front_end import scopes, tokens
from jsengine.inspector.functions import bytecode, optimize, tier

__all__ = ["bytecode", "optimize", "parse", "scopes", "tier", "tokens"]
