"""The optimizer's graph, what it may know of the heap, and the rules that simplify its nodes."""
