"""Listings of each stage of the engine."""

from jsengine.inspector.estree import parse
from jsengine.inspector.front_end import scopes, tokens

__all__ = ["parse", "scopes", "tokens"]
