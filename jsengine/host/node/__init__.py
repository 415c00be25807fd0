"""Node's globals and builtin modules."""
