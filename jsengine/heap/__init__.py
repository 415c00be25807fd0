"""Values, cells, allocation and the garbage collector."""
