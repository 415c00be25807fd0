"""From bytecode and feedback to a graph."""
