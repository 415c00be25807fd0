"""The passes over a graph, a file for each."""
