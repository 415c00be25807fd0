"""Scanner, parser, syntax tree and scope analysis."""
