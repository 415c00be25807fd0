"""Node's own tests of its builtin modules."""
