"""Limits, arenas, buffers, hashing, Unicode and numbers: what needs no JavaScript heap."""
