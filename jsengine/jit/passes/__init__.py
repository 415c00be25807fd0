"""The passes over the graph, in the order of jit/compiler.py."""
